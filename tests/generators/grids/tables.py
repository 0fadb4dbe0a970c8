"""A search for the solvers of number grids, whose rules are listed in full."""

from itertools import permutations


def line_table(line, options, test=bool):
    """The cells of a line, and every row of different numbers for them that passes the test."""
    pool = sorted({number for cell in line for number in options[cell]})
    return line, list(filter(test, permutations(pool, len(line))))


def table_fillings(options, tables, all_differ=False):
    """Strikes out rows and numbers until nothing changes, and then tries each number of one cell."""
    options, before = {cell: set(numbers) for cell, numbers in options.items()}, None
    tables = list(tables)
    while before != options:
        before = {cell: numbers.copy() for cell, numbers in options.items()}
        for place, (cells, rows) in enumerate(tables):
            for column, cell in enumerate(cells):
                rows = [row for row in rows if row[column] in options[cell]]
            if not rows:
                return
            tables[place] = cells, rows
            options.update(zip(cells, map(set, zip(*rows, strict=True)), strict=True))
        for cell in options if all_differ else ():
            options[cell] -= {min(numbers) for other, numbers in options.items() if other != cell and len(numbers) == 1}
    if not (undecided := [cell for cell in options if len(options[cell]) > 1]):
        yield {cell: min(numbers) for cell, numbers in options.items()}
        return
    cell = min(undecided, key=lambda cell: len(options[cell]))
    for number in options[cell]:
        yield from table_fillings(options | {cell: {number}}, tables, all_differ)
