from rlvr_verifiers.rules.planning.sokoban import SokobanChecker
from tests.generators.planning.boards import board, breadth_first, find, moved
from tests.generators.reading import only
from tests.generators.solving import Replies, solves


@solves("Sokoban")
def sokoban(prompt):
    cells = board(prompt)
    targets = find(cells, "TQO")

    def after(state, move):
        player, boxes = moved(state[0], move), state[1]
        if player not in boxes:
            return cells[player] != "#" and (player, boxes)
        beyond = moved(player, move)
        return cells[beyond] != "#" and beyond not in boxes and (player, boxes - {player} | {beyond})

    return " ".join(breadth_first((only(find(cells, "PQ")), find(cells, "BO")), after, lambda s: s[1] == targets))


REPLIES = [
    Replies(
        SokobanChecker(["#######", "#PB.T.#", "#.B...#", "#.T...#", "#######"]),
        accepted=["R R L D", "right, down, up, right", "RRLDU"],
        rejected={
            "U R R L D": "walks into a wall",
            "R R R R": "box into a wall",
            "R R": "Not every box",
            "R D U R R": "Not every box",
        },
        credit={"R R": 1 / 2, "R R L D U U": 1 / 2, "D": 0},
    ),
    Replies(SokobanChecker(["#######", "#PBBTT#", "#######"]), rejected={"R R": "into another box"}),
]
