import re
from itertools import product
from math import prod

from tests.generators.grids.shared import both, numbers
from tests.generators.grids.tables import line_table, table_fillings
from tests.generators.reading import grid_in, only, pairs, shown
from tests.generators.solving import solves


@solves("Calcudoku", levels=(0, 1, 2, 3))
def calcudoku(prompt):
    cells = grid_in(prompt)
    results = {"sum": sum, "product": prod, "difference": lambda v: max(v) - min(v), "ratio": lambda v: max(v) / min(v)}
    digits = range(1, max(cells)[0] + 1)
    options = numbers(cells, digits)
    tables = [line_table(line, options) for line in both(cells)]
    for name, target, cage in re.findall(r"^(\w+) (\d+): (.*)", prompt, re.MULTILINE):
        rows = product(digits, repeat=len(pairs(cage)))
        tables.append((pairs(cage), [row for row in rows if results[name](row) == int(target)]))
    return shown(only(table_fillings(options, tables)))
