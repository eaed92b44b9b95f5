"""How the motion of the library's joints is shared out among the controls that hang from them."""

from dataclasses import dataclass, field

from mathutils import Matrix, Quaternion

from . import space
from .bones import Bones, ancestors
from .core import Array


class Posed(dict[int, Matrix]):
    """Joints in the armature's space, worked out as they are asked for."""

    def __init__(self, matrices: Array, to_armature: Matrix) -> None:
        super().__init__()
        self._matrices, self._to_armature = matrices, to_armature

    def __missing__(self, joint: int) -> Matrix:
        self[joint] = self._to_armature @ space.matrix_of_columns(self._matrices[joint])
        return self[joint]


@dataclass(frozen=True)
class Waist:
    """A body control that carries one for the hips and one for the chest."""

    body_control: int
    hips_control: int
    pelvis: int
    chest: int

    def share_turn(self, posed: Posed, rest: list[Matrix]) -> None:
        """The body takes the mean of their turns. It turns about the hips control, which keeps the hips in place."""
        pelvis, chest = (posed[joint] @ rest[joint].inverted() for joint in (self.pelvis, self.chest))
        pivot = Matrix.Translation(pelvis @ rest[self.hips_control].translation)
        half = Quaternion().slerp(chest.to_quaternion() @ pelvis.to_quaternion().inverted(), 0.5)
        posed[self.body_control] = pivot @ half.to_matrix().to_4x4() @ pivot.inverted() @ posed[self.body_control]


@dataclass
class Mounts:
    feet: list[int] = field(default_factory=list)
    turned: dict[int, int] = field(default_factory=dict)  # the joint of each control that turns and does not move
    waists: list[Waist] = field(default_factory=list)
    _staying: set[int] = field(default_factory=set)

    def _find_staying(self, bones: Bones) -> set[int]:
        """The bones that the feet hang from, and the links by which other controls hang from those."""
        staying = {above for foot in self.feet for above in ancestors(bones.leaders, foot)}
        for joint in sorted(bones.links, key=lambda link: len(list(ancestors(bones.leaders, link)))):
            if bones.leaders[joint] in staying:
                staying.add(joint)
        return staying - set(self.feet)

    def leave_root(self, bones: Bones, posed: Posed, in_place: Posed, written: dict[int, int]) -> None:
        """Takes the travel out of the root, and puts it in each bone that the root would have carried."""
        self._staying = self._staying or self._find_staying(bones)
        for joint in self._staying:
            posed[joint] = in_place[joint]
        for joint, leader in enumerate(bones.leaders):
            if leader in self._staying and joint not in self._staying and joint not in bones.constrained:
                written.setdefault(joint, leader)
