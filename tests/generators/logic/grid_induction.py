import re

import numpy as np

from tests.generators.logic.shared import induced
from tests.generators.reading import ints
from tests.generators.solving import solves


@solves("GridInduction", levels=(0, 1, 2, 3, 4, 5))
def grid_induction(prompt):
    meanings = {
        "quarter turn": lambda a: np.rot90(a, -1),
        "left to right": np.fliplr,
        "top to bottom": np.flipud,
        "transpose": np.transpose,
        "move the top row": lambda a: np.roll(a, -1, 0),
        "move the left column": lambda a: np.roll(a, -1, 1),
        "top two": lambda a: a[[1, 0, 2, 3]],
        "outer columns": lambda a: a[:, [3, 1, 2, 0]],
        "reverse the top": lambda a: [a[0, ::-1], *a[1:]],
        "overwrite": lambda a: a[[0, 1, 2, 0]],
        "every 1 into 2": lambda a: np.where((a == 1) | (a == 2), 3 - a, a),
        "add 1": lambda a: (a + 1) % 4,
        "every 3 into 0": lambda a: a % 3,
        "move the 0s": lambda a: [[*row[row > 0], *row[row == 0]] for row in a],
    }
    *grids, asked = ([ints(row) for row in text.splitlines()] for text in re.findall(r"(?:\d \d \d \d\n){4}", prompt))
    return induced(prompt, meanings, list(zip(grids[::2], grids[1::2], strict=True)), asked)
