"""Writes mannequin.glb, the examples' humanoid: boxes on a skin, with the clips Idle, Walk, Run and Jump."""

import json
import math
import struct
import sys
from collections.abc import Sequence
from pathlib import Path

Vector = tuple[float, float, float]
THIGH, ANKLE, HIPS, KEYS = 0.43, 0.08, 0.94, 25  # metres; the shin is as long as the thigh

# Name, parent, place at rest, and the centre and half size of its box from there.
PARTS: list[tuple[str, str, Vector, Vector, Vector]] = [
    ("hips", "", (0, HIPS, 0), (0, 0.02, 0), (0.15, 0.08, 0.09)),
    ("spine", "hips", (0, 1.05, 0), (0, 0.08, 0), (0.13, 0.09, 0.08)),
    ("chest", "spine", (0, 1.22, 0), (0, 0.13, 0), (0.16, 0.13, 0.1)),
    ("neck", "chest", (0, 1.48, 0), (0, 0.03, 0), (0.04, 0.04, 0.04)),
    ("head", "neck", (0, 1.56, 0), (0, 0.1, 0.01), (0.08, 0.11, 0.1)),
]
for side, x in (("left", 1), ("right", -1)):
    PARTS += [
        (f"{side}_upper_arm", "chest", (0.2 * x, 1.43, 0), (0, -0.14, 0), (0.04, 0.15, 0.04)),
        (f"{side}_lower_arm", f"{side}_upper_arm", (0.2 * x, 1.14, 0), (0, -0.13, 0), (0.035, 0.13, 0.035)),
        (f"{side}_hand", f"{side}_lower_arm", (0.2 * x, 0.88, 0), (0, -0.07, 0), (0.02, 0.07, 0.04)),
        (f"{side}_upper_leg", "hips", (0.09 * x, HIPS, 0), (0, -0.22, 0), (0.065, 0.21, 0.07)),
        (f"{side}_lower_leg", f"{side}_upper_leg", (0.09 * x, HIPS - THIGH, 0), (0, -0.21, 0), (0.05, 0.21, 0.05)),
        (f"{side}_foot", f"{side}_lower_leg", (0.09 * x, ANKLE, 0), (0, -0.04, 0.06), (0.045, 0.04, 0.12)),
    ]
NAMES = [part[0] for part in PARTS]
FACES = (0, 1, 3, 0, 3, 2, 4, 7, 5, 4, 6, 7, 0, 5, 1, 0, 4, 5, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 7, 3, 1, 5, 7)

# Seconds a loop, metres a second, share of the loop on the ground, the feet's lift, the hips' drop, elbows' bend.
GAITS = {
    "Idle": (2, 0, 1, 0, 0.01, 0.15),
    "Walk": (1, 1.2, 0.6, 0.08, 0.06, 0.3),
    "Run": (0.68, 4, 0.3, 0.3, 0.1, 1.4),
    "Jump": (1, 0, 0, 0.25, 0, 1),
}

data = bytearray()
views: list[object] = []
accessors: list[object] = []


def add(rows: Sequence[Sequence[float]], kind: str, code: str = "f") -> int:
    packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
    views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
    data.extend(packed)
    columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}{code}", packed), strict=True))
    bounds = {"min": [min(c) for c in columns], "max": [max(c) for c in columns]}
    component = 5126 if code == "f" else 5123
    layout = {"bufferView": len(accessors), "componentType": component, "count": len(rows), "type": kind}
    accessors.append(layout | bounds)
    return len(accessors) - 1


def pitches(gait: str, phase: float) -> tuple[float, dict[str, float]]:
    """The hips' height, and radians about +X by joint."""
    seconds, speed, duty, lift, drop, elbow = GAITS[gait]
    height = HIPS - drop * (1 + 0.4 * math.cos(4 * math.pi * (phase - (0.15 if gait == "Run" else 0.05))))
    stride, angles = speed * seconds * duty, {"spine": 0.04 * speed, "head": -0.03 * speed}
    for name, own in (("left", phase % 1), ("right", (phase + 0.5) % 1)):
        swing = max(own - duty, 0) / (1 - duty or 1)
        ahead = stride * (0.5 - own / duty if own < duty else -0.5 * math.cos(math.pi * swing))
        down = height - ANKLE - lift * (1 if gait == "Jump" else math.sin(math.pi * swing))
        fold = math.acos(min(math.hypot(ahead, down) / (2 * THIGH), 1))
        thigh = -math.atan2(ahead, down) - fold
        angles |= {f"{name}_upper_leg": thigh, f"{name}_lower_leg": 2 * fold, f"{name}_foot": -thigh - 2 * fold}
        arm = 0.35 * math.sqrt(speed) * math.cos(2 * math.pi * own)
        angles |= {f"{name}_upper_arm": arm, f"{name}_lower_arm": -elbow}
    return height, angles


def clip(gait: str) -> object:
    frames = [pitches(gait, key / (KEYS - 1)) for key in range(KEYS)]
    times = add([[GAITS[gait][0] * key / (KEYS - 1)] for key in range(KEYS)], "SCALAR")
    tracks = [(0, "translation", add([(0, height, 0) for height, _ in frames], "VEC3"))]
    for name in frames[0][1]:
        turns = [(math.sin(angles[name] / 2), 0, 0, math.cos(angles[name] / 2)) for _, angles in frames]
        tracks.append((NAMES.index(name), "rotation", add(turns, "VEC4")))
    return {
        "name": gait,
        "samplers": [{"input": times, "output": values} for _, _, values in tracks],
        "channels": [{"sampler": i, "target": {"node": n, "path": path}} for i, (n, path, _) in enumerate(tracks)],
    }


def node(name: str, parent: str, place: Vector) -> object:
    above = PARTS[NAMES.index(parent)][2] if parent else (0, 0, 0)
    children = [i for i, part in enumerate(PARTS) if part[1] == name]
    offset = [a - b for a, b in zip(place, above, strict=True)]
    return {"name": name, "translation": offset, **({"children": children} if children else {})}


def main(path: str) -> None:
    corners = [
        [place[i] + centre[i] + half[i] * (1 if corner >> (2 - i) & 1 else -1) for i in range(3)]
        for _, _, place, centre, half in PARTS
        for corner in range(8)
    ]
    attributes = {
        "POSITION": add(corners, "VEC3"),
        "JOINTS_0": add([(i // 8, 0, 0, 0) for i in range(len(corners))], "VEC4", "H"),
        "WEIGHTS_0": add([(1, 0, 0, 0)] * len(corners), "VEC4"),
    }
    indices = add([[8 * box + corner] for box in range(len(PARTS)) for corner in FACES], "SCALAR", "H")
    binds = add([(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(-v for v in part[2]), 1) for part in PARTS], "MAT4")
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(PARTS)]}],
        "nodes": [*(node(*part[:3]) for part in PARTS), {"name": "body", "mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": indices}]}],
        "skins": [{"joints": list(range(len(PARTS))), "inverseBindMatrices": binds}],
        "animations": [clip(gait) for gait in GAITS],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    Path(path).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


if __name__ == "__main__":
    main(sys.argv[1])
