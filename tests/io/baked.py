"""Bakes with the command, and reads the result with the shared material's own glTF reader."""

import json
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
SHARED = pathlib.Path(os.environ.get("SINEW_SHARED", ROOT.parent / "shared")).resolve()
ASSETS = SHARED / "assets"
INPUTS = SHARED / "cases/inputs"
SINEW = pathlib.Path(os.environ.get("SINEW_BUILD", ROOT / "build")) / "sinew"
sys.path.append(str(SHARED / "tools"))


def read(path):
    import gltf

    return gltf.Model(pathlib.Path(path))


def frames(model):
    """The times of the last animation, and every node's matrix at each."""
    animation = model.animation()
    times = model.accessor(animation["samplers"][0]["input"])[:, 0]
    return times, model.world(animation, times)


def place(model, name, time):
    return model.world(model.animation(), [time])[0, model.node(name), :3, 3]


@unittest.skipUnless(ASSETS.is_dir(), "needs the shared material")
class BakeCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def sinew(self, *arguments):
        return subprocess.run([SINEW, *arguments], capture_output=True, text=True, errors="replace", timeout=60)

    def bake(self, model, output, **keys):
        shot = self.folder / "shot.json"
        shot.write_text(json.dumps({"version": 1, "model": model, "rig": {"version": 1}, **keys}, default=str))
        result = self.sinew("bake", shot, "-o", self.folder / output)
        self.assertEqual(result.returncode, 0, result.stderr)
        return self.folder / output

    def bake_input(self, case):
        result = self.sinew("bake", INPUTS / case / "shot.json", "-o", self.folder / "out.glb")
        self.assertEqual(result.returncode, 0, result.stderr)
        return read(self.folder / "out.glb")

    def inspect(self, path):
        result = self.sinew("inspect", path, "--json")
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)


def main():
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
