"""The vertices that an armature moves, from which the library finds soles, the belly and the ends of limbs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from . import space
from .core import SKIN_VERTEX, Array

MOST_VERTICES = 60_000  # of one mesh; a denser one is thinned evenly


@contextmanager
def evaluated_mesh(owner: Any) -> Iterator[Any]:
    """With its modifiers. None for an object that has no geometry."""
    graph = bpy.context.evaluated_depsgraph_get()
    evaluated = owner.evaluated_get(graph)
    try:
        yield evaluated.to_mesh(preserve_all_data_layers=True, depsgraph=graph)
    finally:
        evaluated.to_mesh_clear()


def positions(mesh: Any) -> Array:
    points = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.vertices.foreach_get("co", points)
    return points.reshape(-1, 3)


def _bone_parent(owner: Any, armature: Any) -> str:
    while owner.parent and owner.parent != armature:
        owner = owner.parent
    return str(owner.parent_bone) if owner.parent and owner.parent_type == "BONE" else ""


def _is_deformed(owner: Any, armature: Any) -> bool:
    by_parent = owner.parent == armature and owner.parent_type == "ARMATURE"
    return by_parent or any(m.type == "ARMATURE" and m.object == armature for m in owner.modifiers)


def is_part_of(owner: Any, armature: Any) -> bool:
    return owner.type == "MESH" and (_is_deformed(owner, armature) or bool(_bone_parent(owner, armature)))


def _vertices_of(owner: Any, armature: Any, joints: dict[str, int]) -> Array:
    with evaluated_mesh(owner) as mesh:
        stride = 1 + len(mesh.vertices) // MOST_VERTICES
        points = positions(mesh)[::stride]
        skin = np.zeros(len(points), SKIN_VERTEX)
        skin["position"] = space.transformed(points, armature.matrix_world.inverted_safe() @ owner.matrix_world)
        if not _is_deformed(owner, armature):
            bone = _bone_parent(owner, armature)
            skin["joints"][:, 0], skin["weights"][:, 0] = joints.get(bone, 0), bone in joints
            return skin
        deforming = {bone.name for bone in armature.data.bones if bone.use_deform}
        of_group = {group.index: joints[group.name] for group in owner.vertex_groups if group.name in deforming}
        heaviest = [
            (sorted(((g.weight, of_group[g.group]) for g in vertex.groups if g.group in of_group), reverse=True)
             + [(0, 0)] * 4)[:4]
            for vertex in mesh.vertices[:][::stride]
        ]  # fmt: skip
    pairs = np.array(heaviest).reshape(-1, 4, 2)
    skin["weights"], skin["joints"] = pairs[..., 0], pairs[..., 1]
    return skin


def gather(armature: Any, joints: dict[str, int]) -> Array:
    """In the armature's space and rest pose."""
    owners = [owner for owner in bpy.data.objects if owner.users_scene and is_part_of(owner, armature)]
    if not owners:
        return np.zeros(0, SKIN_VERTEX)
    position = armature.data.pose_position
    armature.data.pose_position = "REST"
    try:
        skin: Array = np.concatenate([_vertices_of(owner, armature, joints) for owner in owners])
    finally:
        armature.data.pose_position = position
        bpy.context.view_layer.update()
    weighted: Array = skin[skin["weights"][:, 0] > 0]
    return weighted


def of_bare_bones(bones: list[Any], joints: list[int]) -> Array:
    """Stands in for a mesh, so that the tail of a leg's last bone still meets the ground."""
    shares = (0.02, 0.5, 1)
    skin = np.zeros(len(shares) * len(joints), SKIN_VERTEX)
    points = [bones[joint].head_local.lerp(bones[joint].tail_local, share) for joint in joints for share in shares]
    skin["position"] = np.array(points).reshape(-1, 3)
    skin["joints"][:, 0], skin["weights"][:, 0] = np.repeat(joints, len(shares)), 1
    return skin
