"""bpy.ops.sinew: setting a character up."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
from bpy import props

from . import actions, bones, channels, controls, files, notes, playback, settings, setup, skin, styles
from .fields import title
from .native import SinewError
from .operating import Operator, active_processor, active_walker, armature_of, selected_bones, with_properties


class _Edit(Operator):
    """Changes the rig, and shows the result. What it adds is taken back if the library refuses it."""

    def edit(self, context: Any, armature: Any) -> None:
        raise NotImplementedError

    def run(self, context: Any, armature: Any) -> None:
        own = armature.sinew
        counts = {name: len(getattr(own, name)) for name in ("processors", "sets", "colliders")}
        try:
            with playback.suspended():
                setup.start_afresh(armature)
                self.edit(context, armature)
                warnings = setup.check(armature)
                own.live = True
        except SinewError:
            for name, count in counts.items():
                while len(getattr(own, name)) > count:
                    getattr(own, name).remove(count)
            raise
        finally:
            playback.refresh(context.scene)
        # Blender may crash if the viewport draws while a render's handlers move bones.
        context.scene.render.use_lock_interface = True
        fault = playback.faults.get(armature.name_full)
        self.warn(dict.fromkeys([*warnings, *([fault] if fault else notes.of(armature))]))


@with_properties(selected=props.BoolProperty(name="Selected Legs", options={"SKIP_SAVE"}))
class SINEW_OT_walk(_Edit):
    bl_idname, bl_label = "sinew.walk", "Walk"

    @classmethod
    def description(cls, _context: Any, properties: Any) -> str:
        if properties.selected:
            return "Add a walker whose legs are the selected bones: whole legs, feet or foot controls"
        return "Find the legs, and walk as the timeline plays"

    def edit(self, context: Any, armature: Any) -> None:
        own = armature.sinew
        for other in context.selected_objects:
            if other.type == "MESH" and not own.ground and not skin.is_part_of(other, armature):
                own.ground = other
            elif other.type in ("EMPTY", "CURVE") and not own.follow and other not in (armature.parent, own.carrier):
                own.follow = other
        if self.selected or not any(settings.of_type(armature, "walker")):
            selection = [bone.name for bone in selected_bones(armature)] if self.selected else None
            walker = setup.add_walker(armature, selection).walker
            if bones.of(armature).rigged and not walker.body_control:
                self.report({"WARNING"}, "Found no foot and body controls that move the legs by IK")
            self.report({"INFO"}, f"Walking on {len(walker.parts)} legs")

    def invoke(self, context: Any, _event: Any) -> set[str]:
        result = self.execute(context)
        if "FINISHED" in result and context.screen and not context.screen.is_animation_playing:
            bpy.ops.screen.animation_play()
        return result


class SINEW_OT_find_controls(_Edit):
    bl_idname, bl_label = "sinew.find_controls", "Find Controls"
    bl_description = "Look for the bones that move this walker's feet and body through the rig's own IK"

    def edit(self, context: Any, armature: Any) -> None:
        if not controls.find(armature, setup.plain_figure(armature), active_walker(armature).walker):
            self.report({"WARNING"}, "Some controls were not found; switch the legs to IK, or choose them yourself")


class SINEW_OT_find_cycles(Operator):
    bl_idname, bl_label = "sinew.find_cycles", "Find Cycles"
    bl_description = "Try each of the armature's actions as a style"
    bl_options: set[str] = set()

    def run(self, context: Any, armature: Any) -> None:
        processor = active_walker(armature)
        with playback.suspended():
            setup.survey(armature, setup.full_figure(armature))
        found = (styles.verdicts_of(processor) or {}).values()
        self.report({"INFO"}, f"{sum(verdict.strides >= 0 for verdict in found)} of {len(found)} actions are cycles")


@with_properties(
    action=props.StringProperty(name="Action", description="Without one, choose it in the list", options={"SKIP_SAVE"}),
    group=props.StringProperty(name="Group", description="The parameter that switches to it", options={"SKIP_SAVE"}),
)
class SINEW_OT_add_style(Operator):
    bl_idname, bl_label = "sinew.add_style", "Add Style"
    bl_description = "Move as this action does"

    def run(self, context: Any, armature: Any) -> None:
        walker = active_walker(armature).walker
        if self.action and self.action not in bpy.data.actions:
            raise SinewError(f'There is no action "{self.action}"')
        with playback.suspended():
            style = walker.styles.add()
            style.action, style.group = bpy.data.actions.get(self.action), self.group
            try:
                warnings = setup.check(armature)
            except SinewError:
                walker.styles.remove(len(walker.styles) - 1)
                raise
        walker.active_style = len(walker.styles) - 1
        self.warn(warnings)
        playback.refresh(context.scene)


class SINEW_OT_refresh(_Edit):
    bl_idname, bl_label = "sinew.refresh", "Refresh"
    bl_description = "Read the armature, its constraints and its meshes again"

    def edit(self, context: Any, armature: Any) -> None:
        pass


def _presets(_operator: Any, _context: Any) -> list[tuple[str, str, str]]:
    if not _preset_items:
        words = next(field.words for field in settings.kind("spring").fields if field.name == "preset")
        _preset_items.extend((word, title(word), "") for word in (*words[1:], words[0]))
    return _preset_items


def _types(_operator: Any, _context: Any) -> list[tuple[str, str, str]]:
    if not _type_items:
        _type_items.extend((name, title(name), "") for name in settings.processor_types() if name != "walker")
    return _type_items


# Blender does not keep the strings of such items alive.
_preset_items: list[tuple[str, str, str]] = []
_type_items: list[tuple[str, str, str]] = []


@with_properties(preset=props.EnumProperty(name="Preset", items=_presets))
class SINEW_OT_add_springs(_Edit):
    bl_idname, bl_label = "sinew.add_springs", "Add Springs"
    bl_description = "Make the selected bones swing. With none selected, find the tail, ears, hair and cloth"

    def edit(self, context: Any, armature: Any) -> None:
        if selection := [bone.name for bone in selected_bones(armature)]:
            setup.add_springs(armature, selection, self.preset)
        else:
            setup.add_found_springs(armature)


class SINEW_OT_add_colliders(_Edit):
    bl_idname, bl_label = "sinew.add_colliders", "Add Colliders"
    bl_description = "Keep springs out of the selected bones, or in Object Mode out of the other selected objects"

    def edit(self, context: Any, armature: Any) -> None:
        posed = selected_bones(armature)
        others = [o for o in context.selected_objects if o.type != "ARMATURE" and not skin.is_part_of(o, armature)]
        if not posed and not others:
            raise SinewError("Select bones in Pose Mode, or select objects along with the armature")
        for bone in posed:
            setup.add_bone_collider(armature, bone.name)
        for other in [] if posed else others:
            setup.add_object_collider(armature, other)
        armature.sinew.active_collider = len(armature.sinew.colliders) - 1


@with_properties(type=props.EnumProperty(name="Type", items=_types))
class SINEW_OT_add_processor(Operator):
    bl_idname, bl_label = "sinew.add_processor", "Add Processor"
    bl_description = "Add one of Sinew's other processors, and fill it in below"

    def run(self, context: Any, armature: Any) -> None:
        settings.add_processor(armature, self.type, title(self.type))
        armature.sinew.live = True
        self.warn(notes.of(armature))


class SINEW_OT_add_part(Operator):
    bl_idname, bl_label = "sinew.add_part", "Add"
    bl_description = "Add a leg, a chain, a goal or a joint with settings of its own"

    def run(self, context: Any, armature: Any) -> None:
        processor = active_processor(armature)
        if not processor or not settings.kind(processor.type).part_fields:
            raise SinewError("Select a processor that has parts")
        group = settings.group_of(processor)
        part = group.parts.add()
        if processor.type == "walker":
            part.name = settings.unique("leg", group.parts)
        group.active_part = len(group.parts) - 1
        playback.refresh(context.scene)


class SINEW_OT_add_trunk_control(Operator):
    bl_idname, bl_label = "sinew.add_trunk_control", "Add Trunk Control"
    bl_description = "Add a control that turns as one of the deform bones does"

    def run(self, context: Any, armature: Any) -> None:
        walker = active_walker(armature).walker
        walker.trunk_controls.add()
        walker.active_trunk_control = len(walker.trunk_controls) - 1


_REMOVABLE = [(w.upper(), title(w), "") for w in ("processor", "part", "collider", "style", "trunk_control")]


@with_properties(what=props.EnumProperty(name="What", items=_REMOVABLE))
class SINEW_OT_remove(Operator):
    bl_idname, bl_label = "sinew.remove", "Remove"
    bl_description = "Remove the one that is selected in the list, with its keys"

    def run(self, context: Any, armature: Any) -> None:
        own, processor, what = armature.sinew, active_processor(armature), self.what.lower()
        owner = settings.group_of(processor) if what == "part" and processor else own
        owner = active_walker(armature).walker if what in ("style", "trunk_control") else owner
        collection, index = getattr(owner, what + "s", ()), getattr(owner, "active_" + what, 0)
        if not 0 <= index < len(collection):
            raise SinewError(f"No {what.replace('_', ' ')} is selected")
        actions.remove_item(collection, index)
        setattr(owner, "active_" + what, max(index - 1, 0))
        for number in reversed(range(len(own.sets))):
            if all(other.set != own.sets[number].name for other in own.processors):
                # One from a linked file stays, and does no harm.
                with suppress(SinewError):
                    actions.remove_item(own.sets, number)
        if own.live:
            channels.release(armature)
        playback.refresh(context.scene)


def _file_properties() -> dict[str, Any]:
    return {
        "filepath": props.StringProperty(subtype="FILE_PATH"),
        "filter_glob": props.StringProperty(default="*.json", options={"HIDDEN"}),
    }


@with_properties(
    replace=props.BoolProperty(name="Replace", description="Remove what the armature has first", default=True),
    **_file_properties(),
)
class SINEW_OT_import_rig(_Edit):
    bl_idname, bl_label = "sinew.import_rig", "Import Rig"
    bl_description = "Read a Sinew rig or library file into this armature"

    def invoke(self, context: Any, _event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def edit(self, context: Any, armature: Any) -> None:
        files.import_rig(armature, Path(bpy.path.abspath(self.filepath)), self.replace)


@with_properties(check_existing=props.BoolProperty(default=True, options={"HIDDEN"}), **_file_properties())
class SINEW_OT_export_rig(Operator):
    bl_idname, bl_label = "sinew.export_rig", "Export Rig"
    bl_description = "Write a rig file for the sinew command or a game"
    bl_options: set[str] = set()

    def invoke(self, context: Any, _event: Any) -> set[str]:
        self.filepath = bpy.path.clean_name(armature_of(context).name) + ".rig.json"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any, armature: Any) -> None:
        if not self.filepath:
            raise SinewError("Choose a file to write")
        with playback.suspended():
            files.export_rig(armature, Path(bpy.path.abspath(self.filepath)))
        if any(collider.object for collider in armature.sinew.colliders):
            self.report({"WARNING"}, "Colliders on objects are left out, since a rig file holds no scene")


CLASSES = [value for name, value in list(globals().items()) if name.startswith("SINEW_OT_")]
