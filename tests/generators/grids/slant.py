from collections import Counter

from tests.generators.reading import grid_in, only, shown
from tests.generators.searching import fillings, total
from tests.generators.solving import solves


@solves("Slant")
def slant(prompt):
    points = grid_in(prompt)
    ends = {
        (r, c): {"U": ((r + 1, c), (r, c + 1)), "D": ((r, c), (r + 1, c + 1))}
        for r, c in points
        if (r + 1, c + 1) in points
    }
    rules = []
    for point, entry in points.items():
        if entry != ".":
            ways = {cell: way for cell in ends for way in "UD" if point in ends[cell][way]}
            rules.append(
                (
                    list(ways),
                    lambda v, w=ways, n=entry: total(int(n))(
                        [x and int(x == y) for x, y in zip(v, w.values(), strict=True)]
                    ),
                )
            )

    def has_no_loop(values):
        edges = [ends[cell][way] for cell, way in values.items()]
        while leaves := {point for point, degree in Counter(p for edge in edges for p in edge).items() if degree == 1}:
            edges = [edge for edge in edges if leaves.isdisjoint(edge)]
        return not edges

    return shown(only(filter(has_no_loop, fillings(dict.fromkeys(ends, "UD"), rules))))
