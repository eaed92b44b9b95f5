"""An armature as the library's skeleton, and poses on their way between the two.

Joint N is bone N. After the bones come joints that Blender lacks: one above all for the object's scale and up
axis, one for the body of a rig with constraints, and those for spring tips and for colliders on objects.

To drive a rig's controls, the library walks the deform bones as it would any creature, and each control hangs
from the joint that it stands for. The object itself never moves: travel goes into the bones that have no parent."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from . import channels, core, space
from .bones import NONE, Bones, ancestors, lineage, meeting
from .core import Array, Json
from .mounts import Mounts, Posed, Waist
from .native import SinewError
from .settings import has_styles, of_type, parts_of

BODY = "(body)"


def _axis(name: str) -> Vector:
    return Vector([float(name[0] + "1") * (letter == name[1]) for letter in "XYZ"])


def tail_joint(bone: str) -> str:
    return f"(tail of {bone})"


def object_joint(name: str) -> str:
    return f"(object {name})"


def drives_controls(armature: Any, bones: Bones) -> bool:
    if armature.sinew.drive != "AUTO":
        return bool(armature.sinew.drive == "CONTROLS")
    walkers = list(of_type(armature, "walker"))
    found = all(w.walker.body_control and all(leg.control for leg in parts_of(w) if leg.listed) for w in walkers)
    return bones.rigged and found and not has_styles(armature)


@dataclass(frozen=True)
class Stance:
    """How the armature's space stands in the model's."""

    up: tuple[float, ...]  # in the armature's space, once that is scaled
    forward: str
    scale: tuple[float, ...]

    @staticmethod
    def of(armature: Any, matrix: Matrix, up: str = "") -> "Stance":
        """`up` stands in for the armature's setting."""
        scale = [float(f"{abs(length):.5g}") for length in matrix.to_scale()]
        if min(scale) < 1e-9:
            raise SinewError(f'"{armature.name}" has a scale of zero on the first frame')
        scale[0] *= -1 if matrix.is_negative else 1
        up, heights = up or armature.sinew.up, np.array(matrix.to_3x3().normalized()[2])
        if up == "AUTO":
            # Importers leave an armature turned, by whatever stands it up.
            heights = np.sign(heights) * (np.arange(3) == np.abs(heights).argmax())
        elif up != "WORLD":
            heights = np.array(_axis(up))
        return Stance(tuple((np.sign(scale) * heights).round(4).tolist()), armature.sinew.forward, tuple(scale))

    def to_model(self) -> Matrix:
        upright = Vector(self.up).rotation_difference((0, 0, 1)).to_matrix().to_4x4()
        return space.TO_CORE @ upright @ Matrix.Diagonal((*self.scale, 1))


@dataclass(frozen=True)
class Walker:
    body: str = ""
    body_control: str = ""
    legs: tuple[tuple[str, str, str, str, str], ...] = ()  # root, tip, control, toe and toe control
    trunk: tuple[tuple[str, str], ...] = ()  # a control, and the deform bone that it turns


@dataclass(frozen=True)
class Plan:
    """What the skeleton depends on, besides the bones."""

    stance: Stance
    controls: bool = False
    travels: bool = False
    walkers: tuple[Walker, ...] = ()
    tails: tuple[str, ...] = ()
    objects: tuple[str, ...] = ()

    @staticmethod
    def of(armature: Any, bones: Bones, matrix: Matrix) -> "Plan":
        walkers = tuple(
            Walker(
                processor.walker.body,
                processor.walker.body_control,
                tuple((p.root, p.tip, p.control, p.toe, p.toe_control) for p in parts_of(processor) if p.listed),
                tuple((row.control, row.bone) for row in processor.walker.trunk_controls if row.control and row.bone),
            )
            for processor in of_type(armature, "walker")
        )
        chains = [chain for spring in of_type(armature, "spring") for chain in parts_of(spring)]
        return Plan(
            Stance.of(armature, matrix),
            drives_controls(armature, bones),
            bool(walkers or armature.sinew.carrier),
            walkers,
            tuple(sorted({chain.tip for chain in chains if chain.to_tail and chain.tip})),
            tuple(sorted({collider.object.name_full for collider in armature.sinew.colliders if collider.object})),
        )


