from tests.generators.grids.shared import both, numbers
from tests.generators.reading import grid_in, only, shown
from tests.generators.searching import fillings, total, when_full
from tests.generators.solving import solves


@solves("Binario", levels=(0, 1, 2))
def binario(prompt):
    cells = grid_in(prompt)
    rules = [(line, total(len(line) // 2)) for line in both(cells)]
    rules += [
        (line[n : n + 3], when_full(lambda v: len(set(v)) > 1)) for line in both(cells) for n in range(len(line) - 2)
    ]
    return shown(only(fillings(numbers(cells, (0, 1)), rules)))
