"""Exact geometry of points in the plane."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from math import gcd

Point = tuple[int, int]
ExactPoint = tuple[Fraction, Fraction]


def cross(origin: Point, one: Point, other: Point) -> int:
    return (one[0] - origin[0]) * (other[1] - origin[1]) - (one[1] - origin[1]) * (other[0] - origin[0])


def squared_distance(one: Point, other: Point) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def convex_hull(points: Iterable[Point]) -> list[Point]:
    """Its corners, counterclockwise."""
    hull, ordered = [], sorted(points)
    for order in (ordered, ordered[::-1]):
        chain: list[Point] = []
        for point in order:
            while len(chain) > 1 and cross(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        hull += chain[:-1]
    return hull


def area(corners: Sequence[Point]) -> Fraction:
    return Fraction(abs(sum(cross(corners[0], *side) for side in pairwise(corners))), 2)


def border_points(corners: Sequence[Point]) -> int:
    """How many points with integer coordinates lie on a polygon's border."""
    return sum(gcd(a[0] - b[0], a[1] - b[1]) for a, b in pairwise([*corners, *corners[:1]]))


def inner_points(corners: Sequence[Point]) -> Fraction:
    """How many lie strictly inside it, by Pick's theorem."""
    return area(corners) - Fraction(border_points(corners), 2) + 1


def reflections(start: Point, lines: Iterable[Sequence[Point]]) -> list[ExactPoint]:
    """Where a point starts, and where it is after each reflection. A line is given by two of its points."""
    path = [(Fraction(start[0]), Fraction(start[1]))]
    for (u, v), (s, t) in lines:
        x, y = path[-1]
        along = ((x - u) * (s - u) + (y - v) * (t - v)) / squared_distance((u, v), (s, t))
        path.append((2 * (u + along * (s - u)) - x, 2 * (v + along * (t - v)) - y))
    return path
