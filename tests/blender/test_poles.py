"""The tools for Blender's own IK, judged by Blender's own solver."""

import random
import sys

import bpy
import numpy as np
import scenes
from mathutils import Euler, Matrix, Vector


def direction(chance):
    return Vector([chance.gauss(0, 1) for _ in range(3)]).normalized()


def limb(chance, count=2, pole=True, prefixes=("",)):
    """A random bent chain with random rolls on a random object, with its target at its tip."""
    points, along = [direction(chance)], direction(chance)
    for _ in range(count):
        points.append(points[-1] + along * chance.uniform(0.5, 1.2))
        side = along.cross(direction(chance)).normalized()
        along = Matrix.Rotation(chance.uniform(0.2, 1.6 / (count - 1)), 3, side) @ along
    bones, rolls = [("base", "", (0, 0, 0), direction(chance))], [chance.uniform(-3, 3) for _ in points]
    for prefix in prefixes:
        names = ["base", *(f"{prefix}bone{i}" for i in range(count))]
        bones += [(names[i + 1], names[i], points[i], points[i + 1], rolls[i]) for i in range(count)]
    line = (points[-1] - points[0]).normalized()
    place = points[1] + line.cross(direction(chance)).normalized() * 3
    bones += [(name, "", head, head + direction(chance)) for name, head in (("target", points[-1]), ("pole", place))]
    rig = scenes.armature("Limb", bones)
    rig.matrix_world = Matrix.LocRotScale(direction(chance), Euler(direction(chance) * 3), [chance.uniform(0.5, 2)] * 3)
    solver = rig.pose.bones[f"bone{count - 1}"].constraints.new("IK")
    solver.chain_count, solver.target, solver.subtarget, solver.use_stretch = count, rig, "target", False
    if pole:
        solver.pole_target, solver.pole_subtarget = rig, "pole"
    scenes.select_bones(rig, "bone0")
    return rig, solver


def matrices(rig, prefix="bone"):
    bpy.context.view_layer.update()
    return np.array([bone.matrix for bone in rig.pose.bones if bone.name.startswith(prefix)])


def from_rest(rig):
    return np.abs(matrices(rig) - [bone.matrix_local for bone in rig.data.bones if bone.name.startswith("bone")]).max()


