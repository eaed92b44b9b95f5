"""The Sinew tab of the 3D view's sidebar. The rows come from the library's settings tables."""

import textwrap
from typing import Any

import bpy

from . import document, notes, playback, settings, styles
from .fields import NUMBER, Field, title
from .operating import active_processor, armature_of

_ICONS = {"walker": "ARMATURE_DATA", "spring": "FORCE_HARMONIC"}
_SHAPE_ICONS = {"sphere": "MESH_UVSPHERE", "capsule": "MESH_CAPSULE", "box": "MESH_CUBE", "plane": "MESH_PLANE"}
# The add-on has its own fields for these, or a spring has them in its chains.
_HIDDEN = {"walker": {"target", "goals_only"}}
_OF_CHAINS = {"root", "tip", "joints"}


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


def _draw_own(layout: Any, group: Any, name: str, search: tuple[Any, str] | None = None) -> None:
    split = layout.split(factor=0.48, align=True)
    label = split.row()
    label.alignment = "RIGHT"
    label.label(text=group.bl_rna.properties[name].name)
    if search:
        split.prop_search(group, name, *search, text="")
    else:
        split.prop(group, name, text="")


def _wrapped(text: str, context: Any) -> list[str]:
    return textwrap.wrap(text, max(int(context.region.width / (7.2 * context.preferences.system.ui_scale)) - 8, 16))


def _draw_note(layout: Any, context: Any, text: str, icon: str) -> None:
    column = layout.box().column(align=True)
    column.alert = icon == "ERROR"
    for number, line in enumerate(_wrapped(text, context)):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


def _draw_list(layout: Any, owner: Any, what: str) -> Any:
    """Returns the column for the buttons beside it, which has the one that removes."""
    row = layout.row()
    row.template_list("SINEW_UL_items", what, owner, what + "s", owner, "active_" + what, rows=2, maxrows=6)
    return row.column(align=True)


def _draw_remove(buttons: Any, what: str) -> None:
    buttons.operator("sinew.remove", text="", icon="REMOVE").what = what


def _is_main(field: Field) -> bool:
    return bool(field.row["main"] or field.row["required"])


def _shown(processor: Any) -> list[Field]:
    hidden = _OF_CHAINS if processor.type == "spring" and processor.spring.parts else _HIDDEN.get(processor.type, set())
    return [field for field in settings.kind(processor.type).fields if field.name not in hidden]


def _matching(fields: list[Field], context: Any) -> list[Field]:
    words = context.window_manager.sinew_search.lower().replace("_", " ").split()
    return [f for f in fields if all(word in f"{title(f.name)} {f.row['meaning']}".lower() for word in words)]


class SINEW_UL_items(bpy.types.UIList):
    def draw_item(self, _context: Any, layout: Any, _data: Any, item: Any, _icon: int, _at: Any, _key: str) -> None:
        if hasattr(item, "set"):
            layout.prop(item, "name", text="", emboss=False, icon=_ICONS.get(item.type, "CONSTRAINT_BONE"))
            layout.prop(settings.group_of(item), "active", text="")
        elif hasattr(item, "action"):
            row = layout.split(factor=0.65, align=True)
            row.prop(item, "action", text="")
            row.prop(item, "group", text="", icon="GROUP")
        elif hasattr(item, "bone"):
            row = layout.row(align=True)
            for name in ("control", "bone"):
                row.prop_search(item, name, item.id_data.data, "bones", text="")
        elif hasattr(item, "listed"):
            layout.label(text=settings.part_name(item), icon="BONE_DATA", translate=False)
        else:
            layout.prop(item, "name", text="", emboss=False, icon=_SHAPE_ICONS.get(item.type, "MESH_UVSPHERE"))


