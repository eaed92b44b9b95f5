"""Run inside Blender, with FOLDER and BVH files after `--`: exports test files and writes down what Blender sees."""

import json
import pathlib
import sys

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's exporters still use it
folder, *captures = map(pathlib.Path, sys.argv[sys.argv.index("--") + 1 :])


def y_up(v):
    return [v.x, v.z, -v.y]


def heads(rig, frame):
    bpy.context.scene.frame_set(frame)
    return {bone.name: y_up(rig.matrix_world @ bone.head) for bone in rig.pose.bones}


def character():
    bpy.ops.object.armature_add(location=(0.2, 0.1, 0))
    rig = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    bone = rig.data.edit_bones[0]
    for name, tail in (("middle", (0.1, 0, 2)), ("top", (0, 0.2, 3))):
        parent, bone = bone, rig.data.edit_bones.new(name)
        bone.parent, bone.head, bone.tail, bone.roll = parent, parent.tail, tail, 0.7
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.mesh.primitive_uv_sphere_add(radius=1.5, location=(0.2, 0.1, 1.5), segments=8, ring_count=6)
    skin = bpy.context.object
    rig.select_set(True)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    for frame in range(13):
        for bone in rig.pose.bones:
            bone.rotation_mode, bone.rotation_euler = "XYZ", (0.05 * frame, 0.02 * frame, -0.03 * frame)
            bone.keyframe_insert("rotation_euler", frame=frame)
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 12
    seen = {"heads": heads(rig, 6)}
    posed = skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
    seen["vertices"] = [y_up(skin.matrix_world @ v.co) for v in posed.data.vertices]
    bpy.context.scene.frame_set(0)
    bpy.ops.export_scene.fbx(filepath=str(folder / "character.fbx"), bake_anim_simplify_factor=0)
    bpy.ops.export_scene.fbx(filepath=str(folder / "z_up.fbx"), bake_anim_simplify_factor=0, axis_up="Z",
                             axis_forward="Y", apply_scale_options="FBX_SCALE_ALL")
    return seen


def ground():
    bpy.ops.mesh.primitive_grid_add(size=8, x_subdivisions=4, y_subdivisions=4, rotation=(0.1, 0, 0))
    grid = bpy.context.object
    bpy.ops.wm.obj_export(filepath=str(folder / "ground.obj"))
    for text in (False, True):
        bpy.ops.export_mesh.stl(filepath=str(folder / f"ground{int(text)}.stl"), ascii=text)
        bpy.ops.export_mesh.ply(filepath=str(folder / f"ground{int(text)}.ply"), use_ascii=text)
    return [y_up(grid.matrix_world @ v.co) for v in grid.data.vertices]


def capture(path):
    from io_anim_bvh import import_bvh

    import_bvh.open = lambda name, mode: open(name)  # it asks for a mode that Python 3.11 dropped
    bpy.ops.import_anim.bvh(filepath=str(path), frame_start=1, rotate_mode="QUATERNION")
    return heads(bpy.context.object, 61)


def fresh(make, *arguments):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    return make(*arguments)


seen = {"character": fresh(character), "ground": fresh(ground), **{p.name: fresh(capture, p) for p in captures}}
(folder / "seen.json").write_text(json.dumps(seen))
