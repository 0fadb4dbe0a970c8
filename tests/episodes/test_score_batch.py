"""`rlvr_envs.score_batch`."""

import numpy as np
import pandas as pd
import pytest

from rlvr_envs import ProblemSet, RlvrError, generate, score, score_batch
from rlvr_envs.episodes.episode import begin
from tests.helpers import tagged

PROBLEMS = generate("arithmetic", 3)
REPLIES = [tagged(PROBLEMS[0].answer), "Pass.", tagged(PROBLEMS[2].answer)]


def test_a_batch_with_code_and_turns_is_scored_as_its_replies_are_alone():
    [code], [game] = generate("code", 1), generate("mazewalk", 1)
    problems, replies = [code, game, *PROBLEMS, code], [begin(code).oracle(), [tagged("up")] * 2, *REPLIES, "Pass."]
    verdicts = score_batch(problems, replies)
    assert verdicts == list(map(score, problems, replies))
    assert [verdict.correct for verdict in verdicts] == [True, False, True, False, True, False]


@pytest.mark.parametrize(
    "problems", [iter(PROBLEMS), ProblemSet("arithmetic", 3), pd.DataFrame(each.to_row() for each in PROBLEMS)]
)
def test_problems_and_replies_come_in_any_collection(problems):
    assert [verdict.reward for verdict in score_batch(problems, np.array(REPLIES))] == [1, 0, 1]


def test_wrappers_change_the_reward_alone():
    verdicts = score_batch(PROBLEMS, REPLIES, wrappers={"inverted": {}})
    assert (verdicts[0].correct, verdicts[0].reward) == (True, 0)
    assert verdicts[0] == score(PROBLEMS[0], REPLIES[0], wrappers={"inverted": {}})


@pytest.mark.parametrize(
    ("problems", "replies", "message"),
    [
        (PROBLEMS, REPLIES[:2], "3 problems and 2 replies"),
        (PROBLEMS, "abc", "replies must be a list"),
        (PROBLEMS[0], REPLIES, "problems must be a list"),
        (ProblemSet("arithmetic"), REPLIES, "endless"),
        (PROBLEMS, ["a", ["b", "c"], "d"], "index 1"),
        (PROBLEMS, ["a", "b", None], "index 2"),
    ],
)
def test_a_mistake_names_its_cause(problems, replies, message):
    with pytest.raises((RlvrError, TypeError), match=message):
        score_batch(problems, replies)


def test_a_path_in_place_of_the_problems_is_told_how_to_read_it():
    with pytest.raises(RlvrError, match="`load_problems` reads a file"):
        score_batch("test.jsonl", ["1"])
