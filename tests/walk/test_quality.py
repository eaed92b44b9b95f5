"""Walks the shared models with no rig, and judges the skinned mesh with the shared tools.

It runs a sample. With SINEW_EVERY_WALK=1 it runs every model on every ground, and prints the worst figures.
"""

import json
import os
import re
import sys
import unittest

from cli.harness import SOURCE, Command
from foot_ik.carried import SHARED
from support import gltf_validator

if SHARED.is_dir():
    import gait
    import gltf
    import grounds
    import numpy as np

EVERY_WALK = bool(os.environ.get("SINEW_EVERY_WALK"))
MOST = {
    "slide": 0.03,
    "sink": 0.02,
    "worst_sink": 0.06,
    "wrong_knee": 0.05,
    "body_sink": 0.05,
    "tear": 0.02,
    "pop_degrees": 15,
    "body_jolt": 0.015,
}
LEAST = {"planted": 0.35, "facing": 0.8}
CLIMBERS = ("m2m_spider", "quaternius_spider", "ant")
RIGID_TRAINS = ("m2m_dragon", "kaykit_knight")  # a tail and a cape that reach far behind
SAMPLE = {
    "flat": ("m2m_spider", "m2m_horse", "Fox", "m2m_human_male"),
    "hills": ("m2m_spider", "m2m_horse", "Fox", "m2m_human_male", "spider_bot", "m2m_bird", "quaternius_knight"),
    "stairs": ("ant", "m2m_dragon", "quaternius_wolf", "quaternius_trex", "mannequiny", "kaykit_knight"),
    "wall": CLIMBERS,
}


def model_path(name):
    return next(path for path in sorted(SHARED.glob(f"assets/**/{name}.gl*")) if path.suffix in (".glb", ".gltf"))


def leg_length(name):
    return gait.Walker(gltf.Model(model_path(name)), gait.known_legs(name)).leg_length


def spelt(points):
    return " ".join(",".join(f"{v:.5g}" for v in point) for point in points)


