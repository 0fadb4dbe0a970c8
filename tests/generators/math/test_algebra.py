"""The examples fit the answers, and the solvers behind the cheap strategies are right when nothing is left out."""

import re
from fractions import Fraction

import pytest

from rlvr_envs import generate, score
from rlvr_generators.math.arithmetic import Arithmetic
from rlvr_generators.math.geometry import Geometry
from rlvr_generators.math.integral import Integral
from rlvr_generators.math.linear_algebra import LinearAlgebra
from rlvr_generators.math.number_theory import NumberTheory
from rlvr_generators.math.part_questions import answer_to
from rlvr_generators.math.recurrence import Recurrence
from rlvr_generators.math.word_problem import WordProblem
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.math import word_problem
from rlvr_generators.strategies.math.integral import integrated

SHAPES = [
    *((task.__name__, {"form": form}) for task in (Geometry, LinearAlgebra) for form in task.forms),
    ("BeamReactions", {}),
    ("ChainedProblems", {}),
    ("ChainedProblems", {"all_answers": True}),
    ("LinearSystem", {}),
]


@pytest.mark.parametrize(("name", "knobs"), SHAPES)
def test_the_example_has_as_many_values_as_the_answer(name, knobs):
    for problem in generate(name, 3, difficulty=[0, 2, 5], **knobs):
        example = re.findall(r"\\boxed\{(.*)\}", problem.prompt)[-1]
        assert [example.count(mark) for mark in ",="] == [problem.answer.count(mark) for mark in ",="]
        assert not score(problem, f"\\boxed{{{example}}}")


@pytest.mark.parametrize("task", [Arithmetic, NumberTheory, Recurrence])
def test_every_part_of_a_chain_can_be_worked_out_from_its_text(task):
    rng = Rng(0)
    for draft in (task.at_level(level).generate(rng) for level in range(7) for _ in range(20)):
        assert str(answer_to(draft.question)) == draft.answer, draft.question


def test_integrating_term_by_term_is_right():
    for draft in (Integral.at_level(level).generate(Rng(level)) for level in range(10)):
        assert draft.verifier.check(" + ".join(map(integrated, draft.facts)))


def test_a_word_problem_depends_on_its_stated_value():
    rng = Rng(0)
    for draft in (WordProblem.at_level(level).generate(rng) for level in range(10) for _ in range(5)):
        story, answer = draft.facts, Fraction(draft.answer)
        assert word_problem.answer_to(story) == answer != word_problem.answer_to(story._replace(value=story.value + 1))
