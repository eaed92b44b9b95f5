"""Sinew for Blender: procedural walking, spring bones and tools for IK poles."""

import bpy

from . import (
    bake_operators,
    baking,
    direct_operators,
    markers,
    marking,
    operators,
    overlay,
    panels,
    playback,
    pole_operators,
    settings,
)

# For Blender before 4.2, which knows no manifest. package.py fills in the version.
bl_info = {
    "name": "Sinew",
    "description": "Procedural walking, spring bones and tools for IK poles",
    "version": (0, 0, 0),
    "blender": (3, 4, 0),
    "location": "3D View > Sidebar > Sinew",
    "category": "Animation",
}
_CLASSES = [
    made for module in (operators, bake_operators, direct_operators, pole_operators, panels) for made in module.CLASSES
]


def register() -> None:
    settings.register(baking.on_live, lambda _: playback.refresh(bpy.context.scene))
    bpy.types.WindowManager.sinew_search = bpy.props.StringProperty(
        name="Search", description="Show only the settings that mention this", options={"TEXTEDIT_UPDATE"}
    )
    for made in _CLASSES:
        bpy.utils.register_class(made)
    markers.register()
    playback.register()
    marking.register()
    overlay.register()


def unregister() -> None:
    overlay.unregister()
    marking.unregister()
    playback.unregister()
    markers.unregister()
    for made in reversed(_CLASSES):
        bpy.utils.unregister_class(made)
    del bpy.types.WindowManager.sinew_search
    settings.unregister()
