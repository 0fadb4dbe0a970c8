"""Rough answers to questions of coordinate geometry. Each strategy has a counterpart for every form that allows one."""

from fractions import Fraction
from itertools import combinations
from math import atan2
from typing import NamedTuple

from rlvr_generators.math.plane import Point, area, convex_hull, inner_points, reflections, squared_distance
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.wording import listed

POLYGONS = ("area", "lattice")
_COMPASS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


class Figure(NamedTuple):
    form: str
    points: list[Point]
    """In the order of the question."""

    def mirrors(self) -> list[list[Point]]:
        """The lines in which the first point is reflected."""
        return [self.points[start : start + 2] for start in range(1, len(self.points), 2)]


def outermost(points: list[Point]) -> list[Point]:
    """The points that lie furthest in the eight directions of the compass."""
    return [max((east * x + north * y, (x, y)) for x, y in points)[1] for east, north in _COMPASS]


def _measured(form: str, corners: list[Point]) -> str:
    return str(area(corners) if form == "area" else inner_points(corners))


def _middle(points: list[Point]) -> tuple[Fraction, Fraction]:
    return Fraction(sum(x for x, _ in points), len(points)), Fraction(sum(y for _, y in points), len(points))


def _without_a_third(figure: Figure, rng: Rng) -> str:
    form, points = figure
    if form == "reflections":
        mirrors = figure.mirrors()
        kept = sorted(rng.sample(range(len(mirrors)), 2 * len(mirrors) // 3))
        return listed(reflections(points[0], [mirrors[index] for index in kept])[-1])
    others = rng.sample(points, len(points) - len(points) // 3)
    return _measured(form, convex_hull(others)) if form in POLYGONS else listed(_middle(others))


def _from_extremes(figure: Figure, rng: Rng) -> str:
    form, points = figure
    if form == "area":
        return _measured(form, convex_hull(outermost(points)))
    if form == "lattice":
        return _measured(form, convex_hull(outermost(points)[::2]))
    return listed(_middle(list(max(combinations(points, 2), key=lambda pair: squared_distance(*pair)))))


def _without_the_hard_step(figure: Figure, rng: Rng) -> str:
    """Every point is a corner, no side holds a point, mirrors come in any order, or the centre is the mean."""
    form, points = figure
    if form == "area":
        x, y = _middle(points)
        return str(area(sorted(points, key=lambda point: atan2(point[1] - y, point[0] - x))))
    if form == "lattice":
        return str(int(area(points) - Fraction(len(points), 2) + 1))
    if form == "reflections" and len(mirrors := figure.mirrors()) > 1:
        return listed(reflections(points[0], mirrors[::-1])[-1])
    return listed(_middle(points))


STRATEGIES = (
    Strategy("ignore a third of the points or mirrors", "omission", _without_a_third),
    Strategy("use only the outermost points", "greedy", _from_extremes),
    Strategy("skip the hull, the border or the equations", "omission", _without_the_hard_step),
)
