from rlvr_verifiers.rules.games.sokoban_game import SokobanGameChecker
from tests.generators.planning.sokoban import sokoban
from tests.generators.solving import Replies, solves


@solves("SokobanGame", seeds=10)
def sokoban_game(prompt):
    """Makes one move, and then solves the board that it is shown."""
    first = sokoban(prompt).split()[0]
    yield sokoban((yield first))


REPLIES = [
    Replies(
        SokobanGameChecker(["######", "#PB.T#", "######"], max_turns=2),
        accepted=["R R"],
        rejected={"R": "Not every box", "L": "walks into a wall"},
    )
]
