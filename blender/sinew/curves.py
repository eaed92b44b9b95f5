"""The points along a curve object, whatever its bevel, extrusion or fill."""

from typing import Any

import bpy

from . import skin
from .core import Array
from .native import SinewError


def _first_spline(curve: Any) -> Any:
    if not curve.data.splines or len(curve.data.splines[0].bezier_points or curve.data.splines[0].points) < 2:
        raise SinewError(f'The curve "{curve.name}" needs at least two points')
    return curve.data.splines[0]


def fingerprint(curve: Any) -> int:
    spline = _first_spline(curve)
    knots = [(*point.co, *point.handle_left, *point.handle_right) for point in spline.bezier_points]
    ends = spline.use_cyclic_u, spline.use_endpoint_u, spline.use_bezier_u
    return hash((spline.type, spline.order_u, spline.resolution_u, ends, *knots, *(p.co[:] for p in spline.points)))


def is_loop(curve: Any) -> bool:
    return bool(_first_spline(curve).use_cyclic_u)


def points_of(curve: Any) -> Array:
    """Of its first spline, in its own space, as Blender draws a bare copy of it."""
    _first_spline(curve)
    data = curve.data.copy()
    bare = bpy.data.objects.new(curve.name, data)
    try:
        for spline in data.splines[1:]:
            data.splines.remove(spline)
        data.dimensions, data.bevel_mode = "3D", "ROUND"
        data.bevel_depth = data.extrude = data.offset = 0
        points = skin.positions(bare.to_mesh())
    finally:
        bpy.data.objects.remove(bare)
        bpy.data.curves.remove(data)
    if len(points) < 2:
        raise SinewError(f'The curve "{curve.name}" has too few points for its order; add some')
    return points
