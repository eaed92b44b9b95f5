"""Turns the live motion into an action, and back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from . import actions, bones, channels, notes, playback, polish, tracks
from .figure import Figure
from .keying import Track, Writer
from .native import SinewError
from .settings import of_type, parts_of
from .tracks import Motion

LONGEST_WALK = 600  # seconds
LONGEST_BLOCK = 4
_STRETCH = 120  # frames recorded at a time, while the end is unknown


@dataclass(frozen=True)
class Options:
    name: str
    tolerance: float = 0
    markers: bool = True
    flat_feet: bool = False
    keep_polish: bool = True
    into: Any = None  # an action
    blend: int = 0


def default_name(armature: Any) -> str:
    return f"{armature.name}_sinew"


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


def _run(armature: Any, scene: Any, first: int, last: int | None, flat_feet: bool) -> Motion:
    """Without a last frame it runs until it arrives."""
    player = playback.observed(armature, scene, fresh=False)
    cast, rate = [(armature, player)], scene.render.fps / scene.render.fps_base
    playback.record(scene, cast, first if last is None else last)
    simulation = player.prepare(armature, scene)
    if last is None and not simulation.has_end:
        raise SinewError("To bake until it arrives, follow a curve that is not a loop")
    motion, blocked = Motion(first), 0
    for frame in range(first, 1 + (first + int(LONGEST_WALK * rate) if last is None else last)):
        if player.index(frame) >= len(player.tape.samples):
            playback.record(scene, cast, frame + _STRETCH)
        simulation.run(armature, player.tape.samples, player.index(frame))
        incoming = player.tape.samples[player.index(frame)].pose
        motion.add(armature, incoming, simulation.bases(armature, flat_feet), simulation.footfalls)
        blocked = blocked + 1 if simulation.blocked else 0
        if last is None and simulation.arrived:
            break
        if last is None and blocked > LONGEST_BLOCK * rate:
            raise SinewError(f"The walker is blocked on frame {frame}; lead the curve round what is in its way")
    if last is None and not simulation.arrived:
        raise SinewError(f"It has not arrived after {LONGEST_WALK} s; check its speed, or bake a range of frames")
    if not motion.moved:
        raise SinewError("Nothing moves, so there is nothing to bake")
    return motion


def _flat_feet(armature: Any, wanted: bool, warnings: list[str]) -> list[str]:
    """The controls whose curves will be flat while they are planted."""
    player = playback.players[armature.name_full]
    feet = [leg.control for walker in of_type(armature, "walker") for leg in parts_of(walker)]
    if wanted and not (feet and player.simulation and player.simulation.figure.plan.controls):
        warnings.append("Flat Curves for Feet has no effect, since no walker drives foot controls")
        return []
    if wanted and armature.name_full in player.tape.inputs.moving:
        warnings.append("The feet's curves are flat only while the armature itself is still; move it by Direct Control")
    if wanted and any(walker.walker.foot_roll for walker in of_type(armature, "walker")):
        warnings.append(
            "A foot's control still moves as the foot rolls; set Foot Roll to 0 to hold it for the whole stance"
        )
    return feet if wanted else []


def _mark(action: Any, motion: Motion, options: Options, own: list[tuple[int, str]], known: list[str]) -> list[str]:
    """Replaces the footfalls on the baked frames. Returns the names that footfalls have, with those already known."""
    legs, markers = sorted({*known, *(leg for _, leg in motion.footfalls)}), action.pose_markers
    for index in reversed(range(len(markers))):
        if markers[index].name in legs and motion.first <= markers[index].frame <= motion.last:
            markers.remove(markers[index])
    there = {(marker.frame, marker.name) for marker in markers}
    for frame, name in (*(motion.footfalls if options.markers else ()), *own):
        if (frame, name) not in there:
            markers.new(name).frame = frame
    return legs


def _last_bake(armature: Any, name: str) -> Any:
    """Of those that were asked for under this name; a later one has a number after it."""
    own = [a for a in bpy.data.actions if (a.sinew.armature, a.sinew.take) == (armature.name, name) and not a.library]
    return max(own, key=lambda action: int(action.sinew.number), default=None)


def _new_action(source: Any, name: str) -> Any:
    # Blender would give a name that is taken to the newcomer, and rename its owner.
    name = actions.free_name(name)
    action = source.copy() if source else bpy.data.actions.new(name)
    action.name, action.use_fake_user, action.use_frame_range = name, True, False
    return action


def _check_into(armature: Any, action: Any, written: list[Track]) -> None:
    if action.library or action.override_library:
        raise SinewError(f'"{action.name}" is linked from another file; make it local to bake into it')
    paths = {track.path for track in written}
    for curve in actions.motion_for(action, armature)[1]:
        if curve.data_path in paths and (curve.modifiers or curve.sampled_points):
            raise SinewError(f'"{action.name}" has a modifier or samples on {curve.data_path}; turn them into keys')


def write(armature: Any, motion: Motion, written: list[Track], options: Options, source: Any) -> list[str]:
    """Assigns an action with the tracks in it, and returns warnings. A new one is a copy of `source`, if given."""
    into, slot = options.into, armature.sinew.source_slot
    earlier = into or _last_bake(armature, options.name)
    found = polish.of(earlier, armature)
    kept = found if options.keep_polish else polish.Polish(untouched=found.untouched)
    action = into or _new_action(source, options.name)
    actions.assign(armature, action, actions.motion_for(into, armature)[0] if into else slot)
    if not into or not into.sinew.record:
        kept.untouched = polish.digests(actions.motion_for(action, armature)[1])
    writer = Writer(armature, around=bool(into), blend=options.blend)
    for track in written:
        writer.write(replace(track, values=writer.blended(replace(track, values=kept.applied(track)))))
    lost = [] if into else kept.add_curves(writer, written)
    # A range leaves the frames round it as they were baked before.
    ends = [motion.first, motion.last, *((found.first, found.first + found.count - 1) if into and found.count else ())]
    legs = _mark(action, motion, options, kept.markers, found.legs if into else [])
    polish.record(action, writer, written, kept, np.arange(min(ends), max(ends) + 1), legs)
    if not into:
        number = earlier.sinew.number + 1 if earlier else 0
        action.sinew.armature, action.sinew.take, action.sinew.number = armature.name, options.name, number
    action.sinew.baked = True
    names = ", ".join(sorted({actions.bone_in(path) or path for path in lost}))
    return [f'Edits to {names} do not fit this bake, and are only in "{earlier.name}"'] if lost else []


@contextmanager
def leaving_live(armature: Any, moved: set[int]) -> Iterator[None]:
    """The action that is assigned meanwhile takes over from Live, which remembers its own."""
    own, data = armature.sinew, armature.animation_data
    own.source_action, own.source_slot = data and data.action, actions.slot_name(armature)
    yield
    channels.hold(armature, moved, channels.unmoved(armature), armature.pose.bones.keys())
    own.baked_action, own.live = armature.animation_data.action, False


def bake(armature: Any, scene: Any, first: int, last: int | None, options: Options) -> tuple[int, list[str]]:
    """Gives the armature an action with the motion in it, and returns the last frame and warnings."""
    own = armature.sinew
    playback.check_frame(scene, first if last is None else last)
    own.live = True
    with playback.suspended():
        motion = _run(armature, scene, first, last, options.flat_feet)
        warnings = notes.of(armature)
        feet = _flat_feet(armature, options.flat_feet, warnings)
        written = tracks.of(armature, bones.of(armature), motion, options.tolerance, feet)
        if options.into:
            _check_into(armature, options.into, written)
        with leaving_live(armature, motion.moved):
            if own.source_action and own.source_action == options.into:
                own.source_action = _new_action(options.into, f"{options.into.name}_source")
                warnings.append(f'Live now plays "{own.source_action.name}", which is "{options.into.name}" as it was')
            warnings += write(armature, motion, written, options, own.source_action)
    playback.refresh(scene)
    return motion.last, warnings


def keep(armature: Any, figure: Figure, motion: Motion, options: Options) -> Any:
    """Assigns a new action that has a whole motion in it. Live takes this one as its input."""
    own, data = armature.sinew, armature.animation_data
    for action in (own.source_action, data and data.action):
        # One that loses its last user would be gone from the saved file.
        if action and not action.library:
            action.use_fake_user = True
    own.baked_action = own.source_action = None
    own.live = False
    channels.release(armature)
    channels.write(armature, np.tile(channels.REST, (len(figure.bones.names), 1)))
    if figure.overrides_rig:
        channels.mute_constraints(armature, (figure.bones.names[joint] for joint in figure.bones.deform))
    actions.assign(armature, _new_action(None, options.name), "")
    writer = Writer(armature)
    for track in tracks.of(armature, figure.bones, motion, options.tolerance):
        writer.write(track)
    _mark(armature.animation_data.action, motion, options, [], [])
    return armature.animation_data.action
