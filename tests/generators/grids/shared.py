"""What the solvers of the grids family share."""

import re
from itertools import product

from tests.generators.reading import commas, grab, ints, lines_of, pairs


def marks(prompt, cells, can_mark=lambda cell: True):
    known = pairs("".join(re.findall(r"Every cell listed here.*", prompt)))
    return {cell: [1] if cell in known else [0, 1] if can_mark(cell) else [0] for cell in cells}


def marked(values):
    return commas(cell for cell in sorted(values) if values[cell])


def numbers(cells, choices):
    return {cell: list(choices) if entry == "_" else [int(entry)] for cell, entry in cells.items()}


def both(cells):
    return [line for lines in lines_of(cells) for line in lines]


def regions(cells):
    return [[cell for cell in cells if cells[cell] == label] for label in set(cells.values()) - {"#"}]


def empty_grid(prompt):
    height, width = ints(grab(r"(\d+ rows and \d+) columns", prompt))
    return list(product(range(1, height + 1), range(1, width + 1)))
