from itertools import product

from rlvr_verifiers.rules.grids.arrow_maze import ArrowMazeChecker
from tests.generators.reading import grid_in, shown
from tests.generators.searching import fillings, total, when_full
from tests.generators.solving import Replies, solves


@solves("ArrowMaze")
def arrow_maze(prompt):
    cells = grid_in(prompt)
    ways = {"N S"[1 + r].strip() + "W E"[1 + c].strip(): (r, c) for r, c in product((-1, 0, 1), repeat=2) if r or c}
    owners = {}
    for cell in (cell for cell in cells if not cells[cell].isdigit()):
        owners[cell] = []
        for name, (down, right) in ways.items():
            at, between = cell, []
            while (at := (at[0] - down, at[1] - right)) in cells and not cells[at].isdigit():
                between.append(at)
            if at in cells and cells[cell] in ("_", name):
                owners[cell].append((name, at, between))
    rules = []
    for cell, options in owners.items():
        for name, _, between in options:
            rules += [([cell, other], when_full(lambda v, n=name: v[0][0] != n or v[1][0] == n)) for other in between]
    for source in cells.keys() - owners.keys():
        scope = [cell for cell, options in owners.items() if any(option[1] == source for option in options)]
        rules.append((scope, lambda v, s=source: total(int(cells[s]))([x and int(x[1] == s) for x in v])))
    return shown(cells | {cell: option[0] for cell, option in next(fillings(owners, rules)).items()})


REPLIES = [
    Replies(
        ArrowMazeChecker([["1", "_", "1"], ["_", "1", "_"]]),
        accepted=["1 E 1\nW 1 S", "1 ← 1\n↓ 1 →", "1 n 1\ns 1 s"],
        rejected={"2 E 1\nW 1 S": "given", "1 X 1\nW 1 S": "an arrow", "1 E 1\nS 1 S": "total 2"},
    ),
    Replies(ArrowMazeChecker([["1", "_", "_"]]), rejected={"1 E W": "no ray"}),
]
