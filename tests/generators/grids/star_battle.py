from tests.generators.grids.shared import both, marked, marks, regions
from tests.generators.reading import grid_in, only
from tests.generators.searching import at_most_one, fillings, group_of, near, total
from tests.generators.solving import solves


@solves("StarBattle")
def star_battle(prompt):
    cells = grid_in(prompt)
    rules = [(group, total(1)) for group in both(cells) + regions(cells)]
    rules += [([cell, other], at_most_one) for cell in cells for other in near(cell, cells, corners=True)]
    assert all(group_of(region[0], region) == set(region) for region in regions(cells))
    return marked(only(fillings(marks(prompt, cells, lambda cell: cells[cell] != "#"), rules)))
