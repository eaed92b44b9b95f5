"""An animator's edits to a baked action, carried over to the next bake.

A baked action keeps a record of what was written. Whatever differs from that is polish: on the curves that Sinew
wrote it is kept as an offset on each frame, and any other curve is kept whole."""

import base64
import io
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from mathutils import Quaternion

from . import actions
from .core import Array
from .keying import Track, Writer

_UNEDITED = 1e-6


def _turned(values: Array, turns: Array) -> Array:
    pairs = zip(values.tolist(), turns.tolist(), strict=True)
    return np.array([(Quaternion(value) @ Quaternion(turn)).normalized() for value, turn in pairs], np.float32)


def _with_offsets(path: str, values: Array, offsets: Array) -> Array:
    """A quaternion's offset is a turn about the bone's own axes, so it means the same on another pose."""
    return _turned(values, offsets) if path.endswith("quaternion") else values + offsets


def _offsets_between(path: str, values: Array, edited: Array) -> Array:
    return _turned(values * (1, -1, -1, -1), edited) if path.endswith("quaternion") else edited - values


def _name_of(curve: Any) -> str:
    return f"{curve.data_path}/{curve.array_index}"


@dataclass
class Polish:
    first: int = 0
    count: int = 0  # of the frames that were baked
    paths: list[str] = field(default_factory=list)  # that were baked
    offsets: dict[str, Array] = field(default_factory=dict)  # by path, a row for each frame
    curves: list[Any] = field(default_factory=list)  # others that were added or changed
    removed: list[str] = field(default_factory=list)  # others that were deleted
    markers: list[tuple[int, str]] = field(default_factory=list)
    legs: list[str] = field(default_factory=list)  # markers of these names are footfalls, and no polish
    restored: list[str] = field(default_factory=list)  # the paths of baked curves that were deleted
    untouched: dict[str, str] = field(default_factory=dict)  # a digest of each other curve before any polish

    def on(self, path: str, frames: Array) -> Array:
        """Beyond the frames that were baked, the nearest holds."""
        offsets: Array = self.offsets[path][np.clip(frames - self.first, 0, self.count - 1)]
        return offsets

    def applied(self, track: Track) -> Array:
        if track.path not in self.offsets:
            return track.values
        return _with_offsets(track.path, track.values, self.on(track.path, track.frames))

    def add_curves(self, writer: Writer, tracks: list[Track]) -> list[str]:
        """Returns the paths of the edits that have no place in this bake."""
        written = {track.path for track in tracks}
        for path, _, index in (name.rpartition("/") for name in self.removed):
            if path not in written:
                writer.remove(path, int(index))
        for curve in self.curves:
            if curve.data_path not in written:
                writer.copy(curve)
        overwritten = {curve.data_path for curve in self.curves} & written
        return sorted(overwritten | (self.offsets.keys() - written) | set(self.restored))


def digests(curves: list[Any]) -> dict[str, str]:
    return {_name_of(curve): actions.digest(curve) for curve in curves}


def of(action: Any, armature: Any) -> Polish:
    if not action or not action.sinew.record:
        return Polish()
    arrays = np.load(io.BytesIO(base64.b64decode(action.sinew.record)))
    facts = json.loads(arrays["facts"].tobytes())
    found = Polish(facts["first"], facts["count"], facts["paths"], legs=facts["legs"], untouched=facts["untouched"])
    curves = {_name_of(curve): curve for curve in actions.motion_for(action, armature)[1]}
    for number, path in enumerate(found.paths):
        written = arrays[f"written{number}"]
        edited = written.copy()
        for index in range(written.shape[1]):
            if curve := curves.pop(f"{path}/{index}", None):
                edited[:, index] = [curve.evaluate(found.first + frame) for frame in range(found.count)]
            else:
                found.restored.append(path)
        earlier = arrays.get(f"offsets{number}")
        if np.abs(edited - written).max() > _UNEDITED:
            later = _offsets_between(path, written, edited)
            found.offsets[path] = later if earlier is None else _with_offsets(path, earlier, later)
        elif earlier is not None:
            found.offsets[path] = earlier
    others = {name: curve for name, curve in curves.items() if not name.endswith(".mute/0")}
    found.curves = [curve for name, curve in others.items() if actions.digest(curve) != found.untouched.get(name)]
    found.removed = [name for name in found.untouched if name not in curves]
    found.markers = [(m.frame, m.name) for m in action.pose_markers if m.name not in found.legs]
    return found


def record(action: Any, writer: Writer, tracks: list[Track], kept: Polish, frames: Array, legs: list[str]) -> None:
    """Notes what the action now has on these frames, of which `kept` is the animator's."""
    rows = {track.path: track.otherwise for track in tracks if not track.stepped}
    arrays = {}
    for number, (path, otherwise) in enumerate(rows.items()):
        arrays[f"written{number}"] = writer.sample(path, frames, otherwise)
        if path in kept.offsets:
            arrays[f"offsets{number}"] = kept.on(path, frames)
    untouched = {name: digest for name, digest in kept.untouched.items() if name.rpartition("/")[0] not in rows}
    facts = {"first": int(frames[0]), "count": len(frames), "paths": list(rows), "untouched": untouched, "legs": legs}
    file = io.BytesIO()
    np.savez_compressed(file, facts=np.frombuffer(json.dumps(facts).encode(), np.uint8), **arrays)
    action.sinew.record = base64.b64encode(file.getvalue()).decode()