class Figure:
    def __init__(self, bones: Bones, plan: Plan) -> None:
        self.bones, self.plan, self.to_model = bones, plan, plan.stance.to_model()
        self.names, self.parents, self.rest = list(bones.names), list(bones.tree), list(bones.rest)
        self._top = self._add("(armature)", NONE, Matrix())
        self._body = self._add_body() if bones.rigged else self._top
        for joint, parent in enumerate(bones.tree):
            if parent == NONE:
                self.parents[joint] = self._body if joint in bones.deform else self._top
        # The bones that are written though the library leaves their joints alone, and what each is measured from.
        self._placed = {j: NONE for j, leader in enumerate(bones.leaders) if leader == NONE and plan.travels}
        self._left_to_rig: set[int] = set()
        self._mounts = Mounts()
        self.bodies = [self._body_of(walker) for walker in plan.walkers]
        if plan.controls:
            for walker, body in zip(plan.walkers, self.bodies, strict=True):
                self._mount_controls(walker, body)
        elif plan.walkers:
            loose = (joint for joint in bones.deform if bones.tree[joint] != bones.leaders[joint])
            self._placed.update(
                {joint: bones.leaders[joint] for joint in (*loose, *bones.deform.intersection(bones.hinged))}
            )
        for name in plan.tails:
            joint = bones.find(name, "Spring tip")
            self._add(tail_joint(name), joint, bones.rest[joint] @ Matrix.Translation((0, bones.lengths[joint], 0)))
        self.object_joints = {name: self._add(object_joint(name), NONE, Matrix()) for name in plan.objects}
        self.skeleton = self._make_skeleton()

    def _add(self, name: str, parent: int, rest: Matrix) -> int:
        self.names.append(name)
        self.parents.append(parent)
        self.rest.append(rest)
        return len(self.names) - 1

    def _add_body(self) -> int:
        heads = [self.bones.rest[joint].translation for joint in sorted(self.bones.deform)]
        return self._add(BODY, self._top, Matrix.Translation(sum(heads, Vector()) / len(heads)))

    def _body_of(self, walker: Walker) -> int:
        """NONE leaves it to the library, which then also bends the spine and swings the arms."""
        if walker.body in self.bones.index:
            return self.bones.index[walker.body]
        if len(self.plan.walkers) == 1 or not walker.legs:
            return self._body if self.plan.controls else NONE
        return meeting(self.parents, [self.bones.find(leg[0], "Leg root") for leg in walker.legs])

    def _mount(self, control: int, joint: int, measured_from: int) -> None:
        if control not in lineage(self.parents, joint):
            # By way of a joint that lies on `joint`, lest the control pass for the end of that bone.
            self.parents[control] = self._add(f"(mount of {self.names[control]})", joint, self.rest[joint])
        self._placed[control] = measured_from

    def _mount_controls(self, walker: Walker, body: int) -> None:
        bones = self.bones
        if not walker.body_control or not walker.legs or not all(leg[2] for leg in walker.legs):
            raise SinewError("To drive controls, a walker needs a body control and one for each foot; "
                             "press Find Controls, choose them, or drive the deform bones")  # fmt: skip
        control = bones.find(walker.body_control, "Body control")
        # A style moves the pelvis itself, and not only the body that carries it.
        pelvis = meeting(self.parents, [bones.find(leg[0], "Leg root") for leg in walker.legs[-2:]])
        self._mount(control, pelvis if body in lineage(self.parents, pelvis) else body, bones.leaders[control])
        for root, tip, foot_control, toe, toe_control in walker.legs:
            hip, control = bones.find(root, "Leg root"), bones.find(foot_control, "Foot control")
            self._mount(control, bones.find(tip, "Leg tip"), bones.leaders[control])
            self._mounts.feet.append(control)
            if toe and toe_control:
                joint = bones.find(toe, "Toe")
                self._mount(bones.find(toe_control, "Toe control"), joint, self.parents[joint])
            self._left_to_rig.update(j for j in range(len(bones.names)) if hip in lineage(self.parents, j))
        if walker.trunk:
            self._mount_trunk(walker)

    def _mount_trunk(self, walker: Walker) -> None:
        """The library now bends the whole creature, and each bone that the rig constrains is left to the rig."""
        bones, body = self.bones, self.bones.index[walker.body_control]
        rows = {bones.find(control, "Trunk control"): bones.find(bone, "Trunk bone") for control, bone in walker.trunk}
        self._left_to_rig.update(joint for joint in bones.deform if joint in bones.constrained)
        hind = lineage(bones.tree, bones.index[walker.legs[-1][0]])
        hips = next((control for control, joint in rows.items() if joint in hind and control != joint), NONE)
        for control, joint in rows.items():
            if control in lineage(bones.tree, joint):
                continue
            above = next((other for other in ancestors(bones.leaders, control) if other in rows), body)
            # A shoulder may hang from the mechanism of the chest, and so follow a control that is not above it.
            carrier = next((a for a in ancestors(bones.tree, joint) if a in rows.values() and a not in hind), NONE)
            self._mount(control, joint, above if carrier == NONE else carrier)
            self._mounts.turned[control] = joint
        chest = next((joint for joint in rows.values() if joint not in hind), NONE)
        if NONE not in (hips, chest) and body not in bones.deform:
            self._mounts.waists.append(Waist(body, hips, rows[hips], chest))

    def _make_skeleton(self) -> core.Skeleton:
        local = [
            rest if parent == NONE else self.rest[parent].inverted() @ rest
            for parent, rest in zip(self.parents, self.rest, strict=True)
        ]
        local[self._top] = self.to_model
        skin = self.bones.skin.copy()
        skin["position"] = space.transformed(skin["position"], self.to_model)
        forward = self.plan.stance.forward
        return core.Skeleton(
            self.names,
            self.parents,
            np.array([space.transform_of(matrix) for matrix in local]),
            np.array([joint in self.bones.deform for joint in range(len(self.names))]),
            skin,
            (0, 0, 0) if forward == "AUTO" else (self.to_model @ _axis(forward)).normalized(),
        )

    @property
    def overrides_rig(self) -> bool:
        """Whether the constraints of the deform bones must be muted."""
        return self.bones.rigged and not self.plan.controls and bool(self.plan.walkers)

    def played(self) -> set[int]:
        """The bones that a clip may move."""
        return set(self.bones.deform) if self.bones.rigged else set(range(len(self.bones.names)))

    def proposal(self, type_name: str, clips: dict[str, core.Clip] | None = None) -> list[Json]:
        """The processors of a type that the library thinks the creature should have."""
        sets = core.propose(self.skeleton, clips).get("sets", [])
        return [processor for found in sets for processor in found["processors"] if processor["type"] == type_name]

    def local_pose(self, armature: Any, pose: Array) -> Array:
        """From Blender's channels to the library's joints."""
        local = self.skeleton.rest.copy()
        for joint in np.flatnonzero((pose != channels.REST).any(axis=1)).tolist():
            bone, parent = armature.pose.bones[joint], self.bones.parents[joint]
            above = Matrix() if parent == NONE else self.rest[parent]
            basis = channels.basis_of(pose[joint], bone.rotation_mode)
            if self.bones.connected[joint]:
                basis.translation = (0, 0, 0)
            posed = bone.bone.convert_local_to_pose(
                basis, self.rest[joint], parent_matrix=above, parent_matrix_local=above
            )
            local[joint] = space.transform_of(self.rest[self.parents[joint]].inverted() @ posed)
        return local

    def bases(
        self, armature: Any, before: Array, pose: Array, matrices: Array, to_armature: Matrix, root_stays: bool = False
    ) -> dict[int, Matrix]:
        """The matrix_basis of each bone that must move for the armature to match a pose."""
        changed = np.flatnonzero((pose != before)[: len(self.bones.names)].any(axis=1)).tolist()
        written = {joint: self.parents[joint] for joint in changed if joint not in self._left_to_rig} | self._placed
        posed = Posed(matrices, to_armature)
        for waist in self._mounts.waists:
            waist.share_turn(posed, self.rest)
        if root_stays:
            self._mounts.leave_root(self.bones, posed, Posed(matrices, self.to_model.inverted()), written)
        for joint in changed:
            if self.bones.connected[joint] and joint in written:
                self._shift_by_parent(joint, posed, written)
        bases = {}
        for joint, above in written.items():
            has_parent = above != NONE
            parent = {"parent_matrix": posed[above], "parent_matrix_local": self.rest[above]} if has_parent else {}
            bone = armature.pose.bones[joint].bone
            bases[joint] = bone.convert_local_to_pose(posed[joint], self.rest[joint], invert=True, **parent)
        for control, joint in self._mounts.turned.items():
            # It only turns, so its location stays the animator's.
            at_rest = self.rest[joint].inverted() @ self.rest[control]
            bases[control].translation = at_rest.inverted() @ Vector(before[control, :3])
        return bases

    def _shift_by_parent(self, joint: int, posed: Posed, written: dict[int, int]) -> None:
        """Blender ignores the location of a connected bone, so the bones that it is joined to move instead."""
        parent = self.bones.parents[joint]
        joined = posed[parent] @ self.rest[parent].inverted() @ self.rest[joint].translation
        shift = posed[joint].translation - joined
        while shift.length > 1e-3 * self.bones.lengths[parent] and self.bones.connected[joint]:
            joint = self.bones.parents[joint]
            posed[joint].translation += shift
            written.setdefault(joint, self.bones.leaders[joint])
