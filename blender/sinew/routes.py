"""A curve as a walker's route, with the times and pauses of its waypoints."""

import ctypes
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils import Matrix

from . import core, curves, native, space, structs
from .core import Array
from .markers import Direction
from .native import SinewError

_AT_POINT = 1e-3  # of a segment


def _with_point(points: Array, position: Sequence[float], closed: bool) -> tuple[Array, int, bool]:
    """The points, the index among them of the line's nearest to a position, and whether that one is new."""
    ways = (np.roll(points, -1, axis=0) - points)[: None if closed else -1]
    starts = points[: len(ways)]
    shares = np.clip(((position - starts) * ways).sum(axis=1) / np.maximum((ways * ways).sum(axis=1), 1e-30), 0, 1)
    nearest = starts + shares[:, None] * ways
    segment = int(np.linalg.norm(nearest - position, axis=1).argmin())
    if _AT_POINT < shares[segment] < 1 - _AT_POINT:
        return np.insert(points, segment + 1, nearest[segment], axis=0), segment + 1, True
    return points, (segment + round(shares[segment])) % len(points), False


class Route:
    def __init__(
        self, curve: Any, matrix: Matrix, waypoints: list[Direction], first_frame: int, seconds: float
    ) -> None:
        """`seconds` is the length of a frame."""
        self.name, closed = curve.name, curves.is_loop(curve)
        points = space.points_to_core(curves.points_of(curve), matrix)
        self.waypoints: dict[int, Direction] = {}  # by point
        for waypoint in waypoints:
            points, index, new = _with_point(points, space.vector_to_core(waypoint.position), closed)
            self.waypoints = {at + (new and at >= index): other for at, other in self.waypoints.items()}
            if index in self.waypoints:
                raise SinewError(f'"{waypoint.name}" and "{self.waypoints[index].name}" are at one point of the curve')
            if waypoint.frame is not None and waypoint.frame < first_frame + (index > 0):
                raise SinewError(f'"{waypoint.name}" needs a frame after the first of the scene')
            self.waypoints[index] = waypoint
        self._points = np.ascontiguousarray(points)
        self._times, self._pauses = np.zeros((2, len(points)), np.float32)
        for index, waypoint in self.waypoints.items():
            self._times[index] = 0 if waypoint.frame is None else (waypoint.frame - first_frame) * seconds
            self._pauses[index] = waypoint.pause * seconds
        self.route = native.sized(structs.Route, points=self._points.ctypes.data, count=len(points), closed=closed)
        self.route.times = self._times.ctypes.data if self._times.any() else None
        self.route.pauses = self._pauses.ctypes.data

    def _named(self, found: re.Match[str]) -> str:
        waypoint = self.waypoints.get(int(found[1]) - 1)
        return f'"{waypoint.name}"' if waypoint else found[0]

    def start(self, character: core.Character, walker: int, interface: int | None) -> None:
        try:
            character.do("walker_start", walker, interface, self.route)
        except SinewError as error:
            message = re.sub(r"point (\d+) of the path", self._named, str(error))
            raise SinewError(f'Curve "{self.name}": {message}') from None

    def follow(self, character: core.Character, walker: int) -> bool:
        arrived = ctypes.c_bool()
        character.do("walker_advance", walker, self.route, ctypes.byref(arrived))
        return arrived.value
