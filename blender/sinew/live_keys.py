"""Keys that are set while Live.

Blender keys a bone as it is shown, which includes what Sinew did to it. Sinew would then do that again, so the key
is rewritten to hold only the incoming pose and the animator's own change."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from . import actions, channels
from .core import Array


@dataclass
class Shown:
    """A frame's channels: as they came in, as Sinew left them, and as they last stood in the viewport."""

    frame: float
    incoming: Array
    solved: Array
    seen: Array


# Blender notes a step for undo before its keys are rewritten, so undo may bring one back. Each is kept here by
# armature, path, index, frame and value, with the value that it was given.
_rewritten: dict[tuple[str, str, int, float, float], float] = {}


def _key_on(curve: Any, frame: float) -> Any:
    places = np.flatnonzero(np.abs(actions.keys_of(curve)[:, 0] - frame) < 1e-3)
    return curve.keyframe_points[int(places[0])] if len(places) else None


def _move(curve: Any, key: Any, value: float) -> None:
    change = value - key.co.y
    key.co.y, key.handle_left.y, key.handle_right.y = value, key.handle_left.y + change, key.handle_right.y + change
    curve.update()


def _without_sinew(shown: Shown, joint: int, keyed: Array, mode: str) -> Array:
    parts = (channels.basis_of(row, mode).decompose() for row in (shown.incoming[joint], shown.solved[joint], keyed))
    places, turns, scales = zip(*parts, strict=True)
    row: Array = shown.incoming[joint].copy()
    turn, scale = turns[0] @ turns[1].inverted() @ turns[2], scales[0] + scales[2] - scales[1]
    channels.store(row, Matrix.LocRotScale(places[0] + places[2] - places[1], turn, scale), mode)
    return row


def rewrite(armature: Any, shown: Shown) -> bool:
    """Says whether any key was of the shown pose. One that is typed, or moved in the Graph Editor, is left."""
    curves, found = actions.assigned(armature), False
    # A bake has the shown pose in its keys too, and is not the animator's doing.
    if not curves or actions.is_baked(armature.animation_data.action) or len(shown.seen) != len(armature.pose.bones):
        return False
    frame = armature.animation_data.nla_tweak_strip_time_to_scene(shown.frame, invert=True)
    by_path = {(curve.data_path, curve.array_index): curve for curve in curves}
    for joint in np.flatnonzero((shown.solved != shown.incoming).any(axis=1)).tolist():
        bone = armature.pose.bones[joint]
        for name in ("location", channels.rotation_property(bone.rotation_mode), "scale"):
            path, columns = bone.path_from_id(name), range(len(channels.REST))[channels.COLUMNS[name]]
            own = {c: by_path[path, c - columns[0]] for c in columns if (path, c - columns[0]) in by_path}
            suspects = [c for c in own if shown.solved[joint, c] != shown.incoming[joint, c]]
            if not any(own[c].evaluate(frame) == shown.seen[joint, c] != shown.incoming[joint, c] for c in suspects):
                continue
            keys = {column: key for column, curve in own.items() if (key := _key_on(curve, frame))}
            keyed = shown.seen[joint].copy()
            keyed[list(keys)] = [key.co.y for key in keys.values()]
            row = _without_sinew(shown, joint, keyed, bone.rotation_mode)
            for column, key in keys.items():
                _rewritten[armature.name_full, path, column - columns[0], frame, key.co.y] = float(row[column])
                _move(own[column], key, float(row[column]))
                found = True
    return found


def after_undo() -> None:
    owners = {owner.name_full: owner for owner in bpy.data.objects} if _rewritten else {}
    names = {name for name, *_ in _rewritten if name in owners and owners[name].sinew.live}
    curves = {(name, c.data_path, c.array_index): c for name in names for c in actions.assigned(owners[name])}
    for (name, path, index, frame, raw), value in _rewritten.items():
        curve = curves.get((name, path, index))
        if curve and (key := _key_on(curve, frame)) and key.co.y == raw:
            _move(curve, key, value)


def forget() -> None:
    _rewritten.clear()
