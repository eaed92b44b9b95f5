"""Rig files in and out."""

import json
import os
import re
from pathlib import Path
from typing import Any

import bpy

from . import actions, clips, controls, core, document, setup, structs, styles
from .core import Json
from .figure import Figure
from .native import SinewError

LARGEST_FILE = 16 << 20


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            text = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise SinewError(f"{path}: cannot be read: {error.strerror}") from None
    if len(text) > LARGEST_FILE:
        raise SinewError(f"{path}: is over {LARGEST_FILE >> 20} MB, so it is no rig file")
    return text


def _name_legs(rig: core.Rig, figure: Figure, walker: Json) -> None:
    """Lists the legs by their bones' own names, which is how controls and panels know them."""
    found = setup.found_legs(figure)
    walker["legs"] = walker.get("legs") or found
    for leg in walker["legs"]:
        leg["root"], leg["tip"] = (figure.names[rig.find(structs.JOINT, leg[end])] for end in ("root", "tip"))
        same = (other["name"] for other in found if other["tip"] == leg["tip"])
        leg["name"] = leg.get("name") or next(same, leg["tip"])


def _objects(owner: Json, key: str) -> list[Json]:
    """What has another shape is left for the library to refuse."""
    listed = owner.get(key)
    return [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []


def _lend_actions(builder: core.Builder, armature: Any, figure: Figure, walkers: list[Json], path: Path) -> None:
    names = [name for walker in walkers for name, _ in styles.rows_of(walker)]
    if missing := [name for name in names if name != styles.AUTO and name not in bpy.data.actions]:
        raise SinewError(f'{path}: there is no action for the style "{missing[0]}"; give one that name')
    wanted = [bpy.data.actions[name] for name in names if name != styles.AUTO]
    wanted += clips.candidates(armature, figure.bones) if styles.AUTO in names else []
    found = clips.of(armature, figure, wanted)
    builder.lend({name: clip for name, clip in found.items() if isinstance(clip, core.Clip)})


def import_rig(armature: Any, path: Path, replace: bool) -> None:
    """A file that the library refuses changes nothing."""
    builder, figure = core.Builder(_read(path), str(path)), setup.plain_figure(armature)
    content = builder.document()
    joints = json.dumps({**content, "sets": _without(content.get("sets"), "colliders")})
    if numbered := re.search(r'"(#\d+)"', joints):
        raise SinewError(
            f'{path}: "{numbered[1]}" is a node of a glTF file, which Blender numbers otherwise; use its name'
        )
    processors = [processor for owner in _objects(content, "sets") for processor in _objects(owner, "processors")]
    walkers = [processor for processor in processors if processor.get("type") == "walker"]
    _lend_actions(builder, armature, figure, walkers, path)
    rig = core.Rig(builder, figure.skeleton)
    for walker in walkers:
        _name_legs(rig, figure, walker)
    own = armature.sinew
    linked = armature.override_library and armature.override_library.reference.sinew
    if replace and linked and (linked.processors or linked.sets or linked.colliders):
        raise SinewError("The armature has a rig from its linked file, which cannot be replaced; turn off Replace")
    if replace:
        for collection in (own.processors, own.sets, own.colliders):
            while collection:
                actions.remove_item(collection, len(collection) - 1)
        own.tags = own.limits = ""
    count = len(own.processors)
    document.add(armature, content)
    for processor in own.processors[count:]:
        if processor.type == "walker" and figure.bones.rigged:
            controls.find(armature, figure, processor.walker)


def _without(value: Any, key: str) -> Any:
    if isinstance(value, dict):
        return {name: _without(inner, key) for name, inner in value.items() if name != key}
    return [_without(inner, key) for inner in value] if isinstance(value, list) else value


def export_rig(armature: Any, path: Path) -> None:
    """The file appears whole or not at all."""
    setup.check(armature)
    content = json.dumps(document.for_export(armature, setup.full_figure(armature)))
    text = core.Builder(content.encode()).text()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(text.encode())
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise SinewError(f"{path}: cannot be written: {error.strerror}") from None
