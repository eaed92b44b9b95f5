"""What an animator should know about a live armature: above all, what Sinew is passing over."""

from typing import Any

from . import playback, styles
from .settings import has_styles, of_type, parts_of
from .simulation import Simulation


def _ignored_keys(armature: Any, simulation: Simulation) -> list[str]:
    legs = [leg for walker in of_type(armature, "walker") for leg in parts_of(walker)]
    feet = {leg.control for leg in legs} if simulation.figure.plan.controls else set()
    if not (keyed := sorted(feet & simulation.keyed_bones)):
        return []
    return [f"Keys on {', '.join(keyed)} have no effect, since the walker places the feet. "
            "Bake, and edit the baked curves: the next bake keeps those edits."]  # fmt: skip


def _ignored_follow(armature: Any) -> list[str]:
    if not armature.sinew.follow or any(of_type(armature, "walker")):
        return []
    return ["Follow has no effect without a walker. Press Walk and use the action as a style, "
            "or move the armature by keys or Direct Control."]  # fmt: skip


def _ignored_style(armature: Any, simulation: Simulation) -> list[str]:
    if not simulation.figure.plan.controls or not simulation.figure.bones.constrained or not has_styles(armature):
        return []
    return ["A style moves only the controls under Legs and Body Controls. For all of it, drive the deform bones."]


def _missed_markers(simulation: Simulation) -> list[str]:
    ignored = simulation.waypoints and not simulation.follows_curve
    return ["Waypoints have no effect unless it follows a curve."] * bool(ignored) + [
        f'It cannot reach "{direction.name}" on frame {direction.frame}; the nearest is {x:.3f}, {y:.3f}, {z:.3f}.'
        for direction, (x, y, z) in simulation.misses()
    ]


def of(armature: Any) -> list[str]:
    player = playback.players.get(armature.name_full)
    simulation = player.simulation if player and armature.name_full not in playback.faults else None
    if not simulation:
        return []
    return [
        *_ignored_keys(armature, simulation),
        *_missed_markers(simulation),
        *_ignored_follow(armature),
        *_ignored_style(armature, simulation),
        *(
            f'"{name}" is assigned, so it plays over the styles; unlink it if it should not.'
            for name in simulation.layers
        ),
        *filter(None, map(styles.unused_note, of_type(armature, "walker"))),
        *simulation.rig.warnings(),
    ]
