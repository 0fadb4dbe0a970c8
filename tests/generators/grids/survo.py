from tests.generators.grids.shared import both, numbers
from tests.generators.reading import grid_in, ints, only, shown
from tests.generators.searching import different, fillings, when_full
from tests.generators.solving import solves


@solves("Survo")
def survo(prompt):
    cells, sums = grid_in(prompt), ints(prompt.split("\n\n")[2])
    rules = [(line, when_full(lambda v, n=n: sum(v) == n)) for line, n in zip(both(cells), sums, strict=True)]
    return shown(only(fillings(numbers(cells, range(1, len(cells) + 1)), [(list(cells), different), *rules])))
