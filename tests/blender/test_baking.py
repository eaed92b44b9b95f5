"""A bake that an animator goes on to edit."""

import sys

import bpy
import numpy as np
import scenes
from mathutils import Quaternion
from scenes import at

FRAMES = range(1, 121)
NECK = 'pose.bones["neck"].rotation_quaternion'


def walking(dog=None):
    dog = dog or scenes.dog()
    bpy.context.scene.frame_end = FRAMES[-1]
    return dog, scenes.walk(dog, scenes.hills(), scenes.path([(0, 0, 0), (0, -3, 0), (4, -6, 0)]))


def tails(dog, frames=FRAMES):
    return np.array([at(frame, dog, end="tail") for frame in frames])


def key_count(dog):
    return sum(len(curve.keyframe_points) for curve in scenes.curves(dog).values())


def neck(dog, frame):
    at(frame, dog)
    return dog.pose.bones["neck"].rotation_quaternion.normalized()


def nod(dog, frames, angle):
    for frame in frames:
        scenes.key(
            dog.pose.bones["neck"], "rotation_quaternion", {frame: neck(dog, frame) @ Quaternion((1, 0, 0), angle)}
        )


class Baking(scenes.Case):
    def test_fewer_keys_stay_within_the_tolerance_in_every_rotation_mode_and_scale(self):
        dog = scenes.armature("Dog", [(n, p, 100 * head, 100 * tail) for n, p, head, tail in scenes.dog_bones()])
        dog.scale = (0.01,) * 3
        for number, bone in enumerate(dog.pose.bones):
            bone.rotation_mode = ("XYZ", "QUATERNION", "AXIS_ANGLE", "QUATERNION", "QUATERNION")[number % 5]
        bpy.context.scene.render.fps = 60
        walking(dog)
        bpy.ops.sinew.bake()
        whole, count = tails(dog), key_count(dog)
        bpy.ops.sinew.bake(tolerance=0.01)
        miss = np.linalg.norm(tails(dog) - whole, axis=2).max()
        print(f"{count} keys to {key_count(dog)}, off by {miss:.4f}", end=" ", file=sys.__stderr__)
        self.assertTrue(1e-4 < miss < 0.01, miss)
        self.assertLess(key_count(dog), 0.4 * count)

    def test_each_footfall_has_a_marker(self):
        dog, walker = walking()
        for frame in (60, 20, 90, 5):
            at(frame, dog)
        bpy.ops.sinew.bake()
        ground, markers = bpy.data.objects["Hills"], dog.animation_data.action.pose_markers
        for leg in walker.parts:
            heights = np.array([scenes.height_above(ground, at(f, dog, [leg.tip], "tail")[0]) for f in FRAMES])
            marked = [marker.frame for marker in markers if marker.name == leg.name]
            self.assertLess(heights[np.array(marked) - 1].max(), 0.02)
            self.assertAlmostEqual(len(marked), np.sum((heights[:-1] > 0.03) & (heights[1:] <= 0.03)), delta=1)
        bpy.ops.sinew.bake(markers=False)
        self.assertFalse(dog.animation_data.action.pose_markers)

    def test_planted_feet_can_have_flat_curves(self):
        (human, walker), ends = (
            walking(scenes.rigify("basic_human")),
            ["DEF-foot.L", "DEF-toe.R", "DEF-hand.L", "DEF-spine.006"],
        )
        with scenes.reports() as said:
            bpy.ops.sinew.bake(flat_feet=True, frame_end=5)
        self.assertIn("set Foot Roll to 0", said.getvalue())
        human.sinew.live, walker.foot_roll = True, 0
        live = np.array([at(frame, human, ends, "tail") for frame in FRAMES])
        shares = []
        for flat in (False, True):
            bpy.ops.sinew.bake(flat_feet=flat, tolerance=0.005)
            self.assert_close([at(frame, human, ends, "tail") for frame in FRAMES], live, 0.006)
            curves = [scenes.curves(human)['pose.bones["foot_ik.L"].location', i] for i in range(3)]
            places = np.array([[curve.evaluate(frame) for curve in curves] for frame in FRAMES])
            shares.append((np.abs(np.diff(places, axis=0)).max(axis=1) < 1e-4).mean())
        print(f"flat for {shares[1]:.2f} of the time", end=" ", file=sys.__stderr__)
        self.assertLess(shares[0], 0.15)
        self.assertGreater(shares[1], 0.3)
        walking(scenes.dog("Plain"))
        with scenes.reports() as said:
            bpy.ops.sinew.bake(flat_feet=True)
        self.assertIn("Warning: Flat Curves for Feet has no effect", said.getvalue())

    def test_actions_are_named_for_their_armature_and_none_is_renamed(self):
        made = []
        for name, options in (("Rex", {}), ("Fido", {}), ("Spot", {"name": "Rex_sinew"})):
            dog, _ = walking(scenes.dog(name))
            bpy.ops.sinew.bake(frame_end=5, **options)
            made.append(dog.animation_data.action)
        self.assertEqual([action.name for action in made], ["Rex_sinew", "Fido_sinew", "Rex_sinew.001"])

    def test_a_range_goes_into_an_action_and_leaves_its_other_frames(self):
        dog, outside = scenes.dog(), [*np.arange(1, 39, 1.5), 39, 71, *np.arange(72, 121, 1.5)]
        scenes.key(dog.pose.bones["root"], "location", {1: (0, 0, 0), 50: (1, 0, 0), 60: (1, 1, 0), 120: (0, 0, 2)})
        scenes.key(dog.pose.bones["neck"], "rotation_quaternion", {1: (1, 0, 0, 0), 120: (0.9, 0, 0, 0.4)})
        mine, before = dog.animation_data.action, tails(dog, outside)
        walking(dog)
        live = tails(dog, range(40, 71))
        with scenes.reports() as said:
            bpy.ops.sinew.bake(into=mine.name, frame_start=40, frame_end=70)
        self.assertIn(f'Live now plays "{mine.name}_source"', said.getvalue())
        self.assertEqual(dog.animation_data.action, mine)
        self.assert_close(tails(dog, outside), before, 1e-3)
        self.assert_close(tails(dog, range(40, 71)), live, 1e-3)
        dog.sinew.live = True
        self.assert_close(tails(dog, range(40, 71)), live, 1e-4)

    def test_a_range_blends_into_an_earlier_bake(self):
        dog, _ = walking()
        bpy.ops.sinew.bake()
        action, before = dog.animation_data.action, tails(dog)
        markers = len(action.pose_markers)
        dog.sinew.live, dog.sinew.follow.location.x = True, 2
        aside = tails(dog)
        bpy.ops.sinew.bake(into=action.name, frame_start=40, frame_end=80, blend=10, tolerance=0.001)
        after, hips = tails(dog), dog.pose.bones.find("hips")
        self.assert_close(after[:39], before[:39], 1e-5)
        self.assert_close(after[80:], before[80:], 1e-5)
        self.assert_close(after[50:69], aside[50:69], 2e-3)
        self.assertLess(np.abs(np.diff(after[:, hips, 0])).max(), 0.25 * np.abs(aside - before)[:, hips, 0].max())
        self.assertAlmostEqual(len(action.pose_markers), markers, delta=4)

    def test_a_short_range_does_not_turn_the_other_legs_markers_into_polish(self):
        dog, walker = walking()
        bpy.ops.sinew.bake()
        action = dog.animation_data.action
        frame = action.pose_markers[8].frame
        bpy.ops.sinew.bake(into=action.name, frame_start=frame, frame_end=frame + 1)
        walker.speed, marked = 1.6, []
        for keep_polish in (True, False):
            bpy.ops.sinew.bake(keep_polish=keep_polish)
            marked.append(sorted((marker.frame, marker.name) for marker in dog.animation_data.action.pose_markers))
        self.assertEqual(*marked)

    def test_an_action_that_cannot_take_a_range_is_left_alone(self):
        dog, _ = walking()
        bpy.ops.sinew.bake()
        scenes.curves(dog)[NECK, 0].modifiers.new("CYCLES")
        with self.assertRaisesRegex(RuntimeError, "has a modifier.*neck"):
            bpy.ops.sinew.bake(into="Dog_sinew", frame_start=5, frame_end=9)
        with self.assertRaisesRegex(RuntimeError, 'no action "Other"'):
            bpy.ops.sinew.bake(into="Other")

    def test_polish_is_kept_through_later_bakes_and_a_saved_file(self):
        dog, _ = walking()
        bpy.ops.sinew.bake()
        nod(dog, range(50, 61), 0.4)
        scenes.key(dog, "color", {1: (1, 0, 0, 1), 50: (0, 1, 0, 1)})
        scenes.curves(dog)["color", 2].modifiers.new("NOISE").strength = 0.25
        dog.animation_data.action.pose_markers.new("bark").frame = 55
        self.reopen()
        dog = bpy.data.objects["Dog"]
        for speed, tolerance in ((1.5, 0), (0.7, 0.002), (1.2, 0.002)):
            dog.sinew.live, dog.sinew.processors[0].walker.speed = True, speed
            plain = {frame: neck(dog, frame) for frame in (30, 55, 90)}
            bpy.ops.sinew.bake(tolerance=tolerance)
            for frame, angle in ((30, 0), (55, 0.4), (90, 0)):
                self.assert_close(neck(dog, frame), plain[frame] @ Quaternion((1, 0, 0), angle), 0.002)
            self.assertEqual(scenes.curves(dog)["color", 1].evaluate(50), 1)
            self.assertEqual(scenes.curves(dog)["color", 2].modifiers[0].strength, 0.25)
            self.assertEqual(dog.animation_data.action.pose_markers["bark"].frame, 55)
        bpy.ops.sinew.bake(into=dog.animation_data.action.name, frame_start=40, frame_end=70)
        self.assert_close(neck(dog, 55), plain[55] @ Quaternion((1, 0, 0), 0.4), 0.002)
        bpy.ops.sinew.bake()
        self.assert_close(neck(dog, 55), plain[55] @ Quaternion((1, 0, 0), 0.4), 0.002)
        bpy.ops.sinew.bake(keep_polish=False)
        self.assert_close(neck(dog, 55), plain[55], 1e-4)
        self.assertNotIn(("color", 1), scenes.curves(dog))

    def test_polish_that_no_longer_fits_is_named_and_stays_in_the_earlier_bake(self):
        dog, _ = walking()
        bpy.ops.sinew.bake()
        nod(dog, [50], 0.4)
        dog.sinew.live, dog.pose.bones["neck"].rotation_mode = True, "XYZ"
        with scenes.reports() as said:
            bpy.ops.sinew.bake()
        self.assertIn('Edits to neck do not fit this bake, and are only in "Dog_sinew"', said.getvalue())
        self.assertIn("Dog_sinew", bpy.data.actions)
