"""Draws the library's guides in the viewport."""

from typing import Any

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from . import playback, space

# By SinewLineKind. Blender draws the bones itself.
_COLOURS = {
    1: (1.0, 0.8, 0.1, 1),
    2: (0.9, 0.4, 1.0, 1),
    3: (1.0, 0.3, 0.3, 1),
    4: (0.2, 0.8, 1.0, 1),
    5: (0.3, 1.0, 0.4, 1),
    6: (1.0, 0.6, 0.2, 1),
    7: (0.9, 0.9, 0.9, 1),
}
_handles: list[Any] = []


def _draw() -> None:
    if not bpy.context.space_data.overlay.show_overlays:
        return
    for armature in playback.live_armatures(bpy.context.scene):
        player = playback.players.get(armature.name_full)
        if not armature.sinew.show_lines or not player or not player.simulation:
            continue
        lines = player.simulation.character.lines()
        shader = gpu.shader.from_builtin("UNIFORM_COLOR" if bpy.app.version >= (3, 5) else "3D_UNIFORM_COLOR")
        for kind, colour in _COLOURS.items():
            if ends := [end for line in lines if line[0] == kind for end in line[1:]]:
                shader.bind()
                shader.uniform_float("color", colour)
                points = space.transformed(np.array(ends), space.TO_BLENDER).tolist()
                batch_for_shader(shader, "LINES", {"pos": points}).draw(shader)


def register() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
