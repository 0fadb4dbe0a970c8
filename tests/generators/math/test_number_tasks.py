"""What the number tasks promise beyond being solvable."""

import re
from fractions import Fraction

import pytest

from rlvr_envs import generate, score
from rlvr_envs.core.registry import find
from tests.helpers import tagged


def test_arithmetic_uses_every_operator_and_a_bracket_from_level_3():
    for problem in generate("Arithmetic", 40, difficulty=3):
        assert set("+-*/(") <= set(problem.prompt.splitlines()[0])


@pytest.mark.parametrize("strict", [True, False])
def test_only_a_strict_random_calculation_holds_back_credit_for_an_estimate(strict):
    problems = generate("RandomCalculation", 10, difficulty=5, reward="dense", strict=strict)
    rewards = [score(each, tagged(str(Fraction(each.answer) * Fraction(103, 100)))).reward for each in problems]
    assert max(rewards) < 0.1 if strict else min(rewards) > 0.48


def test_the_order_of_a_cryptarithms_addends_does_not_rank_their_first_digits():
    for problem in generate("Cryptarithm", 10, difficulty=9):
        digits = dict(re.findall(r"(\w) = (\d)", problem.answer))
        firsts = [digits[word[0]] for word in problem.verifier["args"]["addends"]]
        assert firsts != sorted(firsts)


@pytest.mark.parametrize("name", ["Counting", "NumberTheory", "Probability", "Recurrence"])
def test_every_form_works_at_every_level(name):
    for form in find(name).task_class().forms:
        assert len(generate(name, 10, difficulty=range(10), form=form)) == 10


@pytest.mark.parametrize(
    ("name", "knobs"),
    [
        ("Arithmetic", {"operations": 1}),
        ("Countdown", {"numbers": 12, "largest": 20}),
        ("Countdown", {"target_digits": 10}),
        ("Game24", {"numbers": 10, "largest": 9}),
        ("MissingDigits", {"numbers": 3}),
    ],
    ids=str,
)
def test_a_deep_level_gives_way_to_knobs_that_leave_no_room_for_it(name, knobs):
    [problem] = generate(name, 1, difficulty=9, **knobs)
    assert score(problem, tagged(problem.answer))
