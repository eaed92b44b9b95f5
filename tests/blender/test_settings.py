"""Settings, their keys, and what survives saving, undo, baking and rig files."""

import json
import subprocess

import bpy
import numpy as np
import scenes
from scenes import FEET, at
from sinew.settings import part_name


def walking():
    dog = scenes.dog()
    return dog, scenes.walk(dog, scenes.hills(height=0), scenes.path([(0, 0, 0), (0, -10, 0)]))


def lifts(dog, frames):
    return np.max([at(frame, dog, FEET, "tail")[:, 2] for frame in frames], axis=0)


class Settings(scenes.Case):
    def test_every_setting_of_the_library_has_a_property(self):
        tables = json.loads(subprocess.run([scenes.PROGRAM, "settings", "--json"], capture_output=True).stdout)
        processor = scenes.dog().sinew.processors.add()
        for table in (table for table in tables if table["processor"]):
            properties = getattr(processor, table["name"]).bl_rna.properties
            for row in (row for row in table["settings"] if not row.get("has_parts") and not row["part_only"]):
                self.assertEqual(properties[row["name"]].is_animatable, row["live"], row["name"])

    def test_one_leg_overrides_and_has_keys(self):
        dog, walker = walking()
        walker.step_height = 0.1
        scenes.key(walker.parts[1], "step_height", {70: 0.4, 71: 0.1})
        early, late = lifts(dog, range(1, 70)), lifts(dog, range(110, 170))
        self.assertGreater(early[1], 2 * early[0])
        self.assertAlmostEqual(late[1], late[0], delta=0.03)

    def test_a_driver_sets_the_speed(self):
        dog, walker = walking()
        walker.speed = 1
        driver = walker.driver_add("speed").driver
        driver.expression = "0 if frame < 48 else 1"
        self.assertGreater(at(47, dog, ["chest"])[0][1], -0.2)
        self.assertLess(at(120, dog, ["chest"])[0][1], -2)

    def test_a_saved_scene_reopens_as_it_was(self):
        dog, walker = walking()
        rest = [bone.head_local[:] for bone in dog.data.bones]
        walker.gait, walker.parts[2].stance_width = "trot", 1.5
        scenes.key(walker, "speed", {1: 0.5, 80: 2})
        expected = at(90, dog), at(40, dog)
        self.reopen()
        dog = bpy.data.objects["Dog"]
        walker = dog.sinew.processors[0].walker
        self.assertEqual((walker.gait, walker.parts[2].stance_width, dog.sinew.ground.name), ("trot", 1.5, "Hills"))
        self.assertTrue(np.array_equal((at(90, dog), at(40, dog)), expected))
        dog.sinew.live = False
        self.assert_close(at(41, dog), rest, 1e-6)

    def test_undo_and_redo(self):
        dog, walker = walking()
        slow = at(60, dog)
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo_push()
        walker.speed = 3
        fast = at(60, dog)
        bpy.ops.ed.undo_push()
        self.assert_apart(slow, fast, 1)
        for step, expected in ((bpy.ops.ed.undo, slow), (bpy.ops.ed.redo, fast), (bpy.ops.ed.undo, slow)):
            step()
            self.assertTrue(np.array_equal(at(60, bpy.data.objects["Dog"]), expected))

    def test_removing_a_processor_keeps_the_keys_of_the_next(self):
        dog, walker = walking()
        scenes.key(walker, "speed", {1: 1})
        scenes.select_bones(dog, "tail1")
        bpy.ops.sinew.add_springs()
        scenes.key(dog.sinew.processors[1].spring, "damping", {1: 0.25, 11: 0.75})
        dog.sinew.active_processor = 0
        bpy.ops.sinew.remove(what="PROCESSOR")
        self.assert_close(at(6, dog, ["hips"]), (0, 0.6, 1), 1e-6)
        self.assertAlmostEqual(dog.sinew.processors[0].spring.damping, 0.5, 3)

    def test_a_bake_plays_without_the_add_on_and_can_be_made_again(self):
        dog, walker = walking()
        dog.pose.bones["front_thigh.L"].rotation_mode = "XYZ"
        scenes.key(dog.pose.bones["head"], "rotation_quaternion", {1: (1, 0, 0, 0), 90: (0.9, 0, 0, 0.4)})
        source, live = dog.animation_data.action, [at(frame, dog) for frame in (1, 33, 90)]
        for _ in range(2):
            bpy.ops.sinew.bake(frame_end=90)
            self.assertFalse(dog.sinew.live)
            self.assert_close([at(frame, dog) for frame in (1, 33, 90)], live, 1e-4)
        dog.sinew.live = True
        self.assertEqual(dog.animation_data.action, source)
        self.assertTrue(np.array_equal(at(33, dog), live[1]))
        bpy.ops.sinew.bake(frame_end=90)
        bpy.ops.preferences.addon_disable(module="sinew")
        try:
            self.assert_close(at(90, dog), live[2], 1e-4)
        finally:
            bpy.ops.preferences.addon_enable(module="sinew")


