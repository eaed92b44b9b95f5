"""From the poses of a bake to the tracks that it keys."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from mathutils import Matrix

from . import channels, core, skin, space, structs
from .bones import NONE, Bones
from .core import Array
from .keying import Track

_LOOSEST_CONTROL = 1  # degrees: through constraints, a control may turn far more than hangs from it
_STILL = 1e-4  # of a bone's length, or of a radian: rounding leaves this much in a channel that is not moving


@dataclass
class Motion:
    """The channels of every bone on each frame from the first."""

    first: int
    poses: list[Array] = field(default_factory=list)
    moved: set[int] = field(default_factory=set)
    footfalls: list[tuple[int, str]] = field(default_factory=list)  # the frame, and the leg

    @property
    def last(self) -> int:
        return self.first + len(self.poses) - 1

    def add(self, armature: Any, incoming: Array, bases: dict[int, Matrix], legs: Collection[str]) -> None:
        pose = incoming.copy()
        for joint, basis in bases.items():
            pose[joint] = self.poses[-1][joint] if self.poses else pose[joint]
            channels.store(pose[joint], basis, armature.pose.bones[joint].rotation_mode)
        self.moved.update(bases)
        self.poses.append(pose)
        self.footfalls += [(self.last, leg) for leg in legs]


def _skeleton(armature: Any, bones: Bones) -> core.Skeleton:
    """As Blender joins the bones, since that is how their errors add up. A control has no skin, but has a tail."""
    local = [r if p == NONE else bones.rest[p].inverted() @ r for p, r in zip(bones.leaders, bones.rest, strict=True)]
    rest = np.array([space.transform_of(matrix) for matrix in local])
    lines = skin.of_bare_bones([bone.bone for bone in armature.pose.bones], list(range(len(rest))))
    return core.Skeleton(
        bones.names,
        bones.leaders,
        rest,
        np.ones(len(rest)),
        np.concatenate((bones.skin, lines), dtype=core.SKIN_VERTEX),
        (0, 0, 0),
    )


def _hold_ends(values: Array, noise: float) -> Array:
    """The frames on which it comes to rest or sets off."""
    still = np.abs(np.diff(values, axis=0)).max(axis=1, initial=0) < noise
    ends: Array = np.r_[False, still[1:] != still[:-1], False][: len(values)]
    return ends


def of(armature: Any, bones: Bones, motion: Motion, tolerance: float, feet: Collection[str] = ()) -> list[Track]:
    """`tolerance` is a distance in the world. The bones in `feet` keep the keys that make their holds flat."""
    poses, unmoved, found = np.array(motion.poses), channels.unmoved(armature), []
    moving = np.zeros((len(bones.names), 3), np.bool_)
    for joint in sorted(motion.moved):
        bone = armature.pose.bones[joint]
        for path, name in enumerate(("location", channels.rotation_property(bone.rotation_mode), "scale")):
            columns, noise = channels.COLUMNS[name], _STILL * (bone.bone.length if name == "location" else 1)
            values, rest = poses[:, joint, columns], channels.REST[columns]
            if path != structs.ROTATION and np.abs(values - rest).max() < noise:
                values = rest[None].repeat(len(poses), 0)
            if name == "rotation_quaternion":
                values = space.continuous(values / np.linalg.norm(values, axis=1, keepdims=True))
            moving[joint, path] = np.ptp(values, axis=0).max() > 0
            pinned = _hold_ends(values, noise) if bone.name in feet else None
            found.append((joint, path, name, values, pinned))
    scale = float(np.abs(armature.matrix_world.to_scale()).max())
    shares = core.key_tolerances(_skeleton(armature, bones), moving, tolerance / scale)
    tracks = []
    for joint, path, name, values, pinned in found:
        bone, share = armature.pose.bones[joint], float(shares[joint, path])
        if path == structs.ROTATION and joint not in bones.deform:
            share = min(share, _LOOSEST_CONTROL)
        if name in ("rotation_euler", "rotation_axis_angle"):
            # The errors of their several numbers may add up, and that of an axis counts twice.
            share = math.radians(share) / math.sqrt(3 if name == "rotation_euler" else 5)
        otherwise, share = unmoved[joint, channels.COLUMNS[name]], share if tolerance > 0 else 0
        tracks.append(Track(bone.path_from_id(name), bone.name, motion.first, values, otherwise, share, pinned))
    on, off = np.ones((len(poses), 1)), np.zeros(1)
    for constraint in channels.muted_constraints(armature):
        tracks.append(Track(constraint.path_from_id("mute"), "Muted constraints", motion.first, on, off, stepped=True))
    return tracks
