"""VRM files, baked by the command and run by three-vrm."""

import base64
import json
import math
import os
import random
import shutil
import struct
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from cli.harness import REST, SOURCE, Baked, Command

AVATARS = Path(os.environ.get("SINEW_SHARED", SOURCE.parent / "shared")) / "assets/vrm"
FRAMES = 301
needs_avatars = unittest.skipUnless(AVATARS.is_dir(), "needs the shared avatars")
needs_peer = unittest.skipUnless(
    shutil.which("node") and (SOURCE / "tests/node_modules/@pixiv/three-vrm").is_dir(), "needs three-vrm"
)


def about(axis, angle):
    return [*(math.sin(angle / 2) * np.array(axis) / np.linalg.norm(axis)), math.cos(angle / 2)]


def read_document(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]] if data[:4] == b"glTF" else data)


def world_positions(baked):
    """By frame and node."""
    matrices = {None: np.eye(4)}

    def matrix(node):
        if node not in matrices:
            move, turn, scale = (np.array([baked.local(node, path, f) for f in range(FRAMES)], float) for path in REST)
            local = np.tile(np.eye(4), (FRAMES, 1, 1))
            for column, axis in enumerate(np.eye(3)):
                twice = 2 * np.cross(turn[:, :3], axis)
                local[:, :3, column] = (axis + turn[:, 3:] * twice + np.cross(turn[:, :3], twice)) * scale[
                    :, column, None
                ]
            local[:, :3, 3] = move
            matrices[node] = matrix(baked.parents.get(node)) @ local
        return matrices[node]

    return np.stack([matrix(node)[:, :3, 3] for node in range(len(baked.nodes))], axis=1)


def motion(reach, turning=()):
    frames = []
    for frame in range(FRAMES):
        t = frame / 60
        frames.append(
            {
                "time": t,
                "position": [reach * math.sin(2 * math.pi * t), reach / 4 * math.sin(5 * t), reach * math.sin(3 * t)],
                "rotation": about([0, 1, 0], 0.8 * math.sin(2 * t)),
                "turns": {node: about([1, node, 1], 0.5 * math.sin((3 + node) * t)) for node in turning},
            }
        )
    return frames


