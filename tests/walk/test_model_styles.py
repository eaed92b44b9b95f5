"""Styles through the command, with the shared models' own clips."""

import json
import sys
import unittest

from cli.harness import PROGRAM, Command
from foot_ik.carried import SHARED
from walk.test_trials import subject

if SHARED.is_dir():
    import gltf
    import numpy as np
    import trials

HUMAN = "AnimationLibrary_Godot_Standard"


def keyed(*pairs, scale=1):
    return [{"time": time, "value": value * scale} for time, value in pairs]


@unittest.skipUnless(SHARED.is_dir(), "needs the shared models")
class Styles(Command):
    def assert_goes_through(self, name, stages):
        """`stages`: a clip and a speed in leg lengths a second, each reached in 2 s and held for 2."""
        model = subject(name)
        triangles, route = model.line(150)
        holds = ((4 * i + end, speed) for i, (_, speed) in enumerate(stages) for end in (0, 2))
        speeds = keyed(*holds, scale=model.leg)
        world = model.bake(
            triangles, path=route.tolist(), styles="auto", duration=4 * len(stages) - 2, settings={"speed": speeds}
        )
        limits = [model.limits("flat", max(speed for _, speed in stages), clip) for clip, _ in stages]
        most = {figure: max(limit[figure] for limit in limits) for figure in limits[0]}
        self.assertEqual(trials.over(model.figures(world, triangles), most), [])
        cycles = {clip: model.cycle(clip) for clip, _ in stages}
        for index, (clip, _) in enumerate(stages):
            held = world[240 * index + 30 : 240 * index + 120]
            self.assertEqual(min(cycles, key=lambda other: model.walker.unlike(held, cycles[other])), clip)

    def test_a_human_goes_from_idle_to_a_sprint_and_back(self):
        up = [("Idle_Loop", 0), ("Walk_Loop", 1.15), ("Jog_Fwd_Loop", 6.2)]
        self.assert_goes_through(HUMAN, [*up, ("Sprint_Loop", 7.3), *reversed(up)])

    def test_a_horse_walks_trots_and_gallops(self):
        up = [("Idle", 0), ("Walk", 1.6), ("Trot", 3.2)]
        self.assert_goes_through("m2m_horse", [*up, ("Run", 6.4), *reversed(up)])

    def test_a_human_goes_sideways_and_backwards(self):
        model = subject(HUMAN)
        triangles, route = model.line(5)
        for angle in (90, -90, 180):
            with self.subTest(angle):
                world = model.walk(triangles, route, 1, "--style", "Walk_Loop", "--set", f"facing_angle={angle}")
                figures = model.figures(world, triangles)
                self.assertEqual(trials.over(figures, trials.limits("flat", 1)) + model.arrival(figures, route, 1), [])

    def test_a_capture_walks_an_avatar_over_hills_with_its_hair(self):
        legs = [[f"{bone}.{side}_Armature" for bone in ("thigh", "shin", "foot")] for side in "lr"]
        model = trials.Subject(next(SHARED.glob("assets/**/godette.vrm")), legs, PROGRAM)
        triangles, route = model.make("hills")
        world = model.walk(triangles, route, None, "--style", next(SHARED.glob("assets/**/cmu_walk.bvh")))
        figures = model.figures(world, triangles)
        speed = figures["travel"] / figures["seconds"]
        self.assertEqual(trials.over(figures, model.limits("hills", speed)) + model.arrival(figures, route, speed), [])
        nodes = model.walker.model
        hair = [i for i, node in enumerate(nodes.nodes) if "hair" in node.get("name", "").lower() and i in nodes.joints]
        local = [np.linalg.inv(world[:, nodes.parent[joint]]) @ world[:, joint] for joint in hair]
        self.assertGreater(max(np.ptp(turns[:, :3, :3], axis=0).max() for turns in local), 0.1)

    def test_a_clip_that_is_a_cycle_keeps_time_with_the_legs(self):
        model = subject(HUMAN)
        world = model.walk(*model.line(12), 0.9, "--clip", "Walk_Loop")[120:-120]
        nodes, hips = model.walker.model, model.walker.hips(world)
        hand = next(i for i, node in enumerate(nodes.nodes) if node.get("name", "").endswith("hand.L"))
        foot = next(leg[-1] for leg in model.walker.legs if nodes.nodes[leg[-1]]["name"].endswith(".L"))
        for part in np.array_split(world[:, [hand, foot], 2, 3] - hips[:, 2:], 3):
            self.assertLess(np.corrcoef(part.T)[0, 1], -0.7)

    def test_an_upper_body_clip_plays_over_a_style(self):
        model = subject(HUMAN)
        world = model.walk(*model.line(5), None, "--style", "Walk_Loop", "--clip", "Pistol_Idle_Loop")
        hand = next(i for i, node in enumerate(model.walker.model.nodes) if node.get("name", "").endswith("hand.R"))
        self.assertGreater((world[:, hand, 1, 3] - model.walker.hips(world)[:, 1]).min(), 0.25 * model.leg)
        self.assertEqual(trials.over(model.figures(world, model.line(5)[0]), trials.limits("flat", 1.2)), [])

    def test_a_number_means_the_models_clip_though_another_file_lends_its_own(self):
        model, capture = subject(HUMAN), next(SHARED.glob("assets/**/cmu_walk.bvh"))
        number = [clip["name"] for clip in model.walker.model.json["animations"]].index("Walk_Loop")
        walks = [
            model.walk(*model.line(2), None, "--style-from", capture, "--style", clip)
            for clip in (f"#{number}", "Walk_Loop")
        ]
        self.assertEqual(walks[0].tolist(), walks[1].tolist())

    def test_the_command_says_what_there_is(self):
        horse = subject("m2m_horse").path
        self.assertIn("--style auto", self.sinew("walk", horse, "-o", "out.glb").stdout)
        self.assertNotIn("--style auto", self.sinew("walk", horse, "--style", "Walk", "-o", "out.glb").stdout)
        self.assertEqual(gltf.Model(self.folder / "out.glb").animation()["name"], "sinew")
        refusal = self.sinew("walk", horse, "--style", "Death", "-o", "out.glb", status=1).stderr
        self.assertRegex(refusal, r'"Death" is no cycle: it .+; the cycles are Run, Trot, Walk')
        ignored = self.sinew("walk", horse, "--style", "Walk", "--set", "gait=trot", "-o", "out.glb").stderr
        self.assertIn('"gait" has no effect', ignored)
        clips = {clip["name"]: clip for clip in json.loads(self.sinew("inspect", horse, "--json").stdout)["clips"]}
        self.assertLess(clips["Walk"]["cycle"]["speed"], clips["Trot"]["cycle"]["speed"])
        self.assertIn("no_cycle", clips["Death"])


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
