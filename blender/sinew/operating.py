"""What the operators share."""

from collections.abc import Callable, Iterable
from typing import Any

import bpy

from . import settings
from .native import SinewError


def armature_of(context: Any) -> Any:
    """The active armature, or the one that moves the active mesh or owns the active marker, or the only
    one that is selected."""
    active = context.object
    if active and active.type == "ARMATURE":
        return active
    if active and active.sinew_marker.armature:
        return active.sinew_marker.armature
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


def with_properties(**properties: Any) -> Callable[[type], type]:
    def declare(operator: type) -> type:
        operator.__annotations__ = properties
        return operator

    return declare


class Operator(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        armature = armature_of(context)
        if armature and (armature.library or getattr(armature.override_library, "is_system_override", False)):
            cls.poll_message_set("The armature is linked; use Object > Library Override > Make")
            return False
        cls.poll_message_set("Select an armature, in Object Mode or Pose Mode")
        return bool(armature and armature.mode != "EDIT")

    def run(self, context: Any, armature: Any) -> None:
        raise NotImplementedError

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.report({"WARNING"}, warning)

    def execute(self, context: Any) -> set[str]:
        try:
            self.run(context, armature_of(context))
        except SinewError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}
