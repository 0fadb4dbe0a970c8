from tests.generators.grids.shared import both, empty_grid, marks
from tests.generators.reading import ints, only, shown
from tests.generators.searching import fillings
from tests.generators.solving import solves


@solves("Kakurasu")
def kakurasu(prompt):
    cells, sums = empty_grid(prompt), ints(prompt.split("\n\n")[1])

    def sums_to(wanted):
        return lambda v: (
            sum(n for n, x in enumerate(v, 1) if x) <= wanted <= sum(n for n, x in enumerate(v, 1) if x != 0)
        )

    return shown(only(fillings(marks(prompt, cells), list(zip(both(cells), map(sums_to, sums), strict=True)))))
