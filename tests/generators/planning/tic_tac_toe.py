from functools import cache

from tests.generators.reading import grab, grid_in
from tests.generators.solving import solves


def move_values(prompt):
    """By plain minimax, the result of each move."""
    cells, length, mover = grid_in(prompt), int(grab(r"have (\d+) marks", prompt)), grab(r"It is (.)'s", prompt)
    ways = ((0, 1), (1, 0), (1, 1), (1, -1))
    lines = [{(r + n * down, c + n * right) for n in range(length)} for r, c in cells for down, right in ways]
    free, own, other = (frozenset(at for at in cells if cells[at] == mark) for mark in (".", mover, "XO"[mover == "X"]))
    assert len(other) - len(own) == (mover == "O") and not any(line <= own or line <= other for line in lines)
    lines = [line for line in lines if line <= own | free or line <= other | free]

    @cache
    def value(own, other):
        """For the side that has just moved."""
        if any(line <= own for line in lines):
            return 1
        return -max((value(other | {cell}, own) for cell in free - own - other), default=0)

    return {cell: value(own | {cell}, other) for cell in sorted(free)}


@solves("TicTacToe", levels=(0, 1, 2))
def tic_tac_toe(prompt):
    values = move_values(prompt)
    return "row {}, column {}".format(*max(reversed(values), key=values.get))
