"""Which actions a walker moves like, and which it could."""

from dataclasses import dataclass
from typing import Any

import bpy

from . import clips, core, structs
from .bones import Bones
from .core import Json
from .figure import Figure
from .native import SinewError
from .settings import of_type

AUTO = "auto"
_MOST_NAMED = 4


@dataclass(frozen=True)
class Verdict:
    """What an action would be as a style."""

    strides: int  # 0 for an idle, and -1 for what is no cycle
    text: str


# By the armature's full name, the walker's key and the action's name.
verdicts: dict[tuple[str, str], dict[str, Verdict]] = {}


def key_of(processor: Any) -> str:
    return f"{processor.set}.{processor.name}"


def listed(walker: Any) -> list[Any]:
    """As a rig file has them. A row with no action yet is passed over."""
    rows = [(style.action.name, style.group) for style in walker.styles if style.action]
    rows += [(AUTO, walker.auto_group)] if walker.auto_styles else []
    return [{"clip": name, "group": group} if group else name for name, group in rows]


def rows_of(values: Json) -> list[tuple[str, str]]:
    """The clip and the group of each style of a rig file's walker."""
    given = values.get("styles") or []
    items = given if isinstance(given, list) else [given]
    return [(str(i.get("clip")), i.get("group") or "") if isinstance(i, dict) else (str(i), "") for i in items]


def put(walker: Any, values: Json) -> None:
    for name, group in rows_of(values):
        if name == AUTO:
            walker.auto_styles, walker.auto_group = True, group
        else:
            style = walker.styles.add()
            style.action, style.group = bpy.data.actions[name], group


def wanted(armature: Any, bones: Bones) -> list[Any]:
    walkers = [processor.walker for processor in of_type(armature, "walker")]
    chosen = [style.action for walker in walkers for style in walker.styles if style.action]
    if any(action.name == AUTO for action in chosen):
        raise SinewError(f'A style cannot be called "{AUTO}", which stands for every cycle; rename the action')
    found = clips.candidates(armature, bones) if any(walker.auto_styles for walker in walkers) else []
    return list(dict.fromkeys(chosen + found))


def lent(armature: Any, figure: Figure) -> dict[str, core.Clip]:
    """The clips that the armature's walkers may use."""
    found = clips.of(armature, figure, wanted(armature, figure.bones))
    for processor in of_type(armature, "walker"):
        for style in processor.walker.styles:
            if style.action and isinstance(reason := found[style.action.name], str):
                raise SinewError(f'"{style.action.name}" cannot be a style: it {reason}')
    return {name: clip for name, clip in found.items() if isinstance(clip, core.Clip)}


def _verdict(rig: core.Rig, walker: int, clip: core.Clip | str) -> Verdict:
    try:
        if isinstance(clip, str):
            raise SinewError(clip)
        style = rig.analyse(walker, clip)
    except SinewError as error:
        return Verdict(-1, f"No cycle: it {error}.")
    if not style.strides:
        return Verdict(0, "An idle.")
    ways = ("forwards", "to its left", "backwards", "to its right")
    strides = "1 stride" if style.strides == 1 else f"{style.strides} strides"
    way = ways[round(style.direction / 90) % 4]
    return Verdict(style.strides, f"{strides} in {style.duration:.2f} s, {way} at a speed of {style.speed:.3g}.")


def survey(armature: Any, figure: Figure, rig: core.Rig) -> None:
    """Tries every action on every walker of the rig, for the panel."""
    for processor in of_type(armature, "walker"):
        chosen = [style.action for style in processor.walker.styles if style.action]
        found = clips.of(armature, figure, list(dict.fromkeys(clips.candidates(armature, figure.bones) + chosen)))
        walker = rig.find(structs.PROCESSOR, key_of(processor))
        verdicts[armature.name_full, key_of(processor)] = {n: _verdict(rig, walker, c) for n, c in found.items()}


def verdicts_of(processor: Any) -> dict[str, Verdict] | None:
    return verdicts.get((processor.id_data.name_full, key_of(processor)))


def unused_note(processor: Any) -> str:
    """What to tell the owner of a walker that has no styles and could have."""
    moving = [name for name, verdict in (verdicts_of(processor) or {}).items() if verdict.strides > 0]
    if not moving or listed(processor.walker):
        return ""
    names = ", ".join(moving[:_MOST_NAMED]) + (", and more" if len(moving) > _MOST_NAMED else "")
    return f"This armature has cycles of its own ({names}). Under Styles, tick All Cycles to walk as they do."
