"""Bake Cycles, and its loops after a trip through a file."""

import sys

import addon_utils
import bpy
import numpy as np
import scenes
from scenes import FEET, at

KINDS = ["idle", "walk", "run", "back", "left", "right", "turn_left", "turn_right"]


def sprung_dog():
    dog = scenes.dog()
    scenes.walk(dog, scenes.path([(0, 0, 0), (3, -3, 0)]))
    scenes.select_bones(dog, "tail1", "tail2", "tail3")
    bpy.ops.sinew.add_springs()
    scenes.select(dog)
    return dog


def poses(rig, action, names=None):
    """Each bone's matrix in the world, on each frame of the action."""
    scenes.play(rig, action)
    found, (first, last) = [], map(round, action.frame_range)
    for frame in range(first, last + 1):
        bpy.context.scene.frame_set(frame)
        found.append([rig.matrix_world @ rig.pose.bones[name].matrix for name in names or rig.pose.bones.keys()])
    return np.array(found)


def seam(matrices):
    """How far any bone ends from where the first bone's motion carries its start."""
    step = matrices[-1, 0] @ np.linalg.inv(matrices[0, 0])
    return np.abs(step @ matrices[0] - matrices[-1]).max()


class Cycles(scenes.Case):
    def test_each_loops_where_the_armature_stands_and_its_feet_stay_planted(self):
        dog = sprung_dog()
        dog.location, dog.rotation_euler.z = (4, 1, 0), np.pi / 2
        at(30, dog)
        bpy.ops.sinew.bake_cycles(run_frames=14, walk_speed=1.25, turn_left_speed=20)
        self.assertEqual((dog.animation_data.action.name, dog.sinew.live), ("Dog_sinew_walk", False))
        made = {kind: bpy.data.actions[f"Dog_sinew_{kind}"] for kind in KINDS}
        self.assertEqual(made["run"].frame_range[:], (0, 14))
        for kind, action in made.items():
            self.assertLess(seam(poses(dog, action)), 1e-3, kind)
            frames = range(round(action.frame_end) + 1)
            feet = np.array([at(frame, dog, FEET, "tail") for frame in frames])
            self.assertGreater((np.linalg.norm(np.diff(feet, axis=0), axis=2) < 0.005).mean(), 0.15, kind)
            self.assertEqual(len({marker.name for marker in action.pose_markers}), 0 if kind == "idle" else 4)
        walk = poses(dog, made["walk"], ["hips", "tail3"])
        self.assert_close(walk[0, 0, :2, 3], (3.4, 1), 0.15)
        self.assert_close(walk[-1, 0, :3, 3] - walk[0, 0, :3, 3], (1.25 * (len(walk) - 1) / 24, 0, 0), 0.005)
        self.assertAlmostEqual(made["turn_left"]["speed"], 20, delta=0.1)
        self.assert_apart(dog.pose.bones["tail2"].rotation_quaternion, (1, 0, 0, 0), 0.005)
        dog.sinew.live = True
        self.assertIsNone(dog.animation_data.action)

    def test_a_rig_with_controls_loops_in_place(self):
        human = scenes.rigify("basic_human")
        scenes.walk(human)
        bpy.ops.sinew.bake_cycles(name="hero", in_place=True, tolerance=0.002, cycles={"run"})
        found = poses(human, bpy.data.actions["hero_run"], ["root", "DEF-foot.L", "DEF-hand.R"])
        self.assert_close(found[0], found[-1], 1e-3)
        self.assertGreater(np.ptp(found[:, 1, 1, 3]), 0.4)

    def test_they_come_back_from_glb_and_fbx_with_no_seam(self):
        addon_utils.enable("io_scene_fbx")
        for ending in ("glb", "fbx"):
            bpy.ops.wm.read_homefile(use_empty=True)
            dog, path = sprung_dog(), str(self.folder / f"dog.{ending}")
            bpy.ops.sinew.bake_cycles(idle_frames=24)
            names = ["hips", "head", "tail3", *FEET]
            before = {kind: poses(dog, bpy.data.actions[f"Dog_sinew_{kind}"], names) for kind in KINDS}
            # Older exporters take only the actions that are stashed.
            for action in bpy.data.actions if ending == "glb" and bpy.app.version < (3, 6) else ():
                dog.animation_data.nla_tracks.new().strips.new(action.name, 0, action)
            (bpy.ops.export_scene.gltf if ending == "glb" else bpy.ops.export_scene.fbx)(filepath=path)
            bpy.ops.wm.read_homefile(use_empty=True)
            (bpy.ops.import_scene.gltf if ending == "glb" else bpy.ops.import_scene.fbx)(filepath=path)
            dog, worst = next(each for each in bpy.data.objects if each.type == "ARMATURE"), 0
            for track in dog.animation_data.nla_tracks:
                track.mute = True
            for kind in KINDS:
                after = poses(dog, next(a for a in bpy.data.actions if f"Dog_sinew_{kind}" in a.name), names)
                # The FBX exporter thins out keys unless it is told not to.
                self.assert_close(after[..., 3], before[kind][..., 3], 0.02)
                worst = max(worst, seam(after))
            print(f"{ending} seam {worst:.1e}", end=" ", file=sys.__stderr__)
            self.assertLess(worst, 1e-3)

    def test_what_cannot_be_done_is_said(self):
        dog = scenes.dog()
        with self.assertRaisesRegex(RuntimeError, "press Walk first"):
            bpy.ops.sinew.bake_cycles()
        walker = scenes.walk(dog)
        with self.assertRaisesRegex(RuntimeError, "at least one"):
            bpy.ops.sinew.bake_cycles(cycles=set())
        with scenes.reports() as said:
            bpy.ops.sinew.bake_cycles(walk_frames=90, walk_speed=2, cycles={"walk"})
        self.assertIn("Warning: walk: its speed is", said.getvalue())
        walker.gait = "reactive"
        with self.assertRaisesRegex(RuntimeError, "walk: the walker takes no regular steps"):
            bpy.ops.sinew.bake_cycles()
        self.assertEqual(len(bpy.data.actions), 1)
