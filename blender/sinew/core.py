"""The library's objects, owned by Python. Everything here is in the library's own space."""

import ctypes
import functools
import json
import re
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import native, structs
from .native import SinewError, call, checked, sized

Array = NDArray[Any]
Json = dict[str, Any]

SKIN_VERTEX: "np.dtype[Any]" = np.dtype(structs.SkinVertex)
# A SinewTransform is ten floats: translation, rotation as x, y, z, w, and scale.
IDENTITY = (0, 0, 0, 0, 0, 0, 1, 1, 1, 1)
PATHS = {structs.TRANSLATION: slice(0, 3), structs.ROTATION: slice(3, 7), structs.SCALE: slice(7, 10)}
_OWN_TEXT = "settings"


@functools.cache
def tables() -> dict[str, Json]:
    return {table["name"]: table for table in json.loads(native.written("settings_describe"))}


class _Owned:
    def __init__(self, kind: str, *arguments: Any, maker: str = "create") -> None:
        self.handle = checked(f"{kind}_{maker}", *arguments)
        # Unlike __del__, this keeps what the object was made from alive until it is destroyed.
        weakref.finalize(self, _destroy, kind, self.handle, vars(self).copy()).atexit = False


def _destroy(kind: str, handle: int, _needed: object) -> None:
    call(kind + "_destroy", handle)


class Skeleton(_Owned):
    def __init__(
        self, names: Sequence[str], parents: Sequence[int], rest: Array, skinned: Array, skin: Array, forward: Any
    ) -> None:
        self.rest = np.ascontiguousarray(rest, np.float32)
        parent_array, flags = np.array(parents, np.int32), np.ascontiguousarray(skinned, np.bool_)
        texts = (ctypes.c_char_p * len(names))(*(name.encode() for name in names))
        definition = sized(
            structs.SkeletonDef,
            joint_count=len(names),
            parents=parent_array.ctypes.data,
            rest=self.rest.ctypes.data,
            names=ctypes.addressof(texts),
            skinned=flags.ctypes.data,
            vertex_count=len(skin),
            vertices=skin.ctypes.data,
            forward=tuple(forward),
        )
        super().__init__("skeleton", definition)

    def matrices(self, pose: Array) -> Array:
        matrices = np.empty((len(pose), 4, 3), np.float32)
        call("pose_matrices", self.handle, pose.ctypes.data, matrices.ctypes.data)
        return matrices


class Clip(_Owned):
    def __init__(self, skeleton: Skeleton, joints: frozenset[int], maker: str, definition: Any) -> None:
        self.skeleton, self.joints = skeleton, joints
        super().__init__("clip", definition, maker=maker)
        self.duration: float = call("clip_duration", self.handle)

    @staticmethod
    def of(skeleton: Skeleton, times: Array, tracks: dict[tuple[int, int], Array]) -> "Clip":
        """`tracks` has a value for each time, by joint and path."""
        times = np.ascontiguousarray(times, np.float32)
        arrays = {key: np.ascontiguousarray(values, np.float32) for key, values in tracks.items()}
        rows = (structs.Channel * len(arrays))()
        for index, (key, values) in enumerate(arrays.items()):
            rows[index] = structs.Channel(*key, structs.LINEAR, len(times), times.ctypes.data, values.ctypes.data)
        where = ctypes.addressof(rows)
        definition = sized(structs.ClipDef, skeleton=skeleton.handle, channel_count=len(rows), channels=where)
        return Clip(skeleton, frozenset(joint for joint, _ in tracks), "create", definition)

    def retargeted(self, skeleton: Skeleton, own_tags: dict[str, int], tags: dict[str, int]) -> "Clip":
        lists = [(structs.Tag * len(t))(*(structs.Tag(n.encode(), j) for n, j in t.items())) for t in (own_tags, tags)]
        definition = sized(structs.RetargetDef, clip=self.handle, skeleton=skeleton.handle)
        definition.source_tag_count, definition.tag_count = map(len, lists)
        definition.source_tags, definition.tags = map(ctypes.addressof, lists)
        return Clip(skeleton, frozenset(range(len(skeleton.rest))), "retarget", definition)

    def sample(self, time: float, pose: Array) -> None:
        call("clip_sample", self.handle, time, pose.ctypes.data)


def key_tolerances(skeleton: Skeleton, moving: Array, distance: float) -> Array:
    """Both arrays are by joint and path."""
    tolerances = np.empty(moving.shape, np.float32)
    checked("keys_tolerances", skeleton.handle, moving.ctypes.data, distance, tolerances.ctypes.data)
    return tolerances


