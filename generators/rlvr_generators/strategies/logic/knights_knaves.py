"""Cheap strategies for KnightsKnaves."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rlvr_generators.logic.knights_statements import (
    ROLES,
    Compound,
    Statement,
    after_passes,
    all_worlds,
    knight_worlds,
    likeliest_first,
    network,
    truth,
)
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.look_ahead import look_ahead
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.propagation import propagation
from rlvr_generators.wording import listed


class Island(NamedTuple):
    names: Sequence[str]
    statements: Sequence[Statement]


def answer(island: Island, knights: Sequence[int]) -> str:
    return listed([f"{name}: {ROLES[role]}" for name, role in zip(island.names, knights, strict=True)])


def _allowed(island: Island) -> list[int]:
    knights, everywhere = knight_worlds(len(island.names)), all_worlds(len(island.names))
    said = zip(knights, island.statements, strict=True)
    return [everywhere ^ speaker ^ truth(statement, knights, everywhere) for speaker, statement in said]


def _ignoring(island: Island, kind: str, rng: Rng) -> str:
    people = len(island.names)
    worlds = all_worlds(people)
    for speaker, (statement, allowed) in enumerate(zip(island.statements, _allowed(island), strict=True)):
        is_of_kind = isinstance(statement, Compound) and f'"{statement.connective}"' in kind
        is_ignored = is_of_kind or (kind.startswith("a third") and 3 * speaker < people)
        worlds &= worlds if is_ignored else allowed
    roles = []
    for knight in knight_worlds(people):
        roles.append(int(rng.below(worlds.bit_count()) < (worlds & knight).bit_count()))
        worlds &= knight if roles[-1] else ~knight
    return answer(island, roles)


def _likeliest(island: Island, _: Rng) -> str:
    return answer(island, likeliest_first(island.statements, _allowed(island)))


def _passes(start: str, guess: Callable[[Compound, Rng], int], passes: int) -> Strategy:
    def play(island: Island, rng: Rng) -> str:
        guesses = [guess(statement, rng) for statement in island.statements if isinstance(statement, Compound)]
        return answer(island, after_passes(island.statements, guesses, passes, 1))

    return Strategy(f"{start}, then {passes} passes", "greedy", play)


STRATEGIES = (
    *omissions(_ignoring, "a third of the speakers", *(f'"{word}" statements' for word in ("and", "or", "if", "iff"))),
    *propagation(lambda island: network(island.statements), answer),
    *look_ahead(lambda island: network(island.statements), answer),
    Strategy("the likeliest role first", "greedy", _likeliest),
    *(_passes("guess from the connective", lambda said, _: int(said.connective != "and"), n) for n in (0, 2, 5)),
    _passes("guess against the connective", lambda said, _: int(said.connective == "and"), 2),
    _passes("take all for knights", lambda *_: 1, 2),
    _passes("guess at random", lambda _, rng: rng.below(2), 5),
)
