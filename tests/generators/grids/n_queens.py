from itertools import combinations

from rlvr_verifiers.rules.grids.n_queens import NQueensChecker
from tests.generators.reading import commas, grid_in, lines_of
from tests.generators.searching import fillings, when_full
from tests.generators.solving import Replies, solves


@solves("NQueens", levels=(0, 1, 2, 3, 6))
def queens(prompt):
    cells = grid_in(prompt)
    rows = lines_of(cells)[0]
    options = {
        n: [at for at in row if cells[at] == "Q"] or [at for at in row if cells[at] == "."]
        for n, row in enumerate(rows)
    }
    apart = when_full(lambda v: abs(v[0][1] - v[1][1]) not in (0, abs(v[0][0] - v[1][0])))
    return commas(next(fillings(options, [(pair, apart) for pair in combinations(options, 2)])).values())


REPLIES = [
    Replies(
        NQueensChecker(["....", "....", "....", "...#"]),
        accepted=["(1,2) (2,4) (3,1) (4,3)", "0010\n1000\n0001\n0100"],
        rejected={
            "(1,2)": "4 queens",
            "(1,2) (2,3) (3,1) (4,4)": "blocked",
            "(1,1) (2,2) (3,4) (4,3)": "attack",
            "(1,1) (1,3) (3,2) (4,4)": "blocked",
            "(1,2) (1,4) (3,1) (4,3)": "attack",
            "(1,2) (2,4) (3,1) (4,2)": "attack",
        },
    ),
    Replies(
        NQueensChecker([".Q..", "....", "....", "...."]),
        accepted=["(2,4) (3,1) (4,3)"],
        rejected={"(1,3) (2,1) (3,4) (4,2)": "not 5"},
    ),
]
