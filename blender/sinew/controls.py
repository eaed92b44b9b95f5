"""Finds the controls of a rig that has its own IK, by nudging bones and seeing what follows. Names play no part."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from . import channels, core
from .bones import NONE, PARENTING, Bones, ancestors, lineage, meeting, subtargets
from .core import Array
from .figure import Figure

NUDGE = 0.04  # of a leg's length
TURN = 0.2  # radians


class _Prober:
    def __init__(self, armature: Any, bones: Bones) -> None:
        self.armature, self.bones, self.posed = armature, bones, list(armature.pose.bones)
        self.rest = np.tile(channels.REST, (len(self.posed), 1))
        self.still = self._evaluate(self.rest)
        self.solved = {j for j, bone in enumerate(self.posed) if any(c.type == "IK" for c in bone.constraints)}

    def _evaluate(self, pose: Array) -> Array:
        channels.write(self.armature, pose)
        bpy.context.view_layer.update()
        matrices = np.empty(16 * len(self.posed), np.float32)
        self.armature.pose.bones.foreach_get("matrix", matrices)
        return matrices.reshape(-1, 4, 4)  # by columns

    def _with_basis(self, joint: int, basis: Matrix) -> Array:
        pose = self.rest.copy()
        channels.store(pose[joint], basis, self.posed[joint].rotation_mode)
        return self._evaluate(pose)

    def shifts(self, joint: int, shift: Any) -> Array:
        """How far each bone's head goes when this bone is moved."""
        bone, parent = self.posed[joint], self.posed[joint].parent
        above = parent.bone.matrix_local if parent else Matrix()
        rest = self.bones.rest[joint]
        basis = bone.bone.convert_local_to_pose(
            Matrix.Translation(shift) @ rest, rest, parent_matrix=above, parent_matrix_local=above, invert=True
        )
        moved: Array = (self._with_basis(joint, basis) - self.still)[:, 3, :3]
        return moved

    def turns(self, joint: int) -> Array:
        """About how far each bone's direction turns when this bone is pitched."""
        turned = self._with_basis(joint, Matrix.Rotation(TURN, 4, "X"))
        angles: Array = np.linalg.norm((turned - self.still)[:, 1, :3], axis=1)
        return angles

    def sources(self, joint: int) -> set[int]:
        """Every bone that can move this one."""
        found, waiting = set(), [joint]
        while waiting:
            joint = waiting.pop()
            if joint != NONE and joint not in found:
                found.add(joint)
                followed = [name for c in self.posed[joint].constraints for name in subtargets(c, self.armature)]
                waiting += [self.bones.parents[joint], *map(self.bones.index.__getitem__, followed)]
        return found

    def is_free(self, joint: int) -> bool:
        return all(c.type in PARENTING or c.type.startswith("LIMIT") or c.mute for c in self.posed[joint].constraints)

    def is_movable(self, joint: int) -> bool:
        return self.is_free(joint) and not self.bones.connected[joint] and not any(self.posed[joint].lock_location)

    def first(self, candidates: set[int], passes: Callable[[int], bool]) -> str:
        """Bones with a widget come first, and then those that carry the most."""

        def rank(joint: int) -> tuple[bool, int, int]:
            return not self.posed[joint].custom_shape, len(lineage(self.bones.leaders, joint)), joint

        return next((self.bones.names[joint] for joint in sorted(candidates, key=rank) if passes(joint)), "")


def _follows(shifts: Array, shift: Any) -> Array:
    close: Array = np.linalg.norm(shifts - np.array(shift), axis=-1) < 0.15 * shift.length
    return close


def _stays(shifts: Array, shift: Any) -> Array:
    close: Array = np.linalg.norm(shifts, axis=-1) < 0.15 * shift.length
    return close


class _Leg:
    def __init__(self, bones: Bones, part: Any) -> None:
        self.part, self.hip, self.tip = part, bones.find(part.root, "Leg root"), bones.find(part.tip, "Leg tip")
        self.foot = [joint for joint in sorted(bones.deform | {self.tip}) if self.tip in lineage(bones.tree, joint)]
        self.joints = [joint for joint in bones.deform if self.hip in ancestors(bones.tree, joint)]
        self.lift = (bones.rest[self.hip].translation - bones.rest[self.tip].translation) * NUDGE


def _find_foot(prober: _Prober, leg: _Leg, legs: list[_Leg]) -> str:
    def moves_foot_alone(joint: int) -> bool:
        shifts = prober.shifts(joint, leg.lift)
        others = [leg.hip, *(other.tip for other in legs if other is not leg)]
        # A leg that ends in its shin has no head at its far end, and only the knee shows the nudge.
        end = leg.tip in prober.solved and not _stays(shifts[leg.tip], leg.lift)
        return bool((end or _follows(shifts[leg.foot], leg.lift).any()) and _stays(shifts[others], leg.lift).all())

    sources = {source for joint in (*leg.joints, leg.tip) for source in prober.sources(joint)}
    solvers = [c for joint in sources for c in prober.posed[joint].constraints if c.type == "IK"]
    targets = [prober.bones.index[name] for solver in solvers for name in subtargets(solver, prober.armature)]
    candidates = {joint for target in targets for joint in lineage(prober.bones.leaders, target)}
    return prober.first(set(filter(prober.is_movable, candidates)), moves_foot_alone)


