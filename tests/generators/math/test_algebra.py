"""The examples fit the answers, and the solvers behind the cheap strategies are right when nothing is left out."""

import re
from fractions import Fraction

import pytest

from rlvr_envs import generate, score
from rlvr_generators.math.arithmetic import Arithmetic
from rlvr_generators.math.beams import Beam, Force, Spread
from rlvr_generators.math.chemistry import Vessel
from rlvr_generators.math.geometry import Geometry
from rlvr_generators.math.integral import Integral
from rlvr_generators.math.linear_algebra import LinearAlgebra
from rlvr_generators.math.number_theory import NumberTheory
from rlvr_generators.math.part_questions import answer_to
from rlvr_generators.math.recurrence import Recurrence
from rlvr_generators.math.word_problem import WordProblem
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.math import beam_reactions, stoichiometry, word_problem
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
        honest, without_value = word_problem.misread_answers(story, ["", "the stated value"])
        assert honest == answer != without_value


def winners(strategies, facts, answer):
    return {strategy.name for strategy in strategies if strategy.play(facts, Rng(0)) == answer}


def test_every_beam_strategy_is_right_where_what_it_ignores_is_absent():
    """The forces weigh nothing, and the uniform load of 12 kN lies in the middle of the span."""
    strategies = beam_reactions.strategies(overhang=True, spread_loads=2, couples=2)
    names = {strategy.name for strategy in strategies}
    spread = Beam(6, 0, 6, [Force(0, 1)], [Spread(1, 5, 3, 3)], [])
    assert winners(strategies, spread, "A = 6, B = 6") == names - {"ignore the spread loads"}
    turned = Beam(6, 0, 6, [Force(9, 2)], [], [6])
    assert "ignore the spread loads" in winners(strategies, turned, "A = 5, B = 4")


def test_every_stoichiometry_strategy_is_right_where_what_it_skips_is_absent():
    """One mole of each reactant makes one mole of water."""
    strategies = stoichiometry.strategies(has_limits=True, has_yields=True)
    grams = {"NaOH": Fraction("39.997"), "HCl": Fraction("36.458")}
    vessel = Vessel(("NaOH", "HCl"), ("NaCl", "H2O"), grams, "H2O", 100)
    losers = {strategy.name for strategy in strategies} - winners(strategies, [vessel], "18.015 g")
    assert losers == {"ignore one reaction", "discount the mean of both reactants", "discount that mean by less"}
    usual_surplus = vessel._replace(grams=grams | {"HCl": grams["HCl"] * Fraction("1.2")})
    assert "discount the mean of both reactants" in winners(strategies, [usual_surplus], "18.015 g")
    assert "ignore one reaction" in winners(strategies, [vessel, vessel], "18.015 g")
