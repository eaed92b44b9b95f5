"""Running the command in a scratch folder, and reading what it wrote with code of our own."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("SINEW_BUILD", SOURCE / "build")).resolve() / "sinew"
REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def rotate(q, v):
    def cross(a, b):
        return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]

    twice = [2 * c for c in cross(q, v)]
    return [a + q[3] * b + c for a, b, c in zip(v, twice, cross(q, twice), strict=True)]


class Baked:
    """A .glb and its last animation."""

    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        self.nodes = self.json["nodes"]
        self.parents = {child: i for i, node in enumerate(self.nodes) for child in node.get("children", [])}
        self.animation = self.json["animations"][-1]
        samplers = self.animation["samplers"]
        self.times = max(([t for (t,) in self.accessor(s["input"])] for s in samplers), key=len)
        self.tracks = {
            (c["target"]["node"], c["target"]["path"]): self.accessor(samplers[c["sampler"]]["output"])
            for c in self.animation["channels"]
        }

    def accessor(self, index):
        accessor = self.json["accessors"][index]
        start = self.json["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        return list(struct.iter_unpack(f"<{width}f", self.binary[start : start + 4 * width * accessor["count"]]))

    def local(self, node, path, frame):
        keys = self.tracks.get((node, path), [self.nodes[node].get(path, REST[path])])
        return keys[min(frame, len(keys) - 1)]

    def position(self, name, frame):
        node, point = [node.get("name") for node in self.nodes].index(name), (0, 0, 0)
        while node is not None:
            move, turn, scale = (self.local(node, path, frame) for path in REST)
            point = [
                a + b
                for a, b in zip(move, rotate(turn, [a * b for a, b in zip(point, scale, strict=True)]), strict=True)
            ]
            node = self.parents.get(node)
        return point


class Command(unittest.TestCase):
    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content, indent=1).encode())

    def sinew(self, *words, status=0, **options):
        result = subprocess.run(
            [PROGRAM, *words], cwd=self.folder, capture_output=True, text=True, check=False, **options
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def refused(self, words, *parts, status=1, **options):
        """The command fails, says these things, and changes no file."""

        def files():
            return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

        self.write("out.glb", b"earlier work")
        before = files()
        message = self.sinew(*words, status=status, **options).stderr
        for part in parts:
            self.assertIn(part, message)
        self.assertEqual(files(), before)

    def assert_near(self, point, expected, tolerance=1e-5):
        self.assertLessEqual(
            max(abs(a - b) for a, b in zip(point, expected, strict=True)), tolerance, f"{point} is not {expected}"
        )
