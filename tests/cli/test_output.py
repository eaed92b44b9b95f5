"""The animation's name, and fewer keys."""

import bisect
import math
import unittest

from harness import Baked, Command

WALK = ["--path", "1,2,0 1,2,3", "--speed", "1"]


class Resampled(Baked):
    """Plays channels that have times of their own, at the frames of another bake."""

    def __init__(self, path, times):
        super().__init__(path)
        self.key_count = sum(map(len, self.tracks.values()))
        for channel in self.animation["channels"]:
            own = [t for (t,) in self.accessor(self.animation["samplers"][channel["sampler"]]["input"])]
            key = channel["target"]["node"], channel["target"]["path"]
            self.tracks[key] = [self.sample(own, self.tracks[key], time) for time in times]

    @staticmethod
    def sample(times, values, time):
        after = min(bisect.bisect_right(times, time), len(times) - 1)
        a, b, t = values[after - 1], values[after], (time - times[after - 1]) / (times[after] - times[after - 1])
        angle = 2 * math.asin(math.dist(a, b) / 2) if len(a) == 4 else 0
        shares = [math.sin(share * angle) / math.sin(angle) if angle > 1e-6 else share for share in (1 - t, t)]
        return [shares[0] * x + shares[1] * y for x, y in zip(a, b, strict=True)]


class Output(Command):
    def names(self):
        return [animation["name"] for animation in Baked(self.folder / "out.glb").json["animations"]]

    def test_bakes_with_different_names_add_up(self):
        self.sinew("walk", "demo:creature", *WALK, "--name", "schön", "-o", "out.glb")
        self.write("shot.json", {"model": "out.glb", "path": [[0, 0, 0], [0, 0, 1]], "name": "short"})
        self.sinew("bake", "shot.json", "-o", "out.glb")
        self.sinew("walk", "out.glb", *WALK, "-o", "out.glb")
        self.assertEqual(self.names()[-3:], ["schön", "short", "sinew"])
        self.sinew("bake", "shot.json", "--name", "schön", "-o", "out.glb")
        self.assertEqual(self.names()[-3:], ["short", "sinew", "schön"])

    def test_no_joint_strays_by_more_than_the_tolerance(self):
        self.sinew("walk", "demo:creature", *WALK, "-o", "all.glb")
        self.sinew("walk", "demo:creature", *WALK, "--tolerance", "0", "-o", "zero.glb")
        self.assertEqual((self.folder / "all.glb").read_bytes(), (self.folder / "zero.glb").read_bytes())
        whole = Baked(self.folder / "all.glb")
        self.sinew("walk", "demo:creature", *WALK, "--tolerance", "0.02", "-o", "few.glb")
        few = Resampled(self.folder / "few.glb", whole.times)
        self.assertLess(few.key_count, 0.6 * sum(map(len, whole.tracks.values())))
        self.assertEqual(few.times[-1], whole.times[-1])
        tips = [node["name"] for node in whole.nodes if "children" not in node]
        frames = range(len(whole.times))
        worst = max(math.dist(whole.position(tip, f), few.position(tip, f)) for tip in tips for f in frames)
        self.assertTrue(0.001 < worst <= 0.02, worst)

    def test_a_format_with_a_pose_for_every_frame_says_so(self):
        result = self.sinew("walk", "demo:creature", *WALK, "--tolerance", "0.01", "-o", "out.bvh")
        self.assertIn("the tolerance is ignored", result.stderr)

    def test_bad_values_are_refused(self):
        walk = ["walk", "demo:creature", "-o", "out.glb"]
        self.refused([*walk, "--name", ""], "--name needs a value", status=2)
        self.write("shot.json", {"model": "demo:creature", "name": ""})
        self.refused(["bake", "shot.json", "-o", "out.glb"], "shot.json", "name is empty")
        self.refused([*walk, "--tolerance", "-1"], "tolerance is -1")
        self.refused([*walk, "--tolerance", "1mm"], "--tolerance 1mm", "not a finite number")
        self.write("shot.json", {"model": "demo:creature", "name": 3})
        self.refused(["bake", "shot.json", "-o", "out.glb"], "shot.json", "name")


if __name__ == "__main__":
    unittest.main()
