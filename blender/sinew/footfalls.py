"""Hands a character the locked footfalls, frame by frame."""

import ctypes

from . import core, space
from .markers import Direction
from .native import SinewError

Leg = tuple[int, int]  # the processor, and the leg


class Footfalls:
    def __init__(self, directions: list[Direction], legs: dict[Leg, str], first_frame: int, seconds: float) -> None:
        """`seconds` is the length of a frame."""
        self._seconds = seconds
        self._by_leg: dict[Leg, dict[int, Direction]] = {}  # and then by the frame's place on the tape
        for direction in directions:
            leg = next((key for key, name in legs.items() if name == direction.leg), None)
            if leg is None:
                raise SinewError(f'"{direction.name}" is for a leg "{direction.leg}", and the legs are '
                                 + ", ".join(legs.values()))  # fmt: skip
            index, own = (direction.frame or 0) - first_frame, self._by_leg.setdefault(leg, {})
            if index < 0:
                raise SinewError(f'"{direction.name}" is on a frame before the scene starts')
            if index in own:
                raise SinewError(f'"{direction.name}" and "{own[index].name}" are for one leg on one frame')
            own[index] = direction

    def direct(self, character: core.Character, index: int) -> None:
        """Before the update of that frame."""
        for leg, own in self._by_leg.items():
            if (due := min((at for at in own if at >= index), default=None)) is not None:
                position = (ctypes.c_double * 3)(*space.vector_to_core(own[due].position))
                character.do("walker_direct_foot", *leg, position, (due - max(index - 1, 0)) * self._seconds)

    def at(self, leg: Leg, index: int) -> Direction | None:
        return self._by_leg.get(leg, {}).get(index)
