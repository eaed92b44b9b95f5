"""An armature's actions as a walker's styles."""

import contextlib
import json
import math
import sys

import bpy
import numpy as np
import scenes
from scenes import at
from sinew import playback, styles

HORSE = scenes.SHARED / "assets/creatures/m2m_horse.glb"
TURNED = (math.cos(0.4), 0, 0, math.sin(0.4))
SHAPE = ["hips", "head", "tail_1", "front_leg_lower_l", "front_leg_foot_r", "back_leg_lower_r", "back_leg_foot_l"]


def action(name):
    """Older importers add the armature's name."""
    return next(each for each in bpy.data.actions if each.name in (name, name + "_Armature"))


def horse():
    bpy.context.scene.render.fps = 30
    made = scenes.imported(HORSE, "ARMATURE")
    scenes.play(made, None)
    return made


def weights(armature, frame):
    bpy.context.scene.frame_set(frame)
    found = playback.players[armature.name].simulation.character.styles(0)
    return {name.removesuffix("_Armature"): weight for name, weight in found.items()}


def shapes(armature, frames):
    """The distances between some bones, which do not depend on where it has got to."""
    points = np.array([at(frame, armature, SHAPE) for frame in frames])
    return np.linalg.norm(points[:, :, None] - points[:, None], axis=3).reshape(len(points), -1)


def unlikeness(walked, expected):
    """Of each frame from the nearest of the clip, on average."""
    return np.abs(walked[:, None] - expected[None]).max(axis=2).min(axis=1).mean()


