"""The rows, lists and notes that the panels are made of."""

import textwrap
from typing import Any

import bpy

from . import settings
from .fields import NUMBER, Field, title
from .operating import armature_of

ICONS = {"walker": "ARMATURE_DATA", "spring": "FORCE_HARMONIC"}
_SHAPE_ICONS = {"sphere": "MESH_UVSPHERE", "capsule": "MESH_CAPSULE", "box": "MESH_CUBE", "plane": "MESH_PLANE"}


def draw_field(layout: Any, group: Any, field: Field, inherited: Any = None) -> None:
    """An override that is off shows, greyed out, the value that it inherits."""
    split = layout.split(factor=0.48, align=True)
    label, row = split.row(), split.row(align=True)
    if field.own:
        label.prop(group, field.own, text=title(field.name))
        if inherited and not getattr(group, field.own) and hasattr(inherited, field.name):
            group, row.enabled = inherited, False
    else:
        label.alignment = "RIGHT"
        label.label(text=title(field.name))
    if field.type == "joint" and not field.row["list"]:
        row.prop_search(group, field.name, group.id_data.data, "bones", text="")
    elif field.word and getattr(group, field.word) != NUMBER:
        row.prop(group, field.word, text="")
    else:
        (row.column(align=True) if field.type in ("vector", "rotation") else row).prop(group, field.name, text="")
        if field.word:
            row.prop(group, field.word, text="", icon="BLANK1", icon_only=True)


def draw_own(layout: Any, group: Any, name: str, search: tuple[Any, str] | None = None) -> None:
    split = layout.split(factor=0.48, align=True)
    label = split.row()
    label.alignment = "RIGHT"
    label.label(text=group.bl_rna.properties[name].name)
    if search:
        split.prop_search(group, name, *search, text="")
    else:
        split.prop(group, name, text="")


def wrapped(text: str, context: Any) -> list[str]:
    return textwrap.wrap(text, max(int(context.region.width / (7.2 * context.preferences.system.ui_scale)) - 8, 16))


def draw_note(layout: Any, context: Any, text: str, icon: str) -> None:
    column = layout.box().column(align=True)
    column.alert = icon == "ERROR"
    for number, line in enumerate(wrapped(text, context)):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


def draw_list(layout: Any, owner: Any, what: str) -> Any:
    """Returns the column for the buttons beside it, which has the one that removes."""
    row = layout.row()
    row.template_list("SINEW_UL_items", what, owner, what + "s", owner, "active_" + what, rows=2, maxrows=6)
    return row.column(align=True)


def draw_remove(buttons: Any, what: str) -> None:
    buttons.operator("sinew.remove", text="", icon="REMOVE").what = what


class SINEW_UL_items(bpy.types.UIList):
    def draw_item(self, _context: Any, layout: Any, _data: Any, item: Any, _icon: int, _at: Any, _key: str) -> None:
        if hasattr(item, "set"):
            layout.prop(item, "name", text="", emboss=False, icon=ICONS.get(item.type, "CONSTRAINT_BONE"))
            layout.prop(settings.group_of(item), "active", text="")
        elif hasattr(item, "action"):
            name = item.action.name if item.action else "No action"
            layout.label(text=f"{name} ({item.group})" if item.group else name, icon="ACTION", translate=False)
        elif hasattr(item, "bone"):
            layout.label(text=item.control or "No control", icon="BONE_DATA", translate=False)
        elif hasattr(item, "listed"):
            layout.label(text=settings.part_name(item), icon="BONE_DATA", translate=False)
        else:
            layout.prop(item, "name", text="", emboss=False, icon=_SHAPE_ICONS.get(item.type, "MESH_UVSPHERE"))


class Panel(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Sinew"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(armature_of(context))
