"""Rigs that have IK of their own."""

import sys

import bpy
import numpy as np
import scenes
from mathutils import Vector
from scenes import ik_dog, rigify

PAWS = ["DEF-front_toe.L", "DEF-front_toe.R", "DEF-toe.L", "DEF-toe.R"]


def turns(rig, names, frames):
    """Of each bone from its rest, as an axis times an angle."""
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        posed = (rig.pose.bones[name] for name in names)
        found.append([(b.matrix @ b.bone.matrix_local.inverted()).to_quaternion().to_exponential_map() for b in posed])
    return np.array(found)


class Controls(scenes.Case):
    def assert_planted(self, rig, ground, feet, leg, frames):
        slide, planted, sink = scenes.footing(rig, ground, feet, frames, 0.01 * leg)
        print(f"slide {slide:.4f}, planted {planted:.2f}, sink {sink / leg:.4f}", end=" ", file=sys.__stderr__)
        self.assertLess(slide, 0.03)
        self.assertGreater(planted, 0.35)
        self.assertLess(sink, 0.02 * leg)

    def assert_unstretched(self, rig, names, frames):
        """Rigify stretches a leg to reach its control, which would hide a foot that is put too far.

        Blender's solver also shortens such a leg a little as it bends, wherever the foot is."""
        lengths = [np.linalg.norm(scenes.at(f, rig, names, "tail") - scenes.at(f, rig, names), axis=1) for f in frames]
        self.assertLess((np.array(lengths) / [rig.data.bones[name].length for name in names]).max(), 1.01)

    def test_rigify_wolf(self):
        wolf, ground = rigify("wolf"), scenes.hills(height=0.1)
        self.assertGreater(len(wolf.data.bones), 800)
        bpy.context.scene.render.fps, bpy.context.scene.frame_end = 30, 180
        walker = scenes.walk(wolf, ground, scenes.path([(0, 0, 0), (0, -2, 0), (2, -4, 0)]))
        self.assertEqual(walker.body_control, "torso")
        controls = [leg.control for leg in walker.parts]
        self.assertEqual(controls, ["front_foot_ik.L", "front_foot_ik.R", "foot_ik.L", "foot_ik.R"])
        toes = [leg.toe_control for leg in walker.parts if leg.toe_control]
        trunk = [row.control for row in walker.trunk_controls]
        self.assertEqual(trunk, ["hips", "chest", "shoulder.L", "shoulder.R"])
        self.assertEqual(set(wolf.sinew.held.keys()), {"root", "torso", *controls, *toes, *trunk})
        self.assert_planted(wolf, ground, PAWS, 0.8, range(1, 181))
        self.assertGreater(np.linalg.norm(scenes.at(180, wolf, ["root"])), 3)
        self.assert_unstretched(wolf, ["ORG-shin.L", "ORG-front_shin.R"], range(1, 181, 3))

        stiff = scenes.at(100, wolf, ["DEF-spine"])
        scenes.select_bones(wolf, "spine.003", "spine.002", "spine.001", "spine")
        bpy.ops.sinew.add_springs(preset="tail")
        wolf.sinew.processors[1].spring.gravity_multiply = 2
        self.assertLess(scenes.at(100, wolf, ["DEF-spine"])[0][2], stiff[0][2] - 0.05)

        live = scenes.at(100, wolf)
        bpy.ops.sinew.bake()
        self.assert_close(scenes.at(100, wolf), live, 1e-3)

        wolf.sinew.live, wolf.sinew.drive = True, "DEFORM"
        self.assert_planted(wolf, ground, PAWS, 0.8, range(1, 121))
        wolf.sinew.live = False
        self.assertFalse(any(c.mute for c in wolf.pose.bones["DEF-thigh.L"].constraints))

    def test_rigify_human(self):
        human, ground = rigify("basic_human"), scenes.hills(height=0.1)
        bpy.context.scene.render.fps = 30
        walker = scenes.walk(human, ground, scenes.add("Goal", location=(1, -6, 0)))
        self.assertEqual([leg.control for leg in walker.parts], ["foot_ik.L", "foot_ik.R"])
        self.assertTrue(all(leg.toe_control for leg in walker.parts))
        self.assertLess(scenes.at(150, human, ["DEF-spine"])[0][1], -3)
        self.assert_unstretched(human, ["ORG-shin.L", "ORG-shin.R"], range(1, 150, 2))

        trunk = {row.control: row.bone for row in walker.trunk_controls}
        self.assertEqual(list(trunk), ["hips", "chest", "shoulder.L", "shoulder.R"])
        bpy.ops.sinew.bake(frame_end=120, flat_feet=True, tolerance=0.005)
        by_controls = turns(human, trunk.values(), range(60, 120))
        for name in trunk:
            curves = [c for c in scenes.curves(human).values() if c.data_path.startswith(f'pose.bones["{name}"].rot')]
            swing = max(np.ptp([curve.evaluate(frame) for frame in range(60, 120)]) for curve in curves)
            self.assertTrue(swing > 0.01 or name.startswith("shoulder"), name)
        self.assert_close(scenes.at(120, human, ["root"]), (0, 0, 0), 1e-6)
        self.assertLess(np.linalg.norm(np.diff(scenes.at(120, human, ["hand_ik.L", "torso"]), axis=0)), 1)
        human.sinew.live, human.sinew.drive = True, "DEFORM"
        miss = np.degrees(np.abs(turns(human, trunk.values(), range(60, 120)) - by_controls).max())
        print(f"the trunk is within {miss:.1f} degrees", end=" ", file=sys.__stderr__)
        self.assertLess(miss, 3)

        bpy.ops.sinew.bake(name="Cycle", frame_start=50, frame_end=120)
        human.sinew.live = True
        bpy.ops.sinew.add_style(action="Cycle")
        joints = ["DEF-thigh.L", "DEF-toe.R", "DEF-shoulder.L"]
        whole = [scenes.at(frame, human, joints) for frame in range(60, 100, 4)]
        human.sinew.drive = "CONTROLS"
        self.assert_close([scenes.at(frame, human, joints) for frame in range(60, 100, 4)], whole, 0.03)

    def test_an_action_on_the_controls_is_a_style(self):
        dog = ik_dog()
        for name, phase in zip(scenes.FEET, (0, 0.5, 0.5, 0), strict=True):
            handle = dog.pose.bones[f"handle {name}"]
            for frame in range(25):
                share = (frame / 24 + phase) % 1
                swing = max(share - 0.6, 0) / 0.4
                place = (0, 0.4 * (min(share / 0.6, 1) - swing) - 0.2, 0.12 * np.sin(np.pi * swing))
                scenes.key(handle, "location", {frame: handle.bone.matrix_local.to_3x3().inverted() @ Vector(place)})
        scenes.key(dog.pose.bones["hips"], "location", {0: (0, 0, -0.08), 24: (0, 0, -0.08)})
        scenes.key(dog.pose.bones["chest"], "rotation_quaternion", {0: (1, 0, 0.05, 0), 24: (1, 0, 0.05, 0)})
        ground = scenes.hills(height=0.1)
        scenes.walk(dog, ground, scenes.add("Goal", location=(0, -9, 0))).auto_styles = True
        for drive in ("AUTO", "CONTROLS"):
            dog.sinew.drive = drive
            self.assert_planted(dog, ground, scenes.FEET, 1, range(1, 130))
            self.assertAlmostEqual(
                (scenes.at(72, dog, ["hips"]) - scenes.at(120, dog, ["hips"]))[0][1], 1.33, delta=0.15
            )
            self.assertAlmostEqual(dog.pose.bones["chest"].rotation_quaternion.y, 0.05, delta=0.02)

    def test_keys_on_a_foot_control_are_said_to_have_no_effect(self):
        dog = ik_dog()
        scenes.key(dog.pose.bones["handle back_foot.L"], "location", {1: (0, 0, 0), 9: (0, 0, 1)})
        with scenes.reports() as said:
            scenes.walk(dog)
        self.assertIn("Warning: Keys on handle back_foot.L have no effect", said.getvalue())

    def test_hand_made_rig_moves_only_its_controls(self):
        dog, ground = ik_dog(), scenes.hills()
        walker = scenes.walk(dog, ground, scenes.add("Goal", location=(3, -6, 0)))
        self.assertEqual((walker.body_control, walker.parts[0].control), ("hips", "handle front_foot.L"))
        self.assert_planted(dog, ground, scenes.FEET, 1, range(1, 150))
        self.assertFalse([name for name in dog.sinew.held.keys() if "thigh" in name or "shin" in name])

    def test_legs_from_selected_controls(self):
        dog = ik_dog()
        scenes.select_bones(dog, *(f"handle {name}" for name in scenes.FEET), "hips")
        bpy.ops.sinew.walk(selected=True)
        self.assertEqual(sorted(leg.tip for leg in dog.sinew.processors[0].walker.parts), sorted(scenes.FEET))

    def test_controls_that_are_missing_are_named(self):
        dog = scenes.dog()
        scenes.walk(dog)
        dog.sinew.drive = "CONTROLS"
        bpy.context.scene.frame_set(2)
        self.assertIn("Find Controls", scenes.fault(dog))
