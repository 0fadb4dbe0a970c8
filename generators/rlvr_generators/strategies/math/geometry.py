"""Rough answers to questions of coordinate geometry. Each strategy has a counterpart for every form that allows one."""

from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from rlvr_generators.math.plane import Point, area, convex_hull, cross, inner_points, reflections, squared_distance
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


def _around(points: list[Point]) -> list[Point]:
    """In the order of their directions from their middle."""
    count, (across, up) = len(points), map(sum, zip(*points, strict=True))

    def direction(point: Point) -> tuple[bool, Fraction]:
        x, y = count * point[0] - across, count * point[1] - up
        return y < 0, Fraction(x if y < 0 else -x, abs(x) + abs(y) or 1)

    return sorted(points, key=direction)


def without_dents(points: list[Point]) -> list[Point]:
    """One pass round the points, which drops each that bends inwards, and misses the dents that this opens."""
    ring = _around(points)
    return [point for at, point in enumerate(ring) if cross(ring[at - 1], point, ring[(at + 1) % len(ring)]) > 0]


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
        return str(area(_around(points)))
    if form == "lattice":
        return str(int(area(points) - Fraction(len(points), 2) + 1))
    if form == "reflections" and len(mirrors := figure.mirrors()) > 1:
        return listed(reflections(points[0], mirrors[::-1])[-1])
    return listed(_middle(points))


def _roughly(figure: Figure, rng: Rng) -> str | None:
    form, points = figure
    if form == "lattice":
        return str(int(area(points) - len(points)))
    return str(area(without_dents(points))) if form == "area" else None


STRATEGIES = (
    Strategy("ignore a third of the points or mirrors", "omission", _without_a_third),
    Strategy("use only the outermost points", "greedy", _from_extremes),
    Strategy("skip the hull, the border or the equations", "omission", _without_the_hard_step),
    Strategy("drop the dents once, or guess the points on the border", "greedy", _roughly),
)
