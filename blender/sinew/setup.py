"""Gives an armature walkers, springs and colliders, and checks what it has."""

import itertools
from typing import Any

import numpy as np
from mathutils import Vector

from . import bones, channels, controls, core, document, playback, settings, space, styles
from .bones import NONE, Bones, ancestors, lineage
from .core import Json
from .figure import Figure, Plan, Stance, tail_joint
from .native import SinewError


def plain_figure(armature: Any, up: str = "") -> Figure:
    """The skeleton with nothing that depends on the armature's processors."""
    return Figure(bones.of(armature), Plan(Stance.of(armature, armature.matrix_world, up)))


def full_figure(armature: Any) -> Figure:
    known = bones.of(armature)
    return Figure(known, Plan.of(armature, known, armature.matrix_world))


def start_afresh(armature: Any) -> None:
    """Puts the bones back and reads the armature again, in case its constraints or meshes have changed."""
    if not armature.sinew.baked_action:
        channels.release(armature)
    playback.forget(armature)


def survey(armature: Any, figure: Figure) -> None:
    """Finds which actions are cycles. The styles are left out, since one that is refused must be explained too."""
    content = document.for_playback(armature, figure, [])
    for processor in (processor for owner in content["sets"] for processor in owner["processors"]):
        processor.pop("styles", None)
    styles.survey(armature, figure, core.compile_rig(content, figure.skeleton))


def check(armature: Any) -> list[str]:
    """Compiles the rig, lists the targets and parameters that it names, and returns its warnings."""
    figure = full_figure(armature)
    survey(armature, figure)
    rig = core.compile_rig(document.for_playback(armature, figure, []), figure.skeleton, styles.lent(armature, figure))
    document.list_inputs(armature, rig)
    return rig.warnings()


def found_legs(figure: Figure) -> list[Json]:
    return [leg for walker in figure.proposal("walker") for leg in walker.get("legs", [])]


def _runs(tree: list[int], selected: list[int]) -> list[list[int]]:
    """Splits a selection into lines of descent, each from the top down, with a new line at every fork."""
    above = {joint: next((a for a in ancestors(tree, joint) if a in selected), NONE) for joint in selected}
    below = {joint: [other for other in selected if above[other] == joint] for joint in selected}
    runs = [[joint] for joint in selected if above[joint] == NONE or len(below[above[joint]]) > 1]
    for run in runs:
        while len(below[run[-1]]) == 1:
            run += below[run[-1]]
    return runs


def _leg_around(known: Bones, run: list[int], found: list[Json]) -> Json | None:
    """The found leg that a run of bones is part of, or that a control stands by."""
    for leg in found:
        hip, foot = known.index[leg["root"]], known.index[leg["tip"]]
        reaches_foot = foot in lineage(known.tree, run[-1])
        inside = foot == run[0] or hip in lineage(known.tree, run[0])
        if (len(run) == 1 and inside) or (run[0] == hip and reaches_foot):
            return leg
    if run[-1] in known.deform or not found:
        return None

    def distance(leg: Json, end: str) -> float:
        return float((known.rest[known.index[leg[end]]].translation - known.rest[run[-1]].translation).length)

    nearest = min(found, key=lambda leg: distance(leg, "tip"))
    return nearest if distance(nearest, "tip") < distance(nearest, "root") else None


def selected_legs(figure: Figure, names: list[str]) -> list[Json]:
    """From whole legs, their two ends, their feet or their foot controls. A selected body is passed over."""
    known, found = figure.bones, found_legs(figure)
    selected = [known.index[name] for name in names]
    hips = [known.index[leg["root"]] for leg in found]
    selected = [joint for joint in selected if sum(joint in ancestors(known.tree, hip) for hip in hips) < 2]
    legs: list[Json] = []
    for run in _runs(known.tree, selected):
        forks = any(run[-1] in ancestors(known.tree, other) for other in selected)
        leg = None if forks else _leg_around(known, run, found)
        if not leg and not forks and run[-1] in known.deform:
            hip = run[0]
            while len(run) == 1 and known.tree[hip] != NONE and known.tree.count(known.tree[hip]) == 1:
                hip = known.tree[hip]
            leg = {"name": known.names[run[-1]], "root": known.names[hip], "tip": known.names[run[-1]]}
        if leg and leg not in legs:
            legs.append(leg)
    if not legs:
        raise SinewError("No leg is selected; in Pose Mode, select each leg's bones, its foot or its foot control")
    return legs


def _standing_figure(armature: Any) -> Figure:
    """A tilted armature may have been set on a slope, or may need its tilt to stand. Its feet tell which."""
    figure = plain_figure(armature)
    if armature.sinew.up == "AUTO" and Stance.of(armature, armature.matrix_world, "WORLD") != figure.plan.stance:
        as_placed = plain_figure(armature, "WORLD")
        if len(found_legs(as_placed)) > len(found_legs(figure)):
            armature.sinew.up = "WORLD"
            return as_placed
    return figure


