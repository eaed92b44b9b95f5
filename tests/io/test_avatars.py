"""What a bake keeps besides joints: morph weights, pointers and an avatar's springs; and VRM Animation."""

import base64
import json
import subprocess
import unittest

import numpy as np
from baked import ASSETS, ROOT, BakeCase, frames, main, read
from support import gltf_validator

GODETTE = ASSETS / "vrm/godette.vrm"
CAPTURE = ASSETS / "bvh/cmu_walk.bvh"
HAS_PLAYER = (ROOT / "tests/node_modules/@pixiv/three-vrm-animation").is_dir()
COLOUR = "/materials/0/pbrMetallicRoughness/baseColorFactor"
VISIBLE = "/nodes/0/extensions/KHR_node_visibility/visible"


def face():
    """A clip of one second whose channels all move no joint, but for a pointer at node 1's translation."""
    document = {"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_animation_pointer", "KHR_node_visibility"],
                "accessors": [], "bufferViews": [], "buffers": [], "materials": [{"pbrMetallicRoughness": {}}],
                "nodes": [{"mesh": 0, "extensions": {"KHR_node_visibility": {}}}, {}]}

    def accessor(values, kind, dtype="<f4"):
        data, index = np.array(values, dtype), len(document["accessors"])
        uri = "data:application/octet-stream;base64," + base64.b64encode(data.tobytes()).decode()
        document["buffers"].append({"byteLength": data.nbytes, "uri": uri})
        document["bufferViews"].append({"buffer": index, "byteLength": data.nbytes})
        document["accessors"].append({"bufferView": index, "componentType": 5121 if dtype == "u1" else 5126,
                                      "count": len(data), "type": kind})
        return index

    def pointer(path):
        return {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": path}}}

    points = {"POSITION": accessor(np.eye(3), "VEC3")}
    document["meshes"] = [{"primitives": [{"attributes": points, "targets": [points, points]}]}]
    whole, half = accessor([0, 1], "SCALAR"), accessor([0, 0.5], "SCALAR")
    eased = np.outer([0, 0, 0, 0, 1, 0], np.ones(4))
    channels = [({"node": 0, "path": "weights"}, whole, accessor([0, 1, 1, 0.5], "SCALAR"), "LINEAR"),
                (pointer(COLOUR), whole, accessor(eased, "VEC4"), "CUBICSPLINE"),
                (pointer(VISIBLE), half, accessor([1, 0], "SCALAR", "u1"), "STEP"),
                (pointer("/nodes/1/translation"), half, accessor([[0, 0, 0], [2, 0, 0]], "VEC3"), "LINEAR")]
    document["animations"] = [{
        "name": "Talk", "channels": [{"sampler": i, "target": channel[0]} for i, channel in enumerate(channels)],
        "samplers": [{"input": times, "output": values, "interpolation": kind} for _, times, values, kind in channels]}]
    return document


def human_bones(model):
    extensions = model.json["extensions"]
    if "VRM" in extensions:
        return {bone["bone"]: bone["node"] for bone in extensions["VRM"]["humanoid"]["humanBones"]}
    holder = extensions.get("VRMC_vrm") or extensions["VRMC_vrm_animation"]
    return {name: bone["node"] for name, bone in holder["humanoid"]["humanBones"].items()}


class Avatars(BakeCase):
    def run_shot(self, output, **keys):
        (self.folder / "shot.json").write_text(json.dumps(keys, default=str))
        return self.sinew("bake", self.folder / "shot.json", "-o", self.folder / output)

    def test_morph_weights_and_pointers_loop_with_the_clip(self):
        (self.folder / "face.gltf").write_text(json.dumps(face()))
        model = read(self.bake(self.folder / "face.gltf", "out.glb", clip="Talk", fps=4, duration=1.5))
        animation = model.animation("sinew")
        values = {channel["target"].get("extensions", {}).get("KHR_animation_pointer", {}).get("pointer")
                  or channel["target"]["path"]: model.accessor(animation["samplers"][channel["sampler"]]["output"])
                  for channel in animation["channels"]}
        through = np.array([0, 0.25, 0.5, 0.75, 1, 0.25, 0.5])
        np.testing.assert_allclose(values["weights"].reshape(-1, 2), np.c_[through, 1 - through / 2], atol=1e-6)
        np.testing.assert_allclose(values[COLOUR][:, 0], through**2 * (3 - 2 * through), atol=1e-6)
        np.testing.assert_array_equal(values[VISIBLE][:, 0], through < 0.5)
        np.testing.assert_allclose(values["translation"][:, 0], np.minimum(4 * through, 2), atol=1e-6)
        self.assertEqual(self.inspect(self.folder / "face.gltf")["clips"][0]["duration"], 1)
        self.assertIn("morph weights", self.run_shot("out.bvh", model="face.gltf", clip="Talk").stderr)

    def test_a_rig_replaces_an_avatars_springs_unless_they_are_kept(self):
        shot = {"model": GODETTE, "duration": 0.3, "root": [{"time": 0, "position": [0, 0, 0]},
                                                            {"time": 0.2, "position": [1, 0, 0]}]}
        rig = {"version": 1}
        self.sinew("rig", GODETTE, "-o", self.folder / "own.json")
        cases = {"none": {}, "rig": {"rig": rig}, "kept": {"rig": rig, "avatar_springs": True},
                 "left": {"rig": rig, "avatar_springs": False}, "own": {"rig": "own.json"}}
        warned = [name for name, keys in cases.items()
                  if "avatar's own springs" in self.run_shot(f"{name}.vrm", **shot, **keys).stderr]
        self.assertEqual(warned, ["rig"])
        poses = {name: frames(read(self.folder / f"{name}.vrm"))[1] for name in cases}
        np.testing.assert_array_equal(poses["kept"], poses["none"])
        np.testing.assert_array_equal(poses["left"], poses["rig"])
        self.assertGreater(np.abs(poses["kept"] - poses["rig"]).max(), 0.1)

    @unittest.skipUnless(HAS_PLAYER and gltf_validator.AVAILABLE, "needs three-vrm-animation and the validator")
    def test_three_vrm_plays_a_vrma_as_it_was_baked(self):
        for avatar in (GODETTE, ASSETS / "vrm/debug_robot.vrm"):
            with self.subTest(avatar.name):
                for output in ("walk.vrm", "walk.vrma"):
                    self.sinew("walk", avatar, "--path", "0,0,0 1,0,2", "-o", self.folder / output)
                model, times = read(self.folder / "walk.vrm"), [0, 0.5, 1, 1.5]
                (self.folder / "avatar.json").write_text(json.dumps(model.json))
                played = subprocess.run(["node", ROOT / "tests/io/play_vrma.mjs", self.folder / "avatar.json",
                                         self.folder / "walk.vrma", *map(str, times)], capture_output=True, check=True)
                self.assertEqual(played.stderr, b"")
                bones = list(human_bones(model).values())
                baked = model.world(model.animation(), times)[..., :3, 3][:, bones]
                self.assertLess(np.abs(np.array(json.loads(played.stdout))[:, bones] - baked).max(), 0.002)
                self.assertEqual(gltf_validator.new_errors([(None, self.folder / "walk.vrma")]), [])

    def test_a_capture_becomes_a_vrma_in_a_t_pose(self):
        model = read(self.bake(CAPTURE, "walk.vrma", clip="#0", duration=1))
        original = read(self.bake(CAPTURE, "walk.glb", clip="#0", duration=1))
        bones, rest = human_bones(model), model.world()[0, :, :3, 3]
        leg = rest[bones["leftFoot"]] - rest[bones["leftUpperLeg"]]  # the capture's own is splayed
        np.testing.assert_allclose(leg / np.linalg.norm(leg), [0, -1, 0], atol=1e-4)
        for bone, name in (("leftFoot", "LeftFoot"), ("rightToes", "RightToeBase")):
            np.testing.assert_allclose(frames(model)[1][:, bones[bone], :3, 3],
                                       frames(original)[1][:, original.node(name), :3, 3], atol=0.01)

    def test_what_is_no_avatar_or_no_person_is_told(self):
        horse = {"model": ASSETS / "creatures/m2m_horse.glb", "duration": 0.1}
        self.assertIn("it is no VRM avatar", self.run_shot("horse.vrm", **horse).stderr)
        result = self.run_shot("horse.vrma", **horse)
        self.assertEqual(result.returncode, 1)
        self.assertIn('no joint tagged "left_upper_leg"', result.stderr)

    def test_newer_meshopt_data_is_read_or_its_flag_is_named(self):
        """Vertices of zeros in version 1 of the codec: a header, control bytes and a tail."""
        data = b"\xa1" + b"\xaa" * 3 + bytes(24)
        packed = {"buffer": 0, "byteLength": len(data), "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}
        (self.folder / "new.gltf").write_text(json.dumps({
            "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 1, "byteLength": 36, "extensions": {"KHR_meshopt_compression": packed}}],
            "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()},
                        {"byteLength": 36}]}))
        result = self.sinew("inspect", self.folder / "new.gltf")
        self.assertTrue(result.returncode == 0 or "without -cz or -ce khr" in result.stderr, result.stderr)


if __name__ == "__main__":
    main()
