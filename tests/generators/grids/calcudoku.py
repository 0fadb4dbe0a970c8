import re
from math import prod

from tests.generators.grids.shared import both, numbers
from tests.generators.reading import grid_in, only, pairs, shown
from tests.generators.searching import different, fillings, when_full
from tests.generators.solving import solves


@solves("Calcudoku", levels=(0, 1, 2, 3, 4))
def calcudoku(prompt):
    cells = grid_in(prompt)
    results = {"sum": sum, "product": prod, "difference": lambda v: max(v) - min(v), "ratio": lambda v: max(v) / min(v)}
    rules = [(line, different) for line in both(cells)]
    for name, target, cage in re.findall(r"^(\w+) (\d+): (.*)", prompt, re.MULTILINE):
        rules.append((pairs(cage), when_full(lambda v, name=name, target=target: results[name](v) == int(target))))
    return shown(only(fillings(numbers(cells, range(1, max(cells)[0] + 1)), rules)))
