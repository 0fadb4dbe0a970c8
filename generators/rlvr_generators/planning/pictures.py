"""The invariant of a square board whose cells are single characters."""

from math import isqrt


def least_picture(cells: str) -> str:
    """The same for every turn and mirror image of the cells, which run along the rows. Slices keep it quick."""
    side = isqrt(len(cells))
    rows = [cells[start : start + side] for start in range(0, len(cells), side)]
    columns = [cells[start::side] for start in range(side)]
    images = [cells, "".join(rows[::-1]), "".join(columns), "".join(columns[::-1])]
    return min(images + [image[::-1] for image in images])
