"""libsinew through ctypes: the structs and functions of include/sinew that the add-on uses."""

import ctypes
import functools
import platform
import sys
from ctypes import POINTER, c_bool, c_char_p, c_double, c_float, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any


class SinewError(Exception):
    """A fault in the user's set-up, with a message for them."""


def _struct(struct_name: str, /, **fields: Any) -> Any:
    return type(struct_name, (ctypes.Structure,), {"_fields_": list(fields.items())})


Vec3, Quat, Point = c_float * 3, c_float * 4, c_double * 3
Error = _struct("SinewError", status=c_int, message=ctypes.c_char * 508)
Placement = _struct("SinewPlacement", position=Point, rotation=Quat, scale=c_float)
SkeletonDef = _struct(
    "SinewSkeletonDef", size=c_size_t, joint_count=c_int, parents=c_void_p, rest=c_void_p, names=POINTER(c_char_p),
    skinned=c_void_p, vertex_count=c_int, vertices=c_void_p, up=Vec3, forward=Vec3, left_handed=c_bool,
    allocator=c_void_p,
)  # fmt: skip
MeshDef = _struct(
    "SinewMeshDef", size=c_size_t, vertex_count=c_int, vertices=c_void_p, triangle_count=c_int, indices=c_void_p,
    origin=Point, reversed=c_bool, two_sided=c_bool, allocator=c_void_p,
)  # fmt: skip
Ray = _struct("SinewRay", origin=Point, direction=Vec3, length=c_float, filter=c_uint32)
Sphere = _struct("SinewSphere", centre=Point, radius=c_float, filter=c_uint32)
Hit = _struct("SinewHit", distance=c_float, normal=Vec3, surface=c_uint32)
Nearest = _struct("SinewNearest", hit=Hit, offset=Vec3)
Cast = ctypes.CFUNCTYPE(None, c_void_p, POINTER(Ray), POINTER(Hit), c_int)
FindNearest = ctypes.CFUNCTYPE(None, c_void_p, POINTER(Sphere), POINTER(Nearest), c_int)
Place = ctypes.CFUNCTYPE(c_bool, c_void_p, c_uint32, POINTER(Placement))
Ground = _struct("SinewGround", size=c_size_t, context=c_void_p, cast=Cast, nearest=FindNearest, place=Place)
Job = _struct(
    "SinewJob", size=c_size_t, character=c_void_p, delta_time=c_float, clip_time=c_float, clip=c_void_p,
    input=c_void_p, pose=c_void_p, matrices=c_void_p,
)  # fmt: skip
Frame = _struct(
    "SinewFrame", size=c_size_t, scratch=c_void_p, scratch_size=c_size_t, ground=POINTER(Ground), stages=ctypes.c_uint,
    lane_width=c_int,
)  # fmt: skip
Body = _struct(
    "SinewBody", size=c_size_t, position=Point, rotation=Quat, velocity=Vec3, ground=Point, leg_length=c_float,
    leg_count=c_int, standing=c_bool, blocked=c_bool,
)  # fmt: skip
Route = _struct("SinewRoute", size=c_size_t, points=c_void_p, count=c_int, next=c_int)
Pole = _struct("SinewPole", mode=c_int, position=Vec3, angle=c_float)
Limb = _struct(
    "SinewLimb", size=c_size_t, joints=c_void_p, joint_count=c_int, middle=c_int, hinge=Vec3, limits=c_void_p
)  # fmt: skip
LimbGoal = _struct(
    "SinewLimbGoal", size=c_size_t, target=Vec3, pole=Pole, rotation=Quat, weight=c_float, rotation_weight=c_float,
    soften=c_float, stretch=c_float,
)  # fmt: skip
# An array would be passed by address, so an argument that C takes by value needs a struct.
Vec3Value = _struct("SinewVec3", x=c_float, y=c_float, z=c_float)
DrawLine = ctypes.CFUNCTYPE(None, c_void_p, POINTER(Point), POINTER(Point), c_int)

JOINT, SET, PROCESSOR, SETTING, TARGET, PARAMETER = range(6)
ENABLE, DISABLE, ENABLE_NOW, DISABLE_NOW = range(1, 5)
STAGE_BODY, STAGES_AFTER_BODY, ALL_STAGES = 1, 6, 0
POLE_POINT, POLE_ANGLE = 1, 2
WORD = 1e30

