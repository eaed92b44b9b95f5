"""Scenes for the tests, made as a user would make them."""

import contextlib
import io
import json
import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import addon_utils
import bpy
import numpy as np
from mathutils import Vector

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("SINEW_SHARED", ROOT.parent / "shared"))
PROGRAM = Path(os.environ["SINEW_BUILD"]) / "sinew"
needs_shared = unittest.skipUnless(SHARED.is_dir(), "needs the shared material")
FEET = ["front_foot.L", "front_foot.R", "back_foot.L", "back_foot.R"]


class Case(unittest.TestCase):
    """Starts from an empty scene. Blender only prints what a handler raises, so that is watched for."""

    def setUp(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.printed = stack.enter_context(contextlib.redirect_stderr(io.StringIO()))

    def tearDown(self):
        if "Traceback" in self.printed.getvalue():
            self.fail(self.printed.getvalue())

    def assert_close(self, a, b, tolerance):
        self.assertLess(np.abs(np.array(a) - np.array(b)).max(), tolerance)

    def assert_apart(self, a, b, distance):
        self.assertGreater(np.abs(np.array(a) - np.array(b)).max(), distance)

    def reopen(self):
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "scene.blend"))
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "scene.blend"))


def fault(armature):
    return sys.modules["sinew"].playback.faults.get(armature.name, "")


def command(*words):
    return subprocess.run([PROGRAM, *map(str, words)], check=True, capture_output=True, text=True).stdout


def motion(*words):
    """The shared material's own judge of a walk."""
    return subprocess.run(
        [SHARED / "tools/motion", *map(str, words)], check=True, capture_output=True, text=True
    ).stdout


def measure(baked, legs, ground):
    return json.loads(motion("measure", baked, "--legs", legs, "--ground", ground))


def imported(path, kind):
    bpy.ops.import_scene.gltf(filepath=str(path))
    return next(each for each in bpy.context.selected_objects if each.type == kind)


def play(armature, action, keep_pose=False):
    """Assigns an action, or None, as the Action Editor does."""
    data = armature.animation_data_create()
    data.action = action
    if action and hasattr(data, "action_slot"):
        data.action_slot = action.slots[0]
    for bone in () if keep_pose else armature.pose.bones:
        bone.matrix_basis.identity()
    bpy.context.view_layer.update()


def reports():
    """Blender prints what an operator reports."""
    return contextlib.redirect_stdout(io.StringIO())


def add(name, data=None, location=(0, 0, 0)):
    made = bpy.data.objects.new(name, data)
    made.location = location
    bpy.context.scene.collection.objects.link(made)
    return made


def select(active, *others):
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.update()
    for each in bpy.context.scene.objects:
        each.select_set(each == active or each in others)
    bpy.context.view_layer.objects.active = active


def select_bones(armature, *names):
    select(armature)
    bpy.ops.object.mode_set(mode="POSE")
    for bone in armature.pose.bones:
        (bone if hasattr(bone, "select") else bone.bone).select = bone.name in names


def armature(name, bones, connect=False):
    """`bones` holds a name, a parent, a head, a tail and perhaps a roll for each."""
    made = add(name, bpy.data.armatures.new(name))
    select(made)
    bpy.ops.object.mode_set(mode="EDIT")
    for bone_name, parent, head, tail, *roll in bones:
        bone = made.data.edit_bones.new(bone_name)
        bone.head, bone.tail, bone.roll = head, tail, sum(roll)
        bone.parent = made.data.edit_bones.get(parent)
        bone.use_connect = bool(connect and bone.parent and (bone.parent.tail - bone.head).length < 1e-6)
    bpy.ops.object.mode_set(mode="OBJECT")
    return made


def dog_bones(prefix="", x=0.0):
    """Legs about 1 long, facing -Y."""
    bones = [
        ("root", "", (0, 0.6, 0), (0, 0.6, 1)),
        ("hips", "root", (0, 0.6, 1), (0, 0, 1.05)),
        ("chest", "hips", (0, 0, 1.05), (0, -0.6, 1)),
        ("neck", "chest", (0, -0.6, 1), (0, -0.85, 1.3)),
        ("head", "neck", (0, -0.85, 1.3), (0, -1.2, 1.3)),
        ("tail1", "hips", (0, 0.7, 1), (0, 1, 1)),
        ("tail2", "tail1", (0, 1, 1), (0, 1.3, 1)),
        ("tail3", "tail2", (0, 1.3, 1), (0, 1.6, 1)),
    ]
    for end, parent, y, bend in (("front", "chest", -0.55, 0.15), ("back", "hips", 0.55, -0.15)):
        for side, out in (("L", 0.2), ("R", -0.2)):
            points = (out, y, 0.95), (out, y + bend, 0.5), (out, y, 0.08), (out, y - 0.15, 0)
            names = [parent, *(f"{end}_{part}.{side}" for part in ("thigh", "shin", "foot"))]
            bones += [(names[i + 1], names[i], points[i], points[i + 1]) for i in range(3)]
    shift = Vector((x, 0, 0))
    return [(prefix + n, p and prefix + p, Vector(head) + shift, Vector(tail) + shift) for n, p, head, tail in bones]


