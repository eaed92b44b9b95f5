"""What an armature's bones are: which follows which, and which carry the skin.

A rig with constraints of its own scatters its deform bones among its mechanism. For such a rig the deform bones
are joined into a tree of their own, so that the library sees a plain creature."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from mathutils import kdtree

from . import channels, skin
from .native import SinewError

NONE = -1
PARENTING = ("ARMATURE", "CHILD_OF")


def ancestors(parents: list[int], joint: int) -> Iterator[int]:
    while (joint := parents[joint]) != NONE:
        yield joint


def lineage(parents: list[int], joint: int) -> list[int]:
    """The joint, and then all above it."""
    return [joint, *ancestors(parents, joint)]


def meeting(parents: list[int], joints: list[int]) -> int:
    """The lowest bone that is above them all."""
    above = [list(ancestors(parents, joint)) for joint in joints]
    return next((joint for joint in above[0] if all(joint in other for other in above)), NONE)


def fingerprint(armature: Any) -> int:
    bones = armature.data.bones
    rest = np.empty(16 * len(bones), np.float32)
    bones.foreach_get("matrix_local", rest)
    return hash((rest.tobytes(), *armature.pose.bones.keys()))


def subtargets(constraint: Any, armature: Any) -> list[str]:
    """The bones of this armature that a constraint follows, the heaviest first."""
    targets = [constraint]
    if constraint.type == "ARMATURE":
        targets = sorted((target for target in constraint.targets if target.weight > 0), key=lambda t: -float(t.weight))
    found = (getattr(target, "subtarget", "") for target in targets if getattr(target, "target", None) == armature)
    return [name for name in found if name in armature.pose.bones]


class Bones:
    """Indices are those of armature.pose.bones. It keeps no Blender data, which undo would free."""

    def __init__(self, armature: Any) -> None:
        posed = list(armature.pose.bones)
        if not posed:
            raise SinewError(f'"{armature.name}" has no bones')
        bones = [bone.bone for bone in posed]
        self.fingerprint = fingerprint(armature)
        self.names: list[str] = [bone.name for bone in bones]
        self.index = {name: index for index, name in enumerate(self.names)}
        self.rest = [bone.matrix_local.copy() for bone in bones]
        self.lengths: list[float] = [bone.length for bone in bones]
        self.connected: list[bool] = [bone.use_connect for bone in bones]
        self.hinged = [index for index, bone in enumerate(bones) if not bone.use_inherit_rotation]
        ours = channels.muted_constraints(armature)
        constraints = [[c for c in bone.constraints if c.influence > 0 and (not c.mute or c in ours)] for bone in posed]
        self.parents = [self.index[bone.parent.name] if bone.parent else NONE for bone in bones]
        self.skin = skin.gather(armature, self.index)
        self.deform = self._find_deform(armature, bones, constraints)
        if not len(self.skin):
            self.skin = skin.of_bare_bones(bones, sorted(self.deform))
        self.rigged = any(
            constraint.type == "IK" or (constraint.type == "COPY_TRANSFORMS" and joint in self.deform)
            for joint, own in enumerate(constraints)
            for constraint in own
        )
        kinds = [{c.type for c in own if not c.type.startswith("LIMIT")} for own in constraints]
        self.constrained = {joint for joint, own in enumerate(kinds) if own - set(PARENTING)}
        # A rig that has widgets switches a control's parent by way of a bone that has none.
        shaped = any(bone.custom_shape for bone in posed)
        self.links = {j for j, own in enumerate(kinds) if own and shaped and not posed[j].custom_shape}
        self.links -= self.constrained
        self.leaders = self._find_leaders(armature, constraints)
        self.tree = self._join_deform(bones) if self.rigged else list(self.leaders)

    def find(self, name: str, what: str) -> int:
        if name not in self.index:
            raise SinewError(f'{what}: there is no bone "{name}"; choose another' if name else f"{what}: choose a bone")
        return self.index[name]

    def _find_deform(self, armature: Any, bones: list[Any], constraints: list[list[Any]]) -> set[int]:
        flagged = {joint for joint, bone in enumerate(bones) if bone.use_deform}
        if len(self.skin):
            weighted = set(self.skin["joints"][self.skin["weights"] > 0].tolist())
            return weighted | (flagged & {above for joint in weighted for above in ancestors(self.parents, joint)})
        solvers = [constraint for own in constraints for constraint in own if constraint.type == "IK"]
        handles = {name for solver in solvers for name in (*subtargets(solver, armature), solver.pole_subtarget)}
        return {joint for joint in flagged or range(len(bones)) if self.names[joint] not in handles}

    def _find_leaders(self, armature: Any, constraints: list[list[Any]]) -> list[int]:
        """The bone that carries each: its parent, or the target of a constraint that acts as one."""
        leaders = list(self.parents)
        for joint, own in enumerate(constraints):
            for constraint in own:
                copies = constraint.type == "COPY_TRANSFORMS" and constraint.target_space in ("WORLD", "POSE")
                carries = constraint.type in PARENTING or (copies and leaders[joint] == NONE)
                for name in subtargets(constraint, armature)[:1] if carries and constraint.influence > 0.5 else ():
                    if joint not in lineage(leaders, self.index[name]):
                        leaders[joint] = self.index[name]
        return leaders

    def _join_deform(self, bones: list[Any]) -> list[int]:
        """A deform bone hangs from the nearest bone above it that deforms, or that lies where one does."""
        heads = kdtree.KDTree(len(self.deform))
        for joint in sorted(self.deform):
            heads.insert(bones[joint].head_local, joint)
        heads.balance()

        def stand_ins(joint: int) -> list[int]:
            if joint in self.deform:
                return [joint]
            near = heads.find_range(bones[joint].head_local, 1e-3 * self.lengths[joint])
            along = self.rest[joint].col[1]
            return sorted(twin for _, twin, _ in near if abs(self.rest[twin].col[1].dot(along)) > 0.99)

        tree = list(self.leaders)
        loose = [joint for joint in sorted(self.deform) if self.parents[joint] not in self.deform]
        for joint in self.deform:
            tree[joint] = self.parents[joint] if self.parents[joint] in self.deform else NONE
        for joint in loose:
            above = (twin for leader in ancestors(self.leaders, joint) for twin in stand_ins(leader))
            tree[joint] = next((twin for twin in above if joint not in lineage(tree, twin)), NONE)
        return tree


_known: dict[str, Bones] = {}


def of(armature: Any) -> Bones:
    if not is_known(armature):
        _known[armature.name_full] = Bones(armature)
    return _known[armature.name_full]


def is_known(armature: Any) -> bool:
    """Whether `of` will answer without evaluating the scene."""
    known = _known.get(armature.name_full)
    return known is not None and known.fingerprint == fingerprint(armature)


def forget(armature: Any = None) -> None:
    if armature:
        _known.pop(armature.name_full, None)
    else:
        _known.clear()
