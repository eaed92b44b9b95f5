"""Usage: demo_models.py FOLDER

Writes the demo's player, which has the examples' mannequin's skeleton and clips, and its hound."""

import json
import math
import struct
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import mannequin
from mannequin import Vector, add

SIDES, RINGS = 10, 3  # of a limb, and of each of its round ends
Bone = tuple[str, str, Vector]  # its name, its parent's and its place at rest
DARK, SKIN = (0.03, 0.035, 0.05), (0.8, 0.5, 0.35)
SUIT, TROUSERS = (0.9, 0.25, 0.04), (0.05, 0.12, 0.25)
COAT, CREAM = (0.5, 0.25, 0.08), (0.85, 0.75, 0.55)


@dataclass
class Limb:
    """A tapered capsule on one bone. It lies in a plane of constant x, and `width` stretches it across that."""

    bone: str
    start: Vector
    end: Vector
    radii: tuple[float, float]
    colour: Vector
    width: float = 1

    def vertices(self) -> Iterator[tuple[Vector, Vector]]:
        pitch = math.atan2(self.end[2] - self.start[2], self.end[1] - self.start[1])
        for ring in range(2 * RINGS + 2):
            far = ring > RINGS
            latitude = (ring - far - RINGS) * math.pi / 2 / RINGS
            (x, y, z), radius = (self.start, self.end)[far], self.radii[far]
            for side in range(SIDES):
                turn = math.tau * side / SIDES
                across, out = math.cos(latitude) * math.cos(turn), math.cos(latitude) * math.sin(turn)
                up = math.sin(latitude) * math.cos(pitch) - out * math.sin(pitch)
                ahead = math.sin(latitude) * math.sin(pitch) + out * math.cos(pitch)
                yield (x + across * radius * self.width, y + up * radius, z + ahead * radius), (across, up, ahead)


def player() -> tuple[list[Bone], list[Limb]]:
    at = {name: place for name, _, place, _, _ in mannequin.PARTS}
    limbs = [
        Limb("hips", (0, 0.95, 0), (0, 1.0, 0), (0.11, 0.1), TROUSERS, 1.45),
        Limb("spine", at["spine"], at["chest"], (0.1, 0.105), SUIT, 1.4),
        Limb("chest", at["chest"], (0, 1.37, 0), (0.11, 0.12), SUIT, 1.5),
        Limb("neck", at["neck"], at["head"], (0.045, 0.045), SKIN),
        Limb("head", (0, 1.64, 0.01), (0, 1.68, 0), (0.095, 0.105), SKIN, 0.9),
        Limb("head", (0, 1.68, 0.03), (0, 1.68, 0.075), (0.04, 0.04), DARK, 2.1),
        Limb("right_hand", (-0.2, 0.84, 0.05), (-0.2, 0.6, 0.05), (0.03, 0.022), DARK),
    ]
    for side, x in (("left", 1), ("right", -1)):
        for bone, end, radii, colour in (
            ("upper_arm", at[f"{side}_lower_arm"], (0.055, 0.042), SUIT),
            ("lower_arm", at[f"{side}_hand"], (0.042, 0.03), SUIT),
            ("hand", (0.2 * x, 0.79, 0), (0.03, 0.038), SKIN),
            ("upper_leg", at[f"{side}_lower_leg"], (0.08, 0.058), TROUSERS),
            ("lower_leg", (0.09 * x, 0.11, 0), (0.058, 0.042), TROUSERS),
        ):
            limbs.append(Limb(f"{side}_{bone}", at[f"{side}_{bone}"], end, radii, colour))
        limbs.append(Limb(f"{side}_foot", (0.09 * x, 0.05, -0.02), (0.09 * x, 0.035, 0.14), (0.05, 0.035), DARK, 1.1))
    return [part[:3] for part in mannequin.PARTS], limbs