def reduce_keys(times: Array, values: Array, tolerance: float, rotation: bool, pinned: Array | None) -> list[Array]:
    """Which keys a cubic curve needs, and the slopes of all."""
    times, values = np.ascontiguousarray(times, np.float32), np.ascontiguousarray(values, np.float32)
    kept, slopes = np.zeros(len(times), np.bool_) if pinned is None else pinned.copy(), np.empty_like(values)
    keys = sized(structs.Keys, count=len(times), width=values.shape[1], rotation=rotation, tolerance=tolerance)
    keys.times, keys.values, keys.kept, keys.slopes = (array.ctypes.data for array in (times, values, kept, slopes))
    checked("keys_reduce", keys)
    return [kept, slopes]


class Builder(_Owned):
    def __init__(self, text: bytes = b'{"version": 1}', source: str = _OWN_TEXT) -> None:
        super().__init__("builder", None)
        checked("builder_read", self.handle, text, len(text), source.encode())

    def lend(self, clips: dict[str, Clip]) -> None:
        self._clips = clips
        for name, clip in clips.items():
            checked("builder_add_clip", self.handle, name.encode(), clip.handle)

    def text(self) -> str:
        return native.written("builder_write", self.handle)

    def document(self) -> Json:
        document: Json = json.loads(self.text())
        return document


def propose(skeleton: Skeleton, clips: dict[str, Clip] | None = None) -> Json:
    """What the clips move gets no spring."""
    builder = Builder()
    builder.lend(clips or {})
    checked("builder_propose", builder.handle, skeleton.handle)
    return builder.document()


class Rig(_Owned):
    def __init__(self, builder: Builder, skeleton: Skeleton) -> None:
        self.skeleton = skeleton
        super().__init__("rig", builder.handle, skeleton.handle)

    def find(self, kind: int, name: str) -> int:
        return int(checked("rig_find", self.handle, kind, name.encode()))

    def names(self, kind: int) -> list[str]:
        return [call("rig_name", self.handle, kind, i).decode() for i in range(call("rig_count", self.handle, kind))]

    def forward(self) -> tuple[float, float, float]:
        way = call("rig_forward", self.handle)
        return way.x, way.y, way.z

    def analyse(self, walker: int, clip: Clip) -> Any:
        """The error for a clip that is no cycle reads on from "it"."""
        style = sized(structs.Style)
        checked("walker_analyse", self.handle, walker, clip.handle, style)
        return style

    def warnings(self) -> list[str]:
        found: list[str] = []
        while warning := call("rig_warning", self.handle, len(found)):
            found.append(warning.decode(errors="replace"))
        return [_for_blender(warning) for warning in found]


def _for_blender(message: str) -> str:
    """A line of a text that the user never sees is no help to them, and the library knows only the clips it is lent."""
    message = message.replace("`sinew inspect`", "the Styles panel")
    message = re.sub(
        r"; (the cycles are .*|no other clip is one either)$", "; the Styles panel lists the cycles", message
    )
    return re.sub(rf"^{_OWN_TEXT}(, line \d+)?(, column \d+)?:\s*", "", message)


def compile_rig(document: Json, skeleton: Skeleton, clips: dict[str, Clip] | None = None) -> Rig:
    try:
        builder = Builder(json.dumps(document).encode())
        builder.lend(clips or {})
        return Rig(builder, skeleton)
    except SinewError as error:
        raise SinewError(_for_blender(str(error))) from None


class Mesh(_Owned):
    def __init__(self, vertices: Array, triangles: Array, two_sided: bool) -> None:
        origin = vertices.mean(axis=0, dtype=np.float64)
        points = np.ascontiguousarray(vertices - origin, np.float32)
        indices = np.ascontiguousarray(triangles, np.uint32)
        definition = sized(
            structs.MeshDef,
            vertex_count=len(points),
            vertices=points.ctypes.data,
            triangle_count=len(indices),
            indices=indices.ctypes.data,
            origin=tuple(origin),
            two_sided=two_sided,
        )
        super().__init__("mesh", definition)


class MeshGroup(_Owned):
    def __init__(self) -> None:
        self._meshes: list[Mesh] = []
        super().__init__("mesh_group", 0, None)
        self.ground: int = call("mesh_group_ground", self.handle)

    def add(self, mesh: Mesh, placement: Any = None) -> int:
        """A mesh with no placement never moves."""
        self._meshes.append(mesh)
        return int(checked("mesh_group_add", self.handle, mesh.handle, placement))

    def cast(self, origin: Sequence[float], direction: Sequence[float], length: float) -> float:
        """The distance to the first face, which is negative for a miss."""
        interface, hit = structs.Ground.from_address(self.ground), structs.Hit()
        native.CastRays(interface.cast)(interface.context, structs.Ray(tuple(origin), tuple(direction), length), hit, 1)
        return float(hit.distance)

    def move(self, surface: int, placement: Any) -> None:
        checked("mesh_group_move", self.handle, surface, placement)


