"""Zebra puzzles."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rlvr_generators.identity import unlabelled
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.logic.zebra_words import ATTRIBUTES
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Rules
from rlvr_generators.wording import drawn, listed, numbered, wording_rng
from rlvr_verifiers.general.grid import Grid


class Relation(NamedTuple):
    wording: str
    holds: Callable[[int, int], bool]
    weight: int
    symmetric: bool = False
    names_house: bool = False
    """The second subject is a house, not a resident."""


_RELATIONS = (
    Relation("{} lives in {}", lambda a, b: a == b, 2, names_house=True),
    Relation("{} does not live in {}", lambda a, b: a != b, 1, names_house=True),
    Relation("{} is {}", lambda a, b: a == b, 4, symmetric=True),
    Relation("{} is not {}", lambda a, b: a != b, 1, symmetric=True),
    Relation("{} lives directly left of {}", lambda a, b: a + 1 == b, 3),
    Relation("{} lives somewhere left of {}", lambda a, b: a < b, 2),
    Relation("{} lives next to {}", lambda a, b: abs(a - b) == 1, 3, symmetric=True),
    Relation("exactly one house stands between {} and {}", lambda a, b: abs(a - b) == 2, 2, symmetric=True),
)
_WEIGHTS = [relation.weight for relation in _RELATIONS]


class Subject(NamedTuple):
    """The value of an attribute that belongs in a house. With no attribute, the house itself."""

    attribute: int | None
    house: int


class Clue(NamedTuple):
    relation: int
    first: Subject
    second: Subject


@dataclass(frozen=True)
class Zebra(Task):
    """Fill in who lives where. The solution is unique, and no clue can be left out."""

    default_format = "tags"
    example = "value value ...\nvalue value ...\n..."
    measure_name = "clues, all of them needed"
    partial_credit = "the share of right cells, above chance"
    levels = LevelTable(houses=(3, 3, 4, 4, 5, 5, 6, 6, 7, 8), attributes=(2, 3, 3, 4, 4, 5, 5, 7, 7, 8))

    houses: int = knob("houses in the row", low=2, high=8)
    attributes: int = knob("attributes of each resident", low=2, high=len(ATTRIBUTES))

    def generate(self, rng: Rng) -> Draft:
        clues = rng.shuffled(self._minimal_clues(rng))
        facts = [(clue, [s.attribute for s in clue[1:] if s.attribute is not None]) for clue in clues]
        identity = (self.houses, unlabelled(self.attributes, facts, _key))
        words = wording_rng(identity)
        columns = words.sample(ATTRIBUTES, self.attributes)
        values = [words.sample(column.values, self.houses) for column in columns]
        table = list(zip(*values, strict=True))

        def named(subject: Subject) -> str:
            if subject.attribute is None:
                return f"house {subject.house + 1}"
            return columns[subject.attribute].resident.format(values[subject.attribute][subject.house])

        sentences = [_RELATIONS[relation].wording.format(named(one), named(other)) for relation, one, other in clues]
        menu = (f"{column.name}: {listed(sorted(own))}" for column, own in zip(columns, values, strict=True))
        return Draft(
            question=(
                f"{self.houses} houses stand in a row, numbered from 1 on the left. One person lives in each. "
                "Each value below belongs to exactly one person, and each person has one value of every "
                "attribute.\n\n" + "\n".join(menu) + "\n\nClues:\n"
                f"{numbered(text[0].upper() + text[1:] + '.' for text in sentences)}\n\n"
                "Exactly one arrangement fits. Answer with one line per house, starting with house 1. On each "
                f"line give the values in this order, separated by spaces: {listed(c.name for c in columns)}."
            ),
            identity=identity,
            answer=drawn(table),
            verifier=Grid(table),
            measure=len(clues),
        )

    def _minimal_clues(self, rng: Rng) -> list[Clue]:
        subjects = [Subject(attribute, house) for attribute in range(self.attributes) for house in range(self.houses)]
        places = [self._places(subject) for subject in subjects]
        by_attribute = [places[start : start + self.houses] for start in range(0, len(places), self.houses)]
        residents = [group for block in by_attribute for group in zip(*block, strict=True)]
        not_the_solution = [-own[subject.house] for subject, own in zip(subjects, places, strict=True)]
        clues: dict[int, Clue] = {}
        with Rules(len(subjects) * self.houses, [*places, *residents], [not_the_solution]) as rules:
            while rules.solvable(list(clues)):
                for _ in range(self.houses + self.attributes):
                    if clue := self._true_clue(rng, subjects):
                        clues[rules.add_clue(self._clauses(clue))] = clue
            return [clues[switch] for switch in rules.needed(rng.shuffled(clues))]

    def _true_clue(self, rng: Rng, subjects: Sequence[Subject]) -> Clue | None:
        index = rng.weighted(range(len(_RELATIONS)), _WEIGHTS)
        relation, first = _RELATIONS[index], rng.choice(subjects)
        if not (houses := [house for house in range(self.houses) if relation.holds(first.house, house)]):
            return None
        second = Subject(None if relation.names_house else rng.below(self.attributes), rng.choice(houses))
        return None if first == second else Clue(index, first, second)

    def _places(self, subject: Subject) -> list[int]:
        """The solver's variables for "this value is in that house"."""
        start = 1 + ((subject.attribute or 0) * self.houses + subject.house) * self.houses
        return list(range(start, start + self.houses))

    def _clauses(self, clue: Clue) -> Iterator[list[int]]:
        holds, first = _RELATIONS[clue.relation].holds, self._places(clue.first)
        if clue.second.attribute is None:
            yield [place for house, place in enumerate(first) if holds(house, clue.second.house)]
            return
        second = self._places(clue.second)
        for house in range(self.houses):
            yield [-first[house], *[place for other, place in enumerate(second) if holds(house, other)]]
            yield [-second[house], *[place for other, place in enumerate(first) if holds(other, house)]]


def _key(clue: Clue, labels: Sequence[str]) -> str:
    parts = [f"{'house' if s.attribute is None else labels[s.attribute]}@{s.house}" for s in clue[1:]]
    return f"{clue.relation} {' '.join(sorted(parts) if _RELATIONS[clue.relation].symmetric else parts)}"
