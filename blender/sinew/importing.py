"""Borrows an animated armature from a file, through Blender's own importers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from . import actions
from .native import SinewError

_KINDS = ("objects", "armatures", "meshes", "actions", "materials", "images", "cameras", "lights", "collections")


def _import(path: Path) -> None:
    if not path.is_file():
        raise SinewError(f"{path}: there is no such file")
    try:
        if path.suffix.lower() == ".bvh":
            bpy.ops.import_anim.bvh(filepath=str(path), use_fps_scale=True)
        elif path.suffix.lower() == ".fbx":
            bpy.ops.import_scene.fbx(filepath=str(path))
        elif path.suffix.lower() in (".glb", ".gltf"):
            bpy.ops.import_scene.gltf(filepath=str(path))
        else:
            raise SinewError(f"{path}: choose a .bvh, .fbx, .glb or .gltf file, or import it and select its armature")
    except (RuntimeError, AttributeError) as error:
        causes = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location")]
        raise SinewError(f"{path}: Blender's importer failed: {causes[-1] if causes else 'no cause'}") from None


def _blocks() -> set[Any]:
    return {block for kind in _KINDS for block in getattr(bpy.data, kind)}


@contextmanager
def armature_in(path: Path) -> Iterator[tuple[Any, float]]:
    """A capture's armature and the length of its frames. The scene is then left as it was."""
    context, before = bpy.context, _blocks()
    rate, layer = context.scene.render, context.view_layer
    active, selected, fps, base = layer.objects.active, context.selected_objects, rate.fps, rate.fps_base
    mode = active.mode if active else "OBJECT"
    try:
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        _import(path)
        # The FBX importer gives the scene the file's frame rate.
        seconds, rate.fps, rate.fps_base = rate.fps_base / rate.fps, fps, base
        found = [o for o in bpy.data.objects if o not in before and o.type == "ARMATURE" and actions.assigned(o)]
        if not found:
            raise SinewError(f"{path}: it has no animated armature")
        layer.update()
        yield found[0], seconds
    finally:
        bpy.data.batch_remove(_blocks() - before)
        rate.fps, rate.fps_base, layer.objects.active = fps, base, active
        for owner in selected:
            owner.select_set(True)
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)
