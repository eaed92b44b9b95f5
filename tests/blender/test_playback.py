"""Walking as the timeline moves."""

import math
from unittest import mock

import bpy
import numpy as np
import scenes
from mathutils import Matrix, Quaternion, Vector
from scenes import FEET, at
from sinew import playback


def chase(name="Dog", **options):
    """A dog after an empty that has keys."""
    dog, goal = scenes.dog(name, **options), scenes.add("Goal")
    scenes.key(goal, "location", {1: (0, -1, 0), 60: (0, -4, 0), 120: (4, -4, 0)})
    return dog, scenes.walk(dog, scenes.hills(), goal)


class Timeline(scenes.Case):
    def test_any_order_of_frames_gives_the_same_poses(self):
        dog, walker = chase()
        scenes.key(walker, "step_height", {1: 0.05, 100: 0.3})
        scenes.key(dog.pose.bones["neck"], "rotation_quaternion", {1: (1, 0, 0, 0), 90: (0.9, 0, 0, 0.4)})
        scenes.select_bones(dog, "tail1", "tail2", "tail3")
        bpy.ops.sinew.add_springs(preset="tail")
        played = {frame: at(frame, dog) for frame in range(1, 121)}
        self.assert_apart(played[1], played[120], 3)
        for afresh in (False, True):
            if afresh:
                playback.forget(dog)
            for frame in (77, 3, 120, 119, 1, 50, 51):
                self.assertTrue(np.array_equal(at(frame, dog), played[frame]), frame)
        self.assertTrue(np.array_equal(at(-5, dog), played[1]))

    def test_a_subframe_lies_between_its_frames(self):
        dog, _ = chase()
        bpy.context.scene.frame_set(50, subframe=0.5)
        between = dog.pose.bones["hips"].head.copy()
        self.assert_close(between, (at(50, dog, ["hips"]) + at(51, dog, ["hips"])) / 2, 2e-3)

    def test_edits_show_on_frames_already_played(self):
        dog, goal = scenes.dog(), scenes.add("Goal", location=(0, -9, 0))
        walker = scenes.walk(dog, goal)
        slow = at(72, dog, ["hips"])[0]
        walker.speed = 2
        bpy.context.view_layer.update()
        self.assertLess(dog.pose.bones["hips"].head.y, slow[1] - 1)
        goal.location = (9, 0, 0)
        self.assertGreater(at(72, dog, ["hips"])[0][0], 1)
        scenes.key(goal, "location", {1: (9, 0, 0), 2: (-9, 0, 0)})
        self.assertLess(at(73, dog, ["hips"])[0][0], -1)

    def test_dragging_the_target_while_playing_is_recorded(self):
        dog, goal = scenes.dog(), scenes.add("Goal", location=(0, -9, 0))
        scenes.walk(dog, goal)
        with mock.patch.object(playback, "_is_playing", return_value=True):
            played = [at(frame, dog) for frame in range(1, 49)]
            goal.location = (9, 0, 0)
            played += [at(frame, dog) for frame in range(49, 121)]
        self.assertLess(np.abs(np.diff(played, axis=0)).max(), 0.3)
        self.assertGreater(played[-1][0][0], 0.5)
        self.assertTrue(np.array_equal(at(40, dog), played[39]))

    def test_a_render_shows_the_frame(self):
        dog, _ = chase()
        expected, scene = at(80, dog, ["hips"])[0], bpy.context.scene
        at(1, dog)
        playback.forget(dog)
        scene.camera = scenes.add("Camera", bpy.data.cameras.new("Camera"), (*expected[:2], 20))
        scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 0.2
        bpy.ops.mesh.primitive_cube_add(size=0.5)
        bpy.context.object.constraints.new("COPY_LOCATION").target = dog
        bpy.context.object.constraints[0].subtarget = "hips"
        bpy.data.objects["Hills"].hide_render = scene.render.film_transparent = True
        scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
        scene.render.resolution_x = scene.render.resolution_y = 4
        scene.render.filepath, scene.frame_end, scene.frame_step = str(self.folder / "#"), 80, 79
        bpy.ops.render.render(animation=True)
        seen = [bpy.data.images.load(str(self.folder / f"{frame}.png")).pixels[3] for frame in (1, 80)]
        self.assertEqual(seen, [0, 1])


