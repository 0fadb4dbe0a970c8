from itertools import pairwise, product

from rlvr_verifiers.rules.planning.tiles import ShiftPuzzleChecker, SlidingPuzzleChecker, TwiddleChecker
from tests.generators.planning.shared import positions
from tests.generators.reading import cells_of, commas
from tests.generators.searching import shortest
from tests.generators.solving import Replies, solves


@solves("SlidingPuzzle", levels=(0, 1))
@solves("Twiddle", levels=(0,))
@solves("ShiftPuzzle", levels=(0,), seeds=1)
def tiles(prompt):
    start, goal = map(cells_of, positions(prompt))
    cells, span = list(start), range(1, max(start)[0] + 1)

    def rings(board):
        """Each move passes tiles on round a ring of cells."""
        if "_" in board.values():
            r, c = gap = next(cell for cell in board if board[cell] == "_")
            ways = {"up": (r - 1, c), "down": (r + 1, c), "left": (r, c - 1), "right": (r, c + 1)}
            return [(way, [gap, other]) for way, other in ways.items() if other in board]
        if "quarter turn" in prompt:
            return [((r, c), [(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)]) for r, c in product(span[:-1], repeat=2)]
        rows = [(f"{way}{n}", [(n, m) for m in span][::step]) for n in span for way, step in (("R", 1), ("L", -1))]
        return rows + [
            (f"{way}{n}", [(m, n) for m in span][::step]) for n in span for way, step in (("D", 1), ("U", -1))
        ]

    def moves_from(state):
        board = dict(zip(cells, state, strict=True))
        for move, ring in rings(board):
            yield move, tuple((board | {to: board[at] for at, to in pairwise([*ring, ring[0]])}).values())

    return commas(shortest(tuple(start.values()), moves_from, tuple(goal.values()).__eq__))


REPLIES = [
    Replies(
        SlidingPuzzleChecker([1, 0, 2, 3], [1, 3, 2, 0]),
        accepted=["D", "left, right, down", "← → ↓", r"\downarrow"],
        rejected={"U": "off the board", "L": "goal", "x": "not up"},
    ),
    Replies(
        ShiftPuzzleChecker([2, 3, 1, 4, 5, 6, 7, 8, 9], list(range(1, 10))),
        accepted=["R1", "l1, l1", "row 1 right", "U2 D2 right 1"],
        rejected={"L1": "goal", "R4": "no line", "R": "letter and a number", "row 1 up": "A row shifts"},
    ),
    Replies(
        TwiddleChecker([2, 5, 3, 1, 4, 6, 7, 8, 9], list(range(1, 10))),
        accepted=["(1, 1)", "r1c1 " * 5],
        rejected={"(1,2)": "goal", "(3,1)": "does not fit"},
    ),
]