class Character(_Owned):
    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        super().__init__("character", rig.handle)
        self.pose = rig.skeleton.rest.copy()
        self.matrices = np.zeros((len(self.pose), 4, 3), np.float32)
        self._scratch = ctypes.create_string_buffer(call("rig_scratch_size", rig.handle))
        self._snapshot = ctypes.create_string_buffer(call("rig_snapshot_size", rig.handle))

    def do(self, name: str, *arguments: Any) -> None:
        checked(name, self.handle, *arguments)

    def set(self, setting: int, values: Sequence[float]) -> None:
        self.do("character_set", setting, (ctypes.c_float * len(values))(*values), len(values))

    def get(self, setting: int) -> list[float]:
        values = (ctypes.c_float * 4)()
        count = call("character_get", self.handle, setting, values)
        return list(values)[:count]

    def root(self) -> Any:
        return call("character_root", self.handle)

    def body(self, walker: int) -> Any:
        body = sized(structs.Body)
        self.do("walker_body", walker, body)
        return body

    def styles(self, walker: int) -> dict[str, float]:
        """The weight of each."""
        found, style, index = dict[str, float](), sized(structs.Style), 0
        while call("walker_style", self.handle, walker, index, style, None):
            name = style.name.decode()
            found[name], index = found.get(name, 0) + style.weight, index + 1
        return found

    def update(self, delta_time: float, ground: int | None, stages: int = native.ALL_STAGES) -> None:
        """Changes `pose` in place, and fills `matrices`."""
        frame = sized(
            structs.Frame,
            scratch=ctypes.addressof(self._scratch),
            scratch_size=len(self._scratch),
            ground=ground,
            stages=stages,
        )
        pose, matrices = self.pose.ctypes.data, self.matrices.ctypes.data
        job = sized(structs.Job, character=self.handle, delta_time=delta_time, input=pose, pose=pose, matrices=matrices)
        checked("update", frame, job, 1)

    def events(self) -> list[Any]:
        """Each SinewEvent since the last call."""
        found = []
        while call("character_poll", self.handle, event := structs.Event()):
            found.append(event)
        return found

    def save(self) -> bytes:
        self.do("character_save", self._snapshot, len(self._snapshot))
        return self._snapshot.raw

    def restore(self, snapshot: bytes) -> None:
        self.do("character_restore", snapshot, len(snapshot))

    def lines(self) -> list[tuple[int, tuple[float, ...], tuple[float, ...]]]:
        """The library's debug drawing: a SinewLineKind and two ends for each line."""
        found = []
        line = native.DrawLine(lambda _, start, end, kind: found.append((kind, tuple(start[0]), tuple(end[0]))))
        call("character_draw", self.handle, self.matrices.ctypes.data, -1, line, None)
        return found


class Cycle(_Owned):
    """Each list has an entry for every frame of the loop, and one for its end."""

    def __init__(self, definition: Any, joint_count: int) -> None:
        super().__init__("cycle", definition)
        made = structs.Cycle.from_address(self.handle)
        count = made.frames + 1
        floats = (ctypes.c_float * (count * joint_count * len(IDENTITY))).from_address(made.poses)
        self.poses = list(np.array(floats, np.float32).reshape(count, joint_count, -1))
        self.roots = list((structs.Placement * count).from_address(made.roots))
        self.footfalls: list[int] = list((ctypes.c_uint64 * count).from_address(made.footfalls))
        self.speed: float = made.speed
        self.warning: str = (made.warning or b"").decode()


@functools.cache
def preset_values(preset: str) -> dict[str, float]:
    """The spring settings that some preset changes, with their values in this one."""
    skeleton = Skeleton(
        ["a", "b"],
        [-1, 0],
        np.array([IDENTITY, (0, 1, *IDENTITY[2:])]),
        np.ones(2),
        np.zeros(0, SKIN_VERTEX),
        (0, 0, 1),
    )
    settings = tables()["spring"]["settings"]
    names = [setting["name"] for setting in settings if setting["live"] and setting["type"] == "number"]
    values = {}
    for word in next(setting["words"] for setting in settings if setting["name"] == "preset"):
        spring = {"type": "spring", "root": "a", "preset": word}
        character = Character(compile_rig({"version": 1, "sets": [{"name": "s", "processors": [spring]}]}, skeleton))
        values[word] = {n: character.get(character.rig.find(structs.SETTING, f"s.spring.{n}"))[0] for n in names}
    return {name: value for name, value in values[preset].items() if any(v[name] != value for v in values.values())}
