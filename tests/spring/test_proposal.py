"""The springs that `sinew rig` proposes, on real creatures."""

import json
import os
import sys
import unittest
from pathlib import Path

import numpy as np
from cli.harness import SOURCE, Baked, Command

CREATURES = Path(os.environ.get("SINEW_SHARED", SOURCE.parent / "shared")) / "assets/creatures"


@unittest.skipUnless(CREATURES.is_dir(), "needs the shared creatures")
class Proposal(Command):
    def springs(self, name):
        rig = json.loads(self.sinew("rig", CREATURES / name).stdout)
        return {p["name"]: p for each in rig["sets"] if each["name"] == "Springs" for p in each["processors"]}

    def test_loose_parts_get_springs(self):
        horse = self.springs("m2m_horse.glb")
        self.assertEqual({name: len(p["chains"]) for name, p in horse.items()}, {"tail": 1, "ears": 2})
        self.assertEqual(horse["tail"]["ground"], "mesh")
        self.assertEqual(len(self.springs("ant.glb")["antennae"]["chains"]), 2)
        self.assertEqual(self.springs("m2m_snake.glb"), {})

    def test_a_slim_straight_tail_hangs_and_a_muscular_one_does_not(self):
        for name, hangs in (("m2m_horse.glb", True), ("m2m_dragon.glb", False), ("quaternius_trex.glb", False)):
            self.assertEqual("gravity" in self.springs(name)["tail"]["chains"][0], hangs, name)

    def test_they_move_but_stay_calm_in_a_walk(self):
        for name in ("quaternius_wolf.glb", "quaternius_trex.glb", "ant.glb"):
            self.sinew("walk", CREATURES / name, "-o", "on.glb")
            self.sinew("walk", CREATURES / name, "--set", "Springs.weight=0", "-o", "off.glb")
            on, off = Baked(self.folder / "on.glb"), Baked(self.folder / "off.glb")
            bends = []
            for (node, path), keys in on.tracks.items():
                if path == "rotation":
                    stiff = np.array([off.local(node, path, frame) for frame in range(len(keys))])
                    bends.append(np.degrees(2 * np.arccos(np.abs((keys * stiff).sum(axis=1)).clip(0, 1))).max())
            self.assertTrue(2 < max(bends) < 20, f"{name}: a joint bends by {max(bends)} degrees")


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
