"""Sets as a shot drives them, and the shipped library and foot placement on real characters."""

import json
import re
import sys
import unittest

from cli.harness import SOURCE, Baked, Command
from foot_ik import carried
from foot_ik.carried import LIBRARY, SHARED

QUATERNIUS = "characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf"
HUMANOIDS = [
    f"characters/{name}.glb"
    for name in ("kaykit_knight", "mannequiny", "m2m_human_male", "robot_expressive", "quaternius_knight")
] + [QUATERNIUS]
LIFT = {"type": "offset", "joint": "prop", "position": [0, 1, 0]}


class Cues(Command):
    def setUp(self):
        super().setUp()
        self.write("prop.gltf", {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "prop"}]})

    def shot(self, settings, **more):
        rig = {"version": 1, "sets": [{"name": "A", "processors": [LIFT], **settings}]}
        self.write("shot.json", {"version": 1, "model": "prop.gltf", "rig": rig, "duration": 2, "fps": 10, **more})
        return ["bake", "shot.json", "-o", "out.glb"]

    def heights(self, settings, frames, **more):
        self.sinew(*self.shot(settings, **more))
        baked = Baked(self.folder / "out.glb")
        return [baked.position("prop", frame)[1] for frame in frames]

    def test_fades_start_at_the_times_of_their_events(self):
        events = [{"time": 1.25, "disable": ["A"]}, {"time": 0.5, "enable": "A"}]
        heights = self.heights(
            {"active": False, "enable_time": 1, "disable_time": 0.5}, [4, 5, 6, 12, 13, 17], events=events
        )
        self.assert_near(heights, [0, 0, 0.1, 0.7, 0.65, 0])

    def test_instant_switches_and_the_global_weight(self):
        events = [{"time": 0.5, "enable": "A", "instant": True}]
        weight = [{"time": 1, "value": 1}, {"time": 2, "value": 0}]
        self.assert_near(
            self.heights({"active": False, "enable_time": 9}, [4, 5, 15], events=events, weight=weight), [0, 1, 0.5]
        )

    def test_events_hand_over_and_clear_targets(self):
        follow = {"processors": [{"type": "copy_transform", "joint": "prop", "target": "rung"}]}
        events = [
            {"time": 0.5, "sets": "A", "targets": [{"position": [0, 4, 0]}]},
            {"time": 1, "targets": {"rung": {"position": [0, 2, 0]}}},
            {"time": 1.5, "sets": "A", "clear_targets": True},
            {"time": 1.8, "targets": {"rung": None}},
        ]
        self.assert_near(self.heights(follow, [4, 5, 12, 15, 18], events=events), [0, 4, 4, 2, 0])

    def test_behaviours_follow_states(self):
        states = [
            {"time": 0.2, "state": "Climb", "length": 0.5},
            {"time": 1.3, "state": "Wave", "length": 0.4},
            {"time": 1.9, "state": None},
        ]
        behaviours = [
            {"state": "Climb", "from": 0.3, "to": 0.7, "enable": "A"},
            {"state": "Wave", "on": "enter", "enable": "A"},
            {"state": "Climb", "parameter": "p", "curve": [1]},
            {"state": "Wave", "parameter": "p", "curve": [0, 1]},
        ]
        gated = {"active": False, "gates": [{"type": "parameter", "name": "p"}]}
        self.assert_near(
            self.heights(gated, [3, 4, 5, 6, 9, 11, 14, 16, 19], states=states, behaviours=behaviours),
            [0, 1, 1, 0, 1, 0, 0.25, 0.75, 0],
        )

    def test_parameters_take_words_and_aims_take_directions(self):
        gates = [
            {"type": "list", "name": "stance", "exclude": ["swim"]},
            {"type": "look_range", "target": "aim", "inner": 0, "outer": 90},
        ]
        stance = [{"time": 0, "value": "walk"}, {"time": 1, "value": "swim"}]
        heights = self.heights(
            {"gates": gates},
            [9, 10],
            parameters={"stance": stance},
            aims={"aim": [{"time": 0, "direction": [1, 0, 1]}]},
        )
        self.assert_near(heights, [0.5, 0])

    def test_bad_cues_are_refused_with_their_place(self):
        self.refused(self.shot({}, events=[{"time": 0, "enable": "B"}]), "shot.json, line", 'no set "B"')
        self.refused(self.shot({}, events=[{"time": 0, "enabel": "A"}]), 'did you mean "enable"')
        self.refused(self.shot({}, events=[{"enable": "A"}]), '"time"')
        self.refused(self.shot({}, events=[{"time": 1}]), "does nothing")
        self.refused(self.shot({}, behaviours=[{"state": "Swim", "enable": "A"}]), 'never in state "Swim"')

    def test_verify_has_a_line_for_each_processor(self):
        processors = [LIFT, {**LIFT, "name": "bad", "joint": "porp"}]
        self.write("rig.json", {"version": 1, "sets": [{"name": "A", "processors": processors[:1]}]})
        self.assertEqual(
            self.sinew("verify", "prop.gltf", "--rig", "rig.json").stdout, "ok      A.offset: offset moves prop\n"
        )
        self.write("rig.json", {"version": 1, "sets": [{"name": "A", "processors": processors}]})
        result = self.sinew("verify", "prop.gltf", "--rig", "rig.json", status=1)
        self.assertEqual(
            [line.split()[:2] for line in result.stdout.splitlines()], [["ok", "A.offset:"], ["BROKEN", "A.bad:"]]
        )
        self.assertIn('"porp"; did you mean "prop"', result.stderr)


