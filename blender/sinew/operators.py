"""bpy.ops.sinew."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
from bpy import props

from . import actions, baking, bones, channels, controls, files, playback, poles, settings, setup, skin, styles
from .fields import title
from .native import SinewError


def armature_of(context: Any) -> Any:
    """The active armature, or the one that moves the active mesh, or the only one that is selected."""
    active = context.object
    if active and active.type == "ARMATURE":
        return active
    selected = [owner for owner in getattr(context, "selected_objects", ()) if owner.type == "ARMATURE"]
    return selected[0] if len(selected) == 1 else active and active.find_armature()


def selected_bones(armature: Any) -> list[Any]:
    # Blender 5.0 moved the selection from the bone to the pose bone.
    posed = armature.pose.bones if armature.mode == "POSE" else ()
    return [bone for bone in posed if (bone if hasattr(bone, "select") else bone.bone).select]


def active_processor(armature: Any) -> Any:
    own = armature.sinew
    return own.processors[own.active_processor] if 0 <= own.active_processor < len(own.processors) else None


def active_walker(armature: Any) -> Any:
    """The selected one, or the only one."""
    walkers, active = list(settings.of_type(armature, "walker")), active_processor(armature)
    if active not in walkers and len(walkers) != 1:
        raise SinewError("Select a walker in the list" if walkers else "There is no walker; press Walk first")
    return active if active in walkers else walkers[0]


def _with(**properties: Any) -> Callable[[type], type]:
    def declare(operator: type) -> type:
        operator.__annotations__ = properties
        return operator

    return declare


class _Operator(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        armature = armature_of(context)
        cls.poll_message_set("Select an armature, in Object Mode or Pose Mode")
        return bool(armature and armature.mode != "EDIT")

    def run(self, context: Any, armature: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[str]:
        try:
            self.run(context, armature_of(context))
        except SinewError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class _Edit(_Operator):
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
                for warning in setup.check(armature):
                    self.report({"WARNING"}, warning)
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
        if fault := playback.faults.get(armature.name_full):
            self.report({"WARNING"}, fault)


@_with(selected=props.BoolProperty(name="Selected Legs", options={"SKIP_SAVE"}))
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

    def run(self, context: Any, armature: Any) -> None:
        super().run(context, armature)
        for note in filter(None, map(styles.unused_note, settings.of_type(armature, "walker"))):
            self.report({"WARNING"}, note)

    def invoke(self, context: Any, _event: Any) -> set[str]:
        result = self.execute(context)
        if "FINISHED" in result and context.screen and not context.screen.is_animation_playing:
            bpy.ops.screen.animation_play()
        return result


class SINEW_OT_find_controls(_Edit):
    bl_idname, bl_label = "sinew.find_controls", "Find Controls"
    bl_description = "Look for the bones that move this walker's feet and body through the rig's own IK"

    def edit(self, context: Any, armature: Any) -> None:
        if not controls.find(armature, bones.of(armature), active_walker(armature).walker):
            self.report({"WARNING"}, "Some controls were not found; switch the legs to IK, or choose them yourself")


class SINEW_OT_find_cycles(_Operator):
    bl_idname, bl_label = "sinew.find_cycles", "Find Cycles"
    bl_description = "Try each of the armature's actions as a style"
    bl_options: set[str] = set()

    def run(self, context: Any, armature: Any) -> None:
        processor = active_walker(armature)
        with playback.suspended():
            setup.survey(armature, setup.full_figure(armature))
        found = (styles.verdicts_of(processor) or {}).values()
        self.report({"INFO"}, f"{sum(verdict.strides >= 0 for verdict in found)} of {len(found)} actions are cycles")


@_with(
    action=props.StringProperty(name="Action", description="Without one, choose it in the list", options={"SKIP_SAVE"}),
    group=props.StringProperty(name="Group", description="The parameter that switches to it", options={"SKIP_SAVE"}),
)
class SINEW_OT_add_style(_Operator):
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
        for warning in warnings:
            self.report({"WARNING"}, warning)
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


@_with(preset=props.EnumProperty(name="Preset", items=_presets))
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


@_with(type=props.EnumProperty(name="Type", items=_types))
class SINEW_OT_add_processor(_Operator):
    bl_idname, bl_label = "sinew.add_processor", "Add Processor"
    bl_description = "Add one of Sinew's other processors, and fill it in below"

    def run(self, context: Any, armature: Any) -> None:
        settings.add_processor(armature, self.type, title(self.type))
        armature.sinew.live = True


class SINEW_OT_add_part(_Operator):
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


_REMOVABLE = [(what.upper(), what.title(), "") for what in ("processor", "part", "collider", "style")]


@_with(what=props.EnumProperty(name="What", items=_REMOVABLE))
class SINEW_OT_remove(_Operator):
    bl_idname, bl_label = "sinew.remove", "Remove"
    bl_description = "Remove the one that is selected in the list, with its keys"

    def run(self, context: Any, armature: Any) -> None:
        own, processor, what = armature.sinew, active_processor(armature), self.what.lower()
        owner = settings.group_of(processor) if what == "part" and processor else own
        owner = active_walker(armature).walker if what == "style" else owner
        collection, index = getattr(owner, what + "s", ()), getattr(owner, "active_" + what, 0)
        if not 0 <= index < len(collection):
            raise SinewError(f"No {what} is selected")
        actions.remove_item(collection, index)
        setattr(owner, "active_" + what, max(index - 1, 0))
        for number in reversed(range(len(own.sets))):
            if all(other.set != own.sets[number].name for other in own.processors):
                actions.remove_item(own.sets, number)
        if own.live:
            channels.release(armature)
        playback.refresh(context.scene)


@_with(
    name=props.StringProperty(name="Action", default="sinew"),
    frame_start=props.IntProperty(name="Start", description="The scene's unless given", options={"SKIP_SAVE"}),
    frame_end=props.IntProperty(name="End", description="The scene's unless given", options={"SKIP_SAVE"}),
    until_arrival=props.BoolProperty(
        name="Until It Arrives", description="Bake until it stands at the curve's end, and end the scene there"
    ),
)
class SINEW_OT_bake(_Operator):
    bl_idname, bl_label = "sinew.bake", "Bake to Action"
    bl_description = "Key the motion in a copy of the armature's action, which then plays without the add-on"
    bl_options = {"UNDO"}

    def invoke(self, context: Any, _event: Any) -> Any:
        self.frame_start, self.frame_end = context.scene.frame_start, context.scene.frame_end
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Any, armature: Any) -> None:
        scene, given = context.scene, self.properties.is_property_set
        first = self.frame_start if given("frame_start") else scene.frame_start
        last = self.frame_end if given("frame_end") else scene.frame_end
        if not armature.sinew.processors:
            raise SinewError("There is nothing to bake; press Walk or Add Springs first")
        if last < first and not self.until_arrival:
            raise SinewError(f"The end, frame {last}, is before the start, frame {first}")
        last = baking.bake(armature, scene, self.name or "sinew", first, None if self.until_arrival else last)
        if self.until_arrival:
            scene.frame_end = last
        self.report({"INFO"}, f'Baked frames {first} to {last} into "{armature.sinew.baked_action.name}"')


def _file_properties() -> dict[str, Any]:
    return {
        "filepath": props.StringProperty(subtype="FILE_PATH"),
        "filter_glob": props.StringProperty(default="*.json", options={"HIDDEN"}),
    }


@_with(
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


@_with(check_existing=props.BoolProperty(default=True, options={"HIDDEN"}), **_file_properties())
class SINEW_OT_export_rig(_Operator):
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


def _chains(armature: Any) -> list[poles.Chain]:
    """Those of the selected bones, or with none selected all of the armature's."""
    chains = poles.chains_of(selected_bones(armature) or list(armature.pose.bones))
    if not chains:
        raise SinewError("Found no IK constraint; select a bone of a chain that has one")
    return chains


