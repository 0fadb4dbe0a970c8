import re

from tests.generators.reading import grab, ints, split
from tests.generators.solving import ANY_LEVEL, solves


@solves("SpatialTree", levels=ANY_LEVEL)
def spatial_tree(prompt):
    below = {name: split(names) for name, names in re.findall(r"under the (\w+), from left to right: (.*)\.", prompt)}
    above = {child: name for name, children in below.items() for child in children}

    def path(name):
        return (*path(above[name]), below[above[name]].index(name)) if name in above else ()

    names, here = {path(name): name for name in [*below, *above]}, path(grab(r"start at the (\w+)", prompt))
    for move in grab(r"You (go .*?)\.", prompt).split(", then "):
        if "along" in move:
            row = sorted(each for each in names if len(each) == len(here))
            here = row[row.index(here) + ints(move)[0] * (1 if "right" in move else -1)]
        else:
            here = (*here, ints(move)[0] - 1) if "down" in move else here[:-1]
    return names[here]
