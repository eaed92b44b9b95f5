"""Rigs that have IK of their own."""

import sys

import addon_utils
import bpy
import numpy as np
import scenes

PAWS = ["DEF-front_toe.L", "DEF-front_toe.R", "DEF-toe.L", "DEF-toe.R"]


def rigify(kind):
    addon_utils.enable("rigify", default_set=True)
    getattr(bpy.ops.object, f"armature_{kind}_metarig_add")()
    bpy.ops.pose.rigify_generate()
    return bpy.context.object


def ik_dog():
    """As people rig by hand: every bone has Deform on, and the feet copy their controls' rotation."""
    bones = scenes.dog_bones()
    for name, _, head, tail in [bone for bone in bones if bone[0] in scenes.FEET]:
        bones.append((f"handle {name}", "root", head, tail))
    dog = scenes.armature("Dog", bones)
    for name in scenes.FEET:
        foot = dog.pose.bones[name]
        solver, copy = foot.parent.constraints.new("IK"), foot.constraints.new("COPY_ROTATION")
        solver.chain_count = 2
        solver.target = copy.target = dog
        solver.subtarget = copy.subtarget = f"handle {name}"
    return dog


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
        self.assertEqual(set(wolf.sinew.held.keys()), {"root", "torso", *controls, *toes})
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
