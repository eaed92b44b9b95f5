"""Solved motion, written out and read back."""

import json

import numpy as np
from baked import ASSETS, BakeCase, frames, main, read

LEG = {
    "asset": {"version": "2.0"},
    "extensions": {"VRM": {"meta": {"title": "Leg"}}},
    "extensionsUsed": ["VRM"],
    "nodes": [
        {"name": "hip", "translation": [0, 1, 0], "children": [1]},
        {"name": "knee", "translation": [0, -0.5, 0], "children": [2]},
        {"name": "ankle", "translation": [0, -0.5, 0]},
    ],
}
# The same leg, in centimetres under a parent that is turned by -90 degrees about X.
SCALED_LEG = {
    **LEG,
    "nodes": [
        {"name": "hip", "translation": [0, 0, 100], "children": [1]},
        {"name": "knee", "translation": [0, 0, -50], "children": [2]},
        {"name": "ankle", "translation": [0, 0, -50]},
        {"rotation": [-(0.5**0.5), 0, 0, 0.5**0.5], "scale": [0.01] * 3, "children": [0]},
    ],
}


def rig(**processor):
    return {"version": 1, "sets": [{"name": "Fix", "processors": [processor]}]}


def paths(file, *names):
    model = read(file)
    return frames(model)[1][..., :3, 3][:, [model.node(name) for name in names]]


def channels(file):
    return [line.split() for line in file.read_text().splitlines() if "CHANNELS" in line]


class RoundTrips(BakeCase):
    def test_a_solved_leg_comes_back_from_gltf_and_bvh(self):
        limb = rig(type="two_bone", root="hip", tip="ankle", target="foot", pole="pole")
        for leg, pole, knee in ((LEG, [0, 0.5, 1], [0, 0.6, 0.3]), (SCALED_LEG, [1, 0.5, 0], [0.3, 0.6, 0])):
            (self.folder / "leg.gltf").write_text(json.dumps(leg))
            targets = {"foot": [{"time": 0, "position": [0, 0.2, 0]}], "pole": [{"time": 0, "position": pole}]}
            for name in ("out.glb", "out.gltf", "out.bvh"):
                with self.subTest(name, pole=pole):
                    solved = self.bake("leg.gltf", name, rig=limb, targets=targets, duration=0.1)
                    again = self.bake(solved, "again.glb", clip="#0")
                    for file in (again,) if name == "out.bvh" else (solved, again):
                        np.testing.assert_allclose(
                            paths(file, "hip", "knee", "ankle")[-1], [[0, 1, 0], knee, [0, 0.2, 0]], atol=1e-4
                        )
                    if name != "out.bvh":
                        self.assertEqual(read(again).json["extensions"], LEG["extensions"])

    def test_a_capture_has_its_feet_fixed_and_goes_back_to_bvh(self):
        capture, toes = ASSETS / "bvh/cmu_walk.bvh", ("LeftToeBase", "RightToeBase")
        keys = {"clip": "#0", "fps": 120}
        feet = rig(type="foot_placement", contact_height=0.1)  # the capture's floor is not quite level
        raw = self.bake(capture, "raw.glb", **keys)
        fixed = self.bake(capture, "fixed.glb", rig=feet, **keys)
        back = self.bake(capture, "fixed.bvh", rig=feet, **keys)
        leg = np.linalg.norm(np.diff(paths(raw, "LeftUpLeg", "LeftLeg", "LeftFoot")[0], axis=0), axis=1).sum()
        before, after, returned = (
            paths(file, *toes)[10:-1] for file in (raw, fixed, self.bake(back, "back.glb", **keys))
        )
        self.assertEqual(channels(back), channels(capture))
        self.assertLess(np.abs(returned - after).max(), 1e-4 * leg)

        steps = [np.linalg.norm(np.diff(path, axis=0)[..., [0, 2]], axis=2) for path in (before, returned)]
        down = steps[0] * 120 < 0.2 * leg
        slides = [step[down].sum() / leg for step in steps]
        print(f"toes slide {slides[0]:.3f} leg lengths while down, and {slides[1]:.3f} once fixed")
        self.assertGreater(down.mean(), 0.25)
        self.assertLess(slides[1], slides[0] / 2)


if __name__ == "__main__":
    main()
