from tests.generators.reading import commas, grid_in
from tests.generators.searching import fillings, near, total
from tests.generators.solving import solves


@solves("Minesweeper", levels=(0, 1, 2))
def minesweeper(prompt):
    cells = grid_in(prompt)
    hidden = [cell for cell in cells if cells[cell] == "?"]
    rules = [(near(cell, hidden, corners=True), total(int(cells[cell]))) for cell in cells if cell not in hidden]
    worlds = list(fillings(dict.fromkeys(hidden, (0, 1)), rules))
    return commas(cell for cell in hidden if all(world[cell] for world in worlds))