class _Panel(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Sinew"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(armature_of(context))


class _ProcessorPanel(_Panel):
    bl_parent_id, bl_options = "SINEW_PT_processors", {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        armature = armature_of(context)
        return bool(armature and active_processor(armature))


class SINEW_PT_character(_Panel):
    bl_label = "Sinew"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return True

    def draw(self, context: Any) -> None:
        layout, armature = self.layout, armature_of(context)
        if not armature:
            layout.label(text="Select an armature", icon="INFO")
            return
        own, column = armature.sinew, layout.column()
        _draw_own(column, own, "ground")
        _draw_own(column, own, "follow")
        row = layout.row(align=True)
        row.scale_y = 1.4
        if not any(settings.of_type(armature, "walker")):
            row.operator("sinew.walk", icon="PLAY")
        if own.processors:
            row.prop(own, "live", toggle=True, icon="PLAY")
            row.operator("sinew.bake", text="Bake", icon="ACTION")
            row.operator("sinew.refresh", text="", icon="FILE_REFRESH")
        if armature.mode == "POSE":
            layout.operator("sinew.walk", text="Walk with Selected Legs").selected = True
        player = playback.players.get(armature.name_full)
        if own.live and (fault := playback.faults.get(armature.name_full)):
            _draw_note(layout, context, fault, "ERROR")
        elif own.live and player and player.simulation:
            blocked = ["It wants to go on, and finds no way."] if player.simulation.blocked else []
            for note in blocked + notes.of(armature):
                _draw_note(layout, context, note, "INFO")
        elif own.baked_action:
            _draw_note(layout, context, f'Baked into "{own.baked_action.name}". Turn on Live to change it.', "INFO")


class SINEW_PT_options(_Panel):
    bl_label, bl_parent_id, bl_options = "Options", "SINEW_PT_character", {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        own, column = armature_of(context).sinew, self.layout.column()
        for name in (
            "drive",
            "carrier",
            "face_target",
            "ground_collection",
            "two_sided",
            "up",
            "forward",
            "show_lines",
        ):
            _draw_own(column, own, name)


class SINEW_PT_processors(_Panel):
    bl_label = "Walkers and Springs"

    def draw(self, context: Any) -> None:
        layout, armature = self.layout, armature_of(context)
        buttons = _draw_list(layout, armature.sinew, "processor")
        buttons.operator_menu_enum("sinew.add_processor", "type", text="", icon="ADD")
        _draw_remove(buttons, "PROCESSOR")
        layout.operator("sinew.add_springs", icon=_ICONS["spring"])
        if processor := active_processor(armature):
            column = layout.column()
            for field in filter(_is_main, _shown(processor)):
                draw_field(column, settings.group_of(processor), field)


class _WalkerPanel(_Panel):
    @classmethod
    def poll(cls, context: Any) -> bool:
        processor = armature_of(context) and active_processor(armature_of(context))
        return bool(processor and processor.type == "walker")


class SINEW_PT_styles(_WalkerPanel):
    bl_label, bl_parent_id = "Styles", "SINEW_PT_processors"

    def draw(self, context: Any) -> None:
        walker = active_processor(armature_of(context)).walker
        row = self.layout.row()
        row.prop(walker, "auto_styles")
        if walker.auto_styles and (walker.styles or walker.auto_group):
            row.prop(walker, "auto_group", text="", icon="GROUP")
        buttons = _draw_list(self.layout, walker, "style")
        buttons.operator("sinew.add_style", text="", icon="ADD")
        _draw_remove(buttons, "STYLE")


class SINEW_PT_actions(_WalkerPanel):
    bl_label, bl_parent_id, bl_options = "Which Actions Are Cycles", "SINEW_PT_styles", {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        processor = active_processor(armature_of(context))
        verdicts, chosen = styles.verdicts_of(processor), {s.action.name for s in processor.walker.styles if s.action}
        self.layout.operator("sinew.find_cycles", icon="VIEWZOOM")
        if verdicts == {}:
            self.layout.label(text="No action moves these bones", icon="INFO")
        for name, verdict in sorted((verdicts or {}).items(), key=lambda item: -min(item[1].strides, 1)):
            column = self.layout.box().column(align=True)
            row = column.row()
            row.label(text=name, icon="CHECKMARK" if verdict.strides >= 0 else "X", translate=False)
            if verdict.strides >= 0 and name not in chosen:
                row.operator("sinew.add_style", text="", icon="ADD").action = name
            for line in _wrapped(verdict.text, context):
                column.label(text=line, translate=False)


def _draw_part(layout: Any, context: Any, processor: Any, part: Any, everything: bool) -> None:
    column, fields = layout.column(), settings.kind(processor.type).part_fields
    bones = processor.id_data.data, "bones"
    if not settings.kind(processor.type).parts_key or not part.listed:
        _draw_own(column, part, "name", bones)
    for field in fields:
        if not field.own and part.listed and (everything or _is_main(field) or field.name == "tip"):
            draw_field(column, part, field)
    if processor.type == "spring":
        _draw_own(column, part, "to_tail")
    if processor.type == "walker" and (everything or part.control):
        for name in ("control", "toe", "toe_control") if everything else ("control",):
            _draw_own(column, part, name, bones)
    column.separator()
    if everything:
        column.prop(context.window_manager, "sinew_search", text="", icon="VIEWZOOM")
    overrides = [field for field in fields if field.own]
    for field in _matching(overrides, context) if everything else overrides:
        if everything or _is_main(field) or getattr(part, field.own):
            draw_field(column, part, field, settings.group_of(processor))


class SINEW_PT_parts(_ProcessorPanel):
    bl_label = ""

    @classmethod
    def poll(cls, context: Any) -> bool:
        processor = armature_of(context) and active_processor(armature_of(context))
        return bool(processor and settings.kind(processor.type).part_fields)

    def draw_header(self, context: Any) -> None:
        self.layout.label(text=title(settings.kind(active_processor(armature_of(context)).type).parts_key or "joints"))

    def draw(self, context: Any) -> None:
        layout, processor = self.layout, active_processor(armature_of(context))
        group = settings.group_of(processor)
        buttons = _draw_list(layout, group, "part")
        buttons.operator("sinew.add_part", text="", icon="ADD")
        _draw_remove(buttons, "PART")
        if 0 <= group.active_part < len(group.parts):
            _draw_part(layout, context, processor, group.parts[group.active_part], everything=True)


class SINEW_PT_controls(_WalkerPanel):
    bl_label, bl_parent_id, bl_options = "Body Controls", "SINEW_PT_processors", {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, walker = self.layout, active_processor(armature_of(context)).walker
        layout.operator("sinew.find_controls", icon="VIEWZOOM")
        _draw_own(layout, walker, "body_control", (walker.id_data.data, "bones"))
        layout.label(text="Each control turns as its bone does")
        buttons = _draw_list(layout, walker, "trunk_control")
        buttons.operator("sinew.add_trunk_control", text="", icon="ADD")
        _draw_remove(buttons, "TRUNK_CONTROL")


class SINEW_PT_all_settings(_ProcessorPanel):
    bl_label = "All Settings"

    def draw(self, context: Any) -> None:
        processor = active_processor(armature_of(context))
        self.layout.prop(context.window_manager, "sinew_search", text="", icon="VIEWZOOM")
        column = self.layout.column()
        if processor.type == "walker":
            _draw_own(column, processor.walker, "follow")
        for field in _matching(_shown(processor), context):
            draw_field(column, settings.group_of(processor), field)


class SINEW_PT_set(_ProcessorPanel):
    bl_label = "Set"

    def draw(self, context: Any) -> None:
        own, column = armature_of(context).sinew, self.layout.column()
        processor = active_processor(armature_of(context))
        _draw_own(column, processor, "set", (own, "sets"))
        for field in settings.kind("set").fields if processor.set in own.sets else ():
            draw_field(column, own.sets[processor.set], field)


def _parts_with(armature: Any, bone: Any) -> list[tuple[Any, Any]]:
    """The legs and chains that a bone is in, or is the control of."""
    upwards = {bone.name, *(above.name for above in bone.parent_recursive)}

    def has_bone(part: Any) -> bool:
        named = [getattr(part, name, "") for name in ("tip", "joint", "control", "toe_control")]
        listed = [name.strip() for name in getattr(part, "joints", "").split(",")]
        return getattr(part, "root", "") in upwards or bone.name in (*named, *listed, settings.part_name(part))

    return [(p, part) for p in armature.sinew.processors for part in settings.parts_of(p) if has_bone(part)]


class SINEW_PT_bone(_Panel):
    bl_label = "Active Bone"

    @classmethod
    def poll(cls, context: Any) -> bool:
        bone = context.active_pose_bone
        return bool(bone and _parts_with(bone.id_data, bone))

    def draw(self, context: Any) -> None:
        for processor, part in _parts_with(context.active_pose_bone.id_data, context.active_pose_bone):
            self.layout.label(text=f"{processor.name}: {settings.part_name(part)}", icon="BONE_DATA", translate=False)
            _draw_part(self.layout, context, processor, part, everything=False)


class SINEW_PT_colliders(_Panel):
    bl_label, bl_options = "Colliders", {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        own = armature_of(context).sinew
        buttons = _draw_list(self.layout, own, "collider")
        buttons.operator("sinew.add_colliders", text="", icon="ADD")
        _draw_remove(buttons, "COLLIDER")
        if 0 <= own.active_collider < len(own.colliders):
            collider, column = own.colliders[own.active_collider], self.layout.column()
            _draw_own(column, collider, "object")
            for field in settings.kind("collider").fields:
                hidden = field.name == "name" or (field.name == "joint" and collider.object)
                if not hidden and document.suits_shape(field.name, collider.type):
                    draw_field(column, collider, field)


class SINEW_PT_inputs(_Panel):
    bl_label = "Targets and Parameters"

    @classmethod
    def poll(cls, context: Any) -> bool:
        armature = armature_of(context)
        return bool(armature and (armature.sinew.targets or armature.sinew.parameters))

    def draw(self, context: Any) -> None:
        own, column = armature_of(context).sinew, self.layout.column()
        for target in own.targets:
            column.prop(target, "object", text=target.name, translate=False)
        for parameter in own.parameters:
            column.prop(parameter, "value", text=parameter.name, translate=False)


class SINEW_PT_captures(_Panel):
    bl_label, bl_options = "Captures", {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        others = [o for o in context.selected_objects if o.type == "ARMATURE" and o != armature_of(context)]
        text = f"Retarget from {others[0].name}" if len(others) == 1 else "Retarget from a File"
        self.layout.operator("sinew.retarget", text=text, icon="ARMATURE_DATA", translate=False)
        self.layout.operator("sinew.plant_feet", icon="MOD_DYNAMICPAINT")


class SINEW_PT_poles(_Panel):
    bl_label, bl_options = "IK Poles", {"DEFAULT_CLOSED"}

    def draw(self, _context: Any) -> None:
        column = self.layout.column()
        column.operator("sinew.fix_pole_angle", icon="CON_KINEMATIC")
        row = column.row(align=True)
        row.operator("sinew.add_pole", icon="ADD").at_cursor = False
        row.operator("sinew.add_pole", text="At Cursor", icon="CURSOR").at_cursor = True
        column.operator("sinew.snap_ik_to_fk", icon="SNAP_ON")


class SINEW_PT_file(_Panel):
    bl_label, bl_options = "Rig File", {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        row = self.layout.row(align=True)
        row.operator("sinew.import_rig", text="Import", icon="IMPORT")
        row.operator("sinew.export_rig", text="Export", icon="EXPORT")
        for name in ("tags", "limits"):
            _draw_own(self.layout, armature_of(context).sinew, name)


CLASSES = [value for name, value in list(globals().items()) if name.startswith(("SINEW_UL_", "SINEW_PT_"))]
