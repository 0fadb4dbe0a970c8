"""Knights and knaves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.logic.dealing import dealt
from rlvr_generators.logic.knights_statements import (
    ROLES,
    Claim,
    Compound,
    Statement,
    after_passes,
    all_worlds,
    claims_about,
    connected,
    knight_worlds,
    likeliest_first,
    mentions,
    network,
)
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.knights_knaves import STRATEGIES, Island, answer
from rlvr_generators.strategies.logic.look_ahead import Guesser
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import NAMES, listed, wording_rng
from rlvr_verifiers.general.mapping import Mapping

_WORDING = {"and": "{} and {}", "or": "{} or {}", "if": "if {} then {}", "iff": "{} if and only if {}"}
_CONNECTIVES = ("and", *_WORDING)
_DEEP_CONNECTIVES = (*_CONNECTIVES, "iff", "iff")
"""One side of "if and only if" settles nothing, so a wrong guess fails late."""
_PEOPLE_TO_NEED_EVERY_KIND, _PEOPLE_TO_RESIST_GREED = 8, 12
_DEPTH_TO_RESIST_GUESSES = 4


@dataclass(frozen=True)
class KnightsKnaves(Task):
    """Work out who tells the truth from nested statements. Exactly one assignment is consistent."""

    revision = 2
    default_format = "tags"
    example = "Name: knight, Name: knave, ..."
    measure_name = "claims inside the statements"
    partial_credit = "the share of right roles, above chance and, from 8 people, above a lucky guess"
    levels = LevelTable(people=(3, 4, 8, 9, 10, 13, 14, 15, 15, 16), depth=(1, 1, 2, 2, 3, 4, 4, 4, 5, 5))

    people: int = knob("islanders", low=2, high=18)
    depth: int = knob("levels of nesting in a statement", low=1, high=5)

    def generate(self, rng: Rng) -> Draft:
        statements, solution = self._puzzle(rng)
        labels = [str(person) for person in range(self.people)]
        identity = (solution, [_ordered(statement, labels)[1] for statement in statements])
        island = Island(wording_rng(identity).sample(NAMES, self.people), statements)
        names = island.names
        speeches = [f'{name} says: "{_spoken(said, names)}."' for name, said in zip(names, statements, strict=True)]
        return Draft(
            question=(
                "Each islander is a knight or a knave. A knight's statement is true as a whole, and a knave's "
                'is false as a whole. "Or" allows both parts to be true, "if A then B" is false only when A '
                "is true and B is false, and brackets group the parts.\n\n"
                f"The islanders are {listed(names)}.\n" + "\n".join(speeches) + "\n\n"
                "Exactly one choice of roles fits. Give the role of every islander."
            ),
            identity=identity,
            answer=answer(island, solution),
            verifier=Mapping({name: ROLES[role] for name, role in zip(names, solution, strict=True)}, choices=2),
            measure=sum([len(mentions(said)) for said in statements]),
            facts=island,
            credit_floor=0.5 if self.people >= _PEOPLE_TO_NEED_EVERY_KIND else 0,
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """Each statement, with the people in it told apart only by their role, and by being its speaker."""
        solution, statements = identity
        roles = [ROLES[role] for role in solution]
        return sorted(
            roles[speaker] + _ordered(statement, [*roles[:speaker], "I", *roles[speaker + 1 :]])[0]
            for speaker, statement in enumerate(statements)
        )

    def disguise(self, identity: Any, rng: Rng) -> object:
        solution, statements = identity
        order = rng.shuffled(range(len(solution)))

        def renamed(said: Statement) -> Statement:
            if isinstance(said, Claim):
                return Claim(order.index(said.person), said.is_knight)
            parts = [renamed(said.left), renamed(said.right)]
            return Compound(said.connective, *(parts if said.connective == "if" else rng.shuffled(parts)))

        return [solution[person] for person in order], [renamed(statements[person]) for person in order]

    def _puzzle(self, rng: Rng) -> tuple[list[Statement], list[int]]:
        """No solution is planted. One statement at a time is replaced, until a single world fits them all."""
        is_large = self.depth > 1 and self.people >= _PEOPLE_TO_NEED_EVERY_KIND
        tops = dealt(rng, list(_WORDING), self.people) if is_large else [""] * self.people
        speeches = [self._speech(rng, speaker, top) for speaker, top in enumerate(tops)]
        kept, least = speeches, None  # The best so far that have a single solution, and their shortfall.
        for _ in self.attempts(100_000):
            allowed = [worlds for _, worlds in speeches]
            if (worlds := reduce(and_, allowed)).bit_count() == 1:
                if not (shortfall := self._shortfall(tops, allowed) if is_large else 0):
                    statements = [statement for statement, _ in speeches]
                    solution = [worlds.bit_length() - 1 >> person & 1 for person in range(self.people)]
                    if not self._yields_to_greed(rng, statements, allowed, solution):
                        break
                    least = None
                elif least is None or shortfall <= least + rng.chance(0.1):
                    kept, least = speeches, shortfall
            if least is not None:
                speeches = list(kept)
            speaker = rng.below(self.people)
            speeches[speaker] = self._speech(rng, speaker, tops[speaker])
        return statements, solution

    def _speech(self, rng: Rng, speaker: int, top: str) -> tuple[Statement, int]:
        """A statement, and the worlds that it fits. A nested one is about as often true as false.

        Its outermost connective is `top`, unless that is empty.
        """
        knights, everywhere = knight_worlds(self.people), all_worlds(self.people)
        claims, unnamed = claims_about(self.people), list[int]()
        connectives = _DEEP_CONNECTIVES if self.depth >= _DEPTH_TO_RESIST_GUESSES else _CONNECTIVES

        def part(depth: int, connective: str = "") -> tuple[Statement, int]:
            if depth == 0:
                if not unnamed:  # People recur only once all have been named, which keeps tautologies rare.
                    unnamed.extend(range(self.people))
                place, is_knight = divmod(rng.below(2 * len(unnamed)), 2)
                return claims[unnamed.pop(place)][is_knight]
            depths = (depth - 1, rng.below(depth))[:: rng.choice((1, -1))] if depth > 1 else (0, 0)
            (left, left_true), (right, right_true) = part(depths[0]), part(depths[1])
            connective = connective or rng.choice(connectives)
            return Compound(connective, left, right), connected(connective, left_true, right_true, everywhere)

        while True:
            unnamed.clear()
            statement, true = part(self.depth, top)
            if self.depth == 1 or 3 << self.people <= 8 * true.bit_count() <= 5 << self.people:
                return statement, everywhere ^ true ^ knights[speaker]

    def _shortfall(self, tops: Sequence[str], allowed: Sequence[int]) -> int:
        """How many more worlds should fit when the statements with one outermost connective are left out."""
        others = ([worlds for top, worlds in zip(tops, allowed, strict=True) if top != kind] for kind in _WORDING)
        return sum([max(0, 2 + 2 ** (self.people // 4) - reduce(and_, rest).bit_count()) for rest in others])

    def _yields_to_greed(
        self, rng: Rng, statements: Sequence[Statement], allowed: Sequence[int], solution: list[int]
    ) -> bool:
        """Whether looking one step ahead may succeed, or correcting a guess in passes, or the likeliest role first."""
        if self.depth == 1 or self.people < _PEOPLE_TO_RESIST_GREED:
            return False
        if self.depth >= _DEPTH_TO_RESIST_GUESSES and Guesser(network(statements), rng).may_find(solution):
            return True
        everywhere = all_worlds(self.people)
        ends = after_passes(statements, knight_worlds(self.people), 4, everywhere)
        winning_starts = everywhere
        for end, is_knight in zip(ends, solution, strict=True):
            winning_starts &= end if is_knight else everywhere ^ end
        is_often = winning_starts.bit_count() > (1 << self.people) // self.people
        return is_often or likeliest_first(statements, allowed) == solution


def _spoken(statement: Statement, names: Sequence[str], nested: bool = False) -> str:
    if isinstance(statement, Claim):
        return f"{names[statement.person]} is a {ROLES[statement.is_knight]}"
    connective, left, right = statement
    text = _WORDING[connective].format(_spoken(left, names, nested=True), _spoken(right, names, nested=True))
    return f"({text})" if nested else text[0].upper() + text[1:]


def _ordered(statement: Statement, labels: Sequence[str]) -> tuple[str, Statement]:
    """A key and a copy, which are the same in whatever order the parts that commute are given."""
    if isinstance(statement, Claim):
        return "-+"[statement.is_knight] + labels[statement.person], statement
    left, right = _ordered(statement.left, labels), _ordered(statement.right, labels)
    if statement.connective != "if" and right[0] < left[0]:
        left, right = right, left
    return f"{statement.connective}({left[0]} {right[0]})", Compound(statement.connective, left[1], right[1])
