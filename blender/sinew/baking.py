"""Turns the live motion into an action, and back."""

from typing import Any

import bpy
import numpy as np

from . import actions, channels, playback
from .core import Array
from .native import SinewError

LONGEST_WALK = 600  # seconds
LONGEST_BLOCK = 4
_STRETCH = 120  # frames recorded at a time, while the end is unknown


def on_live(armature: Any) -> None:
    """A baked action must not become the input of the next run, so the one that it was made from comes back."""
    own = armature.sinew
    if armature.type != "ARMATURE" or not armature.pose:
        return
    # A baked action goes on moving the bones, so what is held must wait for the next live run.
    if not own.live and not own.baked_action:
        channels.release(armature)
    elif own.live and own.baked_action:
        if armature.animation_data and armature.animation_data.action == own.baked_action:
            actions.assign(armature, own.source_action, own.source_slot)
        own.baked_action = own.source_action = None
        channels.release(armature)
    playback.refresh(bpy.context.scene)


def _run(armature: Any, scene: Any, first: int, last: int | None) -> tuple[Array, set[int]]:
    """The channels of every frame, and the bones that moved. Without a last frame it runs until it arrives."""
    player = playback.observed(armature, scene, fresh=False)
    cast, rate = [(armature, player)], scene.render.fps / scene.render.fps_base
    playback.record(scene, cast, first if last is None else last)
    simulation = player.prepare(armature, scene)
    if last is None and not simulation.has_end:
        raise SinewError("To bake until it arrives, follow a curve that is not a loop")
    modes = [bone.rotation_mode for bone in armature.pose.bones]
    poses: list[Array] = []
    moved: set[int] = set()
    blocked = 0
    for frame in range(first, 1 + (first + int(LONGEST_WALK * rate) if last is None else last)):
        if player.index(frame) >= len(player.tape.samples):
            playback.record(scene, cast, frame + _STRETCH)
        simulation.run(armature, player.tape.samples, player.index(frame))
        pose = player.tape.samples[player.index(frame)].pose.copy()
        for joint, basis in simulation.bases(armature).items():
            pose[joint] = poses[-1][joint] if poses else pose[joint]
            channels.store(pose[joint], basis, modes[joint])
            moved.add(joint)
        poses.append(pose)
        blocked = blocked + 1 if simulation.blocked else 0
        if last is None and simulation.arrived:
            break
        if last is None and blocked > LONGEST_BLOCK * rate:
            raise SinewError(f"The walker is blocked on frame {frame}; lead the curve round what is in its way")
    if last is None and not simulation.arrived:
        raise SinewError(f"It has not arrived after {LONGEST_WALK} s; check its speed, or bake a range of frames")
    return np.array(poses), moved


def _write(armature: Any, first: int, poses: Array, moved: set[int]) -> None:
    writer, frames = actions.Writer(armature), np.arange(first, first + len(poses))
    for joint in sorted(moved):
        bone = armature.pose.bones[joint]
        for name in ("location", channels.rotation_property(bone.rotation_mode), "scale"):
            values, rest = poses[:, joint, channels.COLUMNS[name]], channels.REST[channels.COLUMNS[name]]
            # Rounding leaves a trace in the channels that the library does not touch.
            noise = 1e-4 * (bone.bone.length if name == "location" else 1)
            at_rest = not name.startswith("rotation") and np.abs(values - rest).max() < noise
            writer.write(
                bone.path_from_id(name), bone.name, frames, rest[None].repeat(len(frames), 0) if at_rest else values
            )
    for constraint in channels.muted_constraints(armature):
        writer.write(constraint.path_from_id("mute"), "Muted constraints", frames[:1], np.ones((1, 1)))


def bake(armature: Any, scene: Any, name: str, first: int, last: int | None) -> int:
    """Gives the armature a copy of its action with the motion in it, and returns the last frame."""
    own = armature.sinew
    playback.check_frame(scene, first if last is None else last)
    own.live = True
    with playback.suspended():
        poses, moved = _run(armature, scene, first, last)
        if not moved:
            raise SinewError("Nothing moves, so there is nothing to bake")
        source, slot = armature.animation_data and armature.animation_data.action, actions.slot_name(armature)
        action = source.copy() if source else bpy.data.actions.new(name)
        action.name, action.use_fake_user, action.use_frame_range, action.sinew.baked = name, True, False, True
        actions.assign(armature, action, slot)
        _write(armature, first, poses, moved)
        channels.hold(armature, moved, channels.unmoved(armature), armature.pose.bones.keys())
        own.baked_action, own.source_action, own.source_slot = action, source, slot
        own.live = False
    playback.refresh(scene)
    return first + len(poses) - 1
