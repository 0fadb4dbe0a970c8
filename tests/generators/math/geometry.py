from itertools import pairwise, product

import sympy

from tests.generators.reading import pairs
from tests.generators.solving import solves


@solves("Geometry")
def geometry(prompt):
    places = pairs(prompt)
    points = list(map(sympy.Point, places))
    if "area" in prompt:
        return str(abs(sympy.convex_hull(*points).area))
    if "strictly" in prompt:
        box = product(*(range(min(axis), max(axis)) for axis in zip(*places, strict=True)))
        sides = list(pairwise([*places, places[0]]))
        turns = ([(c - a) * (y - b) - (d - b) * (x - a) for (a, b), (c, d) in sides] for x, y in box)
        return str(sum(min(each) > 0 or max(each) < 0 for each in turns))
    if "meet" in prompt:
        [result] = sympy.Line(*points[:2]).intersection(sympy.Line(*points[2:]))
    elif "circle" in prompt:
        result = sympy.Triangle(*points).circumcenter
    else:
        result = points[0]
        for ends in zip(points[1::2], points[2::2], strict=True):
            result = 2 * sympy.Line(*ends).projection(result) - result
    return f"({result.x}, {result.y})"
