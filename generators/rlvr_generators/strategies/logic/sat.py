"""Cheap strategies for SAT. A literal is 3 for x3, and -3 for NOT x3."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.look_ahead import look_ahead
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.propagation import Constraint, Network
from rlvr_generators.uniqueness import Rules

_MOST_VARIABLES_TO_SOLVE = 100


class Formula(NamedTuple):
    variables: int
    clauses: Sequence[Sequence[int]]


def false_clauses(formula: Formula, true: set[int]) -> list[Sequence[int]]:
    return [clause for clause in formula.clauses if true.isdisjoint(clause)]


def _clauses_with(formula: Formula) -> list[list[int]]:
    """Indexed by literal, so the negative ones count from the end."""
    numbers: list[list[int]] = [[] for _ in range(2 * formula.variables + 1)]
    for number, clause in enumerate(formula.clauses):
        for literal in clause:
            numbers[literal].append(number)
    return numbers


def greedy(formula: Formula, rng: Rng, urgency: int, opposite: int) -> set[int]:
    """Set a forced literal if there is one, or else the best, and never undo it.

    A literal scores for each open clause that it is in, `urgency` times more for each part that the clause has lost.
    The score of its negation is added `opposite` times.
    """
    numbers, clauses = _clauses_with(formula), formula.clauses
    scores, weights, left = [len(own) for own in numbers], [1] * len(clauses), [len(clause) for clause in clauses]
    free = rng.shuffled([*range(-formula.variables, 0), *range(1, formula.variables + 1)])
    true, forced = set[int](), list[int]()
    while free:
        forced = [literal for literal in forced if literal in free]
        best = forced.pop() if forced else max(free, key=lambda each: scores[each] + opposite * scores[-each] / 2)
        true.add(best)
        free.remove(best)
        free.remove(-best)
        for literal, factor in ((best, 0), (-best, urgency)):
            for number in numbers[literal]:
                if weight := weights[number]:
                    weights[number], left[number] = weight * factor, left[number] - 1
                    for other in clauses[number]:
                        scores[other] += weight * (factor - 1)
                    if factor and left[number] == 1:
                        forced += [other for other in clauses[number] if -other not in true]
    return true


def repaired(formula: Formula, true: set[int]) -> set[int]:
    """Flip single variables for as long as that leaves fewer clauses false."""
    numbers = _clauses_with(formula)
    while True:
        false = false_clauses(formula, true)
        for literal in (literal for clause in false for literal in clause):
            flipped = true - {-literal} | {literal}
            broken = sum(flipped.isdisjoint(formula.clauses[number]) for number in numbers[-literal])
            if broken < sum(literal in clause for clause in false):
                true = flipped
                break
        else:
            return true


def random_greedy(formula: Formula, rng: Rng) -> set[int]:
    return repaired(formula, greedy(formula, rng, rng.between(1, 5), rng.between(-2, 1)))


def written(true: Collection[int]) -> str:
    return " ".join("T" if number in true else "F" for number in range(1, len(true) + 1))


def _by_signs(formula: Formula, side: int) -> set[int]:
    numbers = _clauses_with(formula)
    return {side * n if len(numbers[n]) >= len(numbers[-n]) else -side * n for n in range(1, formula.variables + 1)}


def _greedy(name: str, urgency: int, opposite: int) -> Strategy:
    return Strategy(name, "greedy", lambda formula, rng: written(greedy(formula, rng, urgency, opposite)))


def _ignoring(formula: Formula, kind: str, rng: Rng) -> str:
    variables, clauses = formula
    kept = {
        "a third of the clauses": clauses[len(clauses) // 3 :],
        'clauses with no "NOT"': [clause for clause in clauses if min(clause) < 0],
        'clauses with "NOT" in every part': [clause for clause in clauses if max(clause) > 0],
    }[kind]
    if variables > _MOST_VARIABLES_TO_SOLVE:
        return written(random_greedy(Formula(variables, kept), rng))
    with Rules(variables, clauses=kept) as rules:
        true = rules.random_solution(rng, range(1, variables + 1))
    return written([number if number in true else -number for number in range(1, variables + 1)])


def _constraint(clause: Sequence[int]) -> Constraint:
    wanted = [0b10 if literal > 0 else 0b01 for literal in clause]

    def narrow(masks: list[int]) -> list[int]:
        possible = [mask & bit for mask, bit in zip(masks, wanted, strict=True)]
        if not any(possible):
            return possible
        is_forced = possible.count(0) == len(possible) - 1
        return [bit or mask for bit, mask in zip(possible, masks, strict=True)] if is_forced else masks

    return Constraint([abs(literal) - 1 for literal in clause], narrow, is_exact=True)


def _network(formula: Formula) -> Network:
    return Network([0b11] * formula.variables, list(map(_constraint, formula.clauses)))


STRATEGIES = (
    *look_ahead(_network, lambda _, values: " ".join("FT"[value] for value in values)),
    _greedy("the commonest literal", 1, 0),
    _greedy("the best literal, by short clauses", 2, 0),
    _greedy("the most one-sided literal", 4, -2),
    _greedy("the busiest variable", 4, 1),
    Strategy("a random greedy rule, then flips", "greedy", lambda formula, rng: written(random_greedy(formula, rng))),
    Strategy("the commoner sign, then flips", "surface", lambda each, _: written(repaired(each, _by_signs(each, 1)))),
    Strategy("the rarer sign, then flips", "surface", lambda each, _: written(repaired(each, _by_signs(each, -1)))),
    *omissions(_ignoring, "a third of the clauses", 'clauses with no "NOT"', 'clauses with "NOT" in every part'),
)
