"""Cheap strategies for Zebra."""

from collections.abc import Sequence
from typing import NamedTuple

from rlvr_generators.logic.zebra_clues import RELATIONS, Clue, clauses_of, network, street
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.look_ahead import look_ahead
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.propagation import Network, propagation
from rlvr_generators.wording import drawn


class Puzzle(NamedTuple):
    values: Sequence[Sequence[str]]
    """By attribute, in the order shown, which is also how the clues number them."""
    clues: Sequence[Clue]


def _table(puzzle: Puzzle, homes: Sequence[int]) -> str:
    columns = []
    for attribute, values in enumerate(puzzle.values):
        own = homes[attribute * len(values) :][: len(values)]
        columns.append([value for _, value in sorted(zip(own, values, strict=True))])
    return drawn(zip(*columns, strict=True))


_KINDS = {f'"{relation.wording.format("A", "B")}"': number for number, relation in enumerate(RELATIONS)}
_DIRECTLY = 'the word "directly"'
_DIRECTLY_LEFT, _SOMEWHERE_LEFT = (_KINDS[f'"A lives {how} left of B"'] for how in ("directly", "somewhere"))


def _ignoring(puzzle: Puzzle, kind: str, rng: Rng) -> str:
    houses, attributes, clues = len(puzzle.values[0]), len(puzzle.values), puzzle.clues
    kept = [clue for clue in clues if clue.relation != _KINDS[kind]] if kind in _KINDS else clues[len(clues) // 3 :]
    if kind == _DIRECTLY:
        kept = [clue._replace(relation=_SOMEWHERE_LEFT) if clue.relation == _DIRECTLY_LEFT else clue for clue in clues]
    with street(houses, attributes) as rules:
        rules.add(clause for clue in kept for clause in clauses_of(clue, houses))
        places = rules.random_solution(rng, range(1, attributes * houses**2 + 1))
    return _table(puzzle, [(place - 1) % houses for place in sorted(places)])


def _network(puzzle: Puzzle) -> Network:
    return network(len(puzzle.values[0]), len(puzzle.values), puzzle.clues)


def strategies(relations: Sequence[int]) -> list[Strategy]:
    """For puzzles whose clues use these relations."""
    return [
        *omissions(
            _ignoring, *(kind for kind in _KINDS if _KINDS[kind] in relations), "a third of the clues", _DIRECTLY
        ),
        *propagation(_network, _table),
        *look_ahead(_network, _table),
    ]
