"""Puts another armature's action on a character, or cleans up its own, and plants the feet."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from . import bones, channels, clips, core, ground, importing, sampling, setup, space, structs
from .core import Json
from .fields import parse_json
from .figure import Figure, Plan, Stance, Walker
from .native import SinewError
from .sampling import Take
from .tracks import Motion


@dataclass(frozen=True)
class Capture:
    """An action, ready to play on the character's figure."""

    name: str
    figure: Figure
    clip: core.Clip
    first: int


def _figure_of(armature: Any) -> Figure:
    """A rig with constraints is moved by its deform bones, as under a walker."""
    known = bones.of(armature)
    stance, travels = Stance.of(armature, armature.matrix_world), bool(ground.objects_of(armature))
    return Figure(known, Plan(stance, travels=travels, walkers=(Walker(),) * known.rigged))


def _tags(armature: Any, figure: Figure) -> dict[str, int]:
    listed = parse_json(armature.sinew.tags.strip() or "{}", "Tags")
    if not isinstance(listed, dict):
        raise SinewError('Tags should be written as in a rig file, such as {"hips": "pelvis"}')
    return {tag: figure.bones.find(str(name), f'The tag "{tag}"') for tag, name in listed.items()}


def _stood(take: Take, figure: Figure) -> Take:
    """A BVH file's rest pose hangs below the floor that its motion is on, and the library wants them level."""
    heights = np.array(figure.to_model)[1, :3]
    at_rest = min(heights @ rest.translation for rest in figure.bones.rest)
    moving = np.median((take.matrices[:, :, :3, 3] @ heights).min(axis=1))
    if at_rest >= 0 or abs(moving) > abs(moving - at_rest) / 2:
        return take
    matrices = take.matrices.copy()
    matrices[:, :, :3, 3] += (at_rest - moving) * heights / (heights @ heights)
    return replace(take, matrices=matrices)


def capture(armature: Any, source: Any, seconds: float = 0) -> Capture:
    """The action of `source`, which may be the armature itself. Its frames last `seconds`, or as the scene's do."""
    action, rate = source.animation_data and source.animation_data.action, bpy.context.scene.render
    if not action:
        raise SinewError(f'"{source.name}" has no action; assign it one')
    bones.forget(source)
    bones.forget(armature)
    figure = _figure_of(armature)
    theirs = figure if source == armature else setup.plain_figure(source)
    try:
        with sampling.double_of(source) as double:
            take = double.play(action)
    except SinewError as error:
        raise SinewError(f'"{action.name}" {error}') from None
    take = take if source == armature else _stood(take, theirs)
    clip = clips.clip_of(theirs, take, seconds or rate.fps_base / rate.fps, theirs.played())
    if not clip.joints:
        raise SinewError(f'"{action.name}" leaves "{source.name}" in its rest pose')
    if source != armature:
        try:
            clip = clip.retargeted(figure.skeleton, _tags(source, theirs), _tags(armature, figure))
        except SinewError as error:
            raise SinewError(f'From "{source.name}" to "{armature.name}": {error}') from None
    return Capture(action.name, figure, clip, round(take.frames[0]))


def from_file(armature: Any, path: Path) -> Capture:
    with importing.armature_in(path) as (source, seconds):
        return replace(capture(armature, source, seconds), name=path.stem)


def foot_placement(armature: Any, figure: Figure, values: Json) -> Json:
    """The legs are those of the armature's walkers, if it has any."""
    parts = [part for walker in armature.sinew.processors if walker.type == "walker" for part in walker.walker.parts]
    legs = [{"name": p.name or p.tip, "root": p.root, "tip": p.tip} for p in parts if p.listed]
    if not (legs := legs or setup.found_legs(figure)):
        raise SinewError(f'Found no legs on "{armature.name}" to plant; give it a walker, or turn off Plant Feet')
    return {"type": "foot_placement", "legs": legs, **values}


def play(armature: Any, played: Capture, placement: Json | None) -> tuple[Motion, list[str]]:
    """Runs a clip from where the armature stands, and returns its motion and the library's warnings."""
    figure, clip = played.figure, played.clip
    rate, motion, legs = bpy.context.scene.render, Motion(played.first), placement["legs"] if placement else []
    sets = [{"name": "Feet", "processors": [placement]}] if placement else []
    rig = core.compile_rig({"version": 1, "sets": sets}, figure.skeleton)
    character, seconds = core.Character(rig), rate.fps_base / rate.fps
    surfaces = [(owner, owner.matrix_world) for owner in ground.objects_of(armature) if placement]
    floor = ground.Ground(surfaces, [], armature.sinew.two_sided)
    root = space.TO_CORE @ armature.matrix_world @ figure.to_model.inverted()
    hips = [rig.find(structs.JOINT, leg["root"]) for leg in legs]
    to_armature = armature.matrix_world.inverted_safe() @ space.TO_BLENDER
    rest = np.tile(channels.REST, (len(figure.bones.names), 1))
    for index in range(1 + math.floor(clip.duration / seconds + 0.01)):
        clip.sample(index * seconds, character.pose)
        if surfaces:
            # The clip's floor is flat, so its root rises and falls with the ground under the hips.
            middle = Vector(figure.skeleton.matrices(character.pose)[hips, 3].mean(axis=0))
            root = Matrix.Translation((0, floor.rise_under(root @ middle, root.translation.y), 0)) @ root
        character.do("character_set_root" if index else "character_teleport", space.placement_of(root))
        character.update(seconds if index else 0, floor.interface)
        placed = to_armature @ space.matrix_of_placement(character.root())
        bases = figure.bases(armature, figure.skeleton.rest, character.pose, character.matrices, placed)
        landed = [legs[event.leg]["name"] for event in character.events() if event.type == structs.EVENT_FOOTFALL]
        motion.add(armature, rest, bases, landed)
    return motion, rig.warnings()
