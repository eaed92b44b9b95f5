"""The benchmark's output has the promised form. No time is judged."""

import json
import os
import subprocess
import unittest
from pathlib import Path


def bench(*words):
    program = Path(os.environ["SINEW_BUILD"]) / "sinew-bench"
    return subprocess.run([program, *words], capture_output=True, text=True, check=False)


class Harness(unittest.TestCase):
    def test_json_has_a_member_for_the_chosen_row_alone(self):
        result = bench("--json", "--quick", "ground_ray")
        self.assertEqual(result.returncode, 0, result.stderr)
        rows = json.loads(result.stdout)
        self.assertEqual(list(rows), ["ground_ray"])
        self.assertGreater(rows["ground_ray"]["ns"], 0)
        self.assertEqual("peer" in rows["ground_ray"], "peer_ns" in rows["ground_ray"])

    def test_a_misspelt_row_is_wrong_usage(self):
        result = bench("--json", "ground_rya")
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn('did you mean "ground_ray"', result.stderr)


if __name__ == "__main__":
    unittest.main()
