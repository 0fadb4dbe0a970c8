from rlvr_verifiers.rules.grids.magic_square import MagicSquareChecker
from tests.generators.grids.shared import both, numbers
from tests.generators.grids.tables import line_table, table_fillings
from tests.generators.reading import grab, grid_in, ints, shown
from tests.generators.solving import Replies, solves


@solves("MagicSquare")
def magic_square(prompt):
    cells, wanted = grid_in(prompt), int(grab(r"add up to (\d+)", prompt))
    size = max(cells)[0]
    lines = [*both(cells), [at for at in cells if at[0] == at[1]], [at for at in cells if sum(at) == size + 1]]
    options = numbers(cells, ints(grab(r"used once: (.*?)\.", prompt)))
    tables = [line_table(line, options, lambda v: sum(v) == wanted) for line in lines]
    return shown(next(table_fillings(options, tables, all_differ=True)))


REPLIES = [
    Replies(
        MagicSquareChecker([[0, 0, 0], [0, 5, 0], [0, 0, 0]], [1, 2, 3, 4, 6, 7, 8, 9]),
        accepted=["8 1 6\n3 5 7\n4 9 2", "[[2,7,6],[9,5,1],[4,3,8]]"],
        rejected={
            "5 1 9\n3 8 4\n7 6 2": "given",
            "5 5 5\n5 5 5\n5 5 5": "exactly once",
            "1 2 3\n4 5 6\n7 8 9": "Row 1",
            "1 8 6\n3 5 7\n4 9 2": "Column 1",
        },
    ),
    Replies(MagicSquareChecker([[0, 0], [0, 0]], [1, 1, 2, 2]), rejected={"1 2\n2 1": "diagonal"}),
]
