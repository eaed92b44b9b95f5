"""A capture on a character, with its feet planted."""

import sys

import bpy
import numpy as np
import scenes
from scenes import FEET, at

CAPTURE = scenes.SHARED / "assets/bvh/cmu_walk.bvh"
HUMAN = scenes.SHARED / "assets/characters/m2m_human_male.glb"
TOES = ["ball_l", "ball_r"]
LIMBS = [("thigh_l", "calf_l", "LeftUpLeg", "LeftLeg"), ("upperarm_r", "lowerarm_r", "RightArm", "RightForeArm")]


def human():
    bpy.context.scene.render.fps = 30
    made = scenes.imported(HUMAN, "ARMATURE")
    scenes.key(made.pose.bones["head"], "scale", {1: (1, 1, 1)})
    scenes.select(made)
    return made


def frames_of(armature):
    first, last = armature.animation_data.action.frame_range
    return range(round(first) + 3, round(last))


def creep(armature, names):
    """How far the slowest of some bones goes in a frame, as a share of their mean travel, in a typical frame."""
    steps = np.linalg.norm(np.diff([at(frame, armature, names) for frame in frames_of(armature)], axis=0), axis=2)
    return np.median(steps.min(axis=1)) / steps.mean()


def directions(armature, names, frames):
    lines = np.array([np.diff(at(frame, armature, names), axis=0)[0] for frame in frames])
    return lines / np.linalg.norm(lines, axis=1, keepdims=True)


