"""The panels of walkers, springs and other processors. The rows come from the library's settings tables."""

from typing import Any


from . import settings, styles
from .fields import Field, title
from .operating import active_processor, armature_of
from .widgets import ICONS, Panel, draw_field, draw_list, draw_own, draw_remove, wrapped

# The add-on has its own fields for these, or a spring has them in its chains.
_HIDDEN = {"walker": {"target", "goals_only"}}
_OF_CHAINS = {"root", "tip", "joints"}


def _is_main(field: Field) -> bool:
    return bool(field.row["main"] or field.row["required"])


def _shown(processor: Any) -> list[Field]:
    hidden = _OF_CHAINS if processor.type == "spring" and processor.spring.parts else _HIDDEN.get(processor.type, set())
    return [field for field in settings.kind(processor.type).fields if field.name not in hidden]


def _matching(fields: list[Field], context: Any) -> list[Field]:
    words = context.window_manager.sinew_search.lower().replace("_", " ").split()
    return [f for f in fields if all(word in f"{title(f.name)} {f.row['meaning']}".lower() for word in words)]


class _ProcessorPanel(Panel):
    bl_parent_id, bl_options = "SINEW_PT_processors", {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        armature = armature_of(context)
        return bool(armature and active_processor(armature))


class SINEW_PT_processors(Panel):
    bl_label = "Walkers and Springs"

    def draw(self, context: Any) -> None:
        layout, armature = self.layout, armature_of(context)
        buttons = draw_list(layout, armature.sinew, "processor")
        buttons.operator_menu_enum("sinew.add_processor", "type", text="", icon="ADD")
        draw_remove(buttons, "PROCESSOR")
        layout.operator("sinew.add_springs", icon=ICONS["spring"])
        if processor := active_processor(armature):
            column = layout.column()
            for field in filter(_is_main, _shown(processor)):
                draw_field(column, settings.group_of(processor), field)


class _WalkerPanel(Panel):
    @classmethod
    def poll(cls, context: Any) -> bool:
        processor = armature_of(context) and active_processor(armature_of(context))
        return bool(processor and processor.type == "walker")


class SINEW_PT_styles(_WalkerPanel):
    bl_label, bl_parent_id = "Styles", "SINEW_PT_processors"

    def draw(self, context: Any) -> None:
        walker = active_processor(armature_of(context)).walker
        self.layout.prop(walker, "auto_styles")
        if walker.auto_styles and (walker.styles or walker.auto_group):
            draw_own(self.layout, walker, "auto_group")
        buttons = draw_list(self.layout, walker, "style")
        buttons.operator("sinew.add_style", text="", icon="ADD")
        draw_remove(buttons, "STYLE")
        if 0 <= walker.active_style < len(walker.styles):
            self.layout.prop(walker.styles[walker.active_style], "action", text="")
            draw_own(self.layout, walker.styles[walker.active_style], "group")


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
            for line in wrapped(verdict.text, context):
                column.label(text=line, translate=False)


def _draw_part(layout: Any, context: Any, processor: Any, part: Any, everything: bool) -> None:
    column, fields = layout.column(), settings.kind(processor.type).part_fields
    bones = processor.id_data.data, "bones"
    if not settings.kind(processor.type).parts_key or not part.listed:
        draw_own(column, part, "name", bones)
    for field in fields:
        if not field.own and part.listed and (everything or _is_main(field) or field.name == "tip"):
            draw_field(column, part, field)
    if processor.type == "spring":
        draw_own(column, part, "to_tail")
    if processor.type == "walker" and (everything or part.control):
        for name in ("control", "toe", "toe_control") if everything else ("control",):
            draw_own(column, part, name, bones)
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
        buttons = draw_list(layout, group, "part")
        buttons.operator("sinew.add_part", text="", icon="ADD")
        draw_remove(buttons, "PART")
        if 0 <= group.active_part < len(group.parts):
            _draw_part(layout, context, processor, group.parts[group.active_part], everything=True)


class SINEW_PT_controls(_WalkerPanel):
    bl_label, bl_parent_id, bl_options = "Body Controls", "SINEW_PT_processors", {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, walker = self.layout, active_processor(armature_of(context)).walker
        layout.operator("sinew.find_controls", icon="VIEWZOOM")
        draw_own(layout, walker, "body_control", (walker.id_data.data, "bones"))
        buttons = draw_list(layout, walker, "trunk_control")
        buttons.operator("sinew.add_trunk_control", text="", icon="ADD")
        draw_remove(buttons, "TRUNK_CONTROL")
        for name in ("control", "bone") if 0 <= walker.active_trunk_control < len(walker.trunk_controls) else ():
            draw_own(layout, walker.trunk_controls[walker.active_trunk_control], name, (walker.id_data.data, "bones"))


class SINEW_PT_all_settings(_ProcessorPanel):
    bl_label = "All Settings"

    def draw(self, context: Any) -> None:
        processor = active_processor(armature_of(context))
        self.layout.prop(context.window_manager, "sinew_search", text="", icon="VIEWZOOM")
        column = self.layout.column()
        if processor.type == "walker":
            draw_own(column, processor.walker, "follow")
        for field in _matching(_shown(processor), context):
            draw_field(column, settings.group_of(processor), field)


class SINEW_PT_set(_ProcessorPanel):
    bl_label = "Set"

    def draw(self, context: Any) -> None:
        own, column = armature_of(context).sinew, self.layout.column()
        processor = active_processor(armature_of(context))
        draw_own(column, processor, "set", (own, "sets"))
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


class SINEW_PT_bone(Panel):
    bl_label = "Active Bone"

    @classmethod
    def poll(cls, context: Any) -> bool:
        bone = context.active_pose_bone
        return bool(bone and _parts_with(bone.id_data, bone))

    def draw(self, context: Any) -> None:
        for processor, part in _parts_with(context.active_pose_bone.id_data, context.active_pose_bone):
            self.layout.label(text=f"{processor.name}: {settings.part_name(part)}", icon="BONE_DATA", translate=False)
            _draw_part(self.layout, context, processor, part, everything=False)


CLASSES = [value for name, value in list(globals().items()) if name.startswith("SINEW_PT_")]
