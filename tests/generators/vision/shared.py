"""What the solvers of the vision family share."""

from math import dist

import numpy as np

HUES = {
    "red": (255, 0, 0),
    "green": (0, 160, 0),
    "blue": (0, 0, 255),
    "yellow": (255, 255, 0),
    "purple": (160, 32, 240),
    "black": (0, 0, 0),
    "white": (255, 255, 255),
}


def hue(pixel):
    return min(HUES, key=lambda name: dist(HUES[name], pixel.tolist()))


def runs(flags):
    """The start and end of each run of true values."""
    return np.flatnonzero(np.diff(np.concatenate([[0], flags, [0]]))).reshape(-1, 2).tolist()
