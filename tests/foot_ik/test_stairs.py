"""Real cycles under foot_placement, judged from the skin: on house stairs, and at a sprint."""

import sys
import unittest

from cli.harness import PROGRAM
from foot_ik.carried import SHARED

if SHARED.is_dir():
    import gait
    import grounds
    import numpy as np
    import trials

HUMAN = "AnimationLibrary_Godot_Standard"
RIG = {"version": 1, "sets": [{"name": "Feet", "processors": [{"type": "foot_placement"}]}]}
# The line that a capsule takes over the stairs: the way along and the height, in leg lengths.
OVER_STAIRS = [(7.85, 0), (11.57, 2.4), (16.43, 2.4), (20.15, 0), (24, 0)]


def subject(name):
    return trials.Subject(next(SHARED.glob(f"assets/**/{name}.gl*")), gait.known_legs(name), PROGRAM)


def carry(model, triangles, clip, speed, line):
    root = [{"time": (z - line[0][0]) / speed, "position": [0, y * model.leg, z * model.leg]} for z, y in line]
    return model.bake(triangles, rig=RIG, clip=clip, root=root)


@unittest.skipUnless(SHARED.is_dir(), "needs the shared models")
class Carried(unittest.TestCase):
    def test_cycles_go_up_and_down_house_stairs_wherever_their_feet_fall(self):
        for name, clip, speed in ((HUMAN, "Walk_Loop", 1.11), ("m2m_horse", "Walk", 1.24)):
            model = subject(name)
            triangles = model.make("house")[0]
            limits = {**model.limits("house", speed, clip), "slide": 0.03}
            for start in (4, 4.5):
                with self.subTest(name, start=start):
                    world = carry(model, triangles, clip, speed, [(start, 0), *OVER_STAIRS])
                    figures = model.figures(world, triangles)
                    self.assertEqual(trials.over(figures, limits), [])
                    self.assertGreaterEqual(figures["planted"], 0.35)
                    down = (model.walker.gaps(world[::3], grounds.Ground(triangles)) < 0.05).any(1)
                    self.assertTrue(np.convolve(down, np.ones(4), "valid").all(), "0.2 s with no foot down")

    def test_a_jog_takes_them_too(self):
        model = subject(HUMAN)
        triangles = model.make("house")[0]
        world = carry(model, triangles, "Jog_Fwd_Loop", 4, [(4, 0), *OVER_STAIRS])
        self.assertEqual(trials.over(model.figures(world, triangles), model.limits("house", 4, "Jog_Fwd_Loop")), [])

    def test_a_sprint_on_the_flat_is_as_smooth_as_its_clip(self):
        model = subject(HUMAN)
        triangles = model.line(40)[0]
        own = model.figures(model.cycle("Sprint_Loop"), triangles)
        for speed in (7, 9):
            with self.subTest(speed=speed):
                world = carry(model, triangles, "Sprint_Loop", speed, [(0, 0), (4 * speed, 0)])
                most = {"body_jolt": 1.3 * own["body_jolt"], "slide": 0.03, "worst_sink": 0.02}
                self.assertEqual(trials.over(model.figures(world, triangles), most), [])


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
