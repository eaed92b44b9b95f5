"""The Sinew tab of the 3D view's sidebar."""

from typing import Any


from . import channels, document, markers, notes, playback, processor_panels, settings
from .operating import armature_of
from .widgets import Panel, SINEW_UL_items, draw_field, draw_list, draw_note, draw_own, draw_remove


class SINEW_PT_character(Panel):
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
        draw_own(column, own, "ground")
        draw_own(column, own, "follow")
        row = layout.row(align=True)
        row.scale_y = 1.4
        if not any(settings.of_type(armature, "walker")):
            row.operator("sinew.walk", icon="PLAY")
        if own.processors:
            row.prop(own, "live", toggle=True, icon="PLAY")
            row.operator("sinew.bake", text="Bake", icon="ACTION")
            row.operator("sinew.refresh", text="", icon="FILE_REFRESH")
        if any(settings.of_type(armature, "walker")):
            layout.operator("sinew.bake_cycles", icon="FILE_MOVIE")
        if armature.mode == "POSE":
            layout.operator("sinew.walk", text="Walk with Selected Legs").selected = True
        player = playback.players.get(armature.name_full)
        if own.live and (fault := playback.faults.get(armature.name_full)):
            draw_note(layout, context, fault, "ERROR")
        elif own.live and player and player.simulation:
            blocked = ["It wants to go on, and finds no way."] if player.simulation.blocked else []
            for note in blocked + notes.of(armature):
                draw_note(layout, context, note, "INFO")
        elif own.baked_action:
            draw_note(layout, context, f'Baked into "{own.baked_action.name}". Turn on Live to change it.', "INFO")
        if not own.live and channels.left_muted(armature):
            layout.operator("sinew.unmute", icon="CONSTRAINT_BONE")


class SINEW_PT_options(Panel):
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
            draw_own(column, own, name)


class SINEW_PT_direct(Panel):
    bl_label = "Direct"

    @classmethod
    def poll(cls, context: Any) -> bool:
        armature = armature_of(context)
        return bool(armature and any(settings.of_type(armature, "walker")))

    def draw(self, context: Any) -> None:
        armature, column = armature_of(context), self.layout.column()
        row = column.row(align=True)
        row.operator("sinew.mark_footfalls", icon="MOD_DYNAMICPAINT")
        row.operator("sinew.clear_footfalls", text="", icon="X")
        column.operator("sinew.add_waypoint", icon="EMPTY_SINGLE_ARROW")
        player = playback.players.get(armature.name_full)
        if armature.sinew.live and player and player.simulation and player.simulation.misses():
            column.operator("sinew.move_to_nearest", icon="SNAP_ON")
        if not (owner := context.object) or not owner.sinew_marker.armature:
            return
        marker, box = owner.sinew_marker, self.layout.box().column()
        box.label(text=owner.name, icon="EMPTY_DATA", translate=False)
        names = ["timed", *["frame"] * marker.timed, "pause"]
        for name in ("leg", "frame", "locked") if marker.kind == markers.FOOTFALL else names:
            draw_own(box, marker, name)


class SINEW_PT_colliders(Panel):
    bl_label, bl_options = "Colliders", {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        own = armature_of(context).sinew
        buttons = draw_list(self.layout, own, "collider")
        buttons.operator("sinew.add_colliders", text="", icon="ADD")
        draw_remove(buttons, "COLLIDER")
        if 0 <= own.active_collider < len(own.colliders):
            collider, column = own.colliders[own.active_collider], self.layout.column()
            draw_own(column, collider, "object")
            for field in settings.kind("collider").fields:
                hidden = field.name == "name" or (field.name == "joint" and collider.object)
                if not hidden and document.suits_shape(field.name, collider.type):
                    draw_field(column, collider, field)


class SINEW_PT_inputs(Panel):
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


class SINEW_PT_captures(Panel):
    bl_label, bl_options = "Captures", {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        others = [o for o in context.selected_objects if o.type == "ARMATURE" and o != armature_of(context)]
        text = f"Retarget from {others[0].name}" if len(others) == 1 else "Retarget from a File"
        self.layout.operator("sinew.retarget", text=text, icon="ARMATURE_DATA", translate=False)
        self.layout.operator("sinew.plant_feet", icon="MOD_DYNAMICPAINT")


class SINEW_PT_poles(Panel):
    bl_label, bl_options = "IK Poles", {"DEFAULT_CLOSED"}

    def draw(self, _context: Any) -> None:
        column = self.layout.column()
        column.operator("sinew.fix_pole_angle", icon="CON_KINEMATIC")
        row = column.row(align=True)
        row.operator("sinew.add_pole", icon="ADD").at_cursor = False
        row.operator("sinew.add_pole", text="At Cursor", icon="CURSOR").at_cursor = True
        column.operator("sinew.snap_ik_to_fk", icon="SNAP_ON")


class SINEW_PT_file(Panel):
    bl_label, bl_options = "Rig File", {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        row = self.layout.row(align=True)
        row.operator("sinew.import_rig", text="Import", icon="IMPORT")
        row.operator("sinew.export_rig", text="Export", icon="EXPORT")
        for name in ("tags", "limits"):
            draw_own(self.layout, armature_of(context).sinew, name)


# In the order that they are shown.
CLASSES = [
    SINEW_UL_items,
    SINEW_PT_character,
    SINEW_PT_options,
    SINEW_PT_direct,
    *processor_panels.CLASSES,
    SINEW_PT_colliders,
    SINEW_PT_inputs,
    SINEW_PT_captures,
    SINEW_PT_poles,
    SINEW_PT_file,
]
