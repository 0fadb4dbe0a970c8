from rlvr_verifiers.rules.planning.maze import MazeChecker
from tests.helpers import judge

MAZE = MazeChecker(["S.#", "..#", "#.G"])


def test_unmarked_moves_are_the_run_that_ends_the_reply():
    assert judge(MAZE, "Left is a wall, so I go right, down, down, then right.", answer_format="plain")
    assert judge(MAZE, "Moves:\nright\ndown\ndown\nright", answer_format="plain")
    assert judge(MAZE, "Moves:\n1. right\n2. down\n3. down\n4. right", answer_format="plain")
    assert judge(MAZE, "I am not sure what is right here", answer_format="plain").status == "no_answer"
