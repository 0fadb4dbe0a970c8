from tests.generators.grids.shared import marks, regions
from tests.generators.reading import grid_in, only, shown
from tests.generators.searching import fillings, group_of, near, total
from tests.generators.solving import solves


@solves("Norinori")
def norinori(prompt):
    cells = grid_in(prompt)
    rules = [([cell, *near(cell, cells)], lambda v: not v[0] or total(1)(v[1:])) for cell in cells]
    rules += [(region, total(2)) for region in regions(cells)]
    assert all(group_of(region[0], region) == set(region) for region in regions(cells))
    return shown(only(fillings(marks(prompt, cells, lambda cell: cells[cell] != "#"), rules)))
