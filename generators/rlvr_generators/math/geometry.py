"""Coordinate geometry."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, starmap

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.forms import Exact, Form, FormsTask, Posed, form_knob
from rlvr_generators.math.matrices import reduced
from rlvr_generators.math.plane import (
    Point,
    area,
    border_points,
    convex_hull,
    inner_points,
    reflections,
    squared_distance,
)
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.geometry import POLYGONS, STRATEGIES, Figure, outermost, without_dents
from rlvr_generators.wording import joined, listed

_ORDER = "Its coordinates are x and then y."


def _posed(figure: Figure, question: str, value: Exact | Sequence[Exact], steps: Sequence[str] = ()) -> Posed:
    return Posed(question, value, steps, facts=figure, identity=figure)


def _reach(size: int, count: int) -> int:
    return 3 + size * size // 2 + count // 2


def _points(rng: Rng, size: int, count: int) -> list[Point]:
    reach = _reach(size, count)
    span = 2 * reach + 1
    return sorted((code // span - reach, code % span - reach) for code in rng.sample(range(span**2), count))


def _polygon_points(rng: Rng, size: int) -> list[Point]:
    """From size 3 they lie in a ring, where most are corners, and the others are too near a side to tell by eye."""
    if size < 3:
        return _points(rng, size, 2 + size)
    reach, points = _reach(size, 2 + size), set[Point]()
    while len(points) < 2 + size:
        x, y = rng.between(-reach, reach), rng.between(-reach, reach)
        if reach**2 <= 2 * (x * x + y * y) <= 2 * reach**2:
            points.add((x, y))
    return sorted(points)


def _hull_area(rng: Rng, size: int) -> Posed | None:
    hull = convex_hull(points := _polygon_points(rng, size))
    if len(hull) < 3 or (size >= 3 and len(hull) == len(points)):
        return None
    if size >= 7 and ({*hull} <= {*outermost(points)} or {*hull} == {*without_dents(points)}):
        return None
    question = f"What is the area of the smallest convex polygon that holds the points {joined(points)}?"
    return _posed(Figure("area", points), question, area(hull), [f"Its corners are {listed(hull)}."])


def _lattice_points(rng: Rng, size: int) -> Posed | None:
    hull = convex_hull(_polygon_points(rng, size))
    border, inside = border_points(hull), inner_points(hull)
    # The sides hold some points, and the random least number of them keeps any one count from being a good guess.
    if len(hull) < 3 or not inside or (size >= 3 and border - len(hull) < rng.between(2, 12 + 2 * size)):
        return None
    question = (
        f"How many points with integer coordinates lie strictly inside the polygon with the corners {joined(hull)}?"
    )
    steps = [f"Its area is {area(hull)}.", f"{border} such points lie on its border."]
    return _posed(Figure("lattice", hull), question, inside, steps)


def _crossing(rng: Rng, size: int) -> Posed | None:
    a, *others = _points(rng, size, 4)
    b, (c, d) = others.pop(rng.below(3)), others
    equations = [[q[1] - p[1], p[0] - q[0], p[0] * q[1] - q[0] * p[1]] for p, q in ((a, b), (c, d))]
    rows, determinant = reduced(equations)
    question = f"Where does the line through {a} and {b} meet the line through {c} and {d}? {_ORDER}"
    steps = [f"One line is ({x})x + ({y})y = {total}." for x, y, total in equations]
    return _posed(Figure("crossing", [a, b, c, d]), question, [row[-1] for row in rows], steps) if determinant else None


def _circumcentre(rng: Rng, size: int) -> Posed | None:
    (x, y), *others = points = _points(rng, size, 3)
    rows, determinant = reduced([[2 * (u - x), 2 * (v - y), u * u + v * v - x * x - y * y] for u, v in others])
    question = f"Where is the centre of the circle through {joined(points)}? {_ORDER}"
    return _posed(Figure("circle", points), question, [row[-1] for row in rows]) if determinant else None


def _reflections(rng: Rng, size: int) -> Posed | None:
    start, lines = _points(rng, size, 1)[0], [_points(rng, size // 2, 2) for _ in range(1 + size // 4)]
    path = reflections(start, lines)
    if any(before == after for before, after in pairwise(path)):
        return None
    mirrors = ", then ".join(f"in the line through {one} and {other}" for one, other in lines)
    return _posed(
        Figure("reflections", [start, *(point for line in lines for point in line)]),
        f"Reflect the point {start} {mirrors}. Where does it end? {_ORDER}",
        path[-1],
        [f"It moves to ({x}, {y})." for x, y in path[1:-1]],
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

    revision = 2
    measure_name = "size, which sets the points and coordinates"
    grows_by = "length"
    deliberate_distractors = "the points inside a hull"
    levels = LevelTable(size=(1, 2, 3, 4, 5, 7, 9, 12, 16, 21))
    forms = _FORMS
    names = ("x", "y")
    nouns = ("points", "square", "units")
    request = " Give the exact value."

    size: int = knob("grows the coordinates, and the number of points or lines", low=1, high=40)
    form: str = form_knob(_FORMS)

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Figure) -> object:
        """The distances between the points that matter, which no move, turn, mirror image or order changes."""
        points = convex_hull(identity.points) if identity.form in POLYGONS else identity.points
        return sorted(starmap(squared_distance, combinations(points, 2)))

    def disguise(self, identity: Figure, rng: Rng) -> Figure:
        across, up, shift = rng.choice((1, -1)), rng.choice((1, -1)), rng.between(-9, 9)
        points = [(across * x + shift, up * y) for x, y in identity.points]
        if rng.chance(0.5):
            points = [(y, x) for x, y in points]
        return identity._replace(points=points if identity.form == "reflections" else points[::-1])