@unittest.skipUnless(SHARED.is_dir(), "needs the shared models")
class RealCharacters(Command):
    def bake(self, shot):
        self.write("shot.json", shot)
        self.sinew("bake", "shot.json", "-o", "out.glb")

    def test_walk_cycles_stay_planted_on_hills_and_stairs(self):
        for name, clip, ground, seconds in (
            (QUATERNIUS, "Walk_Loop", "hills", 5),
            ("creatures/m2m_horse.glb", "Walk", "hills", 5),
            ("creatures/m2m_spider.glb", "Walk", "hills", 5),
            (QUATERNIUS, "Walk_Loop", "stairs", 12),
        ):
            with self.subTest(name, ground=ground):
                self.bake(carried.walk_shot(self.folder, name, clip, ground, 1, seconds, True))
                figures = carried.measure(self.folder, name)
                self.assertLessEqual(figures["sink"], 0.02)
                self.assertLessEqual(figures["slide"], 0.08)
                self.assertGreaterEqual(figures["planted"], 0.3)
                self.assertGreaterEqual(figures["fewest_steps"], 3)

    def test_a_written_rig_holds_the_soles_and_they_are_used(self):
        shot = carried.walk_shot(self.folder, QUATERNIUS, "Walk_Loop", "hills", 1, 1, True)
        soles = json.loads(self.sinew("rig", shot["model"]).stdout)["soles"]
        heights = []
        for drop in (None, 0, 0.03):
            if drop is not None:
                shot["rig"]["soles"] = {
                    joint: [[x, y - drop, z] for x, y, z in points] for joint, points in soles.items()
                }
            self.bake(shot)
            heights.append(Baked(self.folder / "out.glb").position("DEF-foot.L", 20)[1])
        self.assert_near([height - heights[0] for height in heights], [0, 0, 0.03], 2e-3)

    def test_the_worked_example_of_the_docs_runs(self):
        rig, shot = (
            json.loads(block)
            for block in re.findall(r"```json\n(.*?)```", (SOURCE / "docs/sets.md").read_text(), re.DOTALL)
        )
        self.write("carry.json", rig)
        self.bake({**shot, "model": str(SHARED / "assets/characters/m2m_human_male.glb")})
        baked = Baked(self.folder / "out.glb")
        self.assert_near(baked.position("hand_l", 110)[1:2], [1.2], 1e-3)
        self.assert_near(baked.position("hand_l", 180), baked.position("hand_l", 0))

    def test_one_library_makes_every_humanoid_carry_and_look(self):
        np = carried.np
        for name in HUMANOIDS:
            with self.subTest(name):
                body = carried.Humanoid(name, self.sinew("inspect", SHARED / "assets" / name, "--json").stdout)
                self.bake(body.shot("Carry, Look"))
                for time, point in zip((1, 2.5), body.looks, strict=True):
                    pose = body.solved(self.folder, time)
                    gaze = pose["head"][:3, :3] @ np.linalg.solve(body.rest[body.nodes["head"], :3, :3], [0, 0, 1])
                    way = point - pose["head"][:3, 3]
                    self.assert_near(gaze / np.linalg.norm(gaze), way / np.linalg.norm(way), 2e-3)
                    for side, sign in (("left", 1), ("right", -1)):
                        self.assert_near(
                            (pose[f"{side}_hand"][:3, 3] - body.box) / body.arm_length(side),
                            [0.39 * sign, 0.018, -0.119],
                            0.002,
                        )

    def test_the_library_fits_every_humanoid(self):
        for name in HUMANOIDS:
            with self.subTest(name):
                lines = self.sinew("verify", SHARED / "assets" / name, "--rig", LIBRARY).stdout.splitlines()
                self.assertEqual({line.split()[0] for line in lines}, {"ok"})


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