class SINEW_OT_fix_pole_angle(_Operator):
    bl_idname, bl_label = "sinew.fix_pole_angle", "Fix Pole Angle"
    bl_description = "Give the selected bones' IK constraints, or all, the pole angle that leaves the rest pose unmoved"

    def run(self, context: Any, armature: Any) -> None:
        context.view_layer.update()
        chains = [chain for chain in _chains(armature) if chain.handle("pole_")]
        if not chains:
            raise SinewError("The IK constraint has no pole; use Add Pole")
        faults = []
        for chain in chains:
            try:
                if warning := poles.fix_angle(chain):
                    self.report({"WARNING"}, warning)
            except SinewError as error:
                faults.append(error)
                self.report({"WARNING"}, str(error))
        if len(faults) == len(chains):
            raise faults[0]
        self.report({"INFO"}, f"Set {len(chains) - len(faults)} of {len(chains)} pole angles")


@_with(at_cursor=props.BoolProperty(name="At Cursor", description="At the 3D cursor, and not in front of the bend"))
class SINEW_OT_add_pole(_Operator):
    bl_idname, bl_label = "sinew.add_pole", "Add Pole"
    bl_description = "Give the selected bones' IK constraints a pole bone, without moving the rest pose"

    def run(self, context: Any, armature: Any) -> None:
        wanting = [(c.owner.name, c.constraint.name) for c in _chains(armature) if not c.handle("pole_")]
        if not wanting:
            raise SinewError("The IK constraint has a pole already; use Fix Pole Angle, or clear its Pole Target")
        context.view_layer.objects.active = armature
        for name, constraint in wanting:
            bone = armature.pose.bones[name]
            at = context.scene.cursor.location if self.at_cursor else None
            self.report({"INFO"}, f'Added "{poles.add_pole(poles.Chain(bone, bone.constraints[constraint]), at)}"')


class SINEW_OT_snap_ik_to_fk(_Operator):
    bl_idname, bl_label = "sinew.snap_ik_to_fk", "Snap IK to FK"
    bl_description = "Move the target and the pole of the selected bones' IK constraints so that IK gives the FK pose"

    def run(self, context: Any, armature: Any) -> None:
        for chain in _chains(armature):
            moved = poles.snap_to_fk(chain)
            for handle in moved if context.scene.tool_settings.use_keyframe_insert_auto else ():
                handle.keyframe_insert("location")
                handle.keyframe_insert(channels.rotation_property(handle.rotation_mode))


CLASSES = [value for name, value in list(globals().items()) if name.startswith("SINEW_OT_")]
