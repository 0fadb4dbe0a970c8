from itertools import combinations

from tests.generators.grids.shared import both, numbers
from tests.generators.reading import grid_in, lines_of, only, shown
from tests.generators.searching import fillings, total, when_full
from tests.generators.solving import solves


@solves("Binario")
def binario(prompt):
    cells = grid_in(prompt)
    rules = [(line, total(len(line) // 2)) for line in both(cells)]
    rules += [
        (line[n : n + 3], when_full(lambda v: len(set(v)) > 1)) for line in both(cells) for n in range(len(line) - 2)
    ]
    twins = [one + other for lines in lines_of(cells) for one, other in combinations(lines, 2)]
    rules += [(pair, when_full(lambda v: v[: len(v) // 2] != v[len(v) // 2 :])) for pair in twins]
    return shown(only(fillings(numbers(cells, (0, 1)), rules)))