class Avatar:
    """A made-up VRM 1.0 file: hips, a head, and what a test hangs from them."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.nodes, self.springs = [], {"specVersion": "1.0", "colliders": [], "colliderGroups": [], "springs": []}
        self.hips = self.node(None, [0, 1, 0])
        self.head = self.node(self.hips, [0, 0.5, 0])

    def node(self, parent, translation, **more):
        self.nodes.append({"name": f"n{len(self.nodes)}", "translation": translation, **more})
        if parent is not None:
            self.nodes[parent].setdefault("children", []).append(len(self.nodes) - 1)
        return len(self.nodes) - 1

    def turn(self, most):
        return about([self.random.uniform(-1, 1) for _ in range(3)], most)

    def group(self, node, *shapes):
        first = len(self.springs["colliders"])
        for shape in shapes:
            extended = {"VRMC_springBone_extended_collider": {"specVersion": "1.0", "shape": shape}}
            plain = "plane" not in shape and "inside" not in next(iter(shape.values()))
            decoy = {"shape": {"sphere": {"radius": 5}}, "extensions": extended}
            self.springs["colliders"].append({"node": node, **({"shape": shape} if plain else decoy)})
        self.springs["colliderGroups"].append({"colliders": list(range(first, first + len(shapes)))})
        return len(self.springs["colliderGroups"]) - 1

    def chain(self, parent, start, groups, **more):
        joints, between = [], self.random.uniform
        for link in range(5):
            parent = self.node(parent, [0, -0.08, 0] if link else start, rotation=self.turn(0.15))
            joints.append(
                {
                    "node": parent,
                    "hitRadius": between(0.01, 0.02),
                    "stiffness": between(0.5, 2),
                    "dragForce": between(0.3, 0.6),
                    "gravityPower": between(0, 0.3),
                    "gravityDir": [0, -1, 0] if link < 3 else [0.6, -0.8, 0],
                }
            )
        self.springs["springs"].append({"joints": joints, "colliderGroups": groups, **more})
        return [joint["node"] for joint in joints]

    def constrain(self, node, kind, **fields):
        self.nodes[node]["extensions"] = {"VRMC_node_constraint": {"specVersion": "1.0", "constraint": {kind: fields}}}

    def document(self, frames=()):
        document = {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": self.nodes,
            "extensionsUsed": ["VRMC_springBone", "VRMC_springBone_extended_collider", "VRMC_node_constraint"],
            "extensions": {"VRMC_springBone": self.springs},
        }
        turning = list(frames[0]["turns"]) if frames else []
        if turning:
            arrays = [[frame["time"] for frame in frames]] + [[frame["turns"][n] for frame in frames] for n in turning]
            blobs = [np.array(array, "<f4").tobytes() for array in arrays]
            uri = "data:application/octet-stream;base64,"
            document["buffers"] = [{"byteLength": len(b), "uri": uri + base64.b64encode(b).decode()} for b in blobs]
            document["bufferViews"] = [{"buffer": i, "byteLength": len(b)} for i, b in enumerate(blobs)]
            document["accessors"] = [
                {"bufferView": i, "componentType": 5126, "count": FRAMES, "type": "VEC4" if i else "SCALAR"}
                for i in range(len(blobs))
            ]
            channels = [{"sampler": i, "target": {"node": n, "path": "rotation"}} for i, n in enumerate(turning)]
            samplers = [{"input": 0, "output": i + 1} for i in range(len(turning))]
            document["animations"] = [{"name": "Move", "channels": channels, "samplers": samplers}]
        return document


def dressed(seed, center=None):
    avatar = Avatar(seed)
    body = avatar.group(
        avatar.hips,
        {"capsule": {"offset": [0, 0, 0], "tail": [0, 0.4, 0], "radius": 0.1}},
        {"capsule": {"offset": [-0.2, 0.35, 0], "tail": [0.2, 0.35, 0], "radius": 0.04}},
    )
    scaled = avatar.node(avatar.head, [0, 0, 0], scale=[2, 2, 2], rotation=avatar.turn(1))
    skull = avatar.group(scaled, {"sphere": {"offset": [0, 0.01, 0], "radius": 0.1}})
    for i in range(6):
        start = [0.14 * math.cos(i + 0.5), 0.1, 0.14 * math.sin(i + 0.5)]
        more = {} if center is None else {"center": center}
        avatar.chain(avatar.head, start, [[skull, body], [body, skull], [body]][i % 3], **more)
    return avatar


class Vrm(Command):
    def bake(self, model, frames, **more):
        root = [{key: frame[key] for key in ("time", "position", "rotation")} for frame in frames]
        self.write("shot.json", {"version": 1, "model": str(model), "duration": 5, "root": root, **more})
        self.sinew("bake", "shot.json", "-o", "out.glb")
        return Baked(self.folder / "out.glb")

    def compare(self, model, frames):
        document = read_document(model)
        clip = {"clip": "Move"} if frames[0]["turns"] else {}
        ours = world_positions(self.bake(model, frames, **clip))
        job = json.dumps({"document": document, "frames": frames})
        script = Path(__file__).with_name("three_vrm.mjs")
        theirs = np.array(json.loads(subprocess.check_output(["node", script], input=job, text=True)))
        count = theirs.shape[1]
        miss = np.linalg.norm(ours[:, :count] - theirs, axis=2).max()
        print(f"{self.id()} {model.name}: {miss * 1000:.4f} mm from three-vrm")
        self.assertLess(miss, 0.001)
        stiff = world_positions(self.bake(model, frames, rig={"version": 1}, **clip))
        self.assertGreater(np.linalg.norm(ours - stiff, axis=2).max(), 0.01)

    def compare_made_up(self, avatar, frames):
        self.write("avatar.gltf", avatar.document(frames))
        self.compare(self.folder / "avatar.gltf", frames)

    @needs_peer
    @needs_avatars
    def test_sample_files_follow_three_vrm(self):
        for name in ("godette.vrm", "sphere-collider.gltf", "plane-collider.gltf", "inside-collider.gltf"):
            with self.subTest(name):
                self.compare(AVATARS / name, motion(0.3))

    @needs_peer
    def test_capsules_and_centers_follow_three_vrm(self):
        for center in (None, 0):
            with self.subTest(center=center):
                self.compare_made_up(dressed(1, center), motion(0.1, turning=(0, 1)))

    @needs_peer
    def test_extended_and_swinging_colliders_follow_three_vrm(self):
        avatar = Avatar(2)
        tube = avatar.group(avatar.head, {"capsule": {"tail": [0, -0.4, 0], "radius": 0.06, "inside": True}})
        wall = avatar.group(avatar.hips, {"plane": {"offset": [0.55, 0, 0], "normal": [-1, 0.2, 0]}})
        avatar.chain(avatar.head, [0, 0, 0.01], [tube])
        avatar.chain(avatar.hips, [0.5, 0, 0], [wall])
        carrier = avatar.chain(avatar.hips, [-0.5, 0, 0], [])
        avatar.chain(avatar.hips, [-0.6, 0, 0], [avatar.group(carrier[3], {"sphere": {"radius": 0.09}})])
        self.compare_made_up(avatar, motion(0.1, turning=(1,)))

    @needs_peer
    def test_constraints_follow_three_vrm(self):
        avatar = Avatar(3)
        kinds = [("rotation", {}), ("roll", {"rollAxis": "Y"}), ("roll", {"rollAxis": "Z", "weight": 0.5})]
        kinds += [("aim", {"aimAxis": "NegativeX"}), ("aim", {"aimAxis": "PositiveY", "weight": 0.7})]
        source = avatar.node(avatar.head, [0.2, 0.3, 0.1])
        for i, (kind, fields) in enumerate(kinds):
            node = avatar.node(avatar.hips, [0.3, 0.1 * i, 0], rotation=avatar.turn(1))
            avatar.node(node, [0.2, 0.1, 0.1])
            avatar.constrain(node, kind, source=source if kind == "aim" else avatar.head, **fields)
        avatar.chain(node, [0.1, 0, 0], [])
        self.compare_made_up(avatar, motion(0.1, turning=(0, 1)))

    @needs_avatars
    def test_a_baked_avatar_keeps_its_extensions_and_its_rig_can_be_written_out(self):
        model, frames = AVATARS / "godette.vrm", motion(0.2)
        own = self.bake(model, frames)
        self.sinew("bake", "shot.json", "-o", "out.vrm")
        baked, original = read_document(self.folder / "out.vrm"), read_document(model)
        self.assertEqual(baked["extensions"], original["extensions"])
        self.assertEqual([node["name"] for node in baked["nodes"]], [node["name"] for node in original["nodes"]])
        rig = json.loads(self.sinew("rig", model).stdout)
        for bone in original["extensions"]["VRM"]["humanoid"]["humanBones"]:
            if bone["bone"] == "leftUpperArm":
                self.assertEqual(rig["tags"]["left_upper_arm"], original["nodes"][bone["node"]]["name"])
        self.assertIn("left_thumb_metacarpal", rig["tags"])
        rig["sets"] = [each for each in rig["sets"] if each["name"] != "Walk"]
        self.assertEqual(self.bake(model, frames, rig=rig).tracks, own.tracks)

    def test_references_to_nothing_are_passed_over(self):
        clean, sloppy = dressed(4), dressed(4)
        springs = sloppy.springs
        springs["colliders"] += [{"node": 999, "shape": {"sphere": {}}}, {"node": 0}, 7]
        springs["colliderGroups"] += [{"colliders": [3, 4, 5, 99, -1, "x"]}, {}]
        springs["springs"][0].update(center=-1, colliderGroups=[1, 0, 2, 3, 50])
        springs["springs"] += [
            springs["springs"][1],
            {},
            {"joints": [{"node": 1}]},
            {"joints": [{"node": 5}, {"node": 0}]},
        ]
        sloppy.constrain(1, "aim", source=999, aimAxis="Up")
        tracks = []
        for avatar in (clean, sloppy):
            self.write("avatar.gltf", avatar.document())
            tracks.append(self.bake("avatar.gltf", motion(0.1)).tracks)
        self.assertEqual(*tracks)


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
