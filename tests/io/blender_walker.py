"""Run inside Blender, with FOLDER after `--`: exports a skinned biped as FBX and as COLLADA."""

import pathlib
import sys

import bpy
from mathutils import Vector

folder = pathlib.Path(sys.argv[-1])
# Name, parent, head and tail. Blender's Z is up, and a character faces -Y.
BONES = [("hips", None, (0, 0, 1), (0, 0, 1.2)), ("spine", "hips", (0, 0, 1.2), (0, 0, 1.5)),
         ("head", "spine", (0, 0, 1.5), (0, 0, 1.75))]
for side, x in (("L", 0.12), ("R", -0.12)):
    BONES += [(f"thigh.{side}", "hips", (x, 0, 0.98), (x, -0.03, 0.53)),
              (f"shin.{side}", f"thigh.{side}", (x, -0.03, 0.53), (x, 0, 0.08)),
              (f"foot.{side}", f"shin.{side}", (x, 0, 0.08), (x, -0.16, 0.04))]

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.object.armature_add(enter_editmode=True)
rig = bpy.context.object
bones = rig.data.edit_bones
bones.remove(bones[0])
for name, parent, head, tail in BONES:
    bone = bones.new(name)
    bone.parent, bone.head, bone.tail = parent and bones[parent], head, tail
bpy.ops.object.mode_set(mode="OBJECT")

for name, _, head, tail in BONES:
    middle, size = (Vector(head) + Vector(tail)) / 2, (0.1, 0.1, abs(head[2] - tail[2]))
    if name.startswith("foot"):
        middle, size = (head[0], -0.07, 0.04), (0.1, 0.24, 0.08)
    bpy.ops.mesh.primitive_cube_add(size=1, location=middle, scale=size)
    bpy.context.object.vertex_groups.new(name=name).add(range(8), 1, "REPLACE")
bpy.ops.object.select_by_type(type="MESH")
bpy.ops.object.join()
bpy.ops.object.transform_apply()
bpy.context.object.parent = rig
bpy.context.object.modifiers.new("skin", "ARMATURE").object = rig

bpy.ops.export_scene.fbx(filepath=str(folder / "biped.fbx"))
bpy.ops.wm.collada_export(filepath=str(folder / "biped.dae"))
