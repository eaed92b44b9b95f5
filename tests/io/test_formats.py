"""FBX, OBJ, STL, PLY and BVH against Blender, which writes or reads the same files."""

import json
import pathlib
import shutil
import subprocess
import tempfile
import unittest

import numpy as np
from baked import ASSETS, ROOT, BakeCase, frames, main, read
from support import gltf_validator

CAPTURES = sorted(ASSETS.glob("bvh/*.bvh"))


def farthest(points, others):
    return np.linalg.norm(np.array(points)[:, None] - np.array(others)[None], axis=2).min(axis=1).max()


def skin(model, world):
    import gltf

    return gltf.Surface(model).pose(world[0])


@unittest.skipUnless(shutil.which("blender") and gltf_validator.AVAILABLE, "needs Blender and the validator")
class Formats(BakeCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.made = pathlib.Path(folder.name)
        for path in CAPTURES:  # Blender is slow to read a long one
            head, _, motion = path.read_text().partition("Frames:")
            lines = motion.splitlines()[1:72]
            (cls.made / path.name).write_text(f"{head}Frames: {len(lines) - 1}\n" + "\n".join(lines) + "\n")
        subprocess.run(["blender", "-b", "--python-exit-code", "1", "-P", ROOT / "tests/io/blender_files.py", "--",
                        cls.made, *(cls.made / p.name for p in CAPTURES)], check=True, stdout=subprocess.DEVNULL)
        cls.seen = json.loads((cls.made / "seen.json").read_text())

    def assert_heads(self, model, world, heads):
        ours = [world[0, model.node(name), :3, 3] for name in heads]
        theirs = np.array(list(heads.values()))
        self.assertLess(np.abs(ours - theirs).max(), 1e-4 * np.ptp(theirs, axis=0).max())

    def test_fbx_joints_and_skin(self):
        for name in ("character.fbx", "z_up.fbx"):
            with self.subTest(name):
                output = self.bake(self.made / name, "out.glb", clip="#0", fps=24)
                model = read(output)
                world = model.world(model.animation(), [6 / 24])
                self.assert_heads(model, world, self.seen["character"]["heads"])
                self.assertLess(farthest(self.seen["character"]["vertices"], skin(model, world)), 1e-3)
                self.assertEqual(gltf_validator.new_errors([(None, output)]), [])

    def test_characters_from_blender_walk(self):
        import gltf

        subprocess.run(["blender", "-b", "--python-exit-code", "1", "-P", ROOT / "tests/io/blender_walker.py", "--",
                        self.folder], check=True, stdout=subprocess.DEVNULL)
        for name in ("biped.fbx", "biped.dae"):
            with self.subTest(name):
                output = self.folder / "walk.glb"
                result = self.sinew("walk", self.folder / name, "--path", "0,0,0 4,0,0", "--speed", "1", "-o", output)
                self.assertIn("2 legs", result.stdout, result.stderr)
                model = read(output)
                surface = gltf.Surface(model)
                skins = np.array([surface.pose(world) for world in frames(model)[1]])
                touching = (skins[1:, :, 1] < 0.003) & (skins[:-1, :, 1] < 0.003)
                moves = np.linalg.norm(np.diff(skins, axis=0), axis=2)
                slide = np.where(touching, moves, np.inf).min(axis=1)
                self.assertGreater(np.isfinite(slide).mean(), 0.95)
                self.assertLess(slide[np.isfinite(slide)].sum(), 0.03 * 4)
                self.assertGreater(skins[..., 1].min(), -0.02)
                self.assertAlmostEqual(skins[-1, :, 1].max(), 1.75, delta=0.1)
                soles = skins[-1][skins[0, :, 1] < 0.01]
                self.assertAlmostEqual(soles[:, 0].mean(), 4.07, delta=0.06)  # the toes lead
                self.assertEqual(gltf_validator.new_errors([(None, output)]), [])

    def test_grounds(self):
        for name in ("ground.obj", "ground0.stl", "ground1.stl", "ground0.ply", "ground1.ply"):
            with self.subTest(name):
                output = self.bake(CAPTURES[0], "out.glb", duration=0.1, ground=self.made / name, with_ground=True,
                                   up="Y" if name.endswith("obj") else "Z")
                model = read(output)
                self.assertLess(farthest(self.seen["ground"], skin(model, model.world())), 1e-4)
                self.assertEqual(gltf_validator.new_errors([(None, output)]), [])

    def test_captures_and_their_way_back(self):
        for path in CAPTURES:
            with self.subTest(path.name):
                step = float(path.read_text().partition("Frame Time:")[2].split()[0])
                keys = {"clip": "#0", "fps": 1 / step, "duration": 70 * step}
                model, back = read(self.bake(path, "out.glb", **keys)), self.bake(path, "back.bvh", **keys)
                world, heads = model.world(model.animation(), [60 * step]), self.seen[path.name]
                if path.name.startswith("makehuman"):  # Blender collapses it, taking its changes for positions
                    heads = {name: world[0, model.node(name), :3, 3] for name in heads}
                    self.assertAlmostEqual(np.linalg.norm(heads["foot.L"] - heads["lowerleg01.L"]), 4.098, places=2)
                self.assert_heads(model, world, heads)
                again = read(self.bake(back, "again.glb", **keys))
                self.assert_heads(again, again.world(again.animation(), [60 * step]), heads)
                listed = [[row.split() for row in p.read_text().splitlines() if "CHAN" in row] for p in (path, back)]
                self.assertEqual(*listed)
                theirs, ours = (np.array(p.read_text().partition("Time:")[2].split()[1:], float) for p in (path, back))
                moves = np.flatnonzero(["position" in word for row in listed[0] for word in row[2:]])
                np.testing.assert_allclose(ours[moves], theirs[moves], atol=1e-3)

    def test_files_cut_short_never_crash(self):
        for path in [*self.made.glob("ground*"), self.made / "character.fbx", *ROOT.glob("tests/io/files/*")]:
            whole = path.read_bytes()
            for length in range(3, len(whole), len(whole) // 9):
                cut = self.folder / f"cut{path.suffix}"
                cut.write_bytes(whole[:length])
                self.assertIn(self.sinew("inspect", cut).returncode, (0, 1), f"{path.name} at {length}")

    def test_collada_skin_and_fbx_pre_rotation(self):
        files, shaped = ROOT / "tests/io/files", self.folder / "shaped.dae"
        shape = "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>"
        start = '<skin source="#shape">'
        shaped.write_text((files / "arm.dae").read_text().replace(start, start + shape))
        for path in (files / "arm.dae", shaped, files / "arm.fbx"):
            with self.subTest(path.name):
                model = read(self.bake(path, "out.glb", clip="#0"))
                world = frames(model)[1]
                np.testing.assert_allclose(world[0, model.node("hand"), :3, 3], [0, 1, 0], atol=1e-5)
                np.testing.assert_allclose(world[-1, model.node("hand"), :3, 3], [-1, 0, 0], atol=1e-5)
                if path.suffix == ".dae":
                    self.assertLess(farthest([[-1, 0, 0], [0, 0.5, 0]], skin(model, world[-1:])), 1e-5)


if __name__ == "__main__":
    main()
