"""Coordinate geometry."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import gcd

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.forms import Form, FormsTask, Posed, form_knob
from rlvr_generators.math.matrices import reduced
from rlvr_generators.rng import Rng
from rlvr_generators.wording import joined, listed

Point = tuple[int, int]


def _points(rng: Rng, size: int, count: int) -> list[Point]:
    reach = 3 + size * size // 2 + count // 2
    span = 2 * reach + 1
    return sorted((code // span - reach, code % span - reach) for code in rng.sample(range(span**2), count))


def _cross(origin: Point, one: Point, other: Point) -> int:
    return (one[0] - origin[0]) * (other[1] - origin[1]) - (one[1] - origin[1]) * (other[0] - origin[0])


def _hull(points: list[Point]) -> list[Point]:
    hull = []
    for order in (points, points[::-1]):
        chain: list[Point] = []
        for point in order:
            while len(chain) > 1 and _cross(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        hull += chain[:-1]
    return hull


def _area(corners: list[Point]) -> Fraction:
    return Fraction(sum(_cross(corners[0], *side) for side in pairwise(corners)), 2)


def _hull_area(rng: Rng, size: int) -> Posed | None:
    hull = _hull(points := _points(rng, size, 2 + size))
    question = f"What is the area of the smallest convex polygon that holds the points {joined(points)}?"
    return Posed(question, _area(hull), [f"Its corners are {listed(hull)}."]) if len(hull) > 2 else None


def _lattice_points(rng: Rng, size: int) -> Posed | None:
    hull = _hull(_points(rng, size, 2 + size))
    border = sum(gcd(a[0] - b[0], a[1] - b[1]) for a, b in pairwise([*hull, hull[0]]))
    question = (
        f"How many points with integer coordinates lie strictly inside the polygon with the corners {joined(hull)}?"
    )
    steps = [f"Its area is {_area(hull)}.", f"{border} such points lie on its border."]
    return (
        Posed(question, inside, steps) if (inside := _area(hull) - Fraction(border, 2) + 1) > 0 and hull[2:] else None
    )


def _crossing(rng: Rng, size: int) -> Posed | None:
    a, *others = _points(rng, size, 4)
    b, (c, d) = others.pop(rng.below(3)), others
    equations = [[q[1] - p[1], p[0] - q[0], p[0] * q[1] - q[0] * p[1]] for p, q in ((a, b), (c, d))]
    rows, determinant = reduced(equations)
    question = (
        f"Where does the line through {a} and {b} meet the line through {c} and {d}? Its coordinates are x and then y."
    )
    steps = [f"One line is ({x})x + ({y})y = {total}." for x, y, total in equations]
    return Posed(question, [row[-1] for row in rows], steps) if determinant else None


def _circumcentre(rng: Rng, size: int) -> Posed | None:
    (x, y), *others = points = _points(rng, size, 3)
    rows, determinant = reduced([[2 * (u - x), 2 * (v - y), u * u + v * v - x * x - y * y] for u, v in others])
    question = f"Where is the centre of the circle through {joined(points)}? Its coordinates are x and then y."
    return Posed(question, [row[-1] for row in rows]) if determinant else None


def _reflections(rng: Rng, size: int) -> Posed:
    start, lines = _points(rng, size, 1)[0], [_points(rng, size // 2, 2) for _ in range(1 + size // 4)]
    x, y, steps = Fraction(start[0]), Fraction(start[1]), []
    for (u, v), (s, t) in lines:
        along = ((x - u) * (s - u) + (y - v) * (t - v)) / ((s - u) ** 2 + (t - v) ** 2)
        x, y = 2 * (u + along * (s - u)) - x, 2 * (v + along * (t - v)) - y
        steps.append(f"It moves to ({x}, {y}).")
    mirrors = ", then ".join(f"in the line through {one} and {other}" for one, other in lines)
    return Posed(
        f"Reflect the point {start} {mirrors}. Where does it end? Its coordinates are x and then y.", [x, y], steps[:-1]
    )


_FORMS: dict[str, Form] = {
    "area": _hull_area,
    "lattice": _lattice_points,
    "crossing": _crossing,
    "circle": _circumcentre,
    "reflections": _reflections,
}


@dataclass(frozen=True)
class Geometry(FormsTask):
    """Hull areas, lattice points, crossing lines, circumcentres and reflections, with exact answers."""

    measure_name = "size, which sets the points and coordinates"
    levels = LevelTable(size=(1, 2, 3, 4, 5, 7, 9, 12, 16, 21))
    forms = _FORMS
    names = ("x", "y")
    nouns = ("points", "square", "units")
    request = " Give the exact value."

    size: int = knob("grows the coordinates, and the number of points or lines", low=1, high=40)
    form: str = form_knob(_FORMS)
