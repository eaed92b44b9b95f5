"""Keeps the markers that are not locked on the walk's own footfalls."""

from typing import Any

import bpy

from . import markers, playback
from .markers import Point
from .native import SinewError
from .simulation import Simulation

_DELAY = 0.25  # seconds after the last edit, so that a drag stays smooth
Landing = tuple[int, Point]  # the frame, and where


def survey(armature: Any, scene: Any, may_seek: bool) -> Simulation:
    """Runs the walk to the scene's end, or as far as can be without moving the timeline."""
    with playback.suspended():
        player = playback.observed(armature, scene, fresh=False)
        playback.check_frame(scene, scene.frame_end)
        playback.record(scene, [(armature, player)], scene.frame_end, may_seek)
        if not player.tape.samples:
            raise SinewError("The walk has yet to be played")
        simulation = player.prepare(armature, scene)
        for frame in (scene.frame_end, scene.frame_current):
            simulation.run(armature, player.tape.samples, min(player.index(frame), len(player.tape.samples) - 1))
    return simulation


def _unclaimed(simulation: Simulation, owners: list[Any], last_frame: int) -> dict[str, list[Landing]]:
    """By leg. A locked marker stands for the landing that it is in the stance of."""
    landings = {leg: [each for each in own if each[0] <= last_frame] for leg, own in simulation.landings().items()}
    claimed = set()
    for marker in (owner.sinew_marker for owner in owners if not markers.is_free(owner)):
        before = [frame for frame, _ in landings.get(marker.leg, ()) if frame <= marker.frame]
        claimed.add((marker.leg, max(before, default=None)))
    return {leg: [each for each in own if (leg, each[0]) not in claimed] for leg, own in landings.items()}


def _assign(owner: Any, name: str, value: Any) -> None:
    """Any assignment counts as an edit, and would bring it back here."""
    if getattr(owner, name) != value:
        setattr(owner, name, value)


def follow(armature: Any, scene: Any, simulation: Simulation, adds: bool) -> None:
    """With `adds` every footfall gets a marker. Without, objects are only moved or hidden, since a drag may be under
    way."""
    owners = markers.of(armature, scene)
    landings = _unclaimed(simulation, owners, scene.frame_end)
    for owner in sorted(owners, key=lambda owner: (owner.hide_viewport, owner.sinew_marker.frame)):
        marker = owner.sinew_marker
        if marker.kind == markers.FOOTFALL:
            _assign(owner, "empty_display_type", "CUBE" if marker.locked else "SPHERE")
        if not markers.is_free(owner):
            continue
        landing = landings[marker.leg].pop(0) if landings.get(marker.leg) else None
        if landing and (landing[0], landing[1]) != (marker.frame, owner.location[:]):
            markers.place(owner, *landing)
        if not landing and adds:
            bpy.data.objects.remove(owner)
        elif landing or simulation.has_run_to(scene.frame_end):
            _assign(owner, "hide_viewport", not landing)
    for leg, left in landings.items() if adds else ():
        for each in left:
            markers.place(markers.add(armature, scene, leg, simulation.leg_length), *each)


def follow_all() -> None:
    scene = bpy.context.scene
    for armature in playback.live_armatures(scene):
        if armature.name_full in playback.faults or not markers.of(armature, scene):
            continue
        try:
            follow(armature, scene, survey(armature, scene, may_seek=False), adds=False)
        except SinewError:
            continue  # playback shows the fault


@bpy.app.handlers.persistent  # type: ignore[misc]
def _after_edit(_scene: Any, _graph: Any) -> None:
    if bpy.app.timers.is_registered(follow_all):
        bpy.app.timers.unregister(follow_all)
    bpy.app.timers.register(follow_all, first_interval=_DELAY)


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_after_edit)


def unregister() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_after_edit)
    if bpy.app.timers.is_registered(follow_all):
        bpy.app.timers.unregister(follow_all)
