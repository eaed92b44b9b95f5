"""A shot's footfalls, times and pauses, and the shared trials for them."""

import json
import re
import sys
import unittest

from cli.harness import SOURCE, Baked, Command
from walk.test_trials import SHARED, subject

if SHARED.is_dir():
    import trials

FIGURE = str(SOURCE / "tests/compatibility/v1/figure.gltf")
LINE = [[0, 0, 0], [0, 0, 6]]


def footfall(time, position, leg="left"):
    return {"leg": leg, "time": time, "position": position}


class Directed(Command):
    def bake(self, **shot):
        self.write("shot.json", {"version": 1, "model": FIGURE, **shot})
        warnings = self.sinew("bake", "shot.json", "-o", "out.glb").stderr
        return Baked(self.folder / "out.glb"), warnings

    def test_the_manuals_shot_is_kept(self):
        shot = json.loads(re.search(r"```json\n(.*?)```", (SOURCE / "docs/directing.md").read_text(), re.DOTALL)[1])
        self.assertEqual(self.bake(**shot)[1], "")

    def test_footfalls_in_any_order_and_at_any_frame_rate(self):
        steps = [footfall(4, [0.3, 0, 3.6]), footfall(2, [0, 0, 1.7]), footfall(2.5, [-0.3, 0, 2.2], "right")]
        for fps in (12, 60):
            baked, warnings = self.bake(path=LINE, speed=1, footfalls=steps, fps=fps)
            self.assertNotIn("footfall", warnings)
            for step in steps:
                x, _, z = baked.position(f"foot_{step['leg'][0]}", round(step["time"] * fps))
                self.assert_near([x], step["position"][:1], 0.02)
                self.assert_near([z], step["position"][2:], 0.15)

    def test_a_standing_figure_needs_no_rig_and_lasts_until_its_footfall(self):
        baked, warnings = self.bake(footfalls=[footfall(2, [0.4, 0, 0.2])])
        self.assertEqual((baked.times[-1], warnings), (2, ""))
        self.assert_near(baked.position("foot_l", 120)[:1], [0.4], 0.02)

    def test_a_miss_names_its_line_and_a_place_that_can_be_reached(self):
        _, warnings = self.bake(path=LINE, footfalls=[footfall(3, [4, 0, 3])])
        found = re.search(r'shot.json, line \d+: leg "left" cannot reach .* at 3 s; .* is (\[.*\])', warnings)
        nearest = json.loads(found[1])
        self.assertGreater(nearest[0], 0.7)
        self.assertEqual(self.bake(path=LINE, footfalls=[footfall(3, nearest)])[1], "")

    def test_a_path_keeps_its_time_through_a_long_pause(self):
        path = [[0, 0, 0], {"position": [0, 0, 1], "pause": 70}, {"position": [0, 0, 4], "time": 75}, [0, 0, 5]]
        baked, warnings = self.bake(path=path, fps=10)
        self.assertEqual(warnings, "")
        self.assert_near([baked.position("hips", frame)[2] for frame in (30, 700, 750)], [1, 1, 4], 0.1)
        self.assertGreater(self.bake(path=[*path[:2], path[3]], fps=10)[0].times[-1], 74)

    def test_what_has_no_effect_gets_a_warning(self):
        timed, step = [LINE[0], {"position": LINE[1], "time": 5}], [footfall(3, [0.1, 0, 2.5])]
        fade_in = [{"time": 3, "value": 0}, {"time": 4, "value": 1}]
        for shot, warning in (
            ({"path": LINE, "footfalls": step, "duration": 2}, "left out, since the shot ends at 2 s"),
            ({"path": timed, "duration": 2}, "before the time of point 2"),
            ({"path": timed, "speed": 2}, "the speed has no effect"),
            ({"path": [LINE[0], {"position": LINE[1], "time": 0.2}]}, "cannot be at point 2 of the path at 0.2 s"),
            ({"footfalls": step, "duration": 5, "weight": fade_in}, "not fully on"),
        ):
            with self.subTest(warning):
                self.assertIn(warning, self.bake(**shot)[1])

    def test_bad_input_names_its_cause(self):
        step, point = footfall(1, [0, 0, 1]), {"position": [0, 0, 1]}
        for shot, cause in (
            ({"footfalls": step}, "footfalls must be a list"),
            ({"footfalls": [step | {"leg": "Left"}]}, "its legs are left, right"),
            ({"footfalls": [step | {"time": -1}]}, "time is -1"),
            ({"footfalls": [step | {"frame": 3}]}, '"frame"'),
            ({"footfalls": [{"leg": "left", "time": 1}]}, 'no "position"'),
            ({"footfalls": [step, step]}, "two footfalls at 1 s"),
            ({"footfalls": [step], "rig": {"version": 1, "sets": []}}, "no walker"),
            ({"path": [LINE[0], {"time": 1}]}, 'no "position"'),
            ({"path": [LINE[0], point | {"time": 0}]}, "only the first point"),
            ({"path": [LINE[0], point | {"pause": -2}]}, "pause is -2"),
            ({"path": [point | {"pause": 3}, point | {"time": 2}]}, "take until 3 s"),
        ):
            with self.subTest(cause):
                self.write("shot.json", {"version": 1, "model": FIGURE, **shot})
                self.refused(["bake", "shot.json", "-o", "out.glb"], "shot.json, line", cause)

    @unittest.skipUnless(SHARED.is_dir(), "needs the shared models")
    def test_the_trials_pass(self):
        for label, trial in trials.suite("footfalls", subject).items():
            with self.subTest(label):
                self.assertEqual(trials.attempt(trial), [])


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