_P = c_void_p
# The result, then the arguments, less the prefix "sinew_".
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "settings_describe": (c_size_t, _P, c_size_t),
    "skeleton_create": (_P, _P, _P),
    "skeleton_destroy": (None, _P),
    "builder_create": (_P, _P, _P),
    "builder_destroy": (None, _P),
    "builder_read": (c_bool, _P, c_char_p, c_size_t, c_char_p, _P),
    "builder_propose": (c_bool, _P, _P, _P),
    "builder_write": (c_size_t, _P, _P, c_size_t),
    "rig_create": (_P, _P, _P, _P),
    "rig_destroy": (None, _P),
    "rig_warning": (c_char_p, _P, c_int),
    "rig_count": (c_int, _P, c_int),
    "rig_name": (c_char_p, _P, c_int, c_int),
    "rig_find": (c_int, _P, c_int, c_char_p, _P),
    "rig_scratch_size": (c_size_t, _P),
    "rig_snapshot_size": (c_size_t, _P),
    "character_create": (_P, _P, _P),
    "character_destroy": (None, _P),
    "character_root": (Placement, _P),
    "character_set_root": (c_bool, _P, _P, _P),
    "character_teleport": (c_bool, _P, _P, _P),
    "character_set_target": (c_bool, _P, c_int, _P, _P, _P),
    "character_set_parameter": (c_bool, _P, c_int, c_float, _P),
    "character_set": (c_bool, _P, c_int, _P, c_int, _P),
    "character_get": (c_int, _P, c_int, _P),
    "character_save": (c_bool, _P, _P, c_size_t, _P),
    "character_restore": (c_bool, _P, _P, c_size_t, _P),
    "character_draw": (None, _P, _P, c_int, DrawLine, _P),
    "character_switch_set": (c_bool, _P, c_int, c_int, _P),
    "update": (c_bool, _P, _P, c_int, _P),
    "mesh_create": (_P, _P, _P),
    "mesh_destroy": (None, _P),
    "mesh_ground": (POINTER(Ground), _P),
    "walker_body": (c_bool, _P, c_int, _P, _P),
    "walker_start": (c_bool, _P, c_int, _P, _P, _P),
    "walker_follow": (c_bool, _P, c_int, _P),
    "pole_angle": (c_bool, _P, c_int, Vec3Value, _P, _P),
    "limb_match": (c_bool, _P, _P, _P),
}


def library_path() -> Path:
    system, ending = {"win32": ("windows", "dll"), "darwin": ("macos", "dylib")}.get(sys.platform, ("linux", "so"))
    # Under emulation Windows names the machine, and only Python's own version says what the process is.
    machine = "amd64" if "AMD64" in sys.version else platform.machine().lower()
    processor = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}.get(machine, machine)
    return Path(__file__).parent / "lib" / f"{system}-{processor}" / f"libsinew.{ending}"


@functools.cache
def library() -> ctypes.CDLL:
    path = library_path()
    if not path.is_file():
        raise SinewError(f"This copy of Sinew has no library for {path.parent.name}; run `make blender` on one")
    loaded = ctypes.CDLL(str(path))
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(loaded, "sinew_" + name)
        function.restype, function.argtypes = result, arguments
    return loaded


def call(name: str, *arguments: Any) -> Any:
    """Calls sinew_NAME. Structs go by address where C wants a pointer."""
    function = getattr(library(), "sinew_" + name)
    return function(*(_by_address(*pair) for pair in zip(arguments, function.argtypes, strict=True)))


def _by_address(argument: Any, wanted: Any) -> Any:
    return ctypes.byref(argument) if wanted is _P and isinstance(argument, ctypes.Structure) else argument


def checked(name: str, *arguments: Any) -> Any:
    """Calls a function whose last argument is an error, and raises that."""
    error = Error()
    result = call(name, *arguments, error)
    if result is None or result is False or result == -1:
        raise SinewError(error.message.decode(errors="replace"))
    return result


def sized(struct: Any, **members: Any) -> Any:
    return struct(size=ctypes.sizeof(struct), **members)


def written(name: str, *arguments: Any) -> str:
    """The whole text of a function that writes as snprintf does."""
    buffer = ctypes.create_string_buffer(call(name, *arguments, None, 0) + 1)
    call(name, *arguments, buffer, len(buffer))
    return buffer.value.decode()