class Springs(scenes.Case):
    def hanging_tail(self):
        dog = scenes.dog()
        scenes.select_bones(dog, "tail1", "tail2", "tail3")
        bpy.ops.sinew.add_springs(preset="none")
        spring = dog.sinew.processors[0].spring
        spring.gravity_multiply, spring.elasticity = 1, 0
        return dog, spring

    def test_gravity_and_wind_are_along_blenders_axes(self):
        dog, spring = self.hanging_tail()
        self.assert_close(spring.gravity, (0, 0, -9.8), 1e-6)
        self.assert_close(at(200, dog, ["tail3"], "tail"), (0, 0.7, 0.1), 0.02)
        spring.force = (9.8, 0, 9.8)
        self.assert_close(at(200, dog, ["tail3"], "tail"), (0.9, 0.7, 1), 0.02)

    def test_a_preset_shows_its_values(self):
        _, spring = self.hanging_tail()
        spring.preset = "ears"
        self.assertGreater(spring.elasticity, 100)

    def test_a_moving_object_pushes_the_tail(self):
        dog, _ = self.hanging_tail()
        ball = scenes.add("Ball")
        ball.empty_display_type, ball.empty_display_size = "SPHERE", 0.3
        scenes.key(ball, "location", {100: (0, -1, 0.4), 150: (0, 0.7, 0.4)})
        scenes.select(dog, ball)
        bpy.ops.sinew.add_colliders()
        self.assertLess(at(99, dog, ["tail3"], "tail")[0][1], 0.75)
        joints = at(220, dog, ["tail2", "tail3"], "tail")
        self.assertGreater(np.linalg.norm(joints - (0, 0.7, 0.4), axis=1).min(), 0.3)

    def test_a_bone_holds_the_tail_off(self):
        dog, spring = self.hanging_tail()
        spring.force = (0, -5, 0)
        free = at(200, dog, ["tail3"], "tail")[0]
        scenes.select_bones(dog, "root")
        bpy.ops.sinew.add_colliders()
        dog.sinew.colliders[0].radius = 0.05
        self.assertLess(free[1], 0.4)
        self.assertGreater(at(200, dog, ["tail3"], "tail")[0][1], 0.6)

    def test_a_set_fades_out_on_its_key(self):
        dog, _ = self.hanging_tail()
        dog.sinew.sets[0].disable_time = 1
        scenes.key(dog.sinew.sets[0], "active", {1: True, 100: False})
        down, fading, up = (at(frame, dog, ["tail3"], "tail")[0][2] for frame in (99, 112, 130))
        self.assertTrue(down + 0.1 < fading < up - 0.1, (down, fading, up))

    def test_an_nla_strip_swings_them(self):
        dog, _ = self.hanging_tail()
        scenes.key(dog.pose.bones["hips"], "location", {60: (0, 0, 0), 66: (0.5, 0, 0)})
        expected = at(70, dog)
        data = dog.animation_data
        data.nla_tracks.new().strips.new("Jump", 60, data.action)
        data.action = None
        self.assert_close(at(70, dog), expected, 1e-4)
        self.assertGreater(abs(at(70, dog, ["tail1"])[0][0] - at(70, dog, ["tail3"], "tail")[0][0]), 0.02)

    def test_springs_are_found(self):
        dog = scenes.dog()
        bpy.ops.sinew.add_springs()
        self.assertIn("tail1", dog.sinew.processors[0].spring.parts[0].joints)

    def test_a_strand_of_one_bone_is_found_and_swings(self):
        dog = scenes.armature("Dog", [*scenes.dog_bones(), ("hair", "head", (0, -1.1, 1.45), (0, -0.85, 1.45))])
        bpy.ops.sinew.add_springs()
        scenes.key(dog, "location", {5: (0, 0, 0), 9: (1, 0, 0)})
        at(8, dog)
        self.assertGreater(dog.pose.bones["hair"].rotation_quaternion.angle, 0.01)

    @scenes.needs_shared
    def test_the_hair_that_the_command_lists_gets_springs(self):
        model = self.folder / "godette.glb"
        model.write_bytes((scenes.SHARED / "assets/vrm/godette.vrm").read_bytes())
        listed = json.loads(scenes.command("inspect", model, "--json"))["appendages"]
        hair = {strand["joints"][0] for strand in listed if strand["name"].endswith("hair")}
        self.assertIn("FrontHair_L", hair)
        avatar = scenes.imported(model, "ARMATURE")
        scenes.select(avatar)
        bpy.ops.sinew.add_springs()
        self.assertEqual({part_name(chain) for chain in avatar.sinew.processors["hair"].spring.parts}, hair)


