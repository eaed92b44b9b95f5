"""The shared inputs that a walker once failed on."""

import sys
import unittest

from cli.harness import Command
from foot_ik.carried import SHARED

if SHARED.is_dir():
    import gltf
    import numpy as np
    import trials

INPUTS = SHARED / "cases/inputs"


@unittest.skipUnless(SHARED.is_dir(), "needs the shared inputs")
class Inputs(Command):
    def travel(self, *words):
        """How far the furthest-moving node has gone from its start, at each frame."""
        self.sinew(*words, "-o", "out.glb")
        places = trials.frames(gltf.Model(self.folder / "out.glb"))[..., :3, 3]
        return np.linalg.norm(places - places[0], axis=2).max(1)

    def test_a_crack_along_the_path_does_not_block_it(self):
        human = SHARED / "assets/characters/m2m_human_male.glb"
        travel = self.travel("walk", human, "--ground", INPUTS / "crack/crack.obj", "--path", "0,0,0 0,0,7")
        self.assertAlmostEqual(travel[-1], 7, delta=0.5)

    def test_a_jump_in_direct_control_does_not_fling_it(self):
        travel = self.travel("bake", INPUTS / "control-switch/shot.json")
        self.assertLess(travel.max(), 9)
        self.assertGreater(travel[-1], 7)
        self.assertLess(abs(np.diff(travel)).max(), 0.2)


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
