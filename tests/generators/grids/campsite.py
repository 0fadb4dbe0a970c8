from tests.generators.grids.shared import both, marked, marks
from tests.generators.reading import grid_in, ints, only
from tests.generators.searching import at_most_one, different, fillings, near, total
from tests.generators.solving import solves


@solves("Campsite")
def campsite(prompt):
    cells, counts = grid_in(prompt), ints(prompt.split("\n\n")[2])
    trees = [cell for cell in cells if cells[cell] == "T"]
    rules = [(line, total(count)) for line, count in zip(both(cells), counts, strict=True)]
    rules += [([cell, other], at_most_one) for cell in cells for other in near(cell, cells, corners=True)]

    def pairs_off(values):
        tents = [cell for cell in cells if values[cell]]
        return len(tents) == len(trees) and any(
            fillings({tree: near(tree, tents) for tree in trees}, [(trees, different)])
        )

    options = marks(prompt, cells, lambda cell: cell not in trees and near(cell, trees))
    return marked(only(filter(pairs_off, fillings(options, rules))))
