from itertools import combinations

from tests.generators.grids.shared import both, marks
from tests.generators.reading import grid_in, only, shown
from tests.generators.searching import at_most_one, fillings, group_of, near, when_full
from tests.generators.solving import solves


@solves("Hitori", levels=(0, 1, 2))
def hitori(prompt):
    cells = grid_in(prompt)
    rules = [([cell, other], at_most_one) for cell in cells for other in near(cell, cells)]
    rules += [
        (pair, when_full(any))
        for line in both(cells)
        for pair in combinations(line, 2)
        if len({*map(cells.get, pair)}) == 1
    ]

    def connected(values):
        white = {cell for cell in cells if not values[cell]}
        return group_of(min(white), white) == white

    return shown(only(filter(connected, fillings(marks(prompt, cells), rules))))