class Walking(scenes.Case):
    def assert_walks(self, dog, ground, leg=1, frames=range(1, 130)):
        slide, planted, sink = scenes.footing(dog, ground, FEET, frames, 0.01 * leg)
        self.assertEqual(scenes.fault(dog), "")
        self.assertLess(slide, 0.03)
        self.assertGreater(planted, 0.35)
        self.assertLess(sink, 0.02 * leg)

    def test_connected_bones_in_every_rotation_mode(self):
        dog, _ = chase(connect=True)
        for number, bone in enumerate(dog.pose.bones):
            bone.rotation_mode = ("XYZ", "AXIS_ANGLE", "ZXY", "QUATERNION")[number % 4]
        dog.data.bones["neck"].use_inherit_rotation = dog.data.bones["hips"].use_local_location = False
        bpy.ops.sinew.refresh()
        self.assert_walks(dog, bpy.data.objects["Hills"])
        neck, head = at(129, dog, ["neck", "head"])
        self.assertGreater(head[0] - neck[0], 0.1)

    def test_imported_armatures_have_any_up_axis_and_scale(self):
        ground = scenes.hills()
        for quarters, scale in ((1, (0.01,) * 3), (3, (100,) * 3), (2, (1, 1, 1)), (0, (-1, 1, 1))):
            standing = Matrix.Rotation(quarters * math.pi / 2, 4, "X") @ Matrix.Diagonal((*scale, 1))
            bones = [(n, p, *(standing.inverted() @ end for end in ends)) for n, p, *ends in scenes.dog_bones()]
            dog = scenes.armature("Dog", bones)
            dog.matrix_world = Matrix.Translation((2, 1, 0)) @ Matrix.Rotation(0.6, 4, "Z") @ standing
            self.assertEqual(len(scenes.walk(dog, ground, scenes.add("Goal", location=(0, -6, 0))).parts), 4)
            self.assert_walks(dog, ground)
            dog.sinew.live = False

    def test_mirrored_ground_in_a_collection(self):
        dog, ground = scenes.dog(), scenes.hills()
        ground.scale.x, ground.location.z = -1, 0.2
        dog.sinew.ground_collection = bpy.data.collections.new("Level")
        dog.sinew.ground_collection.objects.link(ground)
        scenes.walk(dog, scenes.add("Goal", location=(0, -6, 0)))
        self.assert_walks(dog, ground)

    def test_feet_ride_a_moving_ground(self):
        dog, ground, goal = scenes.dog(), scenes.hills(), scenes.add("Goal", location=(0, -6, 0))
        scenes.key(ground, "location", {1: (0, 0, 0), 130: (2, 0, 1)})
        scenes.key(ground, "rotation_euler", {1: (0, 0, 0), 130: (0, 0, 0.5)})
        scenes.walk(dog, ground, goal)
        self.assert_walks(dog, ground)

    def test_direct_control_by_keys_or_by_another_object(self):
        for own_keys in (True, False):
            dog, ground, carrier = scenes.dog(f"Dog {own_keys}"), scenes.hills(), scenes.add("Carrier")
            scenes.key(dog if own_keys else carrier, "location", {1: (0, 0, 0), 130: (0, -4, 0)})
            dog.sinew.carrier = None if own_keys else carrier
            scenes.walk(dog, ground)
            self.assert_walks(dog, ground)
            self.assertAlmostEqual(at(130, dog, ["hips"])[0][1], -3.4, delta=0.2)

    def test_control_passes_from_the_target_to_the_carrier(self):
        dog, ground, carrier = scenes.dog(), scenes.hills(), scenes.add("Carrier")
        dog.sinew.carrier = carrier
        walker = scenes.walk(dog, ground, scenes.add("Goal", location=(0, -4, 0)))
        scenes.key(carrier, "location", {1: (0, 0, 0), 130: (0, -4, 0), 260: (3, -7, 0)})
        scenes.key(walker, "direct_control", {140: 0, 170: 1})
        track = np.array([at(frame, dog, ["chest"])[0][:2] for frame in range(1, 280)])
        self.assertLess(np.linalg.norm(np.diff(track, axis=0), axis=1).max(), 0.15)
        self.assert_close(track[[135, -1]], [(0, -4), (3, -7)], 0.2)

    def test_each_kind_of_curve_is_followed_whatever_its_bevel(self):
        dog, corners = scenes.dog(), [(0, 0, 0), (0, -3, 0), (3, -5, 0), (6, -4, 0), (8, -1, 0)]
        scenes.walk(dog)
        for kind in ("POLY", "BEZIER", "NURBS"):
            curve = dog.sinew.follow = scenes.path(corners, kind)
            drawn = np.array([vertex.co[:2] for vertex in curve.to_mesh().vertices])
            line = np.concatenate([np.linspace(a, b, 40) for a, b in zip(drawn, drawn[1:], strict=False)])
            curve.data.bevel_depth, curve.data.extrude = 2, 1
            walked = np.array([at(frame, dog, ["chest"])[0][:2] for frame in range(1, 500, 10)])
            self.assertLess(np.linalg.norm(walked[:, None] - line[None], axis=2).min(axis=1).max(), 0.3, kind)
            self.assert_close(walked[-1], corners[-1][:2], 0.1)

    def test_a_loop_goes_round_and_round(self):
        dog = scenes.dog()
        scenes.walk(dog, scenes.path([(3, 0, 0), (0, 3, 0), (-3, 0, 0), (0, -3, 0)], "BEZIER", loop=True)).speed = 2
        places = np.array([at(frame, dog, ["chest"])[0] for frame in range(1, 1300, 12)])
        self.assertGreater(np.unwrap(np.arctan2(places[:, 1], places[:, 0]))[-1], 4 * math.tau)
        with self.assertRaisesRegex(RuntimeError, "not a loop"):
            bpy.ops.sinew.bake(until_arrival=True)

    def test_characters_do_not_affect_each_other(self):
        first, _ = chase()
        alone = at(90, first)
        second = scenes.dog("Second")
        scenes.walk(second, bpy.data.objects["Hills"], scenes.path([(5, 0, 0), (5, 6, 0)]))
        self.assertGreater(at(90, second, ["hips"])[0][1], 1.5)
        self.assertTrue(np.array_equal(at(90, first), alone))

    def test_two_walkers_in_one_armature(self):
        pair, ground = scenes.armature("Pair", scenes.dog_bones("a ", -2) + scenes.dog_bones("b ", 2)), scenes.hills()
        pair.sinew.ground = ground
        for prefix, goal in (("a ", (-5, -4, 0)), ("b ", (4, -3, 0))):
            ends = [prefix + name.replace("foot", part) for name in FEET for part in ("foot", "thigh")]
            scenes.select_bones(pair, *ends)
            bpy.ops.sinew.walk(selected=True)
            pair.sinew.processors[-1].walker.follow = scenes.add("Goal", location=goal)
        self.assert_close(at(250, pair, ["a chest", "b chest"])[:, :2], [(-5, -4), (4, -3)], 0.3)
        slide, _, sink = scenes.footing(
            pair, ground, [p + name for p in ("a ", "b ") for name in FEET], range(1, 99), 0.01
        )
        self.assertLess(max(slide, sink), 0.03)
        with self.assertRaisesRegex(RuntimeError, "already belongs"):
            bpy.ops.sinew.walk(selected=True)

    def test_a_snake_slithers_to_its_goal(self):
        names = ["head", *(f"tail{i}" for i in range(12))]
        bones = [(n, names[i - 1] if i else "", (0, 0.3 * i, 0), (0, 0.3 * i + 0.3, 0)) for i, n in enumerate(names)]
        snake = scenes.armature("Snake", bones)
        scenes.walk(snake, scenes.hills(), scenes.add("Goal", location=(1, -4, 0)))
        self.assert_close(at(250, snake, ["head"])[:, :2], [(1, -4)], 0.3)

    def test_a_mirror_modifier_counts_as_skin(self):
        dog, mesh = scenes.dog(), bpy.data.meshes.new("Skin")
        left = [bone for bone in dog.data.bones if not bone.name.endswith(".R")]
        drop = [Vector((0, 0, -0.1 * ("foot" in bone.name))) for bone in left]
        mesh.from_pydata([p + d for b, d in zip(left, drop, strict=True) for p in (b.head_local, b.tail_local)], [], [])
        skin = scenes.add("Skin", mesh)
        for bone in dog.data.bones:
            group = skin.vertex_groups.new(name=bone.name)
            group.add([2 * left.index(bone), 2 * left.index(bone) + 1] if bone in left else [], 1, "REPLACE")
        skin.modifiers.new("Mirror", "MIRROR")
        skin.modifiers.new("Armature", "ARMATURE").object = dog
        ground = scenes.hills(height=0)
        self.assertEqual(len(scenes.walk(dog, ground).parts), 4)
        self.assert_close(at(5, dog, FEET, "tail")[:, 2], 0.1, 0.01)


