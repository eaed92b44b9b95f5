"""Writes small FBX files, as text or binary. Run it to write the fuzzer's seeds into a folder."""

import pathlib
import struct
import sys
import zlib

SECOND = 46186158000
IDENTITY = [1.0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
LINEAR, STEP, AUTO = 0x4, 0x2, 0x6108


def record(name, *values, inside=()):
    return name, values, list(inside)


def properties(**given):
    """An underscore in a name stands for a space."""
    return record("Properties70", inside=[
        record("P", name.replace("_", " "), "", "", "", *(value if isinstance(value, tuple) else [value]))
        for name, value in given.items()])


def as_text(item):
    name, values, inside = item
    words = [f'"{v}"' if isinstance(v, str) else f"*{len(v)} {{a: {','.join(map(str, v))}}}" if isinstance(v, list)
             else str(v) for v in values]
    return f"{name}: {','.join(words)}" + (" {\n" + "".join(map(as_text, inside)) + "}\n" if inside else "\n")


def packed(value):
    if isinstance(value, str):
        text = "\0\1".join(reversed(value.split("::"))).encode()
        return b"S" + struct.pack("<I", len(text)) + text
    if not isinstance(value, list):
        return struct.pack("<cq", b"L", value) if isinstance(value, int) else struct.pack("<cd", b"D", value)
    whole = all(isinstance(number, int) for number in value)
    data = struct.pack(f"<{len(value)}{'q' if whole else 'd'}", *value)
    data, deflated = (zlib.compress(data), 1) if len(value) > 12 else (data, 0)
    return struct.pack("<cIII", b"l" if whole else b"d", len(value), deflated, len(data)) + data


def as_binary(items, start):
    data = b""
    for name, values, inside in items:
        own = b"".join(map(packed, values))
        body = bytes([len(name)]) + name.encode() + own
        body += as_binary(inside, start + len(data) + 12 + len(body)) if inside else b""
        data += struct.pack("<III", start + len(data) + 12 + len(body), len(values), len(own)) + body
    return data + bytes(13)


class Scene:
    """In metres. Each method gives the id of what it adds."""

    def __init__(self):
        self.objects, self.links = [], []

    def add(self, kind, name, subtype, *inside, to=None, slot=None):
        self.objects.append(record(kind, len(self.objects) + 1, f"{kind}::{name}", subtype, inside=inside))
        if to is not None:
            self.link(len(self.objects), to, slot)
        return len(self.objects)

    def link(self, source, target, slot=None):
        self.links.append(record("C", "OP", source, target, slot) if slot else record("C", "OO", source, target))

    def node(self, name, parent=0, kind="LimbNode", **given):
        return self.add("Model", name, kind, properties(**given), to=parent)

    def polygon(self, node, points, *inside):
        corners = [*range(len(points) - 1), -len(points)]
        return self.add("Geometry", "", "Mesh", record("Vertices", [float(x) for p in points for x in p]),
                        record("PolygonVertexIndex", corners), *inside, to=node)

    def shape(self, geometry, name, points, moves, *inside):
        deformer = self.add("Deformer", "", "BlendShape", to=geometry)
        channel = self.add("Deformer", name, "BlendShapeChannel", *inside, to=deformer)
        self.add("Geometry", name, "Shape", record("Indexes", points), record("Vertices", moves), to=channel)
        return channel

    def take(self, name, start=0, stop=1):
        return self.add("AnimationStack", name, "", properties(LocalStart=start * SECOND, LocalStop=stop * SECOND))

    def layer(self, take, **given):
        return self.add("AnimationLayer", "", "", properties(**given), to=take)

    def curve(self, layer, target, slot, axis, keys, flags=LINEAR, *inside):
        holder = self.add("AnimationCurveNode", "", "", to=layer)
        self.link(holder, target, slot)
        self.add("AnimationCurve", "", "", record("KeyTime", [int(time * SECOND) for time in keys]),
                 record("KeyValueFloat", [float(value) for value in keys.values()]), record("KeyAttrFlags", [flags]),
                 record("KeyAttrDataFloat", [0, 0, 0, 0]), record("KeyAttrRefCount", [len(keys)]), *inside,
                 to=holder, slot=f"d|{axis}")

    def write(self, path, binary=False):
        items = [record("GlobalSettings", inside=[properties(UnitScaleFactor=100.0)]),
                 record("Objects", inside=self.objects), record("Connections", inside=self.links)]
        path.write_bytes(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400) + as_binary(items, 27) if binary
                         else ("; FBX 7.4.0 project file\n" + "".join(map(as_text, items))).encode())
        return path


