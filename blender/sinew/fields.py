"""A row of the library's settings tables as Blender properties, and as a value in a rig file.

A number that also takes words, such as "auto", has a second property NAME_word. A setting that a leg or a chain
can override has NAME_own there. Lists and curves are text."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from bpy import props

from . import native, space
from .core import Json
from .native import SinewError

NUMBER = "NUMBER"
_LARGEST_INTEGER = 2**31 - 1


def title(name: str) -> str:
    return name.replace("_", " ").title()


class Field:
    def __init__(self, row: Json, override: bool = False) -> None:
        self.row = row
        self.name: str = row["name"]
        self.type: str = row["type"]
        self.words: list[str] = row["words"]
        self.is_text = row["list"] or self.type not in ("number", "integer", "switch", "choice", "vector", "rotation")
        self.keyable: bool = row["live"] and not self.is_text
        self.word = f"{self.name}_word" if self.words and self.type in ("number", "integer") else ""
        self.own = f"{self.name}_own" if override else ""
        self.in_world = self.type == "vector" and self.name in space.WORLD_VECTORS

    def properties(self, on_change: Callable[[Any], None] | None = None) -> dict[str, Any]:
        def changed(group: Any, _context: Any) -> None:
            if self.word:
                setattr(group, self.word, NUMBER)
            if self.own:
                setattr(group, self.own, True)
            if on_change:
                on_change(group)

        def word_changed(group: Any, _context: Any) -> None:
            if self.own:
                setattr(group, self.own, True)

        unit = f". In {self.row['unit']}" if self.row["unit"] else ""
        common = {
            "name": title(self.name),
            "description": self.row["meaning"].rstrip(".") + unit,
            "options": {"ANIMATABLE"} if self.keyable else set(),
        }
        made = {self.name: self._property({**common, "update": changed})}
        if self.word:
            items = [(NUMBER, "Number", ""), *((word, title(word), "") for word in self.words)]
            default = self.row["default"] if self.row["default"] in self.words else NUMBER
            made[self.word] = props.EnumProperty(items=items, default=default, update=word_changed, **common)
        if self.own:
            made[self.own] = props.BoolProperty(name="Override", description="Use a value of its own", options=set())
        return made

    def _property(self, common: Json) -> Any:
        default = self.row["default"]
        if self.is_text:
            return props.StringProperty(default=default if isinstance(default, str) else "", **common)
        if self.type == "switch":
            return props.BoolProperty(default=default, **common)
        if self.type == "choice":
            return props.EnumProperty(items=[(w, title(w), "") for w in self.words], default=default, **common)
        if self.type == "vector":
            return props.FloatVectorProperty(default=self._to_blender(default), subtype="XYZ", precision=3, **common)
        if self.type == "rotation":
            return props.FloatVectorProperty(default=self._to_blender(default), size=4, subtype="QUATERNION", **common)
        low, high = self.row["min"], self.row["max"]
        if isinstance(default, str):
            default = (low + high) / 2 if high <= 1 else min(max(1, low), high)
        if self.type == "integer":
            low, high = int(max(low, -_LARGEST_INTEGER)), int(min(high, _LARGEST_INTEGER))
            return props.IntProperty(default=int(default), min=low, max=high, **common)
        subtype = "FACTOR" if (low, high) == (0, 1) else "NONE"
        return props.FloatProperty(default=default, min=low, max=high, subtype=subtype, precision=3, **common)

    def _to_blender(self, value: Any) -> Any:
        if self.type == "rotation":
            return [value[3], *value[:3]]
        return space.vector_to_blender(value) if self.in_world else value

    def is_given(self, group: Any) -> bool:
        """Whether the rig should say it. What it leaves unsaid takes the library's default, or a preset's."""
        if self.own:
            return bool(getattr(group, self.own))
        if self.is_text:
            return bool(group.is_property_set(self.name) and getattr(group, self.name))
        return bool(group.is_property_set(self.name) or (self.word and group.is_property_set(self.word)))

    def floats(self, group: Any) -> list[float]:
        """As sinew_character_set takes it."""
        value = getattr(group, self.name)
        if self.word and getattr(group, self.word) != NUMBER:
            return [native.WORD * (self.words.index(getattr(group, self.word)) + 1)]
        if self.type == "choice":
            return [self.words.index(value)]
        if self.type == "rotation":
            return [*value[1:], value[0]]
        if self.type == "vector":
            return space.vector_to_core(value) if self.in_world else list(value)
        return [float(value)]

    def get(self, group: Any) -> Any:
        """As a rig file has it."""
        value = getattr(group, self.name)
        if self.is_text:
            return self._parse(value)
        if self.word and getattr(group, self.word) != NUMBER:
            return getattr(group, self.word)
        if self.type in ("vector", "rotation"):
            return [_shortest(number) for number in self.floats(group)]
        return _shortest(value) if self.type == "number" else value

    def put(self, group: Any, value: Any) -> None:
        if value is None:
            return
        if self.is_text:
            setattr(group, self.name, self._spell(value))
        elif self.word and value in self.words:
            setattr(group, self.word, value)
        else:
            setattr(group, self.name, int(value) if self.type == "integer" else self._to_blender(value))

    def _parse(self, text: str) -> Any:
        if self.type in ("joint", "text", "parameter") and not self.row["list"]:
            return text
        if text.lstrip()[:1] in ("[", "{"):
            return parse_json(text, title(self.name))
        if self.type == "curve" and text.strip() not in self.words:
            return parse_json(f"[{text}]", title(self.name))
        return [word.strip() for word in text.split(",")] if self.row["list"] else text.strip()

    def _spell(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, list) and value and all(isinstance(item, str | int | float) for item in value):
            plain = ", ".join(map(str, value))
            if self._parse(plain) == value:
                return plain
        return json.dumps(value, ensure_ascii=False)


def parse_json(text: str, what: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise SinewError(f"{what} should be written as in a rig file: {error}") from None


def _shortest(number: float) -> float:
    return float(str(np.float32(number)))
