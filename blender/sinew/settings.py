"""What the add-on saves in a .blend file, under Object.sinew and Action.sinew.

The groups of processors, sets and colliders are made from the library's tables when the add-on is enabled."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import bpy
from bpy import props

from . import core, native
from .core import Json
from .fields import Field, title

CHANNEL_COUNT = 17
# The add-on keeps these in its own way, or sets them itself.
_NOT_FIELDS = {"processor": {"type", "name", "overrides"}, "set": {"name", "processors"}, "walker": {"styles"}}
_classes: list[type] = []


@dataclass(frozen=True)
class Kind:
    """A table of settings. A part is a leg, a chain, a goal or a joint that has settings of its own."""

    fields: list[Field]
    parts_key: str
    part_fields: list[Field]


@functools.cache
def kind(name: str) -> Kind:
    table = core.tables()[name]
    rows: list[Json] = [row for row in table["settings"] if row["name"] not in _NOT_FIELDS.get(name, ())]
    listing = next((row for row in rows if row.get("has_parts")), None)
    common = kind("processor").fields if table["processor"] else []
    return Kind(
        [*common, *(Field(row) for row in rows if row is not listing and not row["part_only"])],
        listing["name"] if listing else "",
        [Field(row) for row in (listing["table"]["settings"] if listing else [])]
        + [Field(row, override=True) for row in rows if row["per_part"]],
    )


def processor_types() -> list[str]:
    return [name for name, table in core.tables().items() if table["processor"]]


def group_of(processor: Any) -> Any:
    return getattr(processor, processor.type)


def parts_of(processor: Any) -> Any:
    return getattr(group_of(processor), "parts", ())


def of_type(armature: Any, type_name: str) -> Iterator[Any]:
    return (processor for processor in armature.sinew.processors if processor.type == type_name)


def has_styles(armature: Any) -> bool:
    walkers = (processor.walker for processor in of_type(armature, "walker"))
    return any(walker.auto_styles or any(style.action for style in walker.styles) for walker in walkers)


def part_name(part: Any) -> str:
    """Its name in the library's keys."""
    first_listed = getattr(part, "joints", "").split(",")[0].strip()
    return str(part.name or getattr(part, "joint", "") or getattr(part, "root", "") or first_listed)


def unique(name: str, taken: Any) -> str:
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return name if name not in taken else next(other for other in numbered if other not in taken)


def add_processor(armature: Any, type_name: str, set_name: str, name: str = "") -> Any:
    character = armature.sinew
    if set_name not in character.sets:
        character.sets.add().name = set_name
    name = unique(name or type_name, [other.name for other in character.processors if other.set == set_name])
    processor = character.processors.add()
    processor.type, processor.set, processor.name = type_name, set_name, name
    character.active_processor = len(character.processors) - 1
    return processor


def _show_preset(spring: Any) -> None:
    """Writes a preset's values out, so that the panel shows what is in force."""
    by_name = {field.name: field for field in kind("spring").fields}
    for name, value in core.preset_values(spring.preset).items():
        by_name[name].put(spring, by_name[name].words[0] if value >= 0.99 * native.WORD else value)


def _overridable(declared: Any) -> Any:
    """Studios link a character into a shot, where only such properties can be changed and are saved."""
    insertion = {"USE_INSERTION"} if declared.function is props.CollectionProperty else set()
    return declared.function(**declared.keywords, override={"LIBRARY_OVERRIDABLE", *insertion})


def _group(group_name: str, fields: list[Field], /, **others: Any) -> type:
    annotations = dict(others)
    for field in fields:
        is_preset = (group_name, field.name) == ("spring", "preset")
        annotations.update(field.properties(_show_preset if is_preset else None))
    annotations = {name: _overridable(declared) for name, declared in annotations.items()}
    made = type(f"SINEW_PG_{group_name}", (bpy.types.PropertyGroup,), {"__annotations__": annotations})
    bpy.utils.register_class(made)
    _classes.append(made)
    return made


def _text(name: str = "", description: str = "") -> Any:
    return props.StringProperty(name=name, description=description, options=set())


def _switch(name: str, description: str, **more: Any) -> Any:
    return props.BoolProperty(name=name, description=description, options=set(), **more)


def _choice(name: str, description: str, *items: tuple[str, str, str]) -> Any:
    return props.EnumProperty(name=name, description=description, items=items, options=set())


def _object(name: str, description: str, types: tuple[str, ...] = ()) -> Any:
    def suits(group: Any, candidate: Any) -> bool:
        return candidate != group.id_data and (not types or candidate.type in types)

    return props.PointerProperty(type=bpy.types.Object, name=name, description=description, poll=suits)


def _list(item: type) -> Any:
    return props.CollectionProperty(type=item, options=set())


def _index() -> Any:
    return props.IntProperty(name="Selected", options=set())


def _style_properties(on_style: Callable[[Any], None]) -> Json:
    def changed(group: Any, _context: Any) -> None:
        on_style(group.id_data)

    action = props.PointerProperty(type=bpy.types.Action, name="Action", description="A cycle", update=changed)
    about_group = "The parameter that switches to it. Without one it is in use while all are 0"
    return {
        "styles": _list(_group("style", [], action=action, group=_text("Group", about_group))),
        "active_style": _index(),
        "auto_styles": _switch("All Cycles", "Move as every action that is a cycle does", update=changed),
        "auto_group": _text("Group", about_group),
    }


