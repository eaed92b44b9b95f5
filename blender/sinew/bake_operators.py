"""bpy.ops.sinew: those that write an action."""

from pathlib import Path
from typing import Any

import bpy
from bpy import props

from . import baking, channels, cycles, playback, retarget, settings
from .fields import title
from .native import SinewError
from .operating import Operator, armature_of, with_properties


def _once(kind: Any, name: str, description: str) -> Any:
    """A property that is not remembered for the next use."""
    return kind(name=name, description=description, options={"SKIP_SAVE"})


def _key_properties() -> dict[str, Any]:
    about = "How far a bone may stray for the sake of fewer keys. With 0, every frame has a key"
    return {
        "name": _once(props.StringProperty, "Name", "Of the new action. Without one it is named for the armature"),
        "tolerance": props.FloatProperty(
            name="Tolerance", description=about, min=0, max=1e6, step=0.1, precision=4, subtype="DISTANCE"
        ),
        "markers": props.BoolProperty(name="Footfall Markers", description="A pose marker for each", default=True),
    }


def _keep_polish() -> Any:
    about = "Carry over your edits to the last bake of this name"
    return props.BoolProperty(name="Keep Polish", description=about, default=True)


@with_properties(
    **_key_properties(),
    frame_start=_once(props.IntProperty, "Start", "The scene's unless given"),
    frame_end=_once(props.IntProperty, "End", "The scene's unless given"),
    until_arrival=props.BoolProperty(
        name="Until It Arrives", description="Bake until it stands at the curve's end, and end the scene there"
    ),
    into=_once(props.StringProperty, "Into", "An action to bake these frames into. Its other frames stay as they are"),
    blend=props.IntProperty(name="Blend", description="Frames at each end that ease into that action's own", min=0),
    flat_feet=props.BoolProperty(
        name="Flat Curves for Feet", description="Leave the root behind, so that a planted foot's control holds still"
    ),
    keep_polish=_keep_polish(),
)
class SINEW_OT_bake(Operator):
    bl_idname, bl_label = "sinew.bake", "Bake to Action"
    bl_description = "Key the motion in a copy of the armature's action, which then plays without the add-on"
    bl_options = {"UNDO"}

    def invoke(self, context: Any, _event: Any) -> Any:
        self.frame_start, self.frame_end = context.scene.frame_start, context.scene.frame_end
        self.name = baking.default_name(armature_of(context))
        return context.window_manager.invoke_props_dialog(self, width=340)

    def draw(self, _context: Any) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "blend" if self.into else "name")
        layout.prop_search(self, "into", bpy.data, "actions")
        for name in ("frame_start", "frame_end", "until_arrival", "tolerance", "flat_feet", "markers", "keep_polish"):
            row = layout.row()
            row.active = name != "frame_end" or not self.until_arrival
            row.prop(self, name)

    def run(self, context: Any, armature: Any) -> None:
        scene, given = context.scene, self.properties.is_property_set
        first = self.frame_start if given("frame_start") else scene.frame_start
        last = self.frame_end if given("frame_end") else scene.frame_end
        if not armature.sinew.processors:
            raise SinewError("There is nothing to bake; press Walk or Add Springs first")
        if last < first and not self.until_arrival:
            raise SinewError(f"The end, frame {last}, is before the start, frame {first}")
        if self.into and self.into not in bpy.data.actions:
            raise SinewError(f'There is no action "{self.into}" to bake into')
        options = baking.Options(
            self.name or baking.default_name(armature),
            self.tolerance,
            self.markers,
            self.flat_feet,
            self.keep_polish,
            bpy.data.actions.get(self.into),
            self.blend,
        )
        last, warnings = baking.bake(armature, scene, first, None if self.until_arrival else last, options)
        if self.until_arrival:
            scene.frame_end = last
        self.warn(warnings)
        self.report({"INFO"}, f'Baked frames {first} to {last} into "{armature.sinew.baked_action.name}"')


def _cycle_properties() -> dict[str, Any]:
    items = [(kind, title(kind), "Bake this cycle; Shift-click to choose several") for kind in cycles.KINDS]
    made = {"cycles": props.EnumProperty(name="Cycles", items=items, default=set(cycles.KINDS), options={"ENUM_FLAG"})}
    for kind in cycles.KINDS:
        about = "Its length. With 0 it takes the nearest to the gait's own"
        made[f"{kind}_frames"] = props.IntProperty(name="Frames", description=about, min=0, soft_max=240)
        about = f"{'Degrees' if 'turn' in kind else 'Units'} a second. With 0 it suits the walker and its styles"
        if kind != "idle":
            made[f"{kind}_speed"] = props.FloatProperty(name="Speed", description=about, min=0)
    return made