@scenes.needs_shared
class Captures(scenes.Case):
    def test_a_selected_capture_moves_the_character_alike_and_its_feet_stay(self):
        made = human()
        earlier = made.animation_data.action
        bpy.ops.import_anim.bvh(filepath=str(CAPTURE), use_fps_scale=True)
        source = bpy.context.object
        scenes.select(made, source)
        bpy.ops.sinew.retarget(plant_feet=False)
        self.assertEqual(made.animation_data.action.name, f"{made.name}_cmu_walk")
        self.assertTrue(earlier.use_fake_user)
        for *ours, top, end in LIMBS:
            alike = directions(made, ours, frames_of(made)) * directions(source, [top, end], frames_of(made))
            self.assertGreater(alike.sum(axis=1).min(), np.cos(np.radians(10)), ours)
        loose = creep(made, TOES)
        bpy.ops.sinew.retarget()
        self.assertLess(creep(made, TOES), 0.7 * loose)
        self.assertGreater(len(made.animation_data.action.pose_markers), 3)

    def test_the_skin_neither_slides_nor_sinks(self):
        figures, baked, floor = [], self.folder / "baked.glb", self.folder / "floor.glb"
        scenes.hills(height=0)
        bpy.ops.export_scene.gltf(filepath=str(floor))
        for plants in (False, True):
            bpy.ops.wm.read_homefile(use_empty=True)
            made, scene = human(), bpy.context.scene
            bpy.ops.sinew.retarget(filepath=str(CAPTURE), plant_feet=plants)
            bpy.data.batch_remove([action for action in bpy.data.actions if action != made.animation_data.action])
            scene.frame_start, scene.frame_end = frames_of(made)[0], frames_of(made)[-1]
            bpy.ops.export_scene.gltf(filepath=str(baked))
            figures.append(scenes.measure(baked, HUMAN.stem, floor))
        print(*({name: each[name] for name in ("slide", "sink", "planted")} for each in figures), file=sys.__stderr__)
        self.assertLess(figures[1]["slide"], min(0.03, figures[0]["slide"]))
        self.assertLess(figures[1]["sink"], min(0.02, figures[0]["sink"]))
        self.assertGreater(figures[1]["planted"], 0.35)

    def test_a_file_goes_over_the_ground_and_leaves_nothing_behind(self):
        made, ground = human(), scenes.hills(height=0.15)
        ground.rotation_euler.x, made.sinew.ground = -0.35, ground
        scenes.select_bones(made)
        objects, count = set(bpy.data.objects), len(bpy.data.actions)
        bpy.ops.sinew.retarget(filepath=str(CAPTURE), tolerance=0.002)
        self.assertEqual((set(bpy.data.objects), len(bpy.data.actions)), (objects, count + 1))
        self.assertEqual((bpy.context.object, made.mode), (made, "POSE"))
        heights = np.array([[scenes.height_above(ground, p) for p in at(f, made, TOES)] for f in frames_of(made)])
        self.assertGreater(heights.min(), -0.01)
        self.assertLess(np.median(heights.min(axis=1)), 0.05)
        self.assertGreater(np.ptp([at(frame, made, TOES)[0][2] for frame in frames_of(made)]), 0.4)

    def test_a_rig_with_controls_takes_it_on_its_deform_bones(self):
        rig = scenes.rigify("basic_human")
        bpy.context.scene.render.fps = 30
        bpy.ops.sinew.retarget(filepath=str(CAPTURE), plant_feet=False)
        toes, frames = ["DEF-toe.L", "DEF-toe.R"], frames_of(rig)
        loose = creep(rig, toes)
        bpy.ops.sinew.retarget(filepath=str(CAPTURE))
        self.assertLess(creep(rig, toes), 0.7 * loose)
        self.assertGreater(np.linalg.norm(at(frames[-1], rig, ["DEF-spine"]) - at(frames[0], rig, ["DEF-spine"])), 2)
        self.assertLess(directions(rig, ["DEF-upper_arm.L", "DEF-forearm.L"], frames)[:, 2].max(), -0.7)
        with self.assertRaisesRegex(RuntimeError, "unlink the action"):
            bpy.ops.sinew.unmute()
        scenes.play(rig, None, keep_pose=True)
        bpy.ops.sinew.unmute()
        deform = [bone for bone in rig.data.bones if bone.use_deform]
        self.assert_close(at(9, rig, [bone.name for bone in deform]), [bone.head_local for bone in deform], 1e-3)

    def test_what_cannot_be_retargeted_is_said_and_changes_nothing(self):
        made = human()
        action, count, bad = made.animation_data.action, len(bpy.data.objects), self.folder / "bad.bvh"
        bad.write_text("not a capture")
        for options, message in (
            ({}, "Select one armature that has the capture"),
            ({"filepath": str(self.folder / "none.bvh")}, "none.bvh: there is no such file"),
            ({"filepath": str(bad)}, "bad.bvh: "),
            ({"filepath": __file__}, "choose a .bvh"),
            ({"filepath": str(scenes.SHARED / "assets/levels/quaternius_stairs.glb")}, "no animated armature"),
        ):
            with self.assertRaisesRegex(RuntimeError, message):
                bpy.ops.sinew.retarget(**options)
            self.assertEqual((made.animation_data.action, len(bpy.data.objects)), (action, count))
        self.printed.truncate(0)
        post = scenes.armature("Post", [("only", "", (0, 0, 0), (0, 0, 1))])
        scenes.select(made, post)
        with self.assertRaisesRegex(RuntimeError, '"Post" has no action'):
            bpy.ops.sinew.retarget()
        scenes.key(post.pose.bones[0], "location", {1: (0, 0, 0), 9: (1, 0, 0)})
        with self.assertRaisesRegex(RuntimeError, 'From "Post" to'):
            bpy.ops.sinew.retarget()


class CleanUp(scenes.Case):
    def test_feet_that_slide_are_planted(self):
        dog, ground = scenes.dog(), scenes.hills(height=0)
        scenes.walk(dog, ground, scenes.add("Goal", location=(0, -9, 0)))
        bpy.ops.sinew.bake(name="Take", frame_end=130)
        for index in range(3):
            for key in scenes.curves(dog)['pose.bones["root"].location', index].keyframe_points:
                key.co.y *= 1.12
        before = scenes.footing(dog, ground, FEET, range(20, 130), 0.01)[0]
        bpy.ops.sinew.plant_feet()
        after = scenes.footing(dog, ground, FEET, range(20, 130), 0.01)[0]
        print(f"slide {before:.4f} to {after:.4f}", end=" ", file=sys.__stderr__)
        self.assertEqual(dog.animation_data.action.name, "Take_planted")
        self.assertLess(after, before / 2)