def add_walker(armature: Any, selection: list[str] | None) -> Any:
    figure = _standing_figure(armature)
    legs = found_legs(figure) if selection is None else selected_legs(figure, selection)
    taken = {leg.tip for other in settings.of_type(armature, "walker") for leg in other.walker.parts}
    slithers = selection is None and not legs and figure.proposal("walker")
    if not legs and not slithers:
        raise SinewError(
            f'Found no legs on "{armature.name}"; select them in Pose Mode and use Walk with Selected Legs'
        )
    if shared := [leg["tip"] for leg in legs if leg["tip"] in taken]:
        raise SinewError(f'"{shared[0]}" already belongs to a walker; select other legs, or remove that walker')
    walker = document.add_processor(armature, "Walk", {"type": "walker"} | ({"legs": legs} if legs else {}))
    if figure.bones.rigged:
        controls.find(armature, figure, walker.walker)
    return walker


def add_springs(armature: Any, selection: list[str], preset: str) -> Any:
    known = bones.of(armature)
    runs = _runs(known.leaders, [known.index[name] for name in selection])
    chains = [{"root": known.names[run[0]], "tip": known.names[run[-1]]} for run in runs]
    length = np.mean([known.lengths[joint] for run in runs for joint in run]) * armature.matrix_world.median_scale
    values = {"type": "spring", "name": preset if preset != "none" else "", "preset": preset, "chains": chains}
    spring = document.add_processor(armature, "Springs", {**values, "radius": float(f"{0.15 * length:.2g}")})
    for chain in spring.spring.parts:
        chain.to_tail = True
    return spring


def add_found_springs(armature: Any) -> int:
    known = bones.of(armature)
    if known.rigged:
        raise SinewError("This rig has controls of its own; select those that should swing, in Pose Mode")
    # A strand of one bone needs an end to swing, which in Blender is its tail.
    leaves = {tail_joint(name): name for joint, name in enumerate(known.names) if joint not in known.tree}
    plan = Plan(Stance.of(armature, armature.matrix_world), tails=tuple(leaves.values()))
    figure = Figure(known, plan)
    springs = figure.proposal("spring", styles.lent(armature, figure))
    if not springs and figure.proposal("spring"):
        raise SinewError("The styles already move all that could swing; to add springs anyway, select the bones")
    if not springs:
        raise SinewError("Found no tail, ears, hair or cloth; select the bones that should swing, in Pose Mode")
    for values in springs:
        to_tail = [chain["joints"][-1] in leaves for chain in values["chains"]]
        for chain in itertools.compress(values["chains"], to_tail):
            joints = chain.pop("joints")
            chain.update(root=joints[0], tip=leaves[joints[-1]])
        for part in itertools.compress(document.add_processor(armature, "Springs", values).spring.parts, to_tail):
            part.to_tail = True
    return len(springs)


def add_bone_collider(armature: Any, name: str) -> None:
    """A capsule along the bone, as thick as most of its skin."""
    known, scale = bones.of(armature), armature.matrix_world.median_scale
    joint = known.index[name]
    skin = space.transformed(known.skin["position"][known.skin["joints"][:, 0] == joint], known.rest[joint].inverted())
    radius = float(np.median(np.hypot(skin[:, 0], skin[:, 2]))) if len(skin) > 3 else 0.25 * known.lengths[joint]
    collider = armature.sinew.colliders.add()
    collider.name, collider.type, collider.joint = name, "capsule", name
    collider.radius, collider.tail = radius * scale, (0, known.lengths[joint] * scale, 0)


def add_object_collider(armature: Any, owner: Any) -> None:
    """An empty gives the shape that it is drawn as; anything else, the box or ball that fits its bounds."""
    collider = armature.sinew.colliders.add()
    collider.name, collider.object = owner.name, owner
    corners = np.array(owner.bound_box)
    low, high = corners.min(axis=0), corners.max(axis=0)
    if owner.type == "EMPTY":
        low, high = np.full(3, -owner.empty_display_size), np.full(3, owner.empty_display_size)
        is_box = owner.empty_display_type == "CUBE"
    else:
        middle = Vector((low + high) / 2)
        reach = max(((vertex.co - middle).length for vertex in getattr(owner.data, "vertices", ())), default=np.inf)
        is_box = reach > 0.55 * min(high - low)
    collider.type, collider.offset = "box" if is_box else "sphere", ((low + high) / 2).tolist()
    if is_box:
        collider.size = (high - low).tolist()
    else:
        collider.radius = float(max(high - low)) / 2
