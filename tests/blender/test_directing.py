"""Markers that direct a walk."""

import sys

import bpy
import numpy as np
import scenes
from mathutils import Vector
from scenes import at

LEG, FOOT = "left_front", ["front_foot.L"]


def addon(name):
    return getattr(sys.modules["sinew"], name)


def marked():
    dog = scenes.dog()
    bpy.context.scene.frame_end = 200
    scenes.walk(dog, scenes.hills(), scenes.path([(0, 0, 0), (0, -4, 0), (4, -8, 0)], "BEZIER"))
    bpy.ops.sinew.mark_footfalls()
    return dog


def footfalls(dog, leg=None):
    shown = (owner for owner in addon("markers").of(dog, bpy.context.scene) if not owner.hide_viewport)
    own = [owner for owner in shown if owner.sinew_marker.leg and leg in (None, owner.sinew_marker.leg)]
    return sorted(own, key=lambda owner: owner.sinew_marker.frame)


def settle():
    """As a window does a moment after an edit."""
    bpy.context.view_layer.update()
    addon("marking").follow_all()
    bpy.context.view_layer.update()


def sole(dog, frame):
    return at(frame, dog, FOOT, "tail")[0, :2]


def notes(dog):
    return " ".join(addon("notes").of(dog))


class Directing(scenes.Case):
    def assert_on_markers(self, dog):
        for owner in footfalls(dog, LEG):
            self.assert_close(sole(dog, owner.sinew_marker.frame + 1), owner.location[:2], 0.04)

    def test_a_dragged_footfall_locks_and_the_others_follow_the_walk(self):
        dog = marked()
        self.assertGreater(len(footfalls(dog)), 20)
        self.assert_on_markers(dog)
        before, dragged = {owner: owner.location.copy() for owner in footfalls(dog)}, footfalls(dog, LEG)[3]
        frame = dragged.sinew_marker.frame
        hips = at(frame, dog, ["hips"])
        dragged.location += Vector((0.4, -0.2, 0))
        settle()
        self.assertEqual([owner for owner in before if owner.sinew_marker.locked], [dragged])
        self.assertEqual((dragged.empty_display_type, dragged.sinew_marker.frame, notes(dog)), ("CUBE", frame, ""))
        self.assert_on_markers(dog)
        self.assertGreater((at(frame, dog, ["hips"]) - hips)[0, 0], 0.1)
        self.assertGreater(sum((owner.location - was).length > 0.05 for owner, was in before.items()), 3)
        dragged.sinew_marker.locked = False
        settle()
        self.assert_close(at(frame, dog, ["hips"]), hips, 1e-5)
        self.assert_close(dragged.location, before[dragged], 1e-5)

    def test_a_locked_footfall_outlasts_a_new_speed_a_saved_file_and_a_bake(self):
        dog = marked()
        locked = footfalls(dog, LEG)[3]
        locked.sinew_marker.locked, frame, spot = True, locked.sinew_marker.frame, locked.location[:2]
        scenes.select(locked)
        bpy.ops.sinew.clear_footfalls()
        self.assertEqual(footfalls(dog), [locked])
        dog.sinew.processors[0].walker.speed = 1.05
        self.reopen()
        dog = bpy.data.objects["Dog"]
        for other in (150, 10):
            at(other, dog)
        self.assert_close(sole(dog, frame), spot, 0.04)
        bpy.ops.sinew.bake()
        self.assert_close(sole(dog, frame), spot, 0.04)

    def test_every_footfall_can_be_locked_and_nudged_at_once(self):
        dog, random = marked(), np.random.default_rng(1)
        for owner in footfalls(dog):
            if 24 < owner.sinew_marker.frame:
                owner.location += Vector((*random.uniform(-0.06, 0.06, 2), 0))
        settle()
        self.assertEqual(notes(dog), "")
        self.assert_on_markers(dog)

    def test_one_out_of_reach_is_named_and_can_be_moved_to_the_nearest(self):
        dog = marked()
        far = footfalls(dog, LEG)[3]
        start = far.location.x
        far.location.x += 4
        settle()
        self.assertIn(f'It cannot reach "{far.name}" on frame {far.sinew_marker.frame}; the nearest is', notes(dog))
        bpy.ops.sinew.move_to_nearest()
        settle()
        self.assertEqual(notes(dog), "")
        self.assertTrue(0.6 < far.location.x - start < 1.6)

    def test_a_waypoint_sets_a_frame_and_a_pause(self):
        dog = marked()
        there = at(100, dog, ["hips"])[0, :2]
        bpy.ops.sinew.add_waypoint()
        waypoint = bpy.context.object.sinew_marker
        waypoint.frame = 60
        settle()
        self.assert_close(at(60, dog, ["hips"])[0, :2], there, 0.15)
        waypoint.pause = 48
        settle()
        moves = np.linalg.norm(np.diff([at(frame, dog, ["hips"])[0] for frame in (40, 70, 105, 130)], axis=0), axis=1)
        self.assertTrue(moves[1] < 0.08 < 0.2 < min(moves[0], moves[2]), moves)
        self.assertEqual(notes(dog), "")
        waypoint.frame = 3
        settle()
        self.assertIn('It cannot reach "Waypoint" on frame 3', notes(dog))
        dog.sinew.follow = None
        at(5, dog)
        self.assertIn("Waypoints have no effect", notes(dog))

    def test_markers_that_make_no_sense_are_named(self):
        dog = marked()
        first, second = (owner.sinew_marker for owner in footfalls(dog, LEG)[2:4])
        first.locked = True
        for name, value, cause in (("frame", first.frame, "one leg on one frame"), ("frame", -5, "before the scene"),
                                   ("leg", "tail", "the legs are left_front")):  # fmt: skip
            setattr(second, name, value)
            settle()
            self.assertIn(cause, scenes.fault(dog))
        bpy.data.objects.remove(second.id_data)
        for frame in (50, 100):
            at(frame, dog)
            bpy.ops.sinew.add_waypoint()
        bpy.context.object.sinew_marker.frame = 20
        settle()
        self.assertIn('"Waypoint.001" has the time', scenes.fault(dog))
