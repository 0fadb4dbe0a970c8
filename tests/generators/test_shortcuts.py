"""At the default level, skipping the work that a task is meant to teach wins at most a tenth of its problems."""

from functools import cache, partial
from operator import itemgetter

import pytest

from rlvr_envs import generate, score
from tests.generators.math.stoichiometry import stoichiometry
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


@pytest.mark.parametrize("limiting", [itemgetter(0), partial(min, key=itemgetter(1))], ids=["first", "lighter"])
def test_a_guess_at_the_limiting_reactant_is_near_a_coin_toss(limiting):
    problems = problems_of("Stoichiometry")
    wins = sum(bool(score(each, tagged(stoichiometry(each.prompt, limiting=limiting)))) for each in problems)
    assert 0.33 < wins / len(problems) < 0.67
