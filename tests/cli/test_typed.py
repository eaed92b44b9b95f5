"""Files as people type them give the same result, or a message that names the cause."""

import json
import shutil
import unittest

from harness import SOURCE, Command

SHOT = {
    "version": 1,
    "model": "figure.gltf",
    "rig": "rig.json",
    "library": "library.json",
    "duration": 0.25,
    "targets": {"cup": [{"time": 0, "position": [0.25, 1.5, 0.5]}]},
    "events": [{"time": 0, "enable": "Bow"}],
}
REWRITES = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "big-endian UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: ("// first\n" + text).replace("\n", "\r").encode(),
    "comments": lambda text: text.replace(",\n", ", // 注\n/* é */").encode(),
    "trailing commas": lambda text: text.replace("\n}", ",\n}").encode(),
    "no-break spaces": lambda text: text.replace("\n ", "\n\u00a0").encode(),
}


class Typed(Command):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "fuzz/files", self.folder, dirs_exist_ok=True)
        shutil.copy(SOURCE / "fuzz/seeds/rig/every_processor.json", self.folder / "rig.json")
        self.write("shot.json", SHOT)

    def result(self):
        self.sinew("bake", "shot.json", "-o", "result.glb")
        return (self.folder / "result.glb").read_bytes()

    def test_rewritten_rigs_libraries_and_shots_give_the_same_bytes(self):
        clean = self.result()
        for name in ("shot.json", "rig.json", "library.json"):
            text = json.dumps(json.loads((self.folder / name).read_text()), indent=1)
            for kind, rewrite in REWRITES.items():
                with self.subTest(name, kind=kind):
                    self.write(name, rewrite(text))
                    self.assertTrue(self.result() == clean)

    def test_null_stands_for_a_default(self):
        clean = self.result()
        self.write("shot.json", {**SHOT, "clip": None, "ground": None, "fps": None})
        self.assertTrue(self.result() == clean)

    def test_slips_are_named(self):
        for text, cure in (
            (rb'{"model": "C:\temp\new.glb"}', "write each \\ of a path as /"),
            (b'{"model": "file://figure.gltf"}', "opens no network address"),
            (b'{"fps": NaN}', "must be finite"),
            (b'{"with_ground": True}', "small letters"),
            (b"# note\n{}", "start a comment with //"),
            (b"```json\n{}\n```", "backticks"),
        ):
            self.write("bad.json", text)
            self.refused(("bake", "bad.json", "-o", "out.glb"), "bad.json, line 1", cure)
        self.refused(("bake", "figure.gltf", "-o", "out.glb"), "this is a model")
        self.refused(("walk", "figure.gltf", "--rig", "shot.json", "-o", "out.glb"), "a shot and not a rig")

    def test_a_skeleton_without_skin_has_its_steps_counted(self):
        self.assertRegex(self.sinew("walk", "figure.gltf", "-o", "out.glb").stdout, r"2 legs, \d\d steps")


if __name__ == "__main__":
    unittest.main()
