"""libsinew through ctypes: the functions of include/sinew that the add-on uses. The build writes structs.py."""

import ctypes
import functools
import platform
import sys
from ctypes import POINTER, c_bool, c_char_p, c_double, c_float, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from . import structs


class SinewError(Exception):
    """A fault in the user's set-up, with a message for them."""


DrawLine = ctypes.CFUNCTYPE(None, c_void_p, POINTER(c_double * 3), POINTER(c_double * 3), c_int)
CastRays = ctypes.CFUNCTYPE(None, c_void_p, POINTER(structs.Ray), POINTER(structs.Hit), c_int)

STAGES_AFTER_BODY, ALL_STAGES = structs.STAGE_IK | structs.STAGE_SECONDARY, 0
WORD = 1e30

_P = c_void_p
# The result, then the arguments, less the prefix "sinew_".
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "settings_describe": (c_size_t, _P, c_size_t),
    "skeleton_create": (_P, _P, _P),
    "skeleton_destroy": (None, _P),
    "clip_create": (_P, _P, _P),
    "clip_destroy": (None, _P),
    "clip_retarget": (_P, _P, _P),
    "clip_duration": (c_float, _P),
    "clip_sample": (None, _P, c_float, _P),
    "pose_matrices": (None, _P, _P, _P),
    "keys_reduce": (c_int, _P, _P),
    "keys_tolerances": (c_bool, _P, _P, c_float, _P, _P),
    "builder_add_clip": (c_bool, _P, c_char_p, _P, _P),
    "builder_create": (_P, _P, _P),
    "builder_destroy": (None, _P),
    "builder_read": (c_bool, _P, c_char_p, c_size_t, c_char_p, _P),
    "builder_propose": (c_bool, _P, _P, _P),
    "builder_write": (c_size_t, _P, _P, c_size_t),
    "rig_create": (_P, _P, _P, _P),
    "rig_destroy": (None, _P),
    "rig_warning": (c_char_p, _P, c_int),
    "rig_forward": (structs.Vec3, _P),
    "rig_count": (c_int, _P, c_int),
    "rig_name": (c_char_p, _P, c_int, c_int),
    "rig_find": (c_int, _P, c_int, c_char_p, _P),
    "rig_scratch_size": (c_size_t, _P),
    "rig_snapshot_size": (c_size_t, _P),
    "character_create": (_P, _P, _P),
    "character_destroy": (None, _P),
    "character_root": (structs.Placement, _P),
    "character_set_root": (c_bool, _P, _P, _P),
    "character_teleport": (c_bool, _P, _P, _P),
    "character_set_target": (c_bool, _P, c_int, _P, _P, _P),
    "character_set_parameter": (c_bool, _P, c_int, c_float, _P),
    "character_set": (c_bool, _P, c_int, _P, c_int, _P),
    "character_get": (c_int, _P, c_int, _P),
    "character_poll": (c_bool, _P, _P),
    "character_save": (c_bool, _P, _P, c_size_t, _P),
    "character_restore": (c_bool, _P, _P, c_size_t, _P),
    "character_draw": (None, _P, _P, c_int, DrawLine, _P),
    "character_switch_set": (c_bool, _P, c_int, c_int, _P),
    "update": (c_bool, _P, _P, c_int, _P),
    "mesh_create": (_P, _P, _P),
    "mesh_destroy": (None, _P),
    "mesh_group_create": (_P, c_int, _P, _P),
    "mesh_group_destroy": (None, _P),
    "mesh_group_add": (c_int, _P, _P, _P, _P),
    "mesh_group_move": (c_bool, _P, c_int, _P, _P),
    "mesh_group_ground": (_P, _P),
    "walker_body": (c_bool, _P, c_int, _P, _P),
    "walker_style": (c_bool, _P, c_int, c_int, _P, _P),
    "walker_analyse": (c_bool, _P, c_int, _P, _P, _P),
    "walker_start": (c_bool, _P, c_int, _P, _P, _P),
    "walker_advance": (c_bool, _P, c_int, _P, _P, _P),
    "walker_direct_foot": (c_bool, _P, c_int, c_int, _P, c_float, _P),
    "cycle_create": (_P, _P, _P),
    "cycle_destroy": (None, _P),
    "pole_angle": (c_bool, _P, c_int, structs.Vec3, _P, _P),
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
    error = structs.Error()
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
