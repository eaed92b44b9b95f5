"""An action as the poses that Blender makes of it, with the rig's constraints and drivers at work.

It plays on a bare copy of the armature in a scene of its own, so the user's timeline and meshes are left alone."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from . import actions, channels
from .core import Array
from .native import SinewError

MOST_FRAMES = 20_000
LEAST_KEY_RATE = 12  # a second: even keys as close as this are a recording, and not poses to ease between


@dataclass(frozen=True)
class Take:
    frames: Array
    matrices: Array  # by frame and bone, in the armature's space as it stands on the first frame
    keyed: frozenset[str]  # the bones that have curves


def matrices_of(armature: Any) -> Array:
    columns = np.empty(16 * len(armature.pose.bones), np.float32)
    armature.pose.bones.foreach_get("matrix", columns)
    return columns.reshape(-1, 4, 4).swapaxes(1, 2)


class Double:
    """A copy of an armature at rest, alone in a scene."""

    def __init__(self, scene: Any, armature: Any) -> None:
        self.scene, self.armature = scene, armature

    def play(self, action: Any, frames: Array | None = None) -> Take:
        """Without `frames`, over the action's own range."""
        slot, curves = actions.motion_for(action, self.armature)
        frames = self._frames_of(action, curves) if frames is None else frames
        channels.write(self.armature, np.tile(channels.REST, (len(self.armature.pose.bones), 1)))
        actions.assign(self.armature, action, slot)
        poses, to_first = [], None
        for frame in frames.tolist():
            self.scene.frame_set(math.floor(frame), subframe=frame % 1)
            posed = self.armature.evaluated_get(self.scene.view_layers[0].depsgraph)
            to_first = to_first or posed.matrix_basis.inverted_safe()
            # Root motion may be in the keys of the object itself.
            poses.append(np.array(to_first @ posed.matrix_basis, np.float32) @ matrices_of(posed))
        return Take(frames, np.array(poses), frozenset(filter(None, map(actions.bone_of, curves))))

    def _frames_of(self, action: Any, curves: list[Any]) -> Array:
        first, last = actions.frame_range(action, curves)
        if last - first > MOST_FRAMES:
            raise SinewError(f"is over {MOST_FRAMES:,} frames long; give it a shorter Manual Frame Range")
        # An import has keys at its own rate, and a loop may end one such key before it repeats.
        gaps = (
            np.diff(actions.keys_of(max(curves, key=lambda c: len(c.keyframe_points)))[:, 0]) if curves else np.ones(0)
        )
        widest = self.scene.render.fps / self.scene.render.fps_base / LEAST_KEY_RATE
        step = gaps.mean() if len(gaps) > 2 and 0.05 < min(gaps) and max(gaps) < min(1.1 * min(gaps), widest) else 1
        return np.linspace(first, last, 1 + round((last - first) / step))


@contextmanager
def double_of(armature: Any) -> Iterator[Double]:
    rate = bpy.context.scene.render
    scene, copy, data = bpy.data.scenes.new("Sinew"), armature.copy(), armature.data.copy()
    try:
        scene.render.fps, scene.render.fps_base = rate.fps, rate.fps_base
        data.pose_position, copy.data, copy.hide_viewport = "POSE", data, False
        channels.unmute_constraints(copy)
        playing = copy.animation_data_create()
        playing.use_tweak_mode = playing.use_nla = False
        playing.action_influence, playing.action_blend_type = 1, "REPLACE"
        scene.collection.objects.link(copy)
        yield Double(scene, copy)
    finally:
        bpy.data.batch_remove((copy, data, scene))