def dog(name="Dog", connect=False):
    return armature(name, dog_bones(), connect)


def rigify(kind):
    addon_utils.enable("rigify", default_set=True)
    getattr(bpy.ops.object, f"armature_{kind}_metarig_add")()
    bpy.ops.pose.rigify_generate()
    return bpy.context.object


def ik_dog():
    """As people rig by hand: every bone has Deform on, and the feet copy their controls' rotation."""
    bones = dog_bones()
    for name, _, head, tail in [bone for bone in bones if bone[0] in FEET]:
        bones.append((f"handle {name}", "root", head, tail))
    dog = armature("Dog", bones)
    for name in FEET:
        foot = dog.pose.bones[name]
        solver, copy = foot.parent.constraints.new("IK"), foot.constraints.new("COPY_ROTATION")
        solver.chain_count = 2
        solver.target = copy.target = dog
        solver.subtarget = copy.subtarget = f"handle {name}"
    return dog


def hills(size=12.0, height=0.15, wave=1.1):
    count = 60
    xs = np.linspace(-size, size, count)
    points = [(x, y, height * math.sin(wave * x + 1) * math.sin(wave * y)) for y in xs for x in xs]
    corners = [row * count + column for row in range(count - 1) for column in range(count - 1)]
    mesh = bpy.data.meshes.new("Hills")
    mesh.from_pydata(points, [], [(i, i + 1, i + count + 1, i + count) for i in corners])
    return add("Hills", mesh)


def height_above(ground, point):
    local = ground.matrix_world.inverted() @ Vector(point)
    return local.z - ground.ray_cast(local + Vector((0, 0, 5)), (0, 0, -1))[1].z


def path(points, kind="POLY", loop=False):
    curve = bpy.data.curves.new("Path", "CURVE")
    curve.dimensions = "3D"
    spline = curve.splines.new(kind)
    knots = spline.bezier_points if kind == "BEZIER" else spline.points
    knots.add(len(points) - 1)
    for knot, point in zip(knots, points, strict=True):
        knot.co = point if kind == "BEZIER" else (*point, 1)
        if kind == "BEZIER":
            knot.handle_left_type = knot.handle_right_type = "AUTO"
    spline.use_cyclic_u, spline.use_endpoint_u, spline.order_u = loop, True, 4
    return add("Path", curve)


def key(owner, name, values):
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def curves(owner):
    """Those of its action, by path and index."""
    return {(curve.data_path, curve.array_index): curve for curve in sys.modules["sinew"].actions.assigned(owner)}


def walk(walker, *others):
    select(walker, *others)
    bpy.ops.sinew.walk()
    assert not fault(walker), fault(walker)
    return walker.sinew.processors[0].walker


def at(frame, walker, names=None, end="head"):
    """Where bones are in the world."""
    bpy.context.scene.frame_set(math.floor(frame), subframe=frame % 1)
    posed = walker.pose.bones
    return np.array([walker.matrix_world @ getattr(posed[name], end) for name in names or posed.keys()])


def footing(walker, ground, names, frames, contact):
    """For the tails of some bones: the most that one slides on the ground as a share of its travel, the least share
    of the time that one is down, and the deepest that one sinks."""
    tracks, heights = [], []
    for frame in frames:
        tracks.append(at(frame, walker, names, "tail"))
        heights.append([height_above(ground, point) for point in tracks[-1]])
        tracks[-1] = [ground.matrix_world.inverted() @ Vector(point) for point in tracks[-1]]
    steps, heights = np.linalg.norm(np.diff(np.array(tracks)[..., :2], axis=0), axis=2), np.array(heights)
    down = (heights[1:] < contact) & (heights[:-1] < contact)
    return ((steps * down).sum(axis=0) / steps.sum(axis=0)).max(), down.mean(axis=0).min(), -heights.min()
