"""The example shots and `sinew pole-angle`, through the command."""

import math
import unittest

from cli.harness import SOURCE, Baked, Command

EXAMPLES = SOURCE / "examples" / "ik"


class Shots(Command):
    def bake(self, name, *words):
        self.warnings = self.sinew("bake", EXAMPLES / f"{name}.json", *words, "-o", "out.glb").stderr
        baked = Baked(self.folder / "out.glb")
        self.assertEqual(len(baked.times), 241)
        return baked

    def assert_follows(self, baked, joint, goal):
        for frame in range(241):
            self.assert_near(baked.position(joint, frame), baked.position(goal, frame), 1e-4)
        self.assertGreater(math.dist(baked.position(goal, 0), baked.position(goal, 240)), 0.3)

    def assert_flat_and_smooth(self, baked, joints):
        for joint in joints:
            path = [baked.position(joint, frame) for frame in range(241)]
            self.assertLess(max(abs(point[2]) for point in path), 1e-5, joint)
            self.assertLess(max(map(math.dist, path, path[1:])), 0.03, joint)

    def test_a_chain_on_a_chain_needs_no_order(self):
        baked = self.bake("chain_on_chain")
        self.assertEqual(self.warnings, "")
        self.assert_follows(baked, "crane_end", "hook")
        self.assert_follows(baked, "hand", "crate")
        self.assert_flat_and_smooth(baked, ["crane_2", "crane_3", "arm_2", "arm_3"])

    def test_a_middle_goal_takes_what_the_end_goal_leaves(self):
        baked = self.bake("two_goals")
        self.assert_follows(baked, "claw", "ball")
        self.assert_flat_and_smooth(baked, [f"arm_{i}" for i in range(2, 8)])
        self.assert_near(baked.position("arm_5", 0), baked.position("plug", 0), 1e-4)
        # At the end the plug is too far from the ball, so the last three bones stretch out towards it.
        socket, plug, ball = (baked.position(joint, 240) for joint in ("arm_5", "plug", "ball"))
        self.assertAlmostEqual(math.dist(socket, plug), math.dist(ball, plug) - 0.9, delta=2e-3)

    def test_each_goal_has_its_own_weight(self):
        misses = []
        for weight in (0, 0.5, 1):
            baked = self.bake("two_goals", "--set", f"chain.arm_5.weight={weight}")
            self.assert_follows(baked, "claw", "ball")
            misses.append(math.dist(baked.position("arm_5", 0), baked.position("plug", 0)))
        self.assertGreater(misses[0], misses[1] + 0.01)
        self.assertGreater(misses[1], misses[2] + 0.01)

    def test_a_goal_on_another_chain_waits_for_it(self):
        for words in ([], ["--set", "helper.depth=0"]):
            baked = self.bake("goal_on_chain", *words)
            self.assertEqual(self.warnings, "")
            self.assert_follows(baked, "main_end", "gem")
            self.assert_follows(baked, "helper_end", "socket")
            self.assert_flat_and_smooth(baked, ["main_3", "helper_2", "helper_3", "helper_4"])

    def test_a_wrong_depth_is_obeyed_with_a_warning(self):
        resting = self.bake("wrong_depth", "--set", "main.weight=0").position("socket", 0)
        baked = self.bake("wrong_depth")
        for part in ("Arms.helper depends on Arms.main", "depth"):
            self.assertIn(part, self.warnings)
        self.assert_follows(baked, "main_end", "gem")
        self.assert_near(baked.position("helper_end", 240), resting, 1e-4)
        self.assertGreater(math.dist(resting, baked.position("socket", 240)), 0.3)


class PoleAngle(Command):
    MODEL = str(EXAMPLES / "crane.gltf")

    def words(self, tip="crane_3", pole="1,2,0.7"):
        return ["pole-angle", self.MODEL, "--root", "crane_1", "--tip", tip, "--pole", pole]

    def moved_by(self, processor, pole):
        """How far the elbow moves with the target on the tip."""
        places = []
        for weight in (0, 1):
            tip = places[0][1] if places else [0, 0, 0]
            solver = {"root": "crane_1", "target": "t", "pole": "p", "weight": weight, **processor}
            shot = {"version": 1, "model": self.MODEL, "duration": 0.1}
            shot["rig"] = {"version": 1, "sets": [{"name": "IK", "processors": [solver]}]}
            shot["targets"] = {"t": [{"time": 0, "position": tip}], "p": [{"time": 0, "position": pole}]}
            self.write("shot.json", shot)
            self.sinew("bake", "shot.json", "-o", "out.glb")
            baked = Baked(self.folder / "out.glb")
            places.append([baked.position(joint, 6) for joint in ("crane_2", processor["tip"])])
        return math.dist(places[0][0], places[1][0])

    def test_the_angle_leaves_the_rest_pose_unmoved(self):
        for kind, tip in (("two_bone", "crane_3"), ("chain", "hand")):
            angle = float(self.sinew(*self.words(tip)).stdout)
            for given in (angle, "rest"):
                self.assertLess(self.moved_by({"type": kind, "tip": tip, "pole_angle": given}, [1, 2, 0.7]), 1e-4)
            self.assertGreater(self.moved_by({"type": kind, "tip": tip, "pole_angle": angle + 30}, [1, 2, 0.7]), 0.02)

    def test_a_suggested_pole_leaves_it_unmoved_too(self):
        angle, position = self.sinew(*self.words(pole="auto")).stdout.splitlines()
        pole = [float(number) for number in position.split(",")]
        for given in (float(angle), "bend"):
            self.assertLess(self.moved_by({"type": "two_bone", "tip": "crane_3", "pole_angle": given}, pole), 1e-4)

    def test_bad_input_is_explained(self):
        self.refused(self.words(tip="crane_9"), "crane.gltf", "--tip", "did you mean")
        self.refused(self.words(tip="hook"), '"hook" is not below "crane_1"')
        self.refused(self.words(pole="1,2"), "--pole", "three")
        self.refused(self.words(pole="nan,0,0"), "--pole", "finite")
        self.refused(self.words(pole="0,2.2,0"), "on the line")
        self.refused(self.words()[:-2], "--pole", status=2)


if __name__ == "__main__":
    unittest.main()