class Poles(scenes.Case):
    def test_fix_pole_angle_leaves_random_rigs_at_rest(self):
        chance, before, after = random.Random(1), [], []
        for number in range(120):
            rig, solver = limb(chance, count=2 + number % 3)
            if number % 4 == 0:
                place = rig.matrix_world @ rig.data.bones["pole"].head_local
                solver.pole_target = scenes.add("Pole", location=place)
            before.append(from_rest(rig))
            bpy.ops.sinew.fix_pole_angle()
            after.append(from_rest(rig))
            bpy.ops.object.mode_set(mode="OBJECT")
            bpy.data.objects.remove(rig)
        print(f"worst {max(after):.2g}", end=" ", file=sys.__stderr__)
        self.assertGreater(np.median(before), 0.5)
        self.assertLess(max(after), 1e-3)

    def test_fix_pole_angle_goes_by_the_rest_pose_and_without_use_tail(self):
        rig, solver = limb(random.Random(2), count=3)
        solver.use_tail, solver.chain_count = False, 2
        solver.target = scenes.add("Target", location=rig.matrix_world @ rig.data.bones["bone2"].head_local)
        rig.pose.bones["pole"].location = rig.pose.bones["base"].location = (1, 2, 3)
        bpy.ops.sinew.fix_pole_angle()
        rig.pose.bones["pole"].location = rig.pose.bones["base"].location = (0, 0, 0)
        self.assertLess(from_rest(rig), 1e-3)

    def test_add_pole_in_front_of_the_bend_or_at_the_cursor(self):
        chance = random.Random(3)
        for number in range(12):
            rig, solver = limb(chance, count=2 + number % 3, pole=False)
            cursor = bpy.context.scene.cursor.location = direction(chance) * 9
            bpy.ops.sinew.add_pole(at_cursor=number % 2 == 1)
            self.assertLess(from_rest(rig), 1e-3)
            bones = rig.data.bones
            pole = bones[rig.pose.bones[f"bone{1 + number % 3}"].constraints[0].pole_subtarget]
            self.assertFalse(pole.use_deform)
            if number % 2:
                self.assert_close(rig.matrix_world @ pole.head_local, cursor, 1e-4)
            elif number % 3 == 0:
                root, line = bones["bone0"].head_local, bones["target"].head_local - bones["bone0"].head_local
                self.assertLess(
                    line.cross(pole.head_local - root).angle(line.cross(bones["bone1"].head_local - root)), 1e-2
                )

    def test_a_straight_limb_gets_a_pole_where_it_would_bend_and_a_warning(self):
        for ends, way in (([(0.1, 0, z) for z in (1, 0.5, 0)], -1), ([(x, 0, 1.4) for x in (0.2, 0.5, 0.8)], 1)):
            bones = [
                ("spine", "", (0, 0, 1), (0, 0, 1.5)),
                ("target", "", ends[2], Vector(ends[2]) - Vector((0, 0.1, 0))),
            ]
            bones += [("bone0", "spine", *ends[:2], 0.7), ("bone1", "bone0", *ends[1:], 0.7)]
            rig = scenes.armature("Straight", bones)
            solver = rig.pose.bones["bone1"].constraints.new("IK")
            solver.chain_count, solver.target, solver.subtarget = 2, rig, "target"
            rig.sinew.forward = "-Y"
            with scenes.reports() as said:
                bpy.ops.sinew.add_pole()
            self.assertRegex(said.getvalue(), "Warning: .*dead straight.*slight bend")
            self.assert_close(
                (rig.data.bones["bone1_pole"].head_local - Vector(ends[1])).normalized(), (0, way, 0), 1e-4
            )
            self.assertLess(from_rest(rig), 1e-3)

    def test_snap_ik_to_fk_on_one_chain(self):
        chance = random.Random(4)
        for _ in range(20):
            rig, solver = limb(chance)
            solver.influence, solver.pole_angle = 0, chance.uniform(-3, 3)
            for name in ("base", "bone0", "bone1"):
                rig.pose.bones[name].rotation_quaternion = Euler(direction(chance) * 0.5).to_quaternion()
            posed = matrices(rig)
            bpy.ops.sinew.snap_ik_to_fk()
            solver.influence = 1
            self.assert_close(matrices(rig), posed, 1e-3)

    def test_snap_ik_to_fk_across_two_chains(self):
        chance = random.Random(5)
        for _ in range(10):
            rig, _ = limb(chance, prefixes=("", "fk ", "skin "))
            bpy.ops.sinew.fix_pole_angle()
            posed = rig.pose.bones
            for number, prefix in ((0, "fk "), (0, ""), (1, "fk "), (1, "")):
                copy = posed[f"skin bone{number}"].constraints.new("COPY_TRANSFORMS")
                copy.target, copy.subtarget = rig, f"{prefix}bone{number}"
            upper, lower = (rig.data.bones[f"fk bone{number}"].matrix_local.to_3x3() for number in (0, 1))
            hinge = lower.transposed() @ upper.col[1].cross(lower.col[1])
            posed["fk bone0"].rotation_quaternion = Euler(direction(chance) * 1.5).to_quaternion()
            posed["fk bone1"].rotation_quaternion = Matrix.Rotation(0.5, 3, hinge).to_quaternion()
            bpy.ops.sinew.snap_ik_to_fk()
            self.assert_close(matrices(rig), matrices(rig, "fk "), 2e-3)

    def test_what_cannot_be_done_is_said(self):
        rig, solver = limb(random.Random(6), pole=False)
        with self.assertRaisesRegex(RuntimeError, "use Add Pole"):
            bpy.ops.sinew.fix_pole_angle()
        bpy.context.scene.cursor.location = rig.matrix_world @ rig.data.bones["target"].head_local
        with self.assertRaisesRegex(RuntimeError, '"bone1" cannot have a pole there'):
            bpy.ops.sinew.add_pole(at_cursor=True)
        self.assertEqual(len(rig.data.bones), 5)
        scenes.select_bones(rig, "base")
        with self.assertRaisesRegex(RuntimeError, "Found no IK constraint"):
            bpy.ops.sinew.snap_ik_to_fk()
