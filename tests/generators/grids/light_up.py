from tests.generators.grids.shared import marked, marks
from tests.generators.reading import grid_in, only
from tests.generators.searching import fillings, near, total
from tests.generators.solving import solves


@solves("LightUp")
def light_up(prompt):
    cells, rules = grid_in(prompt), []
    for cell, entry in cells.items():
        if entry == ".":
            seen = [cell]
            for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                at = cell
                while cells.get(at := (at[0] + down, at[1] + right)) == ".":
                    seen.append(at)
            rules.append((seen, lambda v: any(x != 0 for x in v) and not (v[0] and 1 in v[1:])))
        elif entry != "#":
            rules.append((near(cell, cells), total(int(entry))))
    return marked(only(fillings(marks(prompt, cells, lambda cell: cells[cell] == "."), rules)))
