"""Between the properties of an armature and the content of a rig file."""

import json
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

from . import settings, structs, styles
from .bones import NONE
from .core import Json, Rig
from .fields import Field, parse_json
from .figure import Figure, object_joint, tail_joint
from .native import SinewError
from .settings import group_of, kind, part_name, parts_of


@dataclass(frozen=True)
class Keyed:
    """A setting that changes over time."""

    key: str  # the library's
    path: str  # of its group, from the armature
    field: Field


def _groups(armature: Any) -> Iterator[tuple[str, str, list[Field]]]:
    """The key, the path and the fields of everything that has settings."""
    for index, owner in enumerate(armature.sinew.sets):
        yield owner.name, f"sinew.sets[{index}]", kind("set").fields
    for index, processor in enumerate(armature.sinew.processors):
        key, path = f"{processor.set}.{processor.name}", f"sinew.processors[{index}].{processor.type}"
        yield key, path, kind(processor.type).fields
        for number, part in enumerate(parts_of(processor)):
            yield f"{key}.{part_name(part)}", f"{path}.parts[{number}]", kind(processor.type).part_fields


def keyed_settings(armature: Any, animated_paths: set[str]) -> list[Keyed]:
    groups = {path.rpartition(".")[0] for path in animated_paths}
    return [
        Keyed(f"{key}.{field.name}", path, field)
        for key, path, fields in _groups(armature)
        if path in groups
        for field in fields
        if field.keyable and {f"{path}.{field.name}", f"{path}.{field.word}"} & animated_paths
    ]


def _read(group: Any, fields: list[Field], skipped: Container[tuple[str, str]]) -> Json:
    path = group.path_from_id() if skipped else ""
    return {f.name: f.get(group) for f in fields if f.is_given(group) and (path, f.name) not in skipped}


def _read_processor(processor: Any, skipped: Container[tuple[str, str]]) -> Json:
    table = kind(processor.type)
    result = {"type": processor.type, "name": processor.name, **_read(group_of(processor), table.fields, skipped)}
    if processor.type == "walker" and (listed := styles.listed(processor.walker)):
        result["styles"] = listed
    for part in parts_of(processor):
        values = _read(part, table.part_fields, skipped)
        if part.listed and table.parts_key:
            result.setdefault(table.parts_key, []).append(values)
        else:
            values.pop("name", None)
            result.setdefault("overrides", {})[part.name] = values
    return result


def _read_all(armature: Any, skipped: Container[tuple[str, str]]) -> tuple[Json, list[tuple[Any, Json]]]:
    """The document, and each processor with its place in it."""
    character = armature.sinew
    document: Json = {"version": 1}
    for key in ("tags", "limits"):
        if getattr(character, key).strip():
            document[key] = parse_json(getattr(character, key), key.title())
    if character.colliders:
        fields = kind("collider").fields
        document["colliders"] = [_suited({"type": c.type, **_read(c, fields, ())}) for c in character.colliders]
    document["sets"] = [
        {"name": owner.name, **_read(owner, kind("set").fields, skipped), "processors": []} for owner in character.sets
    ]
    processors = [(processor, _read_processor(processor, skipped)) for processor in character.processors]
    for processor, values in processors:
        if processor.set not in character.sets:
            raise SinewError(f'"{processor.name}" is in the set "{processor.set}", which is gone; choose another')
        document["sets"][character.sets.find(processor.set)]["processors"].append(values)
    return document, processors


_SHAPE_OF = {"tail": "capsule", "tail_radius": "capsule", "normal": "plane", "size": "box", "rotation": "box"}


def suits_shape(name: str, shape: str) -> bool:
    return _SHAPE_OF.get(name, shape) == shape


def _suited(collider: Json) -> Json:
    """A collider keeps the settings of the shapes that it used to be, which the library would refuse."""
    return {name: value for name, value in collider.items() if suits_shape(name, collider["type"])}


def _chains_to_tail(processors: list[tuple[Any, Json]]) -> Iterator[Json]:
    for processor, values in processors:
        if processor.type == "spring":
            listed = (chain for chain in parts_of(processor) if chain.listed)
            pairs = zip(listed, values.get("chains", []), strict=True)
            yield from (written for chain, written in pairs if chain.to_tail and chain.tip)


