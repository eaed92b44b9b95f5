"""The shared inputs that a walker once failed on."""

import re
import sys
import unittest

from cli.harness import Command
from foot_ik.carried import SHARED

if SHARED.is_dir():
    import gltf
    import grounds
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

    def test_hind_knees_that_rest_above_the_hips_do_not_slide(self):
        summary = self.sinew("walk", INPUTS / "crouched-hind-legs/beast.gltf", "-o", "out.glb").stdout
        self.assertLess(float(re.search(r"slide ([\d.]+)", summary)[1]), 0.03)

    def test_a_snake_slithers_over_hills_on_its_belly(self):
        triangles, route = grounds.make("hills", 1, 1)
        gltf.save_triangles(self.folder / "hills.glb", triangles)
        path = " ".join(",".join(map(str, point)) for point in route)
        snake = SHARED / "assets/creatures/m2m_snake.glb"
        self.sinew("walk", snake, "--ground", "hills.glb", "--path", path, "-o", "out.glb")
        model = gltf.Model(self.folder / "out.glb")
        skin, ground = gltf.Surface(model), grounds.Ground(triangles)
        poses = [skin.pose(frame)[::5] for frame in trials.frames(model)[::-60]]
        for points in poses:
            self.assertLess(abs(ground.distance(points, 0.3).min()), 0.02)
        self.assertLess(np.linalg.norm(poses[0] - route[-1], axis=1).min(), 0.3)


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
