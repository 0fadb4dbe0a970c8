from rlvr_verifiers.rules.games.minesweeper_game import MinesweeperGameChecker
from tests.generators.reading import cells_of, commas
from tests.generators.searching import fillings, near, total
from tests.generators.solving import Replies, solves


@solves("MinesweeperGame", seeds=10)
def minesweeper_game(prompt):
    """Opens a cell only if a mine there contradicts the numbers within three steps of it."""
    cells = cells_of(prompt.split("\n\n")[1])
    mines = set()

    def can_be(cell, value):
        hidden = [at for at in cells if cells[at] == "?"]
        close = [at for at in cells if at not in hidden and max(abs(at[0] - cell[0]), abs(at[1] - cell[1])) <= 3]
        close.sort(key=lambda at: abs(at[0] - cell[0]) + abs(at[1] - cell[1]))
        rules = [(near(at, hidden, corners=True), total(int(cells[at]))) for at in close]
        options = {at: [1] if at in mines else [0, 1] for scope, _ in rules for at in scope} | {cell: [value]}
        return any(fillings(options, rules))

    while True:
        opened = [at for at in cells if cells[at] != "?"]
        edge = [at for at in cells if at not in opened and at not in mines and near(at, opened, corners=True)]
        found = {at for at in edge if not can_be(at, 0)}
        mines |= found
        if safe := [at for at in edge if at not in mines and not can_be(at, 1)]:
            cells = cells_of((yield commas(safe)).split("\n\n")[0])
        assert safe or found


REPLIES = [
    Replies(
        MinesweeperGameChecker(3, [(1, 1), (1, 3)], (3, 1), 2),
        accepted=["(1, 2)"],
        rejected={"(1, 1)": "is a mine", "(3, 3)": "Not every"},
    ),
    Replies(
        MinesweeperGameChecker(3, [(1, 1)], (2, 2), 2, strict=True, also_open=[(1, 2)]),
        accepted=["(3, 3)"],
        rejected={"(1, 3)": "not proved safe"},
    ),
]