@with_properties(
    **_key_properties(),
    **_cycle_properties(),
    in_place=props.BoolProperty(name="In Place", description="Leave out the root motion"),
    keep_polish=_keep_polish(),
)
class SINEW_OT_bake_cycles(Operator):
    bl_idname, bl_label = "sinew.bake_cycles", "Bake Cycles"
    bl_description = "Make an idle, a walk, a run, a walk backwards, both strafes and both turns, as actions that loop"
    bl_options = {"UNDO"}

    def invoke(self, context: Any, _event: Any) -> Any:
        self.name = baking.default_name(armature_of(context))
        return context.window_manager.invoke_props_dialog(self, width=380)

    def draw(self, _context: Any) -> None:
        table = self.layout.column(align=True)
        for kind in cycles.KINDS:
            row = table.row(align=True)
            row.prop_enum(self, "cycles", kind)
            for name in (f"{kind}_frames", f"{kind}_speed"):
                cell = row.row(align=True)
                cell.active = kind in self.cycles
                cell.prop(self, name) if hasattr(self, name) else cell.label()
        table.label(text="0 is automatic", icon="INFO")
        column = self.layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        for name in ("name", "in_place", "tolerance", "markers", "keep_polish"):
            column.prop(self, name)

    def run(self, context: Any, armature: Any) -> None:
        wanted = [
            cycles.Wanted(kind, getattr(self, f"{kind}_frames"), getattr(self, f"{kind}_speed", 0))
            for kind in cycles.KINDS
            if kind in self.cycles
        ]
        if not any(settings.of_type(armature, "walker")):
            raise SinewError("There is no walker to make cycles of; press Walk first")
        if not wanted:
            raise SinewError("Choose at least one cycle")
        name = self.name or baking.default_name(armature)
        options = baking.Options(name, self.tolerance, self.markers, keep_polish=self.keep_polish)
        made, warnings = cycles.bake(armature, context.scene, wanted, self.in_place, options)
        self.warn(warnings)
        self.report({"INFO"}, "Baked " + ", ".join(f'"{each.name}" ({each.frame_end:.0f} frames)' for each in made))


def _contact_height() -> Any:
    about = "How low a foot must be to count as down, in leg lengths. Raise it if planted feet still slide"
    return props.FloatProperty(name="Contact Height", description=about, default=0.1, min=0.001, max=1)


class _Replay(Operator):
    def replay(self, armature: Any, capture: retarget.Capture, name: str, plants: bool) -> None:
        """Gives the armature a new action."""
        values = {"contact_height": self.contact_height}
        placement = retarget.foot_placement(armature, capture.figure, values) if plants else None
        motion, warnings = retarget.play(armature, capture, placement)
        options = baking.Options(self.name or name, self.tolerance, self.markers)
        made = baking.keep(armature, capture.figure, motion, options)
        self.warn(warnings)
        self.report({"INFO"}, f'Keyed frames {motion.first} to {motion.last} in "{made.name}"')


@with_properties(
    **_key_properties(),
    source=_once(props.StringProperty, "Capture", "The armature that has the motion; the other selected one"),
    filepath=props.StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"}),
    filter_glob=props.StringProperty(default="*.bvh;*.fbx;*.glb;*.gltf", options={"HIDDEN"}),
    plant_feet=props.BoolProperty(name="Plant Feet", description="Pin each foot while it is down", default=True),
    contact_height=_contact_height(),
)
class SINEW_OT_retarget(_Replay):
    bl_idname, bl_label = "sinew.retarget", "Retarget"
    bl_description = "Put the other selected armature's action on this one, or a file's, with the feet planted"

    def _sources(self, context: Any, armature: Any) -> list[Any]:
        owners = [bpy.data.objects.get(self.source)] if self.source else context.selected_objects
        return [owner for owner in owners if owner and owner.type == "ARMATURE" and owner != armature]

    def invoke(self, context: Any, _event: Any) -> set[str]:
        if self._sources(context, armature_of(context)):
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, _context: Any) -> None:
        self.layout.use_property_split = True
        for name in ("name", "plant_feet", "contact_height", "tolerance", "markers"):
            self.layout.prop(self, name)

    def run(self, context: Any, armature: Any) -> None:
        sources, path = self._sources(context, armature), Path(bpy.path.abspath(self.filepath))
        if not self.filepath and len(sources) != 1:
            raise SinewError("Select one armature that has the capture and then the character, or choose a file")
        with playback.suspended():
            capture = retarget.from_file(armature, path) if self.filepath else retarget.capture(armature, sources[0])
            self.replay(armature, capture, f"{armature.name}_{capture.name}", self.plant_feet)
        playback.refresh(context.scene)


@with_properties(**_key_properties(), contact_height=_contact_height())
class SINEW_OT_plant_feet(_Replay):
    bl_idname, bl_label = "sinew.plant_feet", "Plant Feet"
    bl_description = "Make a version of the armature's action whose feet do not slide, and fit the ground"

    def run(self, context: Any, armature: Any) -> None:
        with playback.suspended():
            capture = retarget.capture(armature, armature)
            self.replay(armature, capture, f"{capture.name}_planted", True)
        playback.refresh(context.scene)


class SINEW_OT_unmute(Operator):
    bl_idname, bl_label = "sinew.unmute", "Unmute Constraints"
    bl_description = "Give the deform bones back to the rig, now that the action which moved them is not playing"

    def run(self, context: Any, armature: Any) -> None:
        if armature.sinew.live or not channels.left_muted(armature):
            raise SinewError("No constraint was left muted; turn off Live, or unlink the action that mutes them")
        channels.return_to_rig(armature)


CLASSES = [value for name, value in list(globals().items()) if name.startswith("SINEW_OT_")]
