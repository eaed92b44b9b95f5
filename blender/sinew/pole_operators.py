"""bpy.ops.sinew: the tools for Blender's own IK."""

from typing import Any

from bpy import props

from . import channels, playback, poles
from .native import SinewError
from .operating import Operator, selected_bones, with_properties


def _chains(armature: Any) -> list[poles.Chain]:
    """Those of the selected bones, or with none selected all of the armature's."""
    chains = poles.chains_of(selected_bones(armature) or list(armature.pose.bones))
    if not chains:
        raise SinewError("Found no IK constraint; select a bone of a chain that has one")
    return chains


class SINEW_OT_fix_pole_angle(Operator):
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
                self.warn(poles.fix_angle(chain))
            except SinewError as error:
                faults.append(error)
                self.report({"WARNING"}, str(error))
        if len(faults) == len(chains):
            raise faults[0]
        self.report({"INFO"}, f"Set {len(chains) - len(faults)} of {len(chains)} pole angles")


@with_properties(
    at_cursor=props.BoolProperty(name="At Cursor", description="At the 3D cursor, and not in front of the bend")
)
class SINEW_OT_add_pole(Operator):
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
            with playback.suspended():
                pole, warnings = poles.add_pole(poles.Chain(bone, bone.constraints[constraint]), at)
            self.report({"INFO"}, f'Added "{pole}"')
            self.warn(warnings)


class SINEW_OT_snap_ik_to_fk(Operator):
    bl_idname, bl_label = "sinew.snap_ik_to_fk", "Snap IK to FK"
    bl_description = "Move the target and the pole of the selected bones' IK constraints so that IK gives the FK pose"

    def run(self, context: Any, armature: Any) -> None:
        for chain in _chains(armature):
            moved = poles.snap_to_fk(chain)
            for handle in moved if context.scene.tool_settings.use_keyframe_insert_auto else ():
                handle.keyframe_insert("location")
                handle.keyframe_insert(channels.rotation_property(handle.rotation_mode))


CLASSES = [value for name, value in list(globals().items()) if name.startswith("SINEW_OT_")]
