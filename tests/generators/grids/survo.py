from tests.generators.grids.shared import both, numbers
from tests.generators.grids.tables import line_table, table_fillings
from tests.generators.reading import grid_in, ints, only, shown
from tests.generators.solving import solves


@solves("Survo")
def survo(prompt):
    cells, sums = grid_in(prompt), ints(prompt.split("\n\n")[2])
    options = numbers(cells, [n for n in range(1, len(cells) + 1) if str(n) not in cells.values()])
    tables = [line_table(line, options, lambda v, n=n: sum(v) == n) for line, n in zip(both(cells), sums, strict=True)]
    return shown(only(table_fillings(options, tables, all_differ=True)))
