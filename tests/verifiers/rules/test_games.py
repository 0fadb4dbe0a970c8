import pytest

from rlvr_verifiers.rules.games.mastermind import MastermindChecker
from rlvr_verifiers.rules.games.maze_walk import MazeWalkChecker
from rlvr_verifiers.rules.games.wordle import marks
from tests.helpers import judge, tagged


def test_a_walk_with_a_sight_that_would_take_seconds_to_draw_is_refused():
    with pytest.raises(ValueError, match="sight"):
        judge(MazeWalkChecker(["S.#", "..#", "#.G"], max_turns=6, sight=900), tagged("up"))


@pytest.mark.parametrize(("guess", "feedback"), [("BBA", (1, 2)), ("BAA", (0, 2)), ("AAA", (1, 0)), ("CCC", (0, 0))])
def test_mastermind_matches_each_letter_once(guess, feedback):
    assert MastermindChecker("ABC", "ABB", 5).compare(guess) == feedback


@pytest.mark.parametrize(("guess", "seen"), [("babes", "YYGG-"), ("bbbbb", "-GG--"), ("bobby", "Y-G-G")])
def test_wordle_matches_each_letter_once(guess, seen):
    assert marks(guess, "abbey") == seen
