"""What single tasks promise beyond being solvable."""

from collections import Counter
from fractions import Fraction
from itertools import groupby, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlvr_envs
from rlvr_envs import generate, score
from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source
from rlvr_generators.knobs import knobs_of
from tests.generators.grids.latin import latin_square
from tests.generators.planning.maze import maze
from tests.generators.planning.sokoban import sokoban
from tests.generators.reading import integers
from tests.helpers import ALL, tagged


@given(st.integers(1, 24).flatmap(lambda moves: st.tuples(st.just(moves), st.integers(0, moves - 1))))
def test_a_maze_has_exactly_the_moves_and_bends_asked_for(shape):
    moves, bends = shape
    [problem] = generate("Maze", 1, moves=moves, bends=bends)
    path = maze(problem.prompt).split(", ")
    assert (len(path), len(list(groupby(path))) - 1) == shape


@pytest.mark.parametrize(("size", "blanks"), [(4, 12), (6, 24), (9, 40), (16, 100)])
def test_a_sudoku_has_exactly_the_blanks_asked_for_and_one_solution(size, blanks):
    for problem in generate("Sudoku", 5, size=size, blanks=blanks):
        assert problem.prompt.split("\n\n")[1].count("_") == blanks
        assert latin_square(problem.prompt) == problem.answer


def test_no_seed_divides_by_zero():
    for env_id in ("RandomCalculation", "Arithmetic"):
        problems = generate(env_id, 2_000, difficulty=3, **{"digits": 1} if env_id == "Arithmetic" else {})
        assert all(problem.worked_steps[-1].endswith(f"= {problem.answer}") for problem in problems)


def test_random_calculation_takes_the_decimals_that_its_prompt_allows():
    for problem in generate("RandomCalculation", 200, difficulty=range(10)):
        value = Fraction(problem.answer)
        allowed = min(Fraction(1, 1000), abs(value) / 1000)
        for factor, right in ((Fraction(9, 10), True), (Fraction(11, 10), False)):
            decimal = f"{round((value + factor * allowed) * 10**90)}e-90"
            assert score(problem, tagged(decimal)).correct == right


def test_order_statistic_starts_with_the_largest_of_three_two_digit_numbers():
    for problem in generate("OrderStatistic", 50, difficulty=0):
        numbers = integers(problem.prompt.splitlines()[0])
        assert len(numbers) == 3 and all(10 <= n <= 99 for n in numbers) and problem.answer == str(max(numbers))


def test_countdown_needs_more_than_sums_from_level_2():
    for problem in generate("Countdown", 200):
        target, *numbers = integers(problem.prompt.splitlines()[0])
        assert target not in {sum(terms) for terms in product(*((n, -n) for n in numbers))}


def test_counting_signs_does_not_reveal_the_planted_sat_assignment():
    votes = Counter()
    for problem in generate("SAT", 30, difficulty=9):
        values = problem.answer.split()
        for clause in problem.verifier["args"]["clauses"]:
            votes.update((values[abs(literal) - 1] == "T") == (literal > 0) for literal in clause)
    assert votes[True] / votes.total() == pytest.approx(0.5, abs=0.01)


def test_sokobans_measure_is_a_true_lower_bound():
    source = Source(find("Sokoban"), 2)
    for index in range(20):
        drawn = next(source.stream(0, start=index))
        assert len(sokoban(drawn.draft.question).split()) >= drawn.draft.measure >= source.task.pushes


@pytest.mark.parametrize("env_id", ALL)
def test_the_highest_level_works(env_id):
    [problem] = generate(env_id, 1, difficulty=find(env_id).task_class().max_level)
    assert score(problem, tagged(problem.answer))


@pytest.mark.parametrize("env_id", ALL)
def test_each_knob_at_its_ends_gives_a_sound_problem_or_a_clear_error(env_id):
    worked = 0
    for name, knob in knobs_of(find(env_id).task_class()).items():
        for value in knob.choices or ([True, False] if knob.type is bool else [knob.low, knob.high]):
            try:
                [problem] = generate(env_id, 1, **{name: value})
            except rlvr_envs.RlvrError:
                continue
            assert score(problem, tagged(problem.answer)), (name, value)
            worked += 1
    assert worked >= 2


@pytest.mark.parametrize(
    ("env_id", "knobs"),
    [
        ("Sudoku", {"size": 4}),
        ("Sudoku", {"size": 16}),
        ("Sudoku", {"blanks": 40}),
        ("Maze", {"moves": 1}),
        ("Maze", {"bends": 9}),
        ("Countdown", {"numbers": 2}),
        ("Sokoban", {"size": 8, "boxes": 4}),
        ("Futoshiki", {"size": 3}),
        ("SAT", {"variables": 3}),
        ("GraphColoring", {"vertices": 5}),
    ],
    ids=str,
)
def test_other_knobs_follow_the_ones_given(env_id, knobs):
    assert len(generate(env_id, 3, difficulty=[0, 2, 9], **knobs)) == 3
