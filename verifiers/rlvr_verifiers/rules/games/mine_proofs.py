"""Whether what a Minesweeper player sees proves a cell safe."""

from collections.abc import Sequence

MAX_STEPS = 300
"""A count and not a time, so that every machine gives the same verdict."""


def may_be_mined(cell: int, mines: int, groups: Sequence[int], hidden: int) -> bool:
    """Whether the mines can be moved so that one is on this safe cell, and every number and the total still hold.

    It is true only if such an arrangement is found, so too long a search counts in the player's favour.

    Args:
        cell: Like each set of cells here, it is an integer with one bit for each cell.
        mines: Where the mines really are.
        groups: The hidden cells around each number.
        hidden: All the hidden cells.
    """
    steps, untold = 0, hidden
    for group in groups:
        untold &= ~group

    def surplus(cells: int, changed: int) -> int:
        return (cells & changed & ~mines).bit_count() - (cells & changed & mines).bit_count()

    def can_mend(changed: int, settled: int) -> bool:
        """It takes the broken count that has the fewest remedies, and tries each of them."""
        nonlocal steps
        steps += 1
        broken = [(group, extra) for group in groups if group & changed and (extra := surplus(group, changed))]
        if not broken:
            extra = surplus(hidden, changed)
            if abs(extra) <= (untold & ~settled & (mines if extra > 0 else ~mines)).bit_count():
                return True
            broken = [(hidden & ~untold, extra)]
        remedies = min(
            (cells & ~settled & (mines if extra > 0 else ~mines) for cells, extra in broken), key=int.bit_count
        )
        while remedies and steps < MAX_STEPS:
            remedy = remedies & -remedies
            remedies, settled = remedies ^ remedy, settled | remedy
            if can_mend(changed | remedy, settled):
                return True
        return False

    return can_mend(cell, cell)
