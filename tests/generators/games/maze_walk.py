from rlvr_verifiers.rules.games.maze_walk import MazeWalkChecker
from tests.generators.planning.boards import STEPS, board, find, moved, route
from tests.generators.planning.maze import maze
from tests.generators.reading import only
from tests.generators.solving import Replies, solves


@solves("MazeWalk", seeds=10, also=[{"difficulty": level, "fog": True, "sight": 1} for level in range(4)])
def maze_walk(prompt):
    if "Fog" not in prompt:
        for move in maze(prompt).split(", "):
            yield move
    known, here, observation = {}, (0, 0), prompt
    while True:
        view = board(observation)
        row, column = only(find(view, "@"))
        known.update({(here[0] + r - row, here[1] + c - column): symbol for (r, c), symbol in view.items()})
        move = route(known, here, lambda at: known[at] == "G" or any(moved(at, m) not in known for m in STEPS))[0]
        observation = yield move
        here = moved(here, move)


REPLIES = [
    Replies(
        MazeWalkChecker(["S.#", "..#", "#.G"], max_turns=6, sight=1),
        accepted=["R D D R", "R L R D D R"],
        rejected={"R L R L R D D R": "more than 6 turns", "R R D D R": "hits a wall", "R D": "did not reach"},
        credit={"R D D": 3 / 4, "R L": 0},
    ),
    Replies(
        MazeWalkChecker(["S..", ".#.", "G.."], max_turns=5, sight=1, direct=True),
        accepted=["D D"],
        rejected={"R R D D L": "not on a shortest path"},
        credit={"R R D D L": 0, "D": 1 / 2},
    ),
]