def everything():
    scene = Scene()
    hip = scene.node("hip", Lcl_Scaling=(1, 2, 1), RotationPivot=(1, 0, 0), PreRotation=(0, 0, 30), RotationOrder=2)
    knee = scene.node("knee", hip, InheritType=2, Lcl_Translation=(0, 1, 0))
    body = scene.node("body", kind="Mesh", GeometricScaling=(-1, 1, 1))
    scene.polygon(scene.node("proxy", kind="Mesh", Show=0, Visibility=0.0), [(0, 0, 0), (1, 0, 0), (0, 1, 0)])
    by_point = record("MappingInformationType", "ByVertice")
    geometry = scene.polygon(body, [(0, 0, 0), (2, 0, 0), (1, 1, 0), (2, 2, 0), (0, 2, 0)],
                             record("LayerElementNormal", inside=[by_point, record("Normals", [0, 0, 1.0] * 5)]),
                             record("LayerElementUV", inside=[by_point, record("UV", [0, 1.0]),
                                                              record("UVIndex", [0] * 5)]))
    material = scene.add("Material", "skin", "", properties(Opacity=0.5), to=body)
    texture = scene.add("Texture", "", "", to=material, slot="DiffuseColor")
    scene.link(texture, material, "TransparentColor")
    scene.add("Video", "", "", record("Filename", "a.png"),
              record("Content", "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"), to=texture)
    cluster = scene.add("Deformer", "", "Cluster", record("Indexes", [0, 1]), record("Weights", [1.0, 0.5]),
                        record("Transform", IDENTITY), to=scene.add("Deformer", "", "Skin", to=geometry))
    scene.link(knee, cluster)
    take = scene.take("move")
    base = scene.layer(take)
    scene.curve(base, hip, "Lcl Rotation", "Z", {0: 0, 0.1: 20, 0.2: 90}, AUTO,
                record("Post-Extrapolation", inside=[record("Type", "M"), record("Repetition", 2)]))
    smile = scene.shape(geometry, "smile", [2, 3], [0, 0, 1.0] * 2, record("FullWeights", [100.0, 50]),
                        record("DeformPercent", 10.0))
    scene.curve(base, smile, "DeformPercent", "X", {0: 0, 0.2: 100}, STEP)
    scene.curve(scene.layer(take, Weight=50.0), hip, "Lcl Scaling", "X", {0: 1, 0.2: 2})
    return scene


def biped(turns):
    """Bound standing, with a vertex by each joint. Its nodes are turned about X by `turns`, and its take nods."""
    bones = {"hips": (None, 0, 1, 0), "spine": ("hips", 0, 1.3, 0), "head": ("spine", 0, 1.6, 0)}
    for side, x in (("l", 0.1), ("r", -0.1)):
        bones |= {f"thigh_{side}": ("hips", x, 0.95, 0), f"calf_{side}": (f"thigh_{side}", x, 0.5, 0.02),
                  f"foot_{side}": (f"calf_{side}", x, 0.08, 0), f"toe_{side}": (f"foot_{side}", x, 0.02, 0.14)}
    scene, ids = Scene(), {None: 0}
    points = [(x, y - 0.02, z + 0.04) for _, x, y, z in bones.values()]
    geometry = scene.polygon(scene.node("body", kind="Mesh"), points)
    skin = scene.add("Deformer", "", "Skin", to=geometry)
    for point, (name, (parent, *at)) in enumerate(bones.items()):
        offset = tuple(round(at[i] - (bones[parent][i + 1] if parent else 0), 2) for i in range(3))
        ids[name] = scene.node(name, ids[parent], Lcl_Translation=offset, Lcl_Rotation=(turns.get(name, 0), 0, 0))
        scene.link(ids[name], scene.add("Deformer", "", "Cluster", record("Indexes", [point]), record("Weights", [1]),
                                        record("Transform", IDENTITY[:12] + [-a for a in at] + [1]), to=skin))
    scene.curve(scene.layer(scene.take("nod")), ids["head"], "Lcl Rotation", "X", {0: 0, 0.04: 20})
    return scene


if __name__ == "__main__":
    everything().write(pathlib.Path(sys.argv[1]) / "text.fbx")
    everything().write(pathlib.Path(sys.argv[1]) / "binary.fbx", binary=True)
    biped({"thigh_l": -90}).write(pathlib.Path(sys.argv[1]) / "posed.fbx")