def _type_group(name: str, on_style: Callable[[Any], None]) -> type:
    own: Json = {}
    part: Json = {"listed": _switch("Listed", "Whether it is one of the list, or only overrides one", default=True)}
    if name == "walker":
        own.update(_style_properties(on_style))
        own["follow"] = _object("Follow", "What this walker follows, in place of what the armature follows")
        own["body_control"] = _text("Body Control", "The bone that moves the trunk and leaves the feet")
        control, bone = (
            _text("Control", "A bone that Sinew turns"),
            _text("Turns As", "The deform bone that it follows"),
        )
        own.update(trunk_controls=_list(_group("trunk", [], control=control, bone=bone)), active_trunk_control=_index())
        part["control"] = _text("Foot Control", "The bone that moves this foot through the rig's own IK")
        part["toe"] = _text("Toe", "The deform bone that bends as the heel lifts")
        part["toe_control"] = _text("Toe Control", "The bone that turns the toe")
    if name == "spring":
        part["to_tail"] = _switch("Swing the Tip", "Swing the tip bone too, out to its tail")
    if kind(name).part_fields:
        own.update(parts=_list(_group(f"{name}_part", kind(name).part_fields, **part)), active_part=_index())
    return _group(name, kind(name).fields, **own)


def _character_group(on_live: Callable[[Any], None], on_style: Callable[[Any], None]) -> type:
    types = {n: props.PointerProperty(type=_type_group(n, on_style), name=title(n)) for n in processor_types()}
    processor = _group("processor", [], type=_text(), set=_text("Set", "The set that it belongs to"), **types)
    collider_object = _object("Object", "An object that carries it, in place of a bone")
    axes = [(f"{sign}{axis}", f"{sign}{axis}", "") for axis in "XYZ" for sign in "+-"]
    automatic = ("AUTO", "Auto", "")
    as_placed = ("WORLD", "As Placed", "It stands upright as it is placed on the first frame, however it is tilted")
    row, released = props.FloatVectorProperty(size=CHANNEL_COUNT), _switch("Released", "It is no longer in use")
    return _group(
        "character",
        [],
        live=_switch("Live", "Move the bones as the timeline plays", update=lambda group, _: on_live(group.id_data)),
        ground=_object("Ground", "What it walks on", ("MESH", "CURVE", "SURFACE", "FONT", "META")),
        ground_collection=props.PointerProperty(
            type=bpy.types.Collection, name="More Ground", description="Every mesh in this collection is ground too"
        ),
        two_sided=_switch("Two-Sided Ground", "Stand on faces whichever way their normals point"),
        follow=_object("Follow", "A curve to walk along, or any other object to walk towards"),
        face_target=_switch("Face as Target", "Turn as the followed object does, in place of facing the way it goes"),
        carrier=_object("Direct Control", "An object whose motion carries the character, as if it were its parent"),
        drive=_choice(
            "Drive",
            "Which bones a walker moves",
            ("AUTO", "Auto", "The controls if the rig has them, or else the deform bones"),
            ("DEFORM", "Deform Bones", "Bend the legs, the spine and the arms. Constraints on deform bones are muted"),
            ("CONTROLS", "Controls", "Move only the foot and body controls, and leave the legs to the rig's IK"),
        ),
        up=_choice("Up", "The armature's own axis that is up in its rest pose", automatic, as_placed, *axes),
        forward=_choice("Forward", "The armature's own axis that it faces along", automatic, *axes),
        show_lines=_switch("Show Guides", "Draw footholds, probes, colliders and limits in the viewport"),
        processors=_list(processor),
        active_processor=_index(),
        sets=_list(_group("set", kind("set").fields)),
        colliders=_list(_group("collider", kind("collider").fields, object=collider_object)),
        active_collider=_index(),
        targets=_list(_group("target", [], object=_object("Object", "Where the target is"))),
        parameters=_list(_group("parameter", [], value=props.FloatProperty(name="Value"))),
        tags=_text("Tags", "Portable names for bones, as in a rig file"),
        limits=_text("Limits", "Joint limits, as in a rig file"),
        # What Sinew has changed, so that it can be put back even after the file is reopened.
        held=_list(_group("held", [], index=_index(), channels=row, released=released)),
        muted=_list(_group("muted", [], constraint=_text(), released=released)),
        baked_action=props.PointerProperty(type=bpy.types.Action),
        source_action=props.PointerProperty(type=bpy.types.Action),
        source_slot=_text(),
    )


def register(on_live: Callable[[Any], None], on_style: Callable[[Any], None]) -> None:
    bpy.types.Object.sinew = _overridable(props.PointerProperty(type=_character_group(on_live, on_style)))
    # A bake notes whose it is, the name that was asked for, how many came before it, and what it wrote.
    bake = {"armature": _text(), "take": _text(), "number": _index(), "record": _text()}
    bpy.types.Action.sinew = props.PointerProperty(type=_group("action", [], baked=_switch("Baked", ""), **bake))


def unregister() -> None:
    del bpy.types.Object.sinew, bpy.types.Action.sinew
    while _classes:
        bpy.utils.unregister_class(_classes.pop())
