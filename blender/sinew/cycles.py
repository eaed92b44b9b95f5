"""Bakes a walker's loops, each as an action of its own."""

from dataclasses import dataclass, replace
from typing import Any

from . import baking, bones, notes, playback, structs, tracks
from .native import SinewError
from .simulation import Simulation
from .tracks import Motion

KINDS = {name.removeprefix("CYCLE_").lower(): kind for name, kind in vars(structs).items() if name.startswith("CYCLE_")}
# Exporters take frame 0 for time 0, and would otherwise put a still frame before the loop.
_FIRST_FRAME = 0


@dataclass(frozen=True)
class Wanted:
    """As a SinewCycleDef has them."""

    kind: str
    frames: int = 0
    speed: float = 0


@dataclass(frozen=True)
class _Loop:
    kind: str
    motion: Motion
    speed: float
    warning: str


def _run(armature: Any, simulation: Simulation, wanted: Wanted, fps: float, in_place: bool) -> _Loop:
    try:
        cycle = simulation.cycle(KINDS[wanted.kind], fps, wanted.frames, wanted.speed)
    except SinewError as error:
        raise SinewError(f"{wanted.kind}: {error}") from None
    motion = Motion(_FIRST_FRAME)
    for frame, pose in enumerate(cycle.poses):
        bases = simulation.bases_of(armature, pose, cycle.roots[0 if in_place else frame])
        motion.add(armature, simulation.sample.pose, bases, simulation.legs_named(cycle.footfalls[frame]))
    return _Loop(wanted.kind, motion, cycle.speed, cycle.warning)


def bake(
    armature: Any, scene: Any, wanted: list[Wanted], in_place: bool, options: baking.Options
) -> tuple[list[Any], list[str]]:
    """Returns the actions, and warnings. The last to be written stays assigned, so that is the walk."""
    armature.sinew.live = True
    with playback.suspended():
        player = playback.observed(armature, scene, fresh=False)
        playback.record(scene, [(armature, player)], scene.frame_current)
        simulation, fps = player.prepare(armature, scene), scene.render.fps / scene.render.fps_base
        simulation.run(armature, player.tape.samples, player.index(scene.frame_current))
        loops = [_run(armature, simulation, each, fps, in_place) for each in wanted]
        warnings = notes.of(armature) + [f"{loop.kind}: {loop.warning}" for loop in loops if loop.warning]
        # Each keys the same bones, or one would show what the last had left in them.
        known = bones.of(armature)
        moved = {known.index[name] for name in simulation.keyed_bones if name in known.index}
        moved.update(*(loop.motion.moved for loop in loops))
        made = {}
        with baking.leaving_live(armature, moved):
            for loop in sorted(loops, key=lambda loop: loop.kind == "walk"):
                loop.motion.moved = moved
                written = tracks.of(armature, known, loop.motion, options.tolerance)
                named = replace(options, name=f"{options.name}_{loop.kind}")
                warnings += baking.write(armature, loop.motion, written, named, None)
                action = made[loop.kind] = armature.animation_data.action
                action.use_frame_range = action.use_cyclic = True
                action.frame_start, action.frame_end = loop.motion.first, loop.motion.last
                action["speed"] = loop.speed
    playback.refresh(scene)
    return [made[loop.kind] for loop in loops], warnings
