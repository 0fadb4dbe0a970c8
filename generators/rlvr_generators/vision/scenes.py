"""Shapes in a picture, and the steps that lead from one to another."""

from collections.abc import Sequence
from typing import NamedTuple

from rlvr_generators.vision.drawing import COLORS

GAP = 6
"""Pixels between any two shapes, and by which a shape must be to one side of another."""
ANY = "shape"
"""The group that holds every shape."""
DIRECTIONS = {"to the left of": (0, -1), "to the right of": (0, 1), "above": (1, -1), "below": (1, 1)}
SIDEWAYS, UPRIGHT = ("to the left of", "to the right of"), ("above", "below")


class Shape(NamedTuple):
    color: str
    kind: str
    left: int
    top: int
    side: int

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.left + self.side, self.top + self.side

    def is_clear_of(self, other: "Shape") -> bool:
        return (
            self.left >= other.left + other.side + GAP
            or other.left >= self.left + self.side + GAP
            or self.top >= other.top + other.side + GAP
            or other.top >= self.top + self.side + GAP
        )

    def square_distance(self, other: "Shape") -> int:
        """Between the centers, in half pixels."""
        grown = self.side - other.side
        return (2 * (self.left - other.left) + grown) ** 2 + (2 * (self.top - other.top) + grown) ** 2

    def is_in(self, group: str) -> bool:
        return group in (self.color, self.kind, ANY)


class Step(NamedTuple):
    """Leads from one shape to the next."""

    group: str
    """A color or a kind."""
    relation: str
    """A direction, "nearest" or "farthest"."""

    def sentence(self, name: str, previous: str) -> str:
        noun = f"{self.group} shape" if self.group in COLORS else self.group
        if self.relation in DIRECTIONS:
            return f"{name} is the nearest {noun} {self.relation} {previous}."
        return f"{name} is the {noun} {'nearest to' if self.relation == 'nearest' else 'farthest from'} {previous}."

    def candidates(self, start: Shape, scene: Sequence[Shape]) -> list[tuple[int, Shape]]:
        """The shapes that the step chooses among, by their centers, each with the square of its distance."""
        axis, sign = DIRECTIONS.get(self.relation, (0, 0))
        group, x, y = self.group, 2 * start.left + start.side, 2 * start.top + start.side
        found = []
        for shape in scene:
            color, kind, left, top, side = shape
            if group in (color, kind, ANY) and shape is not start:
                across, down = 2 * left + side - x, 2 * top + side - y
                if not sign or sign * (down if axis else across) > 0:
                    found.append((across * across + down * down, shape))
        return found

    def reading(self, start: Shape, scene: Sequence[Shape]) -> Shape | None:
        """Where the step leads from any shape, however close the choice."""
        found = self.candidates(start, scene)
        return (max if self.relation == "farthest" else min)(found)[1] if found else None


def followed(start: Shape, steps: Sequence[Step], scene: Sequence[Shape]) -> Shape | None:
    for step in steps:
        if (reached := step.reading(start, scene)) is None:
            return None
        start = reached
    return start
