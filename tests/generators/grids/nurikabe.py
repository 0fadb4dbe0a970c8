from tests.generators.grids.shared import marks
from tests.generators.reading import grid_in, only, shown
from tests.generators.searching import fillings, group_of, total, when_full
from tests.generators.solving import solves


@solves("Nurikabe", levels=(0, 1))
def nurikabe(prompt):
    cells = grid_in(prompt)
    clues = {cell: int(entry) for cell, entry in cells.items() if entry != "."}
    squares = [[(r, c), (r + 1, c), (r, c + 1), (r + 1, c + 1)] for r, c in cells if (r + 1, c + 1) in cells]

    def islands_stay_small(values):
        land = {cell for cell, value in zip(cells, values, strict=True) if value == 0}
        islands = {clue: group_of(clue, land) for clue in clues}
        return all(len(own) <= clues[clue] and len(own & clues.keys()) == 1 for clue, own in islands.items())

    def is_complete(values):
        sea = {cell for cell in cells if values[cell]}
        sizes = {clue: len(group_of(clue, cells.keys() - sea)) for clue in clues}
        return group_of(min(sea), sea) == sea and sizes == clues

    rules = [(square, when_full(lambda v: not all(v))) for square in squares]
    rules += [(list(cells), total(len(cells) - sum(clues.values()))), (list(cells), islands_stay_small)]
    return shown(only(filter(is_complete, fillings(marks(prompt, cells, lambda cell: cell not in clues), rules))))