@unittest.skipUnless(SHARED.is_dir(), "needs the shared models")
class Walks(Command):
    def walk(self, name, ground, route, speed, fps=60):
        self.sinew("walk", model_path(name), "--ground", ground, "--path", spelt(route), "--speed", f"{speed:.5g}",
                   "--fps", str(fps), "-o", "out.glb")
        model = gltf.Model(self.folder / "out.glb")
        clip = model.animation()
        world = model.world(clip, np.arange(0, model.duration(clip) + 1e-6, 1 / fps))
        triangles = gltf.load_triangles(self.folder / ground)
        figures = gait.Walker(model, gait.known_legs(name)).measure(world, grounds.Ground(triangles))
        figures["facing"] *= -1 if name == "spider_bot" else 1
        figures["body_sink"] *= name not in RIGID_TRAINS
        return figures

    def walk_on(self, name, kind, fps=60):
        leg = leg_length(name)
        triangles, route = grounds.make(kind, leg)
        gltf.save_triangles(self.folder / "ground.glb", triangles)
        return self.walk(name, "ground.glb", route, leg, fps), route

    def assert_good(self, figures, route):
        for figure, limit in MOST.items():
            self.assertLessEqual(figures[figure], limit, figure)
        for figure, limit in LEAST.items():
            self.assertGreaterEqual(figures[figure], limit, figure)
        travel, leg = figures["travel"], figures["leg_length"]
        self.assertGreaterEqual(figures["fewest_steps"], 0.4 * travel)
        self.assertLessEqual(figures["most_steps"], 3 * travel)
        self.assertGreaterEqual(travel, 0.97 * np.linalg.norm(np.diff(route, axis=0), axis=1).sum() / leg)
        self.assertLessEqual(figures["seconds"], travel + 5)
        self.assertLessEqual(np.linalg.norm((np.array(figures["end"]) - route[-1])[[0, 2]]), 0.5 * leg)

    def test_models_walk_well_on_each_ground(self):
        names = list(json.loads((SHARED / "cases/legs.json").read_text())["models"])
        for kind, sample in SAMPLE.items():
            walks = []
            for name in names if EVERY_WALK and kind != "wall" else sample:
                with self.subTest(name=name, ground=kind):
                    figures, route = self.walk_on(name, kind)
                    walks.append(figures)
                    self.assert_good(figures, route)
            worst = {figure: max(walk[figure] for walk in walks) for figure in MOST}
            print(kind, len(walks), worst | {figure: min(walk[figure] for walk in walks) for figure in LEAST})

    def test_steeper_stairs_neither_ground_a_belly_nor_crush_a_short_leg(self):
        for name, rise, run in (("m2m_spider", 0.2, 0.4), ("quaternius_wolf", 0.18, 0.35)):
            with self.subTest(name=name):
                leg = leg_length(name)
                up = [(3 + step * run, (step + top) * rise) for step in range(6) for top in (0, 1)]
                outline = [(-8, 0), *up, *[(14 - z, y) for z, y in reversed(up)], (22, 0)]
                gltf.save_triangles(self.folder / "ground.glb", grounds.extrude(outline) * leg)
                route = np.array([(0, 0, 0), (0, 6 * rise, 7), (0, 0, 14)]) * leg
                self.assert_good(self.walk(name, "ground.glb", route, leg), route)

    def test_feet_stay_planted_at_other_frame_rates(self):
        for name, kind, fps in (("m2m_horse", "stairs", 30), ("ant", "hills", 30), ("m2m_human_male", "stairs", 144)):
            with self.subTest(name=name, fps=fps):
                figures, _ = self.walk_on(name, kind, fps)
                for figure in ("slide", "sink", "worst_sink"):
                    self.assertLessEqual(figures[figure], MOST[figure], figure)
                self.assertGreaterEqual(figures["planted"], LEAST["planted"])

    def test_a_spider_and_a_horse_cross_real_levels(self):
        for name, level, path in (
            ("m2m_spider", "zdm2.glb", "-18,0,-1 -11,0,-1 -1,-4,0 -1,-4,8 0,-2,15 12,-2,14 22,-2,13.5 29,-2,13.5"),
            ("m2m_horse", "truck_town/town_model.gltf", "-32,3,12 -20,3,12 0,5,15 30,7,14 31,9,0"),
        ):
            ground = SHARED / "assets/levels" / level
            summary = self.sinew("walk", model_path(name), "--ground", ground, "--path", path, "-o", "out.glb").stdout
            travel, slide, sink, worst = map(float, re.findall(r"\d+\.\d+", summary.splitlines()[-1]))
            self.assertGreater(travel, 40)
            self.assertLessEqual(slide, MOST["slide"])
            self.assertLessEqual(sink, MOST["sink"])
            self.assertLessEqual(worst, MOST["worst_sink"])

    def test_the_manual_maps_every_ik_dynamic_setting_to_ones_that_exist(self):
        rows = dict(re.findall(r"^\| (.+?) \| (.+) \|$", (SOURCE / "docs/other-tools.md").read_text(), re.MULTILINE))
        del rows["IK Dynamic"]
        self.assertEqual(set(rows), set((SHARED / "cases/ik_dynamic_settings.txt").read_text().splitlines()))
        listed = "".join(self.sinew("settings", table, "--json").stdout for table in ("walker", "processor"))
        named = set(re.findall(r"`([a-z_]+)`", " ".join(rows.values()))) - {"ground", "root"}
        self.assertEqual([name for name in named if f'"{name}"' not in listed and not name.startswith("sinew_")], [])

    @unittest.skipUnless(gltf_validator.AVAILABLE, gltf_validator.MISSING)
    def test_a_walk_adds_no_error_to_the_file(self):
        pairs = [(None, self.folder / "demo.glb")]
        self.sinew("walk", "--with-ground", "-o", "demo.glb")
        for name in ("m2m_horse", "Fox", "quaternius_wolf", "spider_bot"):
            self.sinew("walk", model_path(name), "--with-ground", "-o", f"{name}.glb")
            pairs.append((model_path(name), self.folder / f"{name}.glb"))
        self.assertEqual(gltf_validator.new_errors(pairs), [])


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
