"""Knights and knaves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from rlvr_generators.identity import unlabelled
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import NAMES, listed, wording_rng
from rlvr_verifiers.general.mapping import Mapping

_ROLES = ("knave", "knight")
_WORDING = {"and": "{} and {}", "or": "{} or {}", "if": "if {} then {}", "iff": "{} if and only if {}"}
_CONNECTIVES = tuple(_WORDING)


class Claim(NamedTuple):
    person: int
    is_knight: bool


class Compound(NamedTuple):
    connective: str
    left: "Statement"
    right: "Statement"


Statement = Claim | Compound


@dataclass(frozen=True)
class KnightsKnaves(Task):
    """Work out who tells the truth from nested statements. Exactly one assignment is consistent."""

    default_format = "tags"
    example = "Name: knight, Name: knave, ..."
    measure_name = "claims inside the statements"
    partial_credit = "the share of right roles, above chance"
    levels = LevelTable(people=(3, 4, 4, 5, 7, 9, 9, 12, 15, 16), depth=(1, 1, 2, 2, 2, 2, 3, 3, 3, 4))

    people: int = knob("islanders", low=2, high=18)
    depth: int = knob("levels of nesting in a statement", low=1, high=4)

    def generate(self, rng: Rng) -> Draft:
        solution = rng.below(1 << self.people)  # Bit i is set if person i is a knight.
        statements = self._statements(rng, solution)
        facts = [((speaker, said), {speaker, *_mentions(said)}) for speaker, said in enumerate(statements)]
        structure = unlabelled(self.people, facts, lambda fact, labels: labels[fact[0]] + _key(fact[1], labels))
        identity = (structure, solution.bit_count())
        # Knights take names from one end and knaves from the other, so speaker order cannot change a name's role.
        cast = wording_rng(identity).sample(NAMES, self.people)
        names = [cast.pop(-(solution >> person & 1)) for person in range(self.people)]
        roles = {name: _ROLES[solution >> person & 1] for person, name in enumerate(names)}
        speeches = (f'{name} says: "{_spoken(said, names)}."' for name, said in zip(names, statements, strict=True))
        return Draft(
            question=(
                "Each islander is a knight or a knave. A knight's statement is true as a whole, and a knave's "
                'is false as a whole. "Or" allows both parts to be true, "if A then B" is false only when A '
                "is true and B is false, and brackets group the parts.\n\n"
                f"The islanders are {listed(names)}.\n" + "\n".join(speeches) + "\n\n"
                "Exactly one choice of roles fits. Give the role of every islander."
            ),
            identity=identity,
            answer=listed(f"{name}: {role}" for name, role in roles.items()),
            verifier=Mapping(dict(sorted(roles.items())), choices=2),
            measure=sum(len(_mentions(said)) for said in statements),
        )

    def _statements(self, rng: Rng, solution: int) -> list[Statement]:
        """Replace one speaker's statement at a time, until only the solution fits them all."""
        speeches = [self._speech(rng, speaker, solution) for speaker in range(self.people)]
        for _ in self.attempts(10_000):
            worlds = -1
            for _, allowed in speeches:
                worlds &= allowed
            if worlds.bit_count() == 1:
                break
            speaker = rng.below(self.people)
            speeches[speaker] = self._speech(rng, speaker, solution)
        return [statement for statement, _ in speeches]

    def _speech(self, rng: Rng, speaker: int, solution: int) -> tuple[Statement, int]:
        """A statement that fits the solution, and all the assignments that it fits."""
        knights = _knight_worlds(self.people)
        everything = (1 << (1 << self.people)) - 1
        while True:
            # People recur in a statement only once all have been named, which keeps tautologies rare.
            unnamed = rng.shuffled(range(self.people)) * 2**self.depth
            statement = _random_statement(rng, self.depth, unnamed)
            allowed = everything & ~(_truth(statement, knights) ^ knights[speaker])
            if allowed >> solution & 1:
                return statement, allowed


def _random_statement(rng: Rng, depth: int, unnamed: list[int]) -> Statement:
    if depth == 0:
        return Claim(unnamed.pop(), rng.chance(0.5))
    parts = [_random_statement(rng, part, unnamed) for part in rng.shuffled([depth - 1, rng.below(depth)])]
    return Compound(rng.choice(_CONNECTIVES), *parts)


@cache
def _knight_worlds(people: int) -> tuple[int, ...]:
    """For each person, one bit per assignment, set where that person is a knight."""
    return tuple(int(("1" * 2**person + "0" * 2**person) * 2 ** (people - person - 1), 2) for person in range(people))


def _truth(statement: Statement, knights: Sequence[int]) -> int:
    if isinstance(statement, Claim):
        return knights[statement.person] if statement.is_knight else ~knights[statement.person]
    left, right = _truth(statement.left, knights), _truth(statement.right, knights)
    if statement.connective == "and":
        return left & right
    if statement.connective == "iff":
        return ~(left ^ right)
    return (left if statement.connective == "or" else ~left) | right


def _mentions(statement: Statement) -> list[int]:
    if isinstance(statement, Claim):
        return [statement.person]
    return _mentions(statement.left) + _mentions(statement.right)


def _spoken(statement: Statement, names: Sequence[str], nested: bool = False) -> str:
    if isinstance(statement, Claim):
        return f"{names[statement.person]} is a {_ROLES[statement.is_knight]}"
    parts = (_spoken(part, names, nested=True) for part in (statement.left, statement.right))
    text = _WORDING[statement.connective].format(*parts)
    return f"({text})" if nested else text[0].upper() + text[1:]


def _key(statement: Statement, labels: Sequence[str]) -> str:
    if isinstance(statement, Claim):
        return "-+"[statement.is_knight] + labels[statement.person]
    parts = [_key(statement.left, labels), _key(statement.right, labels)]
    return f"{statement.connective}({' '.join(parts if statement.connective == 'if' else sorted(parts))})"
