"""Cheap strategies for Entailment."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

from rlvr_generators.logic.entailment_premises import SHAPES, Chainer, Group, Prover, Statement
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.uniqueness import Rules
from rlvr_generators.wording import listed

VERDICTS = ("true", "false", "unknown")
_CONDITIONS = ("the first of two conditions", "the second of two conditions")
_INCLUSIVE = 'that "or" allows both'
_MISREAD_ADMIRING: dict[str, Callable[[Group], Sequence[tuple[int, int]]]] = {
    "which of two is the admirer": lambda group: group.backwards().admires,
    "that admiring goes one way": lambda group: [*group.admires, *group.backwards().admires],
    "who admires whom": lambda group: list(permutations(range(group.people), 2)),
}


class Argument(NamedTuple):
    group: Group
    premises: Sequence[Statement]
    claims: Sequence[Statement]


def _verdicts(argument: Argument, proves: Callable[[Statement], bool]) -> list[str]:
    return [
        "true" if proves(claim) else "false" if proves(claim.negation()) else "unknown" for claim in argument.claims
    ]


def _without_condition(premise: Statement, place: int) -> Statement:
    if premise.shape != ("all", 3):
        return premise
    return Statement("all", premise.literals[:place] + premise.literals[place + 1 :])


def _ignoring(argument: Argument, kind: str, rng: Rng) -> str:
    group, premises, _ = argument
    if kind == "a third of the premises":
        premises = premises[len(premises) // 3 :]
    if kind == "that there is nobody else":
        group = group._replace(people=group.people + 1 + sum(premise.form == "some" for premise in premises))
    if kind in _MISREAD_ADMIRING:
        group = group._replace(admires=_MISREAD_ADMIRING[kind](group))
    if kind in _CONDITIONS:
        premises = [_without_condition(premise, _CONDITIONS.index(kind)) for premise in premises]
    if kind == _INCLUSIVE:
        with_or = [premise for premise in premises if premise.shape == ("one", 2)]
        premises = [*premises, *(each._replace(literals=tuple(-part for part in each.literals)) for each in with_or)]
    with Rules(group.people * group.traits) as rules:
        prover = Prover(group, rules)
        for premise in premises:
            if SHAPES[premise.shape] != kind:
                prover.assume(premise)
        return listed(_verdicts(argument, prover.proves))


def _chaining(argument: Argument, _: Rng) -> str:
    return listed(_verdicts(argument, Chainer(argument.group, argument.premises).proves))


def _chaining_and_guessing(argument: Argument, rng: Rng) -> str:
    verdicts = _verdicts(argument, Chainer(argument.group, argument.premises).proves)
    return listed(rng.choice(VERDICTS) if verdict == "unknown" else verdict for verdict in verdicts)


def _chaining_and_form(argument: Argument, _: Rng) -> str:
    verdicts = _verdicts(argument, Chainer(argument.group, argument.premises).proves)
    likely = {"some": "true", "all": "false", "one": "unknown"}
    judged = zip(argument.claims, verdicts, strict=True)
    return listed(likely[claim.form] if verdict == "unknown" else verdict for claim, verdict in judged)


def _by_signs(argument: Argument, _: Rng) -> str:
    uses = Counter(literal for premise in argument.premises for literal in premise.literals)
    leans = (sum(uses[literal] - uses[-literal] for literal in claim.literals) for claim in argument.claims)
    return listed("true" if lean > 0 else "false" if lean < 0 else "unknown" for lean in leans)


STRATEGIES = (
    *omissions(_ignoring, *SHAPES.values(), "a third of the premises", "that there is nobody else"),
    *omissions(_ignoring, *_CONDITIONS, _INCLUSIVE, *_MISREAD_ADMIRING),
    Strategy("one premise at a time", "propagation", _chaining),
    Strategy("one premise at a time, and a guess when stuck", "propagation", _chaining_and_guessing),
    Strategy("one premise at a time, then believe what is said of someone", "propagation", _chaining_and_form),
    Strategy("believe what the premises say more often", "surface", _by_signs),
)
