import re
from itertools import product

from tests.generators.reading import integers, lines, only
from tests.generators.solving import solves


@solves("Sudoku", levels=(0, 1, 2, 3, 4))
@solves("Futoshiki", levels=(0, 1, 2, 3))
def latin_square(prompt):
    rows = [line.split() for line in re.findall(r"^[\d_][\d_ ]+$", prompt, re.M)]
    grid = {(r, c): int(cell) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell != "_"}
    box = re.search(r"(\d) rows high and (\d) columns wide", prompt)
    high, wide = (int(box[1]), int(box[2])) if box else (1, 1)
    signs = [[n - 1 for n in integers(line)] for line in re.findall(r"^r\d+c\d+ < .*", prompt, re.M)]
    cells = list(product(range(len(rows)), repeat=2))
    peers = {
        (r, c): [(y, x) for y, x in cells if y == r or x == c or (y // high, x // wide) == (r // high, c // wide)]
        for r, c in cells
    }

    def options(cell):
        return set(range(1, len(rows) + 1)) - {grid.get(peer) for peer in peers[cell]}

    def solutions():
        if any(grid.get((a, b), 1) >= grid.get((c, d), len(rows)) for a, b, c, d in signs):
            return
        if not (blanks := [cell for cell in cells if cell not in grid]):
            yield lines([grid[r, c] for c in range(len(rows))] for r in range(len(rows)))
            return
        cell = min(blanks, key=lambda cell: len(options(cell)))
        for digit in options(cell):
            grid[cell] = digit
            yield from solutions()
            del grid[cell]

    return only(solutions())
