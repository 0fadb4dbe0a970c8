import re
from itertools import product
from string import ascii_uppercase

from tests.generators.reading import grab, ints, items
from tests.generators.solving import ANY_LEVEL, solves


@solves("BuggyTable", levels=ANY_LEVEL)
def buggy_table(prompt):
    height, last = re.search(r"rows 1 to (\d+) from the top, and columns A to (\w)", prompt).groups()
    rows, columns = range(1, int(height) + 1), ascii_uppercase[: ascii_uppercase.index(last) + 1]
    *faults, flattening = items(prompt)
    order = [(c, r) for r in rows for c in columns] if "row by row" in flattening else list(product(columns, rows))
    filled = [(c, r) for c, r in order if not re.search(rf"\b{c}{r}\b", flattening)]
    saved = dict(zip(filled, ints(grab("The list: (.*)", prompt)), strict=True))

    def original(column, row):
        """Follows one cell through the faults."""
        added = 0
        for line in faults:
            numbers, named = ints(line), re.findall(r"\b[A-Z]\b", line)
            if "shifted" in line and row >= numbers[0]:
                column = columns[columns.index(column) - numbers[1]]
            elif "swapped" in line and row <= numbers[1] and column in named:
                column = named[column == named[0]]
            elif "upside" in line and column in named:
                row = rows[-row]
            elif "grew" in line and column in named:
                added += numbers[0]
        return saved.get((column, row), added) - added

    tested, floor, summed = re.search(r"whose column (\w) held a number over (\d+).* column (\w)\?", prompt).groups()
    return str(sum(original(summed, row) for row in rows if original(tested, row) > int(floor)))
