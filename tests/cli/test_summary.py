"""The summary's hover, crouch, pop and body sink, and its warnings, on walks that are spoilt by a known amount."""

import math
import re
import unittest

from harness import Command

LEG = 1.17  # the built-in creature's
FIGURES = r"hover (?P<hover>\d+) ms, crouch (?P<crouch>\d+)%, pop (?P<pop>\d+) degrees, body sink (?P<body>\d+)%\n$"


def hold(value, rest, start=1, end=2):
    """Keys that have `value` from just after `start` to just before `end`."""
    keys = ((0, rest), (start, rest), (start + 0.001, value), (end - 0.001, value), (end, rest))
    return [{"time": time, "value": held} for time, held in keys]


class Summary(Command):
    def run_with(self, *words):
        result = self.sinew(*words, "--report", "report.html", "-o", "out.glb")
        self.figures = {name: int(n) for name, n in re.search(FIGURES, result.stdout).groupdict().items()}
        self.warnings, self.page = result.stderr, (self.folder / "report.html").read_text()

    def bake(self, settings, joint="root", **more):
        """The creature stands at x = 5 for 3 s, with an offset after its walker."""
        processors = [{"type": "walker"}, {"type": "offset", "joint": joint}]
        rig = {"version": 1, "sets": [{"name": "Walk", "processors": processors}]}
        shot = {"model": "demo:creature", "rig": rig, "duration": 3, "root": [{"time": 0, "position": [5, 0, 0]}]}
        self.write("shot.json", {"version": 1, **shot, "settings": settings, **more})
        self.run_with("bake", "shot.json")

    def lift(self, height, **times):
        return {"offset.position": hold([0, height * LEG, 0], [0, 0, 0], **times)}

    def assert_warned(self, pattern, card):
        self.assertRegex(self.warnings, pattern)
        self.assertRegex(self.page, f"<li>.*{pattern}")
        self.assertIn(f'class="poor"><dt>{card}', self.page)

    def test_good_walks_and_runs_get_no_warning(self):
        for words in ([], ["--fps", "12"], ["demo:creature", "--path", "0,0,0 0,0,30", "--speed", "7"]):
            with self.subTest(words):
                self.run_with("walk", *words)
                self.assertEqual(self.warnings, "")
                self.assertEqual(self.figures["hover"], 0)
                self.assertEqual(self.page.count('class="good"'), 7)

    def test_a_hover_is_timed_and_placed(self):
        self.bake(self.lift(0.2))
        self.assertAlmostEqual(self.figures["hover"], 1000, delta=40)
        self.assert_warned(r"hovers for 0\.9\d+ s .* from 1\.02 s, with the hips at 5\.0", "Hover")

    def test_a_flight_a_jump_and_a_walker_that_is_off_do_not_hover(self):
        for settings in (
            self.lift(0.2, end=1.4),
            {**self.lift(0.2), "walker.airborne": hold(True, False)},
            {**self.lift(0.2), "walker.weight": hold(0, 1)},
        ):
            with self.subTest(list(settings)):
                self.bake(settings)
                self.assertEqual(self.figures["hover"], 0)
                self.assertNotIn("hover", self.warnings)

    def test_a_body_pressed_into_the_floor_crouches_and_sinks(self):
        self.bake(self.lift(-0.6))
        first = dict(self.figures)
        self.assert_warned(r"crouches by .* worst at 1\.\d+ s, with the hips at 5\.0", "Crouch")
        self.assert_warned(r"the body is in the ground .* worst at 1\.\d+ s", "Body sink")
        self.assert_warned(r"a foot sinks .* worst at 1\.\d+ s, .* in leg \w+", "Worst sink")
        self.assertAlmostEqual(first["crouch"], 60, delta=5)
        self.bake(self.lift(-0.7))
        self.assertAlmostEqual(self.figures["body"] - first["body"], 10, delta=1)

    def test_hips_that_go_through_a_face_are_in_the_ground(self):
        self.bake(self.lift(-0.95), ground="demo:course", root=[{"time": 0, "position": [0, 0, 0]}])
        self.assertEqual(self.figures["body"], 30)
        self.assert_warned(r"in the ground by 0\.3 leg lengths .* worst at 1\.02 s", "Body sink")

    def test_a_pop_is_measured_in_degrees_and_names_its_leg(self):
        for degrees in (20, 70):
            half = math.radians(degrees) / 2
            turn = [math.sin(half), 0, 0, math.cos(half)]
            self.bake({"offset.rotation": hold(turn, [0, 0, 0, 1])}, joint="leg_2_upper_r")
            self.assertAlmostEqual(self.figures["pop"], degrees, delta=1)
            self.assertEqual("pops" in self.warnings, degrees == 70)
        self.assert_warned(r"a leg pops by 70 degrees .* worst at [12]\.0\d s, .* in leg right", "Pop")

    def test_a_slide_gets_a_warning(self):
        drag = [{"time": 1, "value": [0, 0, 0]}, {"time": 2, "value": [0.5 * LEG, 0, 0]}]
        self.bake({"offset.position": drag})
        self.assert_warned(r"the feet slide 0\.\d+ of the way .* worst at [12]\.\d+ s", "Slide")


if __name__ == "__main__":
    unittest.main()
