"""Cheap strategies for WebOfLies."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import log
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.look_ahead import look_ahead
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.propagation import Constraint, Network, one_of, propagation
from rlvr_generators.uniqueness import Rules
from rlvr_generators.wording import listed

ROLES = ("liar", "honest")


class Statement(NamedTuple):
    """The speaker says that `how` many of the people that it is `about` are honest."""

    speaker: int
    about: Sequence[int]
    how: str
    number: int

    def holds(self, count: int) -> bool:
        if self.how == "exactly":
            return count == self.number
        return count >= self.number if self.how == "at least" else count <= self.number


class Web(NamedTuple):
    names: Sequence[str]
    known: dict[int, bool]
    statements: Sequence[Statement]
    asked: Sequence[int]


@cache
def _cases(size: int, how: str, number: int) -> list[tuple[int, ...]]:
    """The speaker's role, followed by the roles of the group."""
    holds = Statement(0, (), how, number).holds
    return [(int(holds(sum(roles))), *roles) for roles in product((0, 1), repeat=size)]


@cache
def _constraint(size: int, how: str, number: int) -> Constraint:
    return one_of(range(size + 1), _cases(size, how, number))


def network(web: Web) -> Network:
    masks = [1 << web.known[person] if person in web.known else 3 for person in range(len(web.names))]
    constraints = [
        Constraint([speaker, *about], _constraint(len(about), how, number).narrow)
        for speaker, about, how, number in web.statements
    ]
    return Network(masks, constraints)


def answer(web: Web, honest: Sequence[int]) -> str:
    return listed(f"{web.names[person]}: {ROLES[honest[person]]}" for person in web.asked)


def _ignoring(web: Web, kind: str, rng: Rng) -> str:
    statements, people = web.statements, range(len(web.names))
    if kind == "a third of the statements":
        statements = statements[len(statements) // 3 :]
    with Rules(len(people)) as rules:
        if kind != "the known people":
            rules.add([person + 1 if honest else -person - 1] for person, honest in web.known.items())
        for speaker, about, how, number in statements:
            if kind == ("what is said of one person" if len(about) == 1 else f'"{how}"'):
                continue
            for speaker_role, *roles in _cases(len(about), how, number):
                other_case = [-person - 1 if role else person + 1 for person, role in zip(about, roles, strict=True)]
                rules.add([[speaker + 1 if speaker_role else -speaker - 1, *other_case]])
        honest = rules.random_solution(rng, range(1, len(people) + 1))
    return answer(web, [person + 1 in honest for person in people])


def _likelier_role(web: Web, rng: Rng) -> str:
    lean = [rng.random() / 100 - 0.005 for _ in web.names]
    for speaker, about, how, number in web.statements:
        cases = _cases(len(about), how, number)
        lean[speaker] += sum(case[0] for case in cases) / len(cases) - 0.5
    return answer(web, [each > 0 for each in lean])


def _likeliest_first(web: Web, _: Rng) -> str:
    """Fixes in turn the role that the statements, each taken alone, favour most."""
    roles = {person: int(role) for person, role in web.known.items()}
    while undecided := [person for person in range(len(web.names)) if person not in roles]:
        lean = [0.0] * len(web.names)
        for speaker, about, how, number in web.statements:
            people = (speaker, *about)
            for person, odds in zip(people, _log_odds(how, number, tuple(map(roles.get, people))), strict=True):
                lean[person] += odds
        person = max(undecided, key=lambda each: abs(lean[each]))
        roles[person] = int(lean[person] > 0)
    return answer(web, [roles[person] for person in range(len(web.names))])


@cache
def _log_odds(how: str, number: int, roles: tuple[int | None, ...]) -> list[float]:
    """How far one statement favours honesty for its speaker and each of its group, given the roles that are fixed."""
    cases = _cases(len(roles) - 1, how, number)
    cases = [case for case in cases if all(role in (None, each) for role, each in zip(roles, case, strict=True))]
    counts = (sum(case[place] for case in cases) for place in range(len(roles)))
    return [log((count + 0.001) / (len(cases) - count + 0.001)) for count in counts]


_KINDS = ("the known people", "a third of the statements", "what is said of one person")
STRATEGIES = (
    *omissions(_ignoring, *_KINDS, '"exactly"', '"at least"', '"at most"'),
    *propagation(network, answer),
    *look_ahead(network, answer),
    Strategy("the likeliest role first", "greedy", _likeliest_first),
    Strategy("trust whoever says something likely", "surface", _likelier_role),
)
