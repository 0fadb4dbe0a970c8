import numpy as np

from tests.generators.logic.shared import induced
from tests.generators.reading import grab, ints
from tests.generators.solving import solves


@solves("ListFunction", levels=(0, 1, 2, 3, 4, 5))
def list_function(prompt):
    meanings = {
        "reverse": np.flip,
        "sort": np.sort,
        "drop the first": lambda a: a[1:],
        "drop the last": lambda a: a[:-1],
        "move the first": lambda a: np.roll(a, -1),
        "first two": lambda a: a[[1, 0, *range(2, len(a))]],
        "first and last": lambda a: a[[-1, *range(1, len(a) - 1), 0]],
        "copy": lambda a: np.append(a, a[0]),
        "odd places": lambda a: [*a[::2], *a[1::2]],
        "add 3": lambda a: a + 3,
        "double": lambda a: a * 2,
        "its place": lambda a: a + np.arange(len(a)) + 1,
        "last digit": lambda a: a % 10,
        "sum of": np.cumsum,
        "equals the largest": lambda a: a[a != a.max()],
        "even numbers": lambda a: [*a[a % 2 == 0], *a[a % 2 == 1]],
    }
    examples = [list(map(ints, line.split("->"))) for line in prompt.splitlines() if "->" in line]
    return induced(prompt, meanings, examples, ints(grab("make of (.*)", prompt)))
