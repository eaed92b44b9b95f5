"""F-curves, in actions with slots (Blender 4.4 on) and without."""

import functools
import hashlib
import re
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from .core import Array
from .native import SinewError

_BONE_PATH = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]')
_HAS_SLOTS = bpy.app.version >= (4, 4)


def _curves_in(action: Any, slot: Any) -> Iterator[Any]:
    """Each collection of F-curves that the action has for the slot."""
    if action and not _HAS_SLOTS:
        yield action.fcurves
    elif action and slot:
        bags = (strip.channelbag(slot) for layer in action.layers for strip in layer.strips)
        yield from (bag.fcurves for bag in bags if bag)


def _users(owner: Any) -> list[Any]:
    """Its animation data and its NLA strips, where they have an action."""
    data = owner.animation_data
    strips = [strip for track in data.nla_tracks if not track.mute for strip in track.strips] if data else []
    return [user for user in (data, *strips) if user and user.action]


def _collections(owner: Any) -> Iterator[Any]:
    for user in _users(owner):
        yield from _curves_in(user.action, getattr(user, "action_slot", None))


@functools.cache
def bone_in(path: str) -> str:
    match = _BONE_PATH.match(path)
    return str(bpy.utils.unescape_identifier(match[1])) if match else ""


def bone_of(curve: Any) -> str:
    """The bone whose transform or property it animates, or ""."""
    return bone_in(curve.data_path)


def keyed_bones(owner: Any) -> dict[str, frozenset[str]]:
    """Those of each action that plays on it."""
    found = {}
    for user in _users(owner):
        collections = _curves_in(user.action, getattr(user, "action_slot", None))
        found[user.action.name] = frozenset(filter(None, (bone_of(c) for curves in collections for c in curves)))
    return {name: bones for name, bones in found.items() if bones}


def motion_for(action: Any, armature: Any) -> tuple[str, list[Any]]:
    """The slot that suits an armature best, and its curves, less those of Sinew's own settings."""
    names, choices = set(armature.pose.bones.keys()), []
    for slot in action.slots if _HAS_SLOTS else [None]:
        curves = [c for each in _curves_in(action, slot) for c in each if not c.data_path.startswith("sinew.")]
        choices.append((slot.identifier if slot else "", curves))
    return max(choices, key=lambda choice: sum(bone_of(curve) in names for curve in choice[1]), default=("", []))


def key_range(curves: list[Any]) -> tuple[float, float]:
    ranges = [curve.range() for curve in curves if len(curve.keyframe_points) or len(curve.sampled_points)]
    return min((low for low, _ in ranges), default=0.0), max((high for _, high in ranges), default=0.0)


def frame_range(action: Any, curves: list[Any]) -> tuple[float, float]:
    return (action.frame_start, action.frame_end) if action.use_frame_range else key_range(curves)


def is_baked(action: Any) -> bool:
    """One from the command, or one that has been through a file, has only its name to show it."""
    return bool(action.sinew.baked or re.search(r"(^|_)sinew($|[._])", action.name))


def keyed(owner: Any) -> list[Any]:
    """The F-curves of its action and its NLA strips."""
    return [curve for collection in _collections(owner) for curve in collection]


def assigned(owner: Any) -> list[Any]:
    """The F-curves of its action alone."""
    data = owner.animation_data
    return [c for curves in _curves_in(data and data.action, getattr(data, "action_slot", None)) for c in curves]


def driven(owner: Any) -> list[Any]:
    return list(owner.animation_data.drivers) if owner.animation_data else []


def keys_of(curve: Any, member: str = "co") -> Array:
    """A row of frame and value for each."""
    keys = np.empty(2 * len(curve.keyframe_points), np.float32)
    curve.keyframe_points.foreach_get(member, keys)
    return keys.reshape(-1, 2)


def fingerprint(curve: Any) -> int:
    keys = (keys_of(curve, member).tobytes() for member in ("co", "handle_left", "handle_right"))
    return hash((curve.data_path, curve.array_index, curve.mute, *keys))


def digest(curve: Any) -> str:
    """Slower than a fingerprint, but it misses less, and is the same when the file is next opened."""
    shapes = [(*key.co, *key.handle_left, *key.handle_right, key.interpolation) for key in curve.keyframe_points]
    modifiers = [modifier.type for modifier in curve.modifiers]
    return hashlib.sha256(repr((shapes, modifiers, curve.mute, curve.extrapolation)).encode()).hexdigest()[:16]


def slot_name(owner: Any) -> str:
    slot = getattr(owner.animation_data, "action_slot", None)
    return str(slot.identifier) if slot else ""


def assign(owner: Any, action: Any, slot: str) -> None:
    data = owner.animation_data_create()
    data.action = action
    if action and _HAS_SLOTS:
        named = next((candidate for candidate in action.slots if candidate.identifier == slot), None)
        data.action_slot = named or action.slots.new("OBJECT", owner.name)


def holder_of(owner: Any) -> Any:
    """What has the `fcurves` and `groups` of its action. It is made if there is none."""
    action = owner.animation_data.action
    if not _HAS_SLOTS:
        return action
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(owner.animation_data.action_slot, ensure=True)


def free_name(name: str) -> str:
    """The name, or the first with a number after it that no action has."""
    placeholder = bpy.data.actions.new(name)
    name = placeholder.name
    bpy.data.actions.remove(placeholder)
    return name


def remove_item(collection: Any, index: int) -> None:
    """Removes an item with its keys. Keys name an item by its place, so those of later items move up too."""
    owner, prefix = collection.id_data, collection.path_from_id()
    try:
        collection.remove(index)
    except TypeError:
        raise SinewError("That comes from the linked file, and can be removed only there; untick it here") from None
    pattern = re.compile(re.escape(prefix) + r"\[(\d+)\](.*)")
    drivers = [owner.animation_data.drivers] if owner.animation_data else []
    seen = set()
    for curves in (*_collections(owner), *drivers):
        for curve in list(curves):
            match = pattern.match(curve.data_path)
            if not match or curve.as_pointer() in seen:
                continue
            seen.add(curve.as_pointer())
            if int(match[1]) == index:
                curves.remove(curve)
            elif int(match[1]) > index:
                curve.data_path = f"{prefix}[{int(match[1]) - 1}]{match[2]}"
