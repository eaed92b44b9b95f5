"""Tools for Blender's own IK constraints. They work in the armature's space, where no axis is up."""

import ctypes
import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from . import core, native, setup, space, structs
from .core import Array
from .native import SinewError

STRAIGHT = 1e-3  # of a chain's length: a bend that is less gives no way to point


class Chain:
    """The bones that an IK constraint bends, from the root down."""

    def __init__(self, bone: Any, constraint: Any) -> None:
        self.armature, self.owner, self.constraint = bone.id_data, bone, constraint
        upwards = [bone, *bone.parent_recursive][0 if constraint.use_tail else 1 :]
        self.bones = upwards[: constraint.chain_count or None][::-1]
        if not self.bones:
            raise self.fault("has no bone to bend; turn on Use Tail")

    def fault(self, cause: str) -> SinewError:
        return SinewError(f'The IK constraint of "{self.owner.name}" {cause}')

    def with_tip(self, matrices: list[Matrix]) -> list[Matrix]:
        """Blender's solver reaches with the tail of the last bone that it bends."""
        return [*matrices, matrices[-1] @ Matrix.Translation((0, self.bones[-1].bone.length, 0))]

    def at_rest(self) -> list[Matrix]:
        return self.with_tip([bone.bone.matrix_local for bone in self.bones])

    def is_straight(self) -> bool:
        points = [matrix.translation for matrix in self.at_rest()]
        line = points[-1] - points[0]
        bends = [(point - points[0]).cross(line).length for point in points[1:-1]]
        return bool(bends) and bool(max(bends) < STRAIGHT * line.length_squared)

    def handle(self, prefix: str = "") -> Any:
        """The pose bone or the object that is the target, or with "pole_" the pole; or None."""
        owner, name = getattr(self.constraint, prefix + "target"), getattr(self.constraint, prefix + "subtarget")
        return owner.pose.bones.get(name) if owner and owner.pose and name else owner

    def rest_position(self, handle: Any) -> Vector:
        if handle.id_data == self.armature and handle != self.armature:
            return handle.bone.head_local
        return self.matrix_of(handle).translation

    def matrix_of(self, handle: Any) -> Matrix:
        world = handle.id_data.matrix_world @ (Matrix() if handle == handle.id_data else handle.matrix)
        return self.armature.matrix_world.inverted_safe() @ world

    def put(self, handle: Any, matrix: Matrix) -> None:
        world = self.armature.matrix_world @ matrix
        if handle == handle.id_data:
            handle.matrix_world = world
        else:
            # The matrix of a bone with a Child Of constraint is set as if it had none.
            wanted, shown = handle.id_data.matrix_world.inverted_safe() @ world, handle.matrix.copy()
            own = handle.id_data.convert_space(
                pose_bone=handle, matrix=handle.matrix_basis, from_space="LOCAL", to_space="POSE"
            )
            handle.matrix = own @ shown.inverted_safe() @ wanted
        bpy.context.view_layer.update()


def chains_of(bones: list[Any]) -> list[Chain]:
    """The IK constraints that these pose bones carry, are bent by, or are the target or the pole of."""
    armatures = {bone.id_data for bone in bones}
    chains = [
        Chain(bone, constraint)
        for armature in armatures
        for bone in armature.pose.bones
        for constraint in bone.constraints
        if constraint.type == "IK" and (constraint.use_tail or bone.parent)
    ]
    return [c for c in chains if any(bone in bones for bone in (c.owner, *c.bones, c.handle(), c.handle("pole_")))]


def _joints(matrices: list[Matrix]) -> Array:
    local = [matrices[0], *(a.inverted_safe() @ b for a, b in zip(matrices, matrices[1:], strict=False))]
    return np.array([space.transform_of(matrix) for matrix in local], np.float32)


def _matching_pole(matrices: list[Matrix], mode: int, degrees: float) -> Vector:
    joints = _joints(matrices)
    limb = native.sized(structs.Limb, joints=joints.ctypes.data, joint_count=len(joints))
    goal = native.sized(structs.LimbGoal, pole=structs.Pole(mode, angle=degrees), rotation=(0, 0, 0, 1), weight=1)
    native.checked("limb_match", limb, goal)
    return Vector(goal.pole.position)


