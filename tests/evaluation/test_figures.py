"""The figures of an evaluation, against slower and plainer ways to get them."""

import json
import random
import re
from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import generate, load_problems, save_problems, score
from rlvr_envs.evaluation.estimates import interquartile_mean, interval, iqm_across, pass_at_k
from rlvr_envs.evaluation.guessing import guessing_baselines
from rlvr_envs.evaluation.voting import vote_on
from tests.helpers import tagged, write_lines


@given(st.lists(st.booleans(), min_size=1, max_size=8), st.data())
def test_pass_at_k_is_the_share_of_subsets_with_a_correct_sample(samples, data):
    k = data.draw(st.integers(1, len(samples)))
    assert pass_at_k(len(samples), sum(samples), k) == pytest.approx(fmean(map(any, combinations(samples, k))))


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_the_iqm_is_the_mean_of_the_middle_half(values):
    assert interquartile_mean(values) == pytest.approx(fmean(sorted(values * 4)[len(values) : 3 * len(values)]))


def test_the_interval_is_that_of_a_plain_bootstrap():
    rng = random.Random(0)
    scores = [(rng.randint(0, samples), samples) for samples in rng.choices([3, 4], k=60)]
    sums = np.array(scores)[np.random.default_rng(0).integers(0, 60, (20_000, 60))].sum(1)
    assert interval(scores) == pytest.approx(np.quantile(sums[:, 0] / sums[:, 1], [0.025, 0.975]), abs=0.005)
    assert interval(scores) == interval(scores[::-1])


def test_intervals_cover_the_truth_although_samples_go_together():
    rng = np.random.default_rng(0)
    runs = [[(correct, 8) for correct in rng.binomial(8, rng.beta(0.3, 0.7, 50)).tolist()] for _ in range(100)]
    assert 88 <= sum(low <= 0.3 <= high for low, high in map(interval, runs)) < 100


def test_a_perfect_score_is_not_certain():
    assert interval([(1, 1)] * 20) == pytest.approx((0.8316, 1), abs=1e-4)  # Clopper and Pearson's.
    assert interval([(0, 4)] * 20) == pytest.approx((0, 0.1684), abs=1e-4)
    assert iqm_across([[(0, 1)] * 10] * 2)["interval"] == pytest.approx((0, 0.1684), abs=1e-4)


def test_the_iqm_ignores_the_best_and_the_worst_env():
    found = iqm_across([[(1, 1)] * right + [(0, 1)] * (20 - right) for right in (0, 8, 10, 20)])
    assert found["value"] == pytest.approx(0.45) and 0.25 < found["interval"][0] < 0.45 < found["interval"][1] < 0.65


@pytest.mark.parametrize(
    ("answers", "correct", "entropy"),
    [
        (["1/2", "0.5", r"\frac{1}{2}", "3"], 1, 0.811),
        ([r"\sqrt{8}", r"2\sqrt{2}", "0.5"], 0, 0.918),
        (["0.5", "3", "4", "5"], 0.25, 2),
        (["0.5", "", ""], 1, 0),
        (["", ""], 0, None),
    ],
    ids=["equal numbers", "equal wrong formulas", "tie", "no answer is no vote", "no votes"],
)
def test_votes_go_by_value(answers, correct, entropy):
    [problem] = load_problems([{"question": "What is half of one?", "answer": "1/2"}])
    records = [{"replies": [tagged(each)], "correct": score(problem, tagged(each)).correct} for each in answers]
    assert vote_on(problem, records) == (correct, entropy and pytest.approx(entropy, abs=1e-3))


def test_guessing_finds_a_constant_and_a_copy_and_nothing_else():
    rng = random.Random(0)

    def baseline(answer):
        numbers = [(rng.randrange(10**6), rng.randrange(10**6)) for _ in range(200)]
        rows = [{"question": f"Take {a} and {b}.", "answer": answer(a, b)} for a, b in numbers]
        [found] = guessing_baselines(load_problems(rows, verifier="number")).values()
        return found

    assert 0.15 < baseline(lambda a, b: a % 4) < 0.35
    assert 0.35 < baseline(max) < 0.65
    assert baseline(lambda a, b: a + b) == 0
    assert guessing_baselines(generate("Maze", 1)) == {}


def test_the_figures_of_several_samples_are_shown(rlvr):
    first, second = problems = generate("Arithmetic", 2, difficulty=4)
    save_problems(problems, "problems.jsonl")
    answers = {first.id: [first.answer] * 3 + ["0.5"], second.id: [second.answer] + ["0.5"] * 3}
    write_lines("replies.jsonl", [{"id": key, "reply": tagged(each)} for key in answers for each in answers[key]])
    overall = json.loads(rlvr("score", "problems.jsonl", "replies.jsonl", "--json").stdout)["overall"]
    assert [(each["k"], each["value"]) for each in overall["pass_at_k"]] == [(1, 0.5), (2, 0.75), (4, 1)]
    header, *_, last = rlvr("score", "problems.jsonl", "replies.jsonl").stdout.splitlines()
    assert header.split()[3:10] == ["accuracy", "95%", "interval", "guessing", "pass@4", "vote", "entropy"]
    assert last.split()[2:8] == ["50.0%", "25.0-75.0", "0.0%", "100.0%", "50.0%", "0.81"]


def test_a_success_never_lowers_a_bound():
    lows, highs = zip(*(interval([(1, 1)] * right + [(0, 1)] * (20 - right)) for right in range(21)), strict=True)
    assert (list(lows), list(highs)) == (sorted(lows), sorted(highs))


@pytest.mark.parametrize("env_id", ["WebOfLies", "RuleChaining", "StarBattle"])
def test_the_order_of_a_set_does_not_split_its_vote(env_id):
    [problem] = generate(env_id, 1)
    reordered = ", ".join(reversed(re.split(r", (?![0-9])", problem.answer)))
    assert reordered != problem.answer
    assert vote_on(problem, [{"answer": each, "correct": True} for each in (problem.answer, reordered)]).entropy == 0
