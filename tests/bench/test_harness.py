"""The benchmark's output has the promised form. No time is judged."""

import json
import os
import subprocess
import tempfile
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

    def test_another_program_can_be_the_peer(self):
        with tempfile.TemporaryDirectory() as folder:
            peer = Path(folder) / "a peer"
            answers = """humanoid_one) echo '250.5 "other" 1.0';; two_bone) echo soon;;"""
            peer.write_text(f"#!/bin/sh\ncase $1 in {answers} esac\n")
            peer.chmod(0o755)
            result = bench("--json", "--once", "--peer", peer, "two_bone", "humanoid_one", "humanoid_crowd")
        rows = json.loads(result.stdout)
        self.assertEqual((rows["humanoid_one"]["peer"], rows["humanoid_one"]["peer_ns"]), ("_other_ 1.0", 250.5))
        self.assertNotIn("peer", rows["humanoid_crowd"])
        self.assertEqual(result.returncode, 1)
        self.assertIn("two_bone: the peer", result.stderr)

    def test_lanes_must_be_a_width_that_exists(self):
        for words in (["--lanes", "5"], ["--lanes"], ["--peer"]):
            self.assertEqual(bench(*words).returncode, 2)


if __name__ == "__main__":
    unittest.main()
