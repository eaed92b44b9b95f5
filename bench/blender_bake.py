"""Run by Blender, with SHOT.json and a number of runs after `--`: bakes the shot's limbs with IK constraints.

Prints "=" and the least CPU nanoseconds of the bake alone. Only the limbs' bones are baked, and the mesh is removed."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy

vars(numpy).setdefault("bool", bool)  # Blender 3.4's glTF importer still uses it
WORST_MISS = 1e-3


def z_up(position: list[float]) -> tuple[float, float, float]:
    return position[0], -position[2], position[1]


def constrain(armature: Any, limb: dict[str, Any], keys: list[dict[str, Any]], fps: int) -> None:
    target = bpy.data.objects.new(limb["target"], None)
    bpy.context.scene.collection.objects.link(target)
    for key in keys:
        target.location = z_up(key["position"])
        target.keyframe_insert("location", frame=round(key["time"] * fps))
    # Blender reaches with a bone's tail, which the importer may have put anywhere.
    bpy.ops.object.mode_set(mode="EDIT")
    bones = armature.data.edit_bones
    bones[limb["root"]].tail, bones[limb["middle"]].tail = bones[limb["middle"]].head, bones[limb["tip"]].head
    bpy.ops.object.mode_set(mode="POSE")
    solver = armature.pose.bones[limb["middle"]].constraints.new("IK")
    solver.target, solver.chain_count, solver.use_stretch = target, 2, False


def check(armature: Any, shot: dict[str, Any], limbs: list[dict[str, Any]]) -> None:
    for limb in limbs:
        tip = armature.pose.bones[limb["tip"]]
        tip.parent.constraints.remove(tip.parent.constraints[0])
        for key in shot["targets"][limb["target"]][:-1]:
            bpy.context.scene.frame_set(round(key["time"] * shot["fps"]))
            if math.dist(armature.matrix_world @ tip.head, z_up(key["position"])) > WORST_MISS:
                raise RuntimeError(f"{tip.name} misses its target at {key['time']} s")


def main(path: Path, runs: int) -> None:
    shot = json.loads(path.read_text())
    limbs = shot["rig"]["sets"][0]["processors"]
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path.parent / shot["model"]))
    for mesh in list(bpy.data.meshes):
        bpy.data.meshes.remove(mesh)
    armature = next(each for each in bpy.data.objects if each.type == "ARMATURE")
    bpy.context.view_layer.objects.active = armature
    for limb in limbs:
        constrain(armature, limb, shot["targets"][limb["target"]], shot["fps"])
    for bone in armature.pose.bones:
        bent = any(bone.name in (limb["root"], limb["middle"]) for limb in limbs)
        (bone if hasattr(bone, "select") else bone.bone).select = bent
    times = []
    for _ in range(runs):
        armature.animation_data_clear()
        start = time.process_time_ns()
        last = round(shot["duration"] * shot["fps"])
        bpy.ops.nla.bake(frame_start=0, frame_end=last, only_selected=True, visual_keying=True, bake_types={"POSE"})
        times.append(time.process_time_ns() - start)
    check(armature, shot, limbs)
    print(f"\n={min(times)}", flush=True)


main(Path(sys.argv[-2]), int(sys.argv[-1]))