class Keying(scenes.Case):
    @staticmethod
    def key_as_shown(bone, update=True):
        bpy.context.view_layer.update()
        for name in ("location", "rotation_quaternion", "scale"):
            bone.keyframe_insert(name)
        if update:
            bpy.context.view_layer.update()

    def test_keying_bones_as_they_are_shown_changes_nothing(self):
        for update in (True, False):
            dog, _ = chase(f"Dog {update}")
            before = [at(frame, dog) for frame in (20, 90, 50)]
            for name in ("root", "hips", "chest", "neck", "tail1"):
                self.key_as_shown(dog.pose.bones[name], update)
                at(50, dog)
            self.assert_close([at(frame, dog) for frame in (20, 90, 50)], before, 1e-3)

    def test_a_bone_that_is_posed_and_keyed_stays_as_it_was_posed_even_after_undo(self):
        dog, _ = chase()
        at(90, dog)
        bpy.ops.ed.undo_push()
        neck = dog.pose.bones["neck"]
        neck.rotation_quaternion = posed = neck.rotation_quaternion @ Quaternion((1, 0, 0), 0.3)
        self.key_as_shown(neck, update=False)
        bpy.ops.ed.undo_push()
        bpy.context.view_layer.update()
        bpy.ops.ed.undo_push()
        for _ in range(2):
            dog = bpy.data.objects["Dog"]
            at(90, dog)
            self.assert_close(dog.pose.bones["neck"].rotation_quaternion, posed, 0.01)
            self.assert_close(scenes.curves(dog)['pose.bones["neck"].rotation_quaternion', 1].evaluate(90), 0.15, 1e-3)
            bpy.ops.ed.undo()

    def test_a_bake_that_is_assigned_while_live_keeps_its_keys(self):
        dog, _ = chase()
        bpy.ops.sinew.bake(frame_end=60)
        baked, curve = dog.animation_data.action, scenes.curves(dog)['pose.bones["root"].location', 2]
        before, dog.sinew.live = [key.co.y for key in curve.keyframe_points], True
        at(50, dog)
        scenes.play(dog, baked, keep_pose=True)
        at(51, dog)
        self.assertEqual([key.co.y for key in curve.keyframe_points], before)

    def test_a_key_that_is_edited_in_its_curve_is_left_as_it_is(self):
        dog, _ = chase()
        scenes.key(dog.pose.bones["neck"], "rotation_quaternion", {50: (1, 0, 0, 0)})
        at(50, dog)
        curve = scenes.curves(dog)['pose.bones["neck"].rotation_quaternion', 1]
        curve.keyframe_points[0].co.y = 0.25
        bpy.context.view_layer.update()
        at(51, dog)
        self.assertEqual(curve.evaluate(50), 0.25)


