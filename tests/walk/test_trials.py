"""A sample of the shared trials. With SINEW_EVERY_WALK=1 it runs each suite whole."""

import os
import sys
import unittest

from cli.harness import PROGRAM
from foot_ik.carried import SHARED

if SHARED.is_dir():
    import gait
    import trials

SAMPLES = {
    "styles": ("Standard Walk_Loop", "m2m_horse Trot", "m2m_spider Walk"),
    "courses": (
        "m2m_human_male house 3",
        "m2m_human_male flat 0.3",
        "mannequiny track 7",
        "m2m_horse hills 2",
        "m2m_horse slope 1.5",
        "quaternius_wolf house 1",
        "m2m_dragon house 3",
        "ant track 4",
        "kaykit_knight rubble 1.5",
    ),
    "people": ("m2m_human_male walk 1.5", "mannequiny run 3.8"),
    "animals": ("m2m_horse Trot 2.4", "AnimalArmature|Gallop 5.7", "TRex_Walk 1.2"),
    "chases": ("m2m_spider zdm2 9", "quaternius_wolf zdm2 6"),
    "jumps": ("brink m2m_horse 10", "m2m_human_male gap", "quaternius_wolf cliff"),
}


def subject(name):
    return trials.Subject(next(SHARED.glob(f"assets/**/{name}.gl*")), gait.known_legs(name), PROGRAM)


@unittest.skipUnless(SHARED.is_dir(), "needs the shared models")
class Trials(unittest.TestCase):
    def test_each_passes(self):
        for suite, sample in SAMPLES.items():
            every = trials.suite(suite, subject)
            chosen = [label for label in every if label.endswith(sample)]
            self.assertEqual(len(chosen), len(sample))
            for label in every if os.environ.get("SINEW_EVERY_WALK") else chosen:
                with self.subTest(label):
                    self.assertEqual(trials.attempt(every[label]), [])


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
