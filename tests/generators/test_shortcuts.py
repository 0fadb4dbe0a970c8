"""At the default level, skipping the work that a task is meant to teach wins at most a tenth of its problems."""

from functools import cache

import pytest

from rlvr_envs import generate, score
from tests.generators.solving import declared
from tests.helpers import tagged


@cache
def problems_of(name):
    return generate(name, 150)


@pytest.mark.parametrize(("name", "shortcut"), declared().shortcuts)
def test_a_shortcut_seldom_wins(name, shortcut):
    verdicts = [score(problem, tagged(shortcut(problem.prompt))) for problem in problems_of(name)]
    assert sum(verdict.status == "wrong" for verdict in verdicts) > 100  # It is read as an answer.
    assert sum(map(bool, verdicts)) <= 15