RIG = {
    "version": 1,
    "tags": {"paw": "front_foot.L"},
    "limits": {"neck": {"type": "hinge", "axis": [1, 0, 0], "min": -5, "max": 40}},
    "colliders": [{"type": "sphere", "joint": "head", "offset": [0, 0.1, 0], "radius": 0.1}],
    "sets": [
        {
            "name": "Reach",
            "enable_time": 0.2,
            "gates": [{"type": "parameter", "name": "grip"}],
            "processors": [
                {"type": "two_bone", "name": "paw", "root": "front_thigh.L", "tip": "paw", "target": "cup"},
                {"type": "spring", "name": "wag", "root": "tail1", "gravity": [1, -2, 3], "radius_curve": [1, 0.5]},
                {"type": "chain", "name": "nod", "root": "neck",
                 "goals": [{"joint": "head", "target": {"joint": "front_foot.R"}, "weight": 0.25}]},
            ],
        }
    ],
}  # fmt: skip


class RigFiles(scenes.Case):
    def exported(self):
        bpy.ops.sinew.export_rig(filepath=str(self.folder / "out.json"))
        return json.loads((self.folder / "out.json").read_text())

    def test_a_file_as_people_save_it_comes_back_whole_and_runs(self):
        dog, file = scenes.dog(), self.folder / "räg.json"
        file.write_text("// mine\r\n" + json.dumps(RIG)[:-1] + ",}", encoding="utf-16")
        bpy.ops.sinew.import_rig(filepath=str(file))
        self.assertEqual(self.exported(), RIG)
        self.assert_close(dog.sinew.processors[1].spring.gravity, (1, -3, -2), 1e-6)
        dog.sinew.targets["cup"].object = scenes.add("Cup", location=(0.3, -0.9, 0.5))
        self.assert_close(at(9, dog, ["front_foot.L"]), (0.2, -0.55, 0.08), 1e-5)
        dog.sinew.parameters["grip"].value = 1
        self.assert_close(at(10, dog, ["front_foot.L"]), (0.3, -0.9, 0.5), 1e-3)

    def test_an_exported_rig_walks_the_same_and_suits_the_command(self):
        dog, walker = walking()
        walker.stride, walker.parts[0].step_height = 0.8, 0.3
        scenes.select_bones(dog, "tail1", "tail2", "tail3")
        bpy.ops.sinew.add_springs(preset="tail")
        self.assertEqual(self.exported()["sets"][0]["processors"][0]["legs"][0]["step_height"], 0.3)
        before = at(50, dog)
        bpy.ops.sinew.import_rig(filepath=str(self.folder / "out.json"))
        self.assert_close(at(50, dog), before, 1e-3)
        dog.sinew.live = False
        bpy.ops.export_scene.gltf(filepath=str(self.folder / "dog.glb"), use_selection=True)
        verify = [scenes.PROGRAM, "verify", self.folder / "dog.glb", "--rig", self.folder / "out.json"]
        result = subprocess.run(verify, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_a_bad_file_is_named_and_changes_nothing(self):
        dog, _ = walking()
        before, file = self.exported(), self.folder / "bad.json"
        for text, message in (
            (json.dumps(RIG, indent=1).replace("tail1", "tale1"), r"bad.json, line \d+.*tale1.*tail1"),
            (json.dumps(RIG).replace("tail1", "#5"), "bad.json.*#5.*use its name"),
            ("{", "bad.json, line 1"),
            ("", "bad.json"),
        ):
            file.write_text(text)
            with self.assertRaisesRegex(RuntimeError, message):
                bpy.ops.sinew.import_rig(filepath=str(file))
            self.assertEqual(self.exported(), before)
        with self.assertRaisesRegex(RuntimeError, "cannot be read"):
            bpy.ops.sinew.import_rig(filepath=str(self.folder / "none.json"))
        with self.assertRaisesRegex(RuntimeError, "cannot be written"):
            bpy.ops.sinew.export_rig(filepath=str(self.folder / "none" / "out.json"))
        self.assertLess(at(60, dog, ["hips"])[0][1], 0)
