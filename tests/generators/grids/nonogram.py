import re

from tests.generators.grids.shared import both, empty_grid, marks
from tests.generators.reading import ints, only, shown
from tests.generators.searching import fillings
from tests.generators.solving import solves


@solves("Nonogram")
def nonogram(prompt):
    def fits(clue):
        pattern = re.compile("[0?]*" + "[0?]+".join(f"[1?]{{{n}}}" for n in ints(clue) if n) + "[0?]*")
        return lambda values: pattern.fullmatch("".join("?" if x is None else str(x) for x in values))

    cells, clues = empty_grid(prompt), re.findall(r"^(?:Row|Column) \d+: (.*)", prompt, re.MULTILINE)
    return shown(only(fillings(marks(prompt, cells), list(zip(both(cells), map(fits, clues), strict=True)))))