def hound() -> tuple[list[Bone], list[Limb]]:
    bones: list[Bone] = []
    limbs: list[Limb] = []

    def chain(parent: str, names: str, x: float, joints: list[Vector], colour: Vector = COAT) -> None:
        """Each joint is its height, its distance ahead and its radius. The last only ends the chain."""
        for name, (y, z, radius), (end_y, end_z, end_radius) in zip(names.split(), joints, joints[1:], strict=False):
            bones.append((name, parent, (x, y, z)))
            tone = CREAM if name.endswith(("foot", "tail_4")) else colour
            limbs.append(Limb(name, (x, y, z), (x, end_y, end_z), (radius, end_radius), tone))
            parent = name

    trunk = [(0.58, -0.3, 0.11), (0.58, -0.1, 0.105), (0.56, 0.12, 0.14), (0.6, 0.3, 0.115), (0.76, 0.45, 0.085)]
    chain("", "hips spine chest neck head", 0, [*trunk, (0.76, 0.52, 0.08)])
    tail = [(0.63 + 0.05 * i, -0.38 - 0.08 * i, 0.035 - 0.004 * i) for i in range(5)]
    chain("hips", "tail_1 tail_2 tail_3 tail_4", 0, tail)
    limbs.append(Limb("head", (0, 0.74, 0.55), (0, 0.72, 0.67), (0.055, 0.04), CREAM))
    limbs.append(Limb("head", (0, 0.74, 0.69), (0, 0.74, 0.7), (0.02, 0.02), DARK))
    front = [(0.54, 0.25, 0.065), (0.35, 0.17, 0.04), (0.06, 0.24, 0.03), (0.03, 0.28, 0.03)]
    back = [(0.56, -0.3, 0.08), (0.36, -0.2, 0.048), (0.2, -0.37, 0.03), (0.06, -0.33, 0.03), (0.03, -0.29, 0.03)]
    for side, x in (("left", 0.09), ("right", -0.09)):
        chain("chest", "{0}_upper {0}_lower {0}_foot".format(f"{side}_front"), x, front)
        chain("hips", "{0}_upper {0}_lower {0}_hock {0}_foot".format(f"{side}_back"), x, back)
        limbs.append(Limb("head", (0.6 * x, 0.82, 0.45), (0.6 * x, 0.91, 0.43), (0.035, 0.008), DARK))
        limbs.append(Limb("head", (0.5 * x, 0.795, 0.565), (0.5 * x, 0.795, 0.57), (0.013, 0.013), DARK))
    return bones, limbs


def mesh(names: list[str], limbs: list[Limb]) -> object:
    corners = [(limb, *vertex) for limb in limbs for vertex in limb.vertices()]
    each = len(corners) // len(limbs)
    indices = [
        [first + ring + up + (side + over) % SIDES]
        for first in range(0, len(corners), each)
        for ring in range(0, each - SIDES, SIDES)
        for side in range(SIDES)
        for up, over in ((0, 0), (SIDES, 0), (0, 1), (0, 1), (SIDES, 0), (SIDES, 1))
    ]
    attributes = {
        "POSITION": add([position for _, position, _ in corners], "VEC3"),
        "NORMAL": add([normal for _, _, normal in corners], "VEC3"),
        "COLOR_0": add([limb.colour for limb, _, _ in corners], "VEC3"),
        "JOINTS_0": add([(names.index(limb.bone), 0, 0, 0) for limb, _, _ in corners], "VEC4", "H"),
        "WEIGHTS_0": add([(1, 0, 0, 0) for _ in corners], "VEC4"),
    }
    return {"primitives": [{"attributes": attributes, "indices": add(indices, "SCALAR", "H"), "material": 0}]}


def write(path: Path, bones: list[Bone], limbs: list[Limb], gaits: list[str]) -> None:
    mannequin.data.clear()
    mannequin.views.clear()
    mannequin.accessors.clear()
    names, places = [name for name, _, _ in bones], {"": (0.0, 0.0, 0.0)} | {name: at for name, _, at in bones}
    nodes: list[dict[str, object]] = [
        {"name": name, "translation": [a - b for a, b in zip(at, places[parent], strict=True)]}
        for name, parent, at in bones
    ]
    for node in nodes:
        if children := [i for i, bone in enumerate(bones) if bone[1] == node["name"]]:
            node["children"] = children
    binds = add([(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for _, _, (x, y, z) in bones], "MAT4")
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, len(bones)]}],
        "scene": 0,
        "nodes": [*nodes, {"name": "body", "mesh": 0, "skin": 0}],
        "skins": [{"joints": list(range(len(bones))), "inverseBindMatrices": binds}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.7}}],
        "meshes": [mesh(names, limbs)],
        **({"animations": [mannequin.clip(gait) for gait in gaits]} if gaits else {}),
        "bufferViews": mannequin.views,
        "accessors": mannequin.accessors,
        "buffers": [{"byteLength": len(mannequin.data)}],
    }
    text = json.dumps(document).encode()
    chunks = {b"JSON": text.ljust(len(text) + -len(text) % 4), b"BIN\0": bytes(mannequin.data)}
    body = b"".join(struct.pack("<I", len(chunk)) + kind + chunk for kind, chunk in chunks.items())
    path.write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    # A style must move, so the arms swing where the mannequin's jump holds one pose.
    mannequin.GAITS["Jump"] = (1, 1, 0, 0.25, 0, 1)
    write(Path(sys.argv[1], "player.glb"), *player(), list(mannequin.GAITS))
    write(Path(sys.argv[1], "hound.glb"), *hound(), [])