@scenes.needs_shared
class Styles(scenes.Case):
    def walking(self):
        made = horse()
        return made, scenes.walk(made, scenes.path([(0, 0, 0), (0, -40, 0)]))

    def test_a_chosen_action_is_how_it_walks_live_and_baked_as_in_the_command(self):
        made, walked = horse(), self.folder / "walked.glb"
        scenes.command("walk", HORSE, "--style", "Trot", "--path", "0,0,0 0,0,40", "--fps", 30, "-o", walked)
        twin = scenes.imported(walked, "ARMATURE")
        scenes.play(twin, next(each for each in bpy.data.actions if each.name.startswith("sinew")))
        expected = shapes(twin, np.arange(90, 112, 0.2))
        scenes.walk(made, scenes.path([(0, 0, 0), (0, -40, 0)]))
        built_in = unlikeness(shapes(made, range(90, 130)), expected)
        bpy.ops.sinew.add_style(action=action("Trot").name)
        live = shapes(made, range(90, 130))
        print(
            f"off by {unlikeness(live, expected):.3f}, and {built_in:.3f} with no style", end=" ", file=sys.__stderr__
        )
        self.assertLess(unlikeness(live, expected), min(0.05, built_in / 3))
        self.assertAlmostEqual(np.linalg.norm(at(150, made, ["hips"]) - at(120, made, ["hips"])), 3.6, delta=0.3)
        bpy.ops.sinew.bake(frame_end=130)
        self.assert_close(shapes(made, range(90, 130)), live, 1e-3)

    def test_the_cycles_are_those_that_the_command_finds_and_walk_tells_of_them(self):
        made = horse()
        scenes.select(made)
        with scenes.reports() as said:
            bpy.ops.sinew.walk()
        self.assertRegex(said.getvalue(), "Warning: .*cycles of its own.*Trot")
        verdicts = styles.verdicts_of(made.sinew.processors[0])
        facts = json.loads(scenes.command("inspect", HORSE, "--json"))
        for clip in facts["clips"]:
            verdict = verdicts[action(clip["name"]).name]
            self.assertEqual(verdict.strides, clip["cycle"]["strides"] if "cycle" in clip else -1, clip["name"])
        self.assertRegex(verdicts[action("Sleep").name].text, "does not stand on its legs")
        made.sinew.processors[0].walker.auto_styles = True
        self.assertEqual(styles.unused_note(made.sinew.processors[0]), "")

    def test_all_cycles_blend_by_a_keyed_speed_and_leave_out_bakes(self):
        made, walker = self.walking()
        walker.auto_styles = True
        scenes.key(walker, "speed", {60: 1.8, 70: 3.6, 130: 3.6, 140: 7.2})
        for frame, name in ((1, "Idle"), (58, "Walk"), (128, "Trot"), (200, "Run")):
            self.assertGreater(weights(made, frame)[name], 0.8, name)
        names, before = set(weights(made, 1)), at(128, made)
        bpy.ops.sinew.bake(name="Mine", frame_start=90, frame_end=130)
        made.sinew.live = True
        self.assertEqual(set(weights(made, 1)), names)
        self.reopen()
        self.assertTrue(np.array_equal(at(128, bpy.data.objects["Armature"]), before))
        self.assertEqual(set(weights(bpy.data.objects["Armature"], 1)), names)

    def test_a_group_is_switched_by_its_parameter_and_goes_through_a_rig_file(self):
        made, walker = self.walking()
        bpy.ops.sinew.add_style(action=action("Walk").name)
        bpy.ops.sinew.add_style(action=action("Trot").name, group="brisk")
        file = self.folder / "horse.json"
        bpy.ops.sinew.export_rig(filepath=str(file))
        listed = json.loads(file.read_text())["sets"][0]["processors"][0]["styles"]
        self.assertEqual(listed, [action("Walk").name, {"clip": action("Trot").name, "group": "brisk"}])
        bpy.ops.sinew.import_rig(filepath=str(file))
        scenes.key(made.sinew.parameters["brisk"], "value", {60: 0, 70: 1})
        self.assertGreater(weights(made, 59)["Walk"], 0.9)
        self.assertGreater(weights(made, 120)["Trot"], 0.9)
        action("Trot").name = "Jog"
        self.assertGreater(weights(made, 120)["Jog"], 0.9)
        with self.assertRaisesRegex(RuntimeError, 'no action for the style "Trot'):
            bpy.ops.sinew.import_rig(filepath=str(file))
        bpy.ops.sinew.remove(what="STYLE")
        self.assertEqual(len(made.sinew.processors[0].walker.styles), 1)

    def test_what_is_no_cycle_is_refused_with_the_reason(self):
        made, walker = self.walking()
        with self.assertRaisesRegex(RuntimeError, "Sleep.* is no cycle: it does not stand.*Styles panel"):
            bpy.ops.sinew.add_style(action=action("Sleep").name)
        self.assertFalse(walker.styles)
        walker.styles.add().action = bpy.data.actions.new("Blank")
        self.assertRegex(scenes.fault(made), '"Blank" cannot be a style: it moves no bone')
        walker.styles[0].action = action("Walk")
        self.assertEqual(scenes.fault(made), "")
        self.assertEqual(len(bpy.data.scenes), 1)

    def test_only_the_keys_of_another_action_play_over_the_styles(self):
        made, walker = self.walking()
        walker.auto_styles = True
        plain = at(70, made)
        made.sinew.live = False
        scenes.play(made, action("Run"))
        made.sinew.live = True
        self.assert_close(at(70, made), plain, 1e-4)
        made.sinew.live = False
        scenes.play(made, None, keep_pose=True)
        made.sinew.live = True
        self.assert_close(at(70, made), plain, 1e-4)
        made.sinew.live = False
        scenes.key(made.pose.bones["head"], "rotation_quaternion", {1: TURNED})
        made.sinew.live = True
        self.assert_apart(at(70, made), plain, 0.1)
        self.assertEqual(playback.players[made.name].simulation.layers, [made.animation_data.action.name])

    def test_a_tail_that_a_style_moves_gets_no_spring(self):
        made, _ = self.walking()
        bpy.ops.sinew.add_style(action=action("Trot").name)
        with contextlib.suppress(RuntimeError):
            bpy.ops.sinew.add_springs()
        self.assertNotIn("tail", made.sinew.processors)
        bpy.ops.sinew.remove(what="STYLE")
        bpy.ops.sinew.add_springs()
        self.assertIn("tail", made.sinew.processors)

    def test_an_edit_to_a_style_shows(self):
        made, walker = self.walking()
        bpy.ops.sinew.add_style(action=action("Walk").name)
        at(70, made)
        self.assert_apart(made.pose.bones["head"].rotation_quaternion, TURNED, 0.3)
        made.sinew.live = False
        scenes.play(made, action("Walk"))
        scenes.key(made.pose.bones["head"], "rotation_quaternion", dict.fromkeys(range(1, 30), TURNED))
        scenes.play(made, None)
        made.sinew.live = True
        at(70, made)
        self.assert_close(made.pose.bones["head"].rotation_quaternion, TURNED, 0.05)
