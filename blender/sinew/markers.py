"""The empties that direct a walk. A footfall's marker follows the walk until it is dragged or locked."""

from dataclasses import dataclass
from typing import Any

import bpy
from bpy import props

FOOTFALL, WAYPOINT = "FOOTFALL", "WAYPOINT"
_SIZE = 0.07  # leg lengths
Point = tuple[float, float, float]


@dataclass(frozen=True)
class Direction:
    """What one marker asks for."""

    name: str
    position: Point  # in Blender's world
    leg: str  # "" for a waypoint
    frame: int | None
    pause: int  # frames


def _is_locked(marker: Any) -> bool:
    """A drag that is cancelled leaves it as it was."""
    moved = marker.id_data.location[:] != marker.placed[:] or marker.frame != marker.placed_frame
    return bool(marker.pinned or moved)


def _set_locked(marker: Any, locked: bool) -> None:
    marker.pinned = locked
    if not locked:
        marker.id_data.location, marker.frame = marker.placed, marker.placed_frame


def _changed(marker: Any, _context: Any) -> None:
    marker.id_data.update_tag()


def _own(kind: Any, name: str = "", description: str = "", **more: Any) -> Any:
    return kind(name=name, description=description, options=set(), update=_changed, **more)


class SINEW_PG_marker(bpy.types.PropertyGroup):
    __annotations__ = {
        "armature": props.PointerProperty(type=bpy.types.Object),
        "kind": props.StringProperty(options=set()),
        "leg": _own(props.StringProperty, "Leg", "The leg whose foot stands here"),
        "frame": _own(props.IntProperty, "Frame", "When it is here"),
        "timed": _own(props.BoolProperty, "Be Here on a Frame", "Go at the speed that gets it here on that frame"),
        "pause": _own(props.IntProperty, "Pause", "Frames to stand here", min=0),
        "locked": _own(
            props.BoolProperty,
            "Locked",
            "The foot stands here on this frame, and the walk adapts. Otherwise the marker follows the walk",
            get=_is_locked,
            set=_set_locked,
        ),
        "pinned": props.BoolProperty(options=set()),
        # Where the walk last put it.
        "placed": props.FloatVectorProperty(options=set()),
        "placed_frame": props.IntProperty(options=set()),
    }


def of(armature: Any, scene: Any) -> list[Any]:
    return [owner for owner in scene.objects if owner.type == "EMPTY" and owner.sinew_marker.armature == armature]


def is_free(owner: Any) -> bool:
    return bool(owner.sinew_marker.kind == FOOTFALL and not owner.sinew_marker.locked)


def _direction_of(owner: Any) -> Direction:
    marker, position = owner.sinew_marker, owner.matrix_world.translation[:]
    if marker.kind == FOOTFALL:
        return Direction(owner.name, position, marker.leg, marker.frame, 0)
    return Direction(owner.name, position, "", marker.frame if marker.timed else None, marker.pause)


def directions(armature: Any, scene: Any) -> tuple[Direction, ...]:
    return tuple(_direction_of(owner) for owner in of(armature, scene) if not is_free(owner))


def _collection(armature: Any, scene: Any) -> Any:
    name = f"{armature.name} markers"
    if name not in scene.collection.children:
        scene.collection.children.link(bpy.data.collections.new(name))
        return scene.collection.children[-1]
    return scene.collection.children[name]


def add(armature: Any, scene: Any, leg: str, leg_length: float) -> Any:
    """A footfall of that leg, or for "" a waypoint."""
    owner = bpy.data.objects.new(leg or "Waypoint", None)
    owner.empty_display_size = _SIZE * leg_length * (1 if leg else 10)
    owner.empty_display_type, owner.show_in_front = "SPHERE" if leg else "SINGLE_ARROW", True
    marker = owner.sinew_marker
    marker.armature, marker.kind, marker.leg = armature, FOOTFALL if leg else WAYPOINT, leg
    _collection(armature, scene).objects.link(owner)
    return owner


def place(owner: Any, frame: int, position: Point) -> None:
    marker = owner.sinew_marker
    owner.location = marker.placed = position
    marker.frame = marker.placed_frame = frame


def register() -> None:
    bpy.utils.register_class(SINEW_PG_marker)
    bpy.types.Object.sinew_marker = props.PointerProperty(type=SINEW_PG_marker)


def unregister() -> None:
    del bpy.types.Object.sinew_marker
    bpy.utils.unregister_class(SINEW_PG_marker)
