"""Every sample glTF file, replayed against outside readers and checked by Khronos' validator."""

import json
import subprocess
import unittest

import numpy as np
from baked import ASSETS, ROOT, BakeCase, frames, main, read
from support import gltf_validator

MESHOPT = ASSETS / "conformance/meshopt/spider.glb"
FILES = sorted(p for p in ASSETS.rglob("*") if p.suffix in (".glb", ".gltf", ".vrm", ".vrma"))
needs_node = unittest.skipUnless(gltf_validator.AVAILABLE, gltf_validator.MISSING)


class Assets(BakeCase):
    def test_clips_replay(self):
        replayed, worst = 0, 0
        for path in (p for p in FILES if p != MESHOPT):
            source = read(path)
            animations = source.json.get("animations", [])
            for index in range(0, len(animations), 1 + len(animations) // 10):
                with self.subTest(file=path.name, clip=index):
                    times, ours = frames(read(self.bake(path, "out.glb", clip=f"#{index}", duration=0.7, fps=17)))
                    played = times < source.duration(animations[index]) - 1e-4
                    theirs = source.world(animations[index], times)
                    size = max(np.ptp(theirs[..., :3, 3].reshape(-1, 3), axis=0).max(), 1e-3)
                    miss = np.abs(ours - theirs)[played]
                    worst = max(worst, miss[..., :3, 3].max(initial=0) / size)
                    self.assertLess(worst, 1e-4)
                    self.assertLess(miss[..., :3, :3].max(initial=0), 1e-3 * np.abs(theirs[..., :3, :3]).max())
                    replayed += 1
        print(f"{replayed} clips; worst miss {worst:.1e} of the size")
        self.assertGreater(replayed, 100)

    def test_a_saved_ground_stays_put_in_the_next_bake(self):
        first = self.bake(ASSETS / "creatures/m2m_horse.glb", "first.glb", duration=0.1, with_ground=True,
                          ground=ASSETS / "levels/quaternius_stairs.glb")
        root = [{"time": 0, "position": [0, 0, 0]}, {"time": 1, "position": [0, 0, 2]}]
        model = read(self.bake(first, "second.glb", duration=1, root=root))
        travel = np.ptp(frames(model)[1][..., 2, 3], axis=0)
        self.assertAlmostEqual(travel.max(), 2, places=4)
        self.assertEqual(travel[model.node("sinew_ground")], 0)

    @needs_node
    def test_meshopt_clip_replays_as_in_three(self):
        script = ["node", ROOT / "tests/io/replay.mjs"]
        theirs = np.array(json.loads(subprocess.check_output([*script, MESHOPT, "Spider_Walk"])))
        output = self.bake(MESHOPT, "out.glb", clip="Spider_Walk")
        ours = np.array(json.loads(subprocess.check_output([*script, output, "sinew"])))
        self.assertGreater(np.ptp(theirs, axis=0).max(), 0.1)
        self.assertLess(np.abs(ours - theirs).max(), 1e-4 * np.ptp(theirs))

    @needs_node
    def test_outputs_have_no_new_errors_and_lose_nothing(self):
        pairs = []
        for number, path in enumerate(FILES):
            before = read(path).json if path != MESHOPT else {}
            keys = {"clip": "#0"} if before.get("animations") else {}
            output = self.bake(path, f"{number}{'.gltf' if number % 3 == 0 else '.glb'}", duration=0.2, **keys)
            pairs.append((path, output))
            after = read(output).json if path != MESHOPT else {}
            for key in ("extensions", "meshes", "materials", "skins", "scenes", "extensionsUsed"):
                self.assertEqual(before.get(key), after.get(key), f"{path.name}: {key}")
            self.assertEqual(before.get("animations", []), after.get("animations", [])[:-1])
            self.assertFalse([i for i in after.get("images", []) if not i.get("uri", "data:").startswith("data:")])
        for number, ground in enumerate([ASSETS / "levels/truck_town/town_model.gltf", MESHOPT,
                                         ASSETS / "conformance/draco/Astronaut_FinnTheFrog.glb"]):
            model = ASSETS / "conformance/Fox/glTF/Fox.gltf"
            output = self.bake(model, f"ground{number}.glb", duration=0.2, ground=ground, with_ground=True)
            own, added, has = gltf_validator.errors(model, ground, output)
            self.assertEqual(sorted(e["code"] for e in own + added), sorted(e["code"] for e in has))
        self.assertEqual(gltf_validator.new_errors(pairs), [])


if __name__ == "__main__":
    main()
