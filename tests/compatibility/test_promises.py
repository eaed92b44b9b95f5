"""Version 1 files keep working, and programs built for version 1 keep linking."""

import json
import re
import unittest

import facts
from cli.harness import Baked, Command

V1 = facts.HERE / "v1"
HEADER = """typedef struct A { size_t size; float x, *y; } A;
typedef struct B { int n; } B;
typedef enum E { ONE, FOUR = 4, FIVE } E;
#define SINEW_MAX_N 8
SINEW_API int f(const A *a, float v[4]);"""


class Lists(unittest.TestCase):
    maxDiff = None

    def test_nothing_in_the_api_is_removed_or_changed(self):
        frozen = facts.frozen_lines("api.txt")
        self.assertGreater(len(frozen), 400)
        self.assertEqual(facts.broken(frozen, list(facts.api_facts())), [])

    def test_no_key_option_or_frozen_file_is_removed_or_changed(self):
        frozen = facts.frozen_lines("files.txt")
        self.assertGreater(len(frozen), 1000)
        self.assertEqual(facts.broken(frozen, list(facts.file_facts())), [])

    def test_the_libraries_export_what_the_headers_declare_and_no_more(self):
        declared = {re.search(r"(\w+)\(", fact)[1] for fact in facts.api_facts() if fact.startswith("function")}
        self.assertEqual(facts.exported("sinew") | facts.exported("sinew-io"), declared)

    def test_additions_pass_and_changes_fail(self):
        def breaks(old, new):
            self.assertIn(old, HEADER)
            return bool(
                facts.broken(list(facts.header_facts(HEADER)), list(facts.header_facts(HEADER.replace(old, new))))
            )

        for edit in (("*y;", "*y; int z;"), ("FIVE", "FIVE, SIX"), ("N 8", "N 9"), ("*a", "*other")):
            self.assertFalse(breaks(*edit), edit)
        for edit in (
            ("float x", "int z; float x"),
            ("float x", "double x"),
            ("*y", "y"),
            ("int n;", "int n, m;"),
            ("FIVE", "NEW, FIVE"),
            ("N 8", "N 7"),
            ("const A", "A"),
            ("int f", "int g"),
            ("[4]", "[3]"),
        ):
            self.assertTrue(breaks(*edit), edit)


class Files(Command):
    def bake(self, name):
        self.sinew("bake", V1 / name, "-o", "out.glb")
        return Baked(self.folder / "out.glb")

    def test_every_frozen_shot_bakes(self):
        shots = sorted(V1.glob("*.shot.json"))
        self.assertGreaterEqual(len(shots), 4)
        for shot in shots:
            with self.subTest(shot.name):
                self.assertGreater(len(self.bake(shot.name).tracks), 1)

    def test_the_files_use_every_frozen_key(self):
        used = {key for path in V1.glob("*.json") for key in re.findall(r'"([\w$]+)":', path.read_text())}
        named = (
            re.match(r"setting \S*\.(\w+): |(?:rig|shot) key (\S+)", line) for line in facts.frozen_lines("files.txt")
        )
        self.assertEqual(
            {found[1] or found[2] for found in named if found} - used, set(), "add a file to v1 that uses these"
        )

    def test_keys_keep_their_meaning(self):
        baked = self.bake("meaning.shot.json")
        for frame, joint, position in json.loads((V1 / "meaning.expected.json").read_text()):
            with self.subTest(joint, frame=frame):
                self.assert_near(baked.position(joint, frame), position, 2e-4)

    def test_a_walk_ends_at_its_last_point(self):
        baked = self.bake("walk.shot.json")
        x, _, z = baked.position("hips", len(baked.times))
        self.assert_near((x, z), (1, 0), 0.2)


if __name__ == "__main__":
    unittest.main()
