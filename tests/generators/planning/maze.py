from rlvr_verifiers.rules.planning.maze import MazeChecker
from tests.generators.planning.boards import board, find, route
from tests.generators.reading import only
from tests.generators.solving import Replies, solves


@solves("Maze", levels=(0, 1, 2, 3, 5, 8))
def maze(prompt):
    cells = board(prompt)
    return ", ".join(route(cells, only(find(cells, "S")), lambda cell: cells[cell] == "G"))


REPLIES = [
    Replies(
        MazeChecker(["S.#", "..#", "#.G"]),
        accepted=["right, down, down, right", "D R D R", "drdr", "['Down', 'Right', 'Down', 'Right']", "R → D → D → R"],
        rejected={
            "R R": "hits a wall",
            "U": "leaves the maze",
            "R L R D D R": "not on a shortest path",
            "R D D R L": "not on a shortest path",
            "R D D": "stops before",
            "4": "not up, down",
        },
        credit={"R D U": 2 / 4, "R D D R L R L R": 4 / 8, "L D D R": 0},
    )
]