class Faults(scenes.Case):
    def test_follow_without_a_walker_is_said_to_have_no_effect(self):
        scenes.dog().sinew.follow = scenes.add("Goal")
        with scenes.reports() as said:
            bpy.ops.sinew.add_processor(type="foot_placement")
        self.assertIn("Warning: Follow has no effect without a walker", said.getvalue())

    def test_nothing_to_walk_on_changes_nothing(self):
        post = scenes.armature("Post", [("only", "", (0, 0, 0), (0, 0, 1))])
        with self.assertRaisesRegex(RuntimeError, "Found no legs"):
            bpy.ops.sinew.walk()
        self.assertFalse(post.sinew.processors or post.sinew.live)

    def test_a_fault_is_shown_and_then_cleared(self):
        dog = scenes.dog()
        rest = at(1, dog)
        scenes.walk(dog, scenes.hills(), scenes.add("Goal"))
        dog.sinew.follow = scenes.path([(0, 0, 0), (0, -500, 0)])
        self.assert_close(at(9, dog), rest, 1e-6)
        self.assertRegex(scenes.fault(dog), 'Curve "Path".*off the ground')
        dog.sinew.follow = None
        self.assert_apart(at(30, dog), rest, 0.01)
        dog.data.bones["back_foot.L"].name = "back_paw.L"
        self.assert_close(at(10, dog), rest, 1e-6)
        self.assertRegex(scenes.fault(dog), '^tip: there is no joint or tag "back_foot.L"')
        dog.data.bones["back_paw.L"].name = "back_foot.L"
        dog.sinew.ground = scenes.add("Bare", bpy.data.meshes.new("Bare"))
        at(11, dog)
        self.assertRegex(scenes.fault(dog), '"Bare" has no faces')
        dog.sinew.ground = None
        at(1_000_000, dog)
        self.assertRegex(scenes.fault(dog), "over 100,000 frames")
        at(12, dog)
        self.assertEqual(scenes.fault(dog), "")
