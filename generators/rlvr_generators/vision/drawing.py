"""Flat shapes on a canvas. Only whole numbers are used, so every machine draws the same pixels."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

SIDE = 448
"""A multiple of the usual patch sizes (14, 16, 28 and 32), so that few models need to resize it."""
KINDS = ("circle", "square", "triangle", "diamond", "cross")
COLORS = {
    "red": (220, 30, 30),
    "green": (20, 160, 60),
    "blue": (30, 80, 230),
    "yellow": (245, 205, 0),
    "purple": (150, 50, 190),
    "black": (0, 0, 0),
}
WHITE = (255, 255, 255)

Color = tuple[int, int, int]
Pixels = NDArray[np.uint8]


def canvas(color: Color) -> Pixels:
    return np.tile(np.array(color * SIDE, dtype=np.uint8), SIDE).reshape(SIDE, SIDE, 3)


def draw(pixels: Pixels, kind: str, color: Color, left: int, top: int, side: int) -> None:
    """The shape touches all four edges of its square."""
    inside = _mask(kind, side)
    for channel, value in enumerate(color):
        pixels[top : top + side, left : left + side, channel][inside] = value


@lru_cache(maxsize=512)
def _mask(kind: str, side: int) -> NDArray[np.bool_]:
    rows = np.arange(side)[:, None]
    # In half pixels, from the middle of the square to the middle of each pixel.
    down = abs(2 * rows + 1 - side)
    across = down.T
    inside: NDArray[np.bool_] = {
        "circle": across**2 + down**2 <= side**2,
        "square": np.maximum(across, down) < side,
        "triangle": across <= rows + 1,
        "diamond": across + down <= side,
        "cross": 3 * np.minimum(across, down) <= side,
    }[kind]
    return inside
