"""bpy.ops.sinew: those that direct a walk with markers."""

from typing import Any

import bpy

from . import markers, marking, playback, settings
from .native import SinewError
from .operating import Operator
from .simulation import Simulation


def _surveyed(armature: Any, scene: Any) -> Simulation:
    if not any(settings.of_type(armature, "walker")):
        raise SinewError("There is no walker to direct; press Walk first")
    armature.sinew.live = True
    return marking.survey(armature, scene, may_seek=True)


class SINEW_OT_mark_footfalls(Operator):
    bl_idname, bl_label = "sinew.mark_footfalls", "Mark Footfalls"
    bl_description = "Put a marker on each footfall in the scene's frames. Drag one, and the walk adapts"

    def run(self, context: Any, armature: Any) -> None:
        marking.follow(armature, context.scene, _surveyed(armature, context.scene), adds=True)
        playback.refresh(context.scene)
        if not any(owner.sinew_marker.leg for owner in markers.of(armature, context.scene)):
            self.warn(["It takes no step in the scene's frames; give it something to follow"])


class SINEW_OT_clear_footfalls(Operator):
    bl_idname, bl_label = "sinew.clear_footfalls", "Remove Unlocked Markers"
    bl_description = "Remove the footfall markers that are not locked"

    def run(self, context: Any, armature: Any) -> None:
        for owner in filter(markers.is_free, markers.of(armature, context.scene)):
            bpy.data.objects.remove(owner)


class SINEW_OT_add_waypoint(Operator):
    bl_idname, bl_label = "sinew.add_waypoint", "Add Waypoint"
    bl_description = "Mark where it is on this frame. Drag that along the curve, change its frame or give it a pause"

    def run(self, context: Any, armature: Any) -> None:
        scene, simulation = context.scene, _surveyed(armature, context.scene)
        if not simulation.follows_curve:
            raise SinewError("A waypoint lies on a curve; choose one to Follow")
        owner = markers.add(armature, scene, "", simulation.leg_length)
        markers.place(owner, scene.frame_current, simulation.ground_point)
        owner.sinew_marker.timed = scene.frame_current > scene.frame_start
        if context.mode == "OBJECT":
            bpy.ops.object.select_all(action="DESELECT")
            owner.select_set(True)
            context.view_layer.objects.active = owner
        playback.refresh(scene)


class SINEW_OT_move_to_nearest(Operator):
    bl_idname, bl_label = "sinew.move_to_nearest", "Move to Nearest"
    bl_description = "Move each marker that the walk misses to the nearest place that it can reach"

    def run(self, context: Any, armature: Any) -> None:
        misses = _surveyed(armature, context.scene).misses()
        if not misses:
            raise SinewError("The walk reaches every marker")
        for owner in markers.of(armature, context.scene):
            for nearest in (point for direction, point in misses if direction.name == owner.name):
                owner.matrix_world.translation = nearest
                owner.sinew_marker.pinned = True
        playback.refresh(context.scene)


CLASSES = [value for name, value in list(globals().items()) if name.startswith("SINEW_OT_")]