def _pole_of_straight(chain: Chain) -> Vector:
    """In front of a leg, behind an arm, and above a chain that points forwards."""
    figure = setup.plain_figure(chain.armature)
    to_armature = figure.to_model.inverted().to_3x3()
    forward = (to_armature @ Vector(core.compile_rig({"version": 1}, figure.skeleton).forward())).normalized()
    up = (to_armature @ Vector((0, 1, 0))).normalized()
    points = [matrix.translation for matrix in chain.at_rest()]
    line = points[-1] - points[0]
    lowest = min(min(bone.head_local.dot(up), bone.tail_local.dot(up)) for bone in chain.armature.data.bones)
    is_leg = line.dot(up) < -0.7 * line.length and points[-1].dot(up) - lowest < 0.5 * line.length
    way = up if abs(line.dot(forward)) > 0.9 * line.length else forward if is_leg else -forward
    return points[len(points) // 2] + (way - way.project(line)).normalized() * line.length


def fix_angle(chain: Chain) -> list[str]:
    """Sets the angle that leaves the rest pose unmoved. Returns warnings of what will still go wrong."""
    matrices, degrees = chain.at_rest(), ctypes.c_float()
    joints, pole = _joints(matrices), structs.Vec3(*chain.rest_position(chain.handle("pole_")))
    try:
        native.checked("pole_angle", joints.ctypes.data, len(joints), pole, ctypes.byref(degrees))
    except SinewError as error:
        raise chain.fault(f"has no such angle: {error}") from None
    chain.constraint.pole_angle = math.radians(degrees.value)
    target, length = chain.handle(), sum(bone.bone.length for bone in chain.bones)
    gap = (chain.rest_position(target) - matrices[-1].translation).length if target else 0
    causes = [f"has its target {gap:.3g} from the chain's end at rest"] if gap > 1e-3 * length else []
    if chain.is_straight():
        causes.append("is dead straight, so Blender cannot tell which way to bend it; "
                      "in Edit Mode, give it a slight bend towards the pole, and then use Fix Pole Angle")  # fmt: skip
    return [str(chain.fault(cause)) for cause in causes]


def _pole_name(name: str) -> str:
    """A side stays at the end, where Blender's mirroring looks for it."""
    has_side = len(name) > 2 and name[-2] in "._-" and name[-1] in "LRlr"
    return f"{name[:-2]}_pole{name[-2:]}" if has_side else f"{name}_pole"


def _show_with(bone: Any, other: Any) -> None:
    """Blender 4.0 replaced layers with bone collections."""
    if hasattr(other, "collections"):
        for collection in other.collections:
            collection.assign(bone)
    else:
        bone.layers = other.layers


def add_pole(chain: Chain, at: Vector | None) -> tuple[str, list[str]]:
    """Makes a pole bone, at a point of the world or in front of the bend, and returns its name and warnings."""
    armature, matrices = chain.armature, chain.at_rest()
    if at is None and len(chain.bones) < 2:
        raise chain.fault("bends one bone, which has no elbow; add the pole at the cursor")
    if armature.data.library or armature.data.override_library:
        raise SinewError(f'The bones of "{armature.name}" are linked; add the pole in the file that they come from')
    if at is not None:
        head = armature.matrix_world.inverted_safe() @ at
    else:
        head = _pole_of_straight(chain) if chain.is_straight() else _matching_pole(matrices, structs.POLE_POINT, 0)
    joints, degrees = _joints(matrices), ctypes.c_float()
    try:
        native.checked("pole_angle", joints.ctypes.data, len(joints), structs.Vec3(*head), ctypes.byref(degrees))
    except SinewError as error:
        raise chain.fault(f"cannot have a pole there: {error}") from None
    target, owner, constraint = chain.handle(), chain.owner.name, chain.constraint.name
    beside = target if target and target.id_data == armature and target != armature else chain.bones[0]
    parent = beside.parent.name if beside.parent and beside.parent not in chain.bones else ""
    length = 0.15 * sum(bone.bone.length for bone in chain.bones)
    away = (head - matrices[len(matrices) // 2].translation).normalized() if len(chain.bones) > 1 else Vector((0, 0, 1))

    mode, beside_name = armature.mode, beside.name
    bpy.ops.object.mode_set(mode="EDIT")
    pole = armature.data.edit_bones.new(_pole_name(owner))
    pole.head, pole.tail, pole.use_deform = head, head + (away if away.length else Vector((0, 0, 1))) * length, False
    pole.parent, name = armature.data.edit_bones.get(parent), str(pole.name)
    _show_with(pole, armature.data.edit_bones[beside_name])
    bpy.ops.object.mode_set(mode=mode)

    # Edit Mode has made the pose anew.
    chain = Chain(armature.pose.bones[owner], armature.pose.bones[owner].constraints[constraint])
    chain.constraint.pole_target, chain.constraint.pole_subtarget = armature, name
    return name, fix_angle(chain)


def _copied(bone: Any) -> list[Any]:
    copies = (c for c in bone.constraints if c.type in ("COPY_TRANSFORMS", "COPY_ROTATION"))
    found = (bone.id_data.pose.bones.get(c.subtarget) for c in copies if c.target == bone.id_data)
    return [other for other in found if other]


def _fk_twin(bone: Any) -> Any:
    """In a rig with two chains, a third bone copies both this one and its twin. With one chain it is its own."""
    for follower in bone.id_data.pose.bones:
        sources = _copied(follower)
        if bone in sources and len(sources) > 1:
            return next(source for source in sources if source != bone)
    return bone


def _bend_frame(matrices: list[Matrix]) -> Matrix:
    """Its axes lie along the chain and towards the bend. A straight chain goes by its root's X axis."""
    root = matrices[0].translation
    along = (matrices[-1].translation - root).normalized()
    offsets = [matrix.translation - root for matrix in matrices[1:-1]]
    bend = max((offset - offset.project(along) for offset in offsets), key=lambda offset: float(offset.length))
    hinge = along.cross(bend) if bend.length > 1e-4 * offsets[0].length else matrices[0].col[0].xyz
    frame = Matrix((along, hinge.cross(along).normalized(), hinge.normalized())).transposed().to_4x4()
    frame.translation = root
    return frame


def _control_of(handle: Any) -> Any:
    """A rig locks the bones of its mechanism, and the animator moves the first free one above."""
    above = [] if handle == handle.id_data else [handle, *handle.parent_recursive]
    return next((bone for bone in above if not any(bone.lock_location) and not bone.bone.use_connect), handle)


def snap_to_fk(chain: Chain) -> list[Any]:
    """Puts the target and the pole where IK gives the FK pose, and returns what it moved."""
    target, pole = chain.handle(), chain.handle("pole_")
    if not target:
        raise chain.fault("has no target")
    last = chain.bones[-1]
    hand = next((child for child in last.children if target in _copied(child)), None)
    solvers = [(c, c.mute) for c in chain.owner.constraints if c.type == "IK"]
    solvers += [(c, c.mute) for c in (hand.constraints if hand else ()) if c.type.startswith("COPY")]
    try:
        for solver, _ in solvers:
            solver.mute = True
        bpy.context.view_layer.update()
        unsolved = chain.with_tip([bone.matrix.copy() for bone in chain.bones])
        twins = [_fk_twin(bone) for bone in chain.bones]
        wanted = chain.with_tip([twin.matrix.copy() for twin in twins])
        goal = chain.matrix_of(target)
        turned = hand or (_fk_twin(target) if target.id_data == chain.armature and target != chain.armature else target)
        if turned != target:
            from_rest = turned.matrix @ turned.bone.matrix_local.inverted()
            goal = from_rest @ target.bone.matrix_local
        goal.translation = wanted[-1].translation
    finally:
        for solver, was in solvers:
            solver.mute = was
    moved = [_control_of(target)]
    chain.put(moved[0], goal @ chain.matrix_of(target).inverted_safe() @ chain.matrix_of(moved[0]))
    if pole and len(chain.bones) > 1:
        position = _matching_pole(unsolved, structs.POLE_ANGLE, math.degrees(chain.constraint.pole_angle))
        matrix = chain.matrix_of(pole)
        matrix.translation = _bend_frame(wanted) @ _bend_frame(unsolved).inverted() @ position
        chain.put(pole, matrix)
        moved.append(pole)
    return moved
