"""`sinew walk`: its defaults, its output and its failures. How well it walks is tested with the walker."""

import json
import re
import unittest

from harness import Baked, Command

SUMMARY = (
    r"(\d+) legs, (\d+) steps over ([\d.]+) leg lengths, slide ([\d.]+), sink ([\d.]+) \(worst ([\d.]+)\)"
    r", hover \d+ ms, crouch \d+%, pop \d+ degrees, body sink \d+%\n$"
)
SHORT = ["demo:creature", "--path", "1,2,0 1,2,3", "--speed", "1", "--fps", "30"]


class Walks(Command):
    def walk(self, *words):
        self.summary = [
            float(n) for n in re.search(SUMMARY, self.sinew("walk", *words, "-o", "out.glb").stdout).groups()
        ]
        return Baked(self.folder / "out.glb")

    def hips(self, baked, frame):
        hips = [baked.position(f"leg_{row}_upper_{side}", frame) for row in "1234" for side in "lr"]
        return [sum(axis) / len(hips) for axis in zip(*hips, strict=True)]

    def test_the_demo_needs_only_an_output(self):
        baked = self.walk("--with-ground", "--report", "report.html")
        legs, steps, travel = self.summary[:3]
        self.assertEqual(legs, 8)
        self.assertGreater(steps, 50)
        self.assertAlmostEqual(travel, 16, delta=2)
        self.assertAlmostEqual(self.hips(baked, len(baked.times))[2], 18, delta=0.5)
        self.assertEqual([mesh["name"] for mesh in baked.json["meshes"]], ["strider", "course"])
        page = (self.folder / "report.html").read_text()
        self.assertEqual(
            re.findall("<h2>(.*?)</h2>", page)[-6:], "Footfalls Footprints Slide Sink Reach Processors".split()
        )
        self.assertGreaterEqual(page.count("<rect"), steps)

    def test_the_floor_lies_at_the_path_and_is_not_added(self):
        baked = self.walk(*SHORT)
        self.assertEqual(len(baked.json["meshes"]), 1)
        self.assertAlmostEqual(baked.times[1], 1 / 30)
        self.assertTrue(3 <= baked.times[-1] <= 8)
        for frame, z in [(0, 0), (len(baked.times), 3)]:
            self.assert_near(self.hips(baked, frame), (1, 2.6, z), 0.25)
            self.assertAlmostEqual(baked.position("leg_1_tip_l", frame)[1], 2, delta=0.02)

    def test_a_written_rig_and_a_written_shot_give_the_same_file(self):
        self.walk(*SHORT)
        self.sinew("rig", "demo:creature", "-o", "rig.json")
        walker = json.loads((self.folder / "rig.json").read_text())["sets"][0]["processors"][0]
        self.assertEqual(walker["legs"][0]["root"], "leg_1_upper_l")
        shot = {"model": "demo:creature", "rig": "rig.json", "path": [[1, 2, 0], [1, 2, 3]], "speed": 1, "fps": 30}
        self.write("shot.json", {"version": 1, **shot})
        self.sinew("bake", "shot.json", "-o", "again.glb")
        self.assertEqual((self.folder / "again.glb").read_bytes(), (self.folder / "out.glb").read_bytes())

    def test_slide_and_sink_are_measured_from_the_skin(self):
        self.walk(*SHORT)
        self.assertLess(self.summary[5], 0.03)
        press = {"type": "offset", "joint": "root", "position": [0, -0.117, 0]}
        rig = {"version": 1, "sets": [{"name": "Walk", "processors": [{"type": "walker"}, press]}]}
        drag = [{"time": 0, "value": [0, -0.117, 0]}, {"time": 1, "value": [0.585, -0.117, 0]}]
        shot = {"version": 1, "model": "demo:creature", "rig": rig, "settings": {"offset.position": drag}}
        self.write("shot.json", shot)
        figures = re.search(SUMMARY, self.sinew("bake", "shot.json", "-o", "out.glb").stdout).groups()
        self.assertAlmostEqual(float(figures[3]), 0.5, delta=0.02)
        self.assertAlmostEqual(float(figures[4]), 0.1, delta=0.01)

    def test_walks_that_cannot_end_say_why(self):
        for words, parts in [
            (["--path", "0,0,0 500,0,0"], ["demo:course", "the ground spans"]),
            (["--speed", "1e-6"], ["limit of 1000000 frames", "raise the speed"]),
            (["--set", "Walk.active=false", "--fps", "10"], ["on its way to point 2"]),
            (["--set", "sped=1"], ["speed"]),
        ]:
            with self.subTest(words):
                self.refused(["walk", *words, "-o", "out.glb"], *parts)


if __name__ == "__main__":
    unittest.main()