def for_playback(armature: Any, figure: Figure, keyed: list[Keyed]) -> Json:
    """Uses the joints that the figure adds, and leaves out what is keyed, so that it is the same on every frame."""
    document, processors = _read_all(armature, {(item.path, item.field.name) for item in keyed})
    for chain in _chains_to_tail(processors):
        chain["tip"] = tail_joint(chain["tip"])
    for collider, values in zip(armature.sinew.colliders, document.get("colliders", []), strict=True):
        if collider.object:
            values["joint"] = object_joint(collider.object.name_full)
    walkers = [values for processor, values in processors if processor.type == "walker"]
    for number, (values, body) in enumerate(zip(walkers, figure.bodies, strict=True)):
        if body != NONE:
            values["body"] = figure.names[body]
            # With no controls to follow it, a spine that bends would take the legs away from the rig's.
            if figure.bones.rigged and not (figure.plan.controls and figure.plan.walkers[number].trunk):
                values["gestures"] = False
        if len(walkers) > 1:
            values["moves_root"] = False
        if isinstance(values.get("target", ""), str):
            values["target"] = walker_target(number)
    return document


def walker_target(number: int) -> str:
    return f"(walker {number + 1})"


def list_inputs(armature: Any, rig: Rig) -> None:
    """Gives each target and parameter that the rig names a place in the panel."""
    own = armature.sinew
    walkers = {walker_target(number) for number in range(len(own.processors))}
    for names, collection in ((rig.names(structs.TARGET), own.targets), (rig.names(structs.PARAMETER), own.parameters)):
        for name in names:
            if name not in collection and name not in walkers:
                collection.add().name = name


def for_export(armature: Any, figure: Figure) -> Json:
    """Names only the armature's bones. A collider on an object is left out, since a rig holds no scene."""
    document, processors = _read_all(armature, ())
    for chain in _chains_to_tail(processors):
        length = figure.bones.lengths[figure.bones.index[chain["tip"]]] * figure.to_model.median_scale
        chain["extend"] = float(f"{length:.5g}")
    walkers = [values for processor, values in processors if processor.type == "walker"]
    for values, body in zip(walkers, figure.bodies, strict=True):
        if len(walkers) > 1 and body in range(len(figure.bones.names)):
            values.update(body=figure.names[body], moves_root=False)
    if armature.sinew.colliders:
        pairs = zip(armature.sinew.colliders, document["colliders"], strict=True)
        document["colliders"] = [values for collider, values in pairs if not collider.object]
    return document


def _write(group: Any, fields: list[Field], values: Json) -> None:
    # In the table's order, which has a preset before the settings that it fills in.
    for field in fields:
        field.put(group, values.get(field.name))


def add_processor(armature: Any, set_name: str, values: Json) -> Any:
    processor = settings.add_processor(armature, values["type"], set_name, values.get("name") or "")
    table, group = kind(processor.type), group_of(processor)
    _write(group, table.fields, values)
    if processor.type == "walker":
        styles.put(group, values)
    for listed in values.get(table.parts_key) or []:
        _write(group.parts.add(), table.part_fields, listed)
    for name, overrides in (values.get("overrides") or {}).items():
        part = next((part for part in group.parts if part_name(part) == name), None)
        if not part:
            part = group.parts.add()
            part.name, part.listed = name, False
        _write(part, table.part_fields, overrides)
    return processor


def add(armature: Any, document: Json) -> None:
    """Adds a rig that the library has accepted to what the armature has."""
    character = armature.sinew
    for key in ("tags", "limits"):
        if document.get(key):
            held = parse_json(getattr(character, key).strip() or "{}", key.title())
            setattr(character, key, json.dumps({**held, **document[key]}, ensure_ascii=False))
    for values in document.get("colliders") or []:
        _write(character.colliders.add(), kind("collider").fields, values)
    for values in document.get("sets") or []:
        name = settings.unique(values["name"], character.sets)
        owner = character.sets.add()
        owner.name = name
        _write(owner, kind("set").fields, values)
        for processor in values.get("processors") or []:
            add_processor(armature, name, processor)
