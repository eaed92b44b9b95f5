"""An armature's actions as the library's clips."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from . import actions, core, sampling, space
from .bones import NONE, Bones
from .core import Array
from .figure import Figure
from .native import SinewError
from .sampling import Take


@dataclass
class _Entry:
    bones: Bones
    fingerprint: int
    take: Take | str  # or why there is none, reading on from "it"
    trusted: bool = True  # False once the action may have been edited
    made: tuple[Figure, float, core.Clip] | None = None


# By the full names of the armature and the action.
_entries: dict[tuple[str, str], _Entry] = {}
_suits: dict[tuple[int, str], bool] = {}


def clip_of(figure: Figure, take: Take, seconds: float, joints: Collection[int]) -> core.Clip:
    """`seconds` is the length of a frame. A joint that stays at rest gets no channel."""
    count = len(figure.bones.names)
    posed: dict[int, Array] = {}

    def matrices(joint: int) -> Array:
        if joint not in posed:
            parent, rest = figure.parents[joint], np.array(figure.rest[joint], np.float64)
            if joint < count and joint in joints:
                posed[joint] = take.matrices[:, joint].astype(np.float64)
            elif parent == NONE:
                posed[joint] = rest[None].repeat(len(take.frames), 0)
            else:
                posed[joint] = matrices(parent) @ np.array(figure.rest[parent].inverted()) @ rest
        return posed[joint]

    tracks = {}
    for joint in sorted(joints):
        local = space.transforms_of(space.inverses(matrices(figure.parents[joint])) @ matrices(joint))
        rest, length = figure.skeleton.rest[joint], figure.bones.lengths[joint]
        for path, columns in core.PATHS.items():
            values, still = local[:, columns], rest[columns]
            still = -still if len(still) == 4 and values[0] @ still < 0 else still
            if np.abs(values - still).max() > 1e-4 * (length if columns.start == 0 else 1):
                tracks[joint, path] = values
    return core.Clip.of(figure.skeleton, (take.frames - take.frames[0]) * seconds, tracks)


def candidates(armature: Any, bones: Bones) -> list[Any]:
    """The actions that were made for bones like these, less those that Sinew baked."""
    found = []
    for action in bpy.data.actions:
        key = bones.fingerprint, action.name_full
        if key not in _suits:
            named = set(filter(None, map(actions.bone_of, actions.motion_for(action, armature)[1])))
            _suits[key] = 2 * len(named & bones.index.keys()) > len(named)
        if _suits[key] and not actions.is_baked(action):
            found.append(action)
    return found


def _fingerprint(action: Any, armature: Any) -> int:
    curves = actions.motion_for(action, armature)[1]
    return hash((actions.frame_range(action, curves), *map(actions.fingerprint, curves)))


def unread(armature: Any, bones: Bones, wanted: list[Any]) -> list[Any]:
    """Those that `of` would have to play, which evaluates a scene."""
    missing = []
    for action in wanted:
        entry = _entries.get((armature.name_full, action.name_full))
        if entry and entry.bones is bones and (entry.trusted or entry.fingerprint == _fingerprint(action, armature)):
            entry.trusted = True
        else:
            missing.append(action)
    return missing


def _read(armature: Any, bones: Bones, missing: list[Any]) -> None:
    with sampling.double_of(armature) as double:
        for action in missing:
            take: Take | str
            try:
                take = double.play(action)
            except SinewError as error:
                take = str(error)
            if isinstance(take, Take) and not take.keyed & bones.index.keys():
                take = f'moves no bone of "{armature.name}"'
            _entries[armature.name_full, action.name_full] = _Entry(bones, _fingerprint(action, armature), take)


def of(armature: Any, figure: Figure, wanted: list[Any]) -> dict[str, core.Clip | str]:
    """By name, each action's clip or the reason that it has none."""
    if missing := unread(armature, figure.bones, wanted):
        _read(armature, figure.bones, missing)
    rate, found = bpy.context.scene.render, dict[str, core.Clip | str]()
    seconds = rate.fps_base / rate.fps
    for action in wanted:
        entry = _entries[armature.name_full, action.name_full]
        if isinstance(entry.take, str):
            found[action.name] = entry.take
            continue
        if not entry.made or entry.made[0] is not figure or entry.made[1] != seconds:
            entry.made = figure, seconds, clip_of(figure, entry.take, seconds, figure.played())
        found[action.name] = entry.made[2]
    return found


def doubt(action: Any = None) -> None:
    """Has an action, or all, compared with what was read of it."""
    for (_, name), entry in _entries.items():
        entry.trusted &= bool(action) and name != action.name_full
    for key in [key for key in _suits if not action or key[1] == action.name_full]:
        del _suits[key]


def forget() -> None:
    _entries.clear()
    _suits.clear()
