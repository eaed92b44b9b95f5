"""Writes a property's motion as F-curves: a key on every frame, or as few as a tolerance allows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import actions, core
from .core import Array

_POINTS = ("co", "handle_left", "handle_right")
# What a new key has. Blender 3.4 cannot set these for many keys at once, so only those that differ are set.
_CHOICES = {
    "interpolation": "BEZIER",
    "handle_left_type": "AUTO_CLAMPED",
    "handle_right_type": "AUTO_CLAMPED",
    "type": "KEYFRAME",
    "easing": "AUTO",
}
KEY: "np.dtype[Any]" = np.dtype([*((name, "f4", 2) for name in _POINTS), *((name, "U16") for name in _CHOICES)])


@dataclass(frozen=True)
class Track:
    """One property, with a row of values for each frame from the first."""

    path: str
    group: str
    first: int
    values: Array
    otherwise: Array  # its value where it has no keys
    tolerance: float = 0  # as the library takes it; 0 keeps every frame
    pinned: Array | None = None  # the frames that must keep their keys
    stepped: bool = False

    @property
    def frames(self) -> Array:
        return np.arange(self.first, self.first + len(self.values))

    @property
    def is_quaternion(self) -> bool:
        return self.path.endswith("rotation_quaternion")


def _plain(frames: Any, values: Any, interpolation: str) -> Array:
    keys = np.zeros(len(frames), KEY)
    keys["co"] = keys["handle_left"] = keys["handle_right"] = np.column_stack((frames, values))
    for name, choice in {**_CHOICES, "interpolation": interpolation}.items():
        keys[name] = choice
    return keys


def _curved(frames: Array, values: Array, slopes: Array) -> Array:
    """Handles a third of the way to the next key make a Bézier curve the cubic that the library judged."""
    keys, gaps = _plain(frames, values, "BEZIER"), np.diff(frames) / 3
    along = np.column_stack((np.ones(len(frames)), slopes))
    keys["handle_left"] -= along * np.r_[gaps[0], gaps][:, None]
    keys["handle_right"] += along * np.r_[gaps, gaps[-1]][:, None]
    keys["handle_left_type"] = keys["handle_right_type"] = "ALIGNED"
    return keys


def _keys_of(track: Track) -> list[Array]:
    """For each index of the property. One that never changes has its two ends."""
    frames, ends, straight = track.frames, sorted({0, len(track.values) - 1}), "CONSTANT" if track.stepped else "LINEAR"
    moves = np.ptp(track.values, axis=0) >= 1e-7
    if track.tolerance > 0 and moves.any():
        kept, slopes = core.reduce_keys(frames, track.values, track.tolerance, track.is_quaternion, track.pinned)
        made = [_curved(frames[kept], *pair) for pair in zip(track.values[kept].T, slopes[kept].T, strict=True)]
    else:
        made = [_plain(frames, column, straight) for column in track.values.T]
    return [made[i] if moves[i] else _plain(frames[ends], c[ends], straight) for i, c in enumerate(track.values.T)]


def _read(curve: Any) -> Array:
    keys = np.zeros(len(curve.keyframe_points), KEY)
    for name in _POINTS:
        keys[name] = actions.keys_of(curve, name)
    for name in _CHOICES:
        keys[name] = [getattr(key, name) for key in curve.keyframe_points]
    return keys


def _fill(curve: Any, keys: Array) -> None:
    curve.keyframe_points.add(len(keys))
    points = curve.keyframe_points[:]
    for name, usual in _CHOICES.items():
        for index in np.flatnonzero(keys[name] != usual).tolist():
            setattr(points[index], name, str(keys[name][index]))
    for name in _POINTS:
        curve.keyframe_points.foreach_set(name, keys[name].ravel())
    curve.update()


def _split(before: Any, key: Any, after: Any) -> None:
    """Sets the handles round a key that is put on a Bézier segment, so that its shape stays."""
    points = np.array((before["co"], before["handle_right"], after["handle_left"], after["co"]), np.float64)
    # Blender shortens a handle that reaches past the next key.
    for end, handle in ((0, 1), (3, 2)):
        reach = abs(points[handle, 0] - points[end, 0]) / (points[3, 0] - points[0, 0])
        points[handle] = points[end] + (points[handle] - points[end]) / max(reach, 1)
    low, high = 0.0, 1.0
    for _ in range(30):
        share = (low + high) / 2
        outer = points[:-1] + share * np.diff(points, axis=0)
        inner = outer[:-1] + share * np.diff(outer, axis=0)
        low, high = (share, high) if inner[0, 0] + share * (inner[1, 0] - inner[0, 0]) < key["co"][0] else (low, share)
    before["handle_right"], after["handle_left"] = outer[0], outer[2]
    key["handle_left"], key["handle_right"] = inner


def _cut(keys: Array, frame: int, value: float) -> Array:
    """The same curve, with a key on this frame whose handles are free."""
    place = int(np.searchsorted(keys["co"][:, 0], frame - 1e-3))
    if place == len(keys) or keys["co"][place, 0] > frame + 1e-3:
        inside = 0 < place < len(keys)
        if place == len(keys) > 0:
            keys["interpolation"][-1] = "LINEAR"
        added = _plain([frame], [value], keys["interpolation"][place - 1] if inside else "LINEAR")
        keys = np.concatenate((keys[:place], added, keys[place:]))
        if inside and keys["interpolation"][place] == "BEZIER":
            _split(*keys[place - 1 : place + 2])
    keys["handle_left_type"][place] = keys["handle_right_type"][place] = "FREE"
    return keys


class Writer:
    """Replaces curves in the action that an object has; with `around`, only the keys on the frames it writes."""

    def __init__(self, owner: Any, around: bool = False, blend: int = 0) -> None:
        self._holder, self._blend = actions.holder_of(owner), blend
        # The frames that must stay as they are, where the track does not cover them.
        self._kept = actions.key_range(list(self._holder.fcurves)) if around and self._holder.fcurves else None

    def sample(self, path: str, frames: Array, otherwise: Array) -> Array:
        values = np.array(np.broadcast_to(otherwise, (len(frames), otherwise.shape[-1])), np.float32)
        for index in range(values.shape[1]):
            if (curve := self._holder.fcurves.find(path, index=index)) and len(curve.keyframe_points):
                values[:, index] = [curve.evaluate(frame) for frame in frames.tolist()]
        return values

    def blended(self, track: Track) -> Array:
        """Its values, eased out of and into what the action has before and after them."""
        if not self._kept or not self._blend or track.stepped:
            return track.values
        frames, old = track.frames, self.sample(track.path, track.frames, track.otherwise)
        steps = np.arange(1, len(frames) + 1) / (self._blend + 1)
        share = np.ones(len(frames))
        for continues, ramp in ((self._kept[0] < frames[0], steps), (self._kept[1] > frames[-1], steps[::-1])):
            share = np.minimum(share, ramp) if continues else share
        if track.is_quaternion:
            old *= np.where((old * track.values).sum(axis=1, keepdims=True) < 0, -1, 1)
        values: Array = old + (track.values - old) * (share * share * (3 - 2 * share))[:, None]
        if track.is_quaternion:
            values /= np.linalg.norm(values, axis=1, keepdims=True)
        return values

    def _spliced(self, old: Any, new: Array, track: Track, index: int) -> Array:
        assert self._kept
        keys, first, last = _read(old) if old else np.zeros(0, KEY), track.frames[0], track.frames[-1]
        # Automatic handles would answer to the new keys, and change the curve outside the range.
        for name in ("handle_left_type", "handle_right_type"):
            keys[name][np.isin(keys[name], ("AUTO", "AUTO_CLAMPED")) & (keys["interpolation"] == "BEZIER").any()] = (
                "ALIGNED"
            )
        for frame, continues in ((first - 1, self._kept[0] < first), (last + 1, self._kept[1] > last)):
            if continues:
                keys = _cut(keys, frame, old.evaluate(frame) if old else track.otherwise[index])
        before, after = keys[keys["co"][:, 0] < first - 0.99], keys[keys["co"][:, 0] > last + 0.99]
        before["interpolation"][-1:] = new["interpolation"][-1:] = "CONSTANT" if track.stepped else "LINEAR"
        return np.concatenate((before, new, after))

    def write(self, track: Track) -> None:
        curves, groups = self._holder.fcurves, self._holder.groups
        for index, keys in enumerate(_keys_of(track)):
            old = curves.find(track.path, index=index)
            keys = self._spliced(old, keys, track, index) if self._kept else keys
            if old:
                curves.remove(old)
            curve = curves.new(track.path, index=index)
            curve.group = groups.get(track.group) or groups.new(track.group)
            _fill(curve, keys)

    def copy(self, source: Any) -> None:
        """Takes over a curve of another action, with its modifiers."""
        curves, groups = self._holder.fcurves, self._holder.groups
        self.remove(source.data_path, source.array_index)
        curve = curves.new(source.data_path, index=source.array_index)
        curve.extrapolation, curve.mute = source.extrapolation, source.mute
        if source.group:
            curve.group = groups.get(source.group.name) or groups.new(source.group.name)
        for modifier in source.modifiers:
            made = curve.modifiers.new(modifier.type)
            for name in (each.identifier for each in modifier.bl_rna.properties if not each.is_readonly):
                setattr(made, name, getattr(modifier, name))
        _fill(curve, _read(source))

    def remove(self, path: str, index: int) -> None:
        if old := self._holder.fcurves.find(path, index=index):
            self._holder.fcurves.remove(old)
