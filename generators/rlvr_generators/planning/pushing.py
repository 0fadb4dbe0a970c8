"""A Sokoban position, and the walks between its pushes.

Cells are numbered along the rows, and a set of cells is an integer with one bit each.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from rlvr_verifiers.rules.planning.sokoban import BOX, EMPTY, PLAYER

Push = tuple[int, int]
"""The box's cell, and its step."""


class Room(NamedTuple):
    size: int
    floor: int
    targets: int
    boxes: int
    player: int

    @classmethod
    def of(cls, rows: Sequence[str]) -> Self:
        def holding(symbols: str) -> int:
            return bits(cell for cell, symbol in enumerate(cells) if symbol in symbols)

        cells = "".join(rows)
        floor, targets = holding(PLAYER + BOX + EMPTY), holding(PLAYER[1] + BOX[1] + EMPTY[1])
        return cls(len(rows), floor, targets, holding(BOX), holding(PLAYER).bit_length() - 1)

    @property
    def moves(self) -> dict[int, str]:
        return {-self.size: "U", self.size: "D", -1: "L", 1: "R"}

    def after(self, box: int, step: int) -> "Room":
        return Room(self.size, self.floor, self.targets, self.boxes ^ (1 << box | 1 << box + step), box)

    def pulled(self, box: int, step: int) -> "Room":
        return Room(self.size, self.floor, self.targets, self.boxes ^ (1 << box | 1 << box + step), box + 2 * step)

    def within_reach(self) -> int:
        return flood(self.size, 1 << self.player, self.floor & ~self.boxes)

    def pushes_of(self, boxes: Iterable[int]) -> list[Push]:
        """Those that the player can walk to and make."""
        within, free, steps = self.within_reach(), self.floor & ~self.boxes, (-self.size, self.size, -1, 1)
        return [(box, step) for box in boxes for step in steps if within >> box - step & 1 and free >> box + step & 1]

    def plan(self, pushes: Iterable[Push]) -> list[str]:
        """The pushes, with the shortest walk to each."""
        plan, room, moves = [], self, self.moves
        for box, step in pushes:
            player, layers = room.player, reach(self.size, box - step, room.floor & ~room.boxes)
            for layer in reversed([layer for layer in layers if not layer >> player & 1]):
                walk = next(walk for walk in moves if layer >> player + walk & 1)
                plan.append(moves[walk])
                player += walk
            plan.append(moves[step])
            room = room.after(box, step)
        return plan


def reach(size: int, start: int, free: int) -> list[int]:
    """The cells within 0, 1, 2... steps of the start."""
    reached = 1 << start
    layers = [reached]
    while (grown := (reached | reached << 1 | reached >> 1 | reached << size | reached >> size) & free) != reached:
        layers.append(reached := grown)
    return layers


def flood(size: int, reached: int, free: int, enough: int = -1) -> int:
    """The free cells that can be walked to from those reached. It stops early once it has all that are `enough`."""
    before = 0
    while reached != before and reached & enough != enough:
        reached, before = (reached | reached << 1 | reached >> 1 | reached << size | reached >> size) & free, reached
    return reached


def bits(cells: Iterable[int]) -> int:
    return sum([1 << cell for cell in cells])


def cells_in(cells: int) -> list[int]:
    found = []
    while cells:
        found.append(cell := cells.bit_length() - 1)
        cells ^= 1 << cell
    return found