def _find_toe(prober: _Prober, leg: _Leg) -> tuple[str, str]:
    """The first joint below the foot that carries all of its toes, and that a control turns by itself."""
    bones, toe = prober.bones, leg.tip
    while len(below := [joint for joint in leg.foot if bones.tree[joint] == toe]) == 1:
        toe = below[0]

        def turns_toe_alone(joint: int, toe: int = toe) -> bool:
            angles = prober.turns(joint)
            return bool(angles[toe] > 0.7 * TURN and angles[leg.tip] < 0.1 * TURN)

        candidates = {
            joint
            for joint in prober.sources(toe)
            if (bones.rest[joint].translation - bones.rest[toe].translation).length < 0.01 * bones.lengths[toe]
            and prober.is_free(joint)
            and not any(prober.posed[joint].lock_rotation)
        }
        if control := prober.first(candidates, turns_toe_alone):
            return bones.names[toe], control
    return "", ""


def _find_body(prober: _Prober, legs: list[_Leg]) -> str:
    drop = -sum((leg.lift for leg in legs[1:]), legs[0].lift) / len(legs)

    def moves_hips_alone(joint: int) -> bool:
        shifts = prober.shifts(joint, drop)
        planted = _stays(shifts[[prober.bones.index[leg.part.control] for leg in legs]], drop).all()
        return bool(planted and _follows(shifts[[leg.hip for leg in legs]], drop).all())

    candidates = set.intersection(*(prober.sources(leg.hip) for leg in legs))
    return prober.first(set(filter(prober.is_movable, candidates)), moves_hips_alone)


def _find_trunk(prober: _Prober, legs: list[_Leg], body: int, tags: dict[str, int]) -> dict[str, int]:
    """The controls that turn the hips, the chest and the shoulders, each with its bone."""
    bones, front = prober.bones, legs[:2] if len(legs) > 3 else []
    pelvis = meeting(bones.tree, [leg.hip for leg in legs[-2:]])
    tagged = tags.get("upper_chest", tags.get("chest", NONE))
    chest = meeting(bones.tree, [leg.hip for leg in front]) if front else tagged
    if NONE in (pelvis, chest) or pelvis == chest:
        return {}
    shoulders = [bones.tree[leg.hip] for leg in front] or [tags.get(f"{s}_shoulder", NONE) for s in ("left", "right")]
    taken = {*lineage(bones.leaders, body), *(bones.index[leg.part.control] for leg in legs)}
    found = {}
    for joint, still in ((pelvis, chest), (chest, pelvis), *((j, chest) for j in shoulders if j not in (NONE, chest))):

        def turns_it_alone(control: int, joint: int = joint, still: int = still) -> bool:
            angles = prober.turns(control)
            # A rig may spread a control's turn along the spine.
            return bool(angles[joint] > 0.4 * TURN and angles[still] < 0.2 * TURN)

        free = {c for c in prober.sources(joint) - taken if prober.is_free(c)}
        if control := prober.first({c for c in free if not any(prober.posed[c].lock_rotation)}, turns_it_alone):
            found[control] = joint
            taken.add(bones.index[control])
    return found


def _list_trunk(walker: Any, bones: Bones, found: dict[str, int]) -> None:
    """Rows are used again, since those of a linked file cannot be removed."""
    rows = walker.trunk_controls
    for number, (control, joint) in enumerate(found.items()):
        row = rows[number] if number < len(rows) else rows.add()
        row.control, row.bone = control, bones.names[joint]
    for row in rows[len(found) :]:
        row.control = row.bone = ""


def find(armature: Any, figure: Figure, walker: Any) -> bool:
    """Fills in a walker's controls, and says whether it found those of the feet and the body."""
    bones = figure.bones
    tags = {tag: bones.index.get(name, NONE) for tag, name in core.propose(figure.skeleton).get("tags", {}).items()}
    legs = [_Leg(bones, part) for part in walker.parts if part.listed]
    pose, position = channels.read(armature), armature.data.pose_position
    armature.data.pose_position = "POSE"
    try:
        prober = _Prober(armature, bones)
        for leg in legs:
            leg.part.control = _find_foot(prober, leg, legs)
            leg.part.toe, leg.part.toe_control = _find_toe(prober, leg) if leg.part.control else ("", "")
        walker.body_control = _find_body(prober, legs) if legs and all(leg.part.control for leg in legs) else ""
        body = bones.index.get(walker.body_control, NONE)
        _list_trunk(walker, bones, _find_trunk(prober, legs, body, tags) if body != NONE else {})
    finally:
        channels.write(armature, pose)
        armature.data.pose_position = position
        bpy.context.view_layer.update()
    return bool(walker.body_control)
