"""Zebra puzzles."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.logic.zebra_clues import RELATIONS, Clue, clauses_of, fitting_houses, network, place, street
from rlvr_generators.logic.zebra_words import ATTRIBUTES
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.look_ahead import Guesser
from rlvr_generators.strategies.logic.zebra import Puzzle, strategies
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn, listed, numbered, wording_rng
from rlvr_verifiers.general.grid import Grid

_EASY_SHARES = (2, 1, 4, 1, 3, 2, 3, 2)
_SMALL_SHARES = (1, 0, 1, 4, 2, 2, 2, 0)
_SHARES = (0, 3, 1, 4, 1, 2, 3, 3)
"""For each relation, its clues in one round. Weak clues are seldom needed, so more of them are drawn. A small puzzle
has too few clues for all eight relations to matter. A large one names no resident's house, and has many clues that
leave the side open, so that a wrong guess fails late."""
_STRENGTHS = (10, 1, 10, 1, 10, 4, 7, 7)
_CELLS_TO_NEED_EVERY_KIND, _CELLS_TO_NEED_CASES = 12, 25
_FLOOR = 2 / 3
"""About what a large puzzle pays for a table that fits all but one kind of clue."""
_HOUSES_TO_RESIST_GUESSES, _CELLS_TO_RESIST_GUESSES = 6, 35
_TRIES = 60


@dataclass(frozen=True)
class Zebra(Task):
    """Fill in who lives where. The solution is unique, and no clue can be left out."""

    revision = 2
    default_format = "tags"
    example = "value value ...\nvalue value ...\n..."
    measure_name = "clues, all of them needed"
    partial_credit = "the share of right cells, above chance and, from 25 cells, above a lucky guess"
    levels = LevelTable(houses=(3, 3, 5, 5, 6, 7, 7, 7, 7, 7), attributes=(2, 3, 3, 4, 4, 5, 6, 7, 8, 9))

    houses: int = knob("houses in the row", low=2, high=8)
    attributes: int = knob("attributes of each resident", low=2, high=len(ATTRIBUTES))

    def generate(self, rng: Rng) -> Draft:
        """Inside the generator, value number n lives in house n modulo the number of houses."""
        houses = self.houses
        for _ in range(_TRIES):
            clues = self._minimal_clues(rng)
            if not self._lacks_a_relation(clues) and not self._can_be_guessed(clues, rng):
                break
        words = wording_rng(identity := (houses, self.attributes, clues))
        columns = words.sample(ATTRIBUTES, self.attributes)
        values = [words.sample(column.values, houses) for column in columns]
        table, menu = list(zip(*values, strict=True)), [sorted(own) for own in values]
        residents = [column.resident.format(each) for column, own in zip(columns, menu, strict=True) for each in own]
        numbers = [start * houses + menu[start].index(each) for start, own in enumerate(values) for each in own]
        shown, sentences = [], []
        for relation, first, second in rng.shuffled(clues):
            wording, _, symmetric, names_house = RELATIONS[relation]
            one, other = numbers[first], second if names_house else numbers[second]
            if symmetric and rng.chance(0.5):
                one, other = other, one
            shown.append(Clue(relation, one, other))
            sentences.append(wording.format(residents[one], f"house {other + 1}" if names_house else residents[other]))
        lists = (f"{column.name}: {listed(own)}" for column, own in zip(columns, menu, strict=True))
        return Draft(
            question=(
                f"{houses} houses stand in a row, numbered from 1 on the left. One person lives in each. "
                "Each value below belongs to exactly one person, and each person has one value of every "
                "attribute.\n\n" + "\n".join(lists) + "\n\nClues:\n"
                f"{numbered(text[0].upper() + text[1:] + '.' for text in sentences)}\n\n"
                "Exactly one arrangement fits. Answer with one line per house, starting with house 1. On each "
                f"line give the values in this order, separated by spaces: {listed(c.name for c in columns)}."
            ),
            identity=identity,
            answer=drawn(table),
            verifier=Grid(table),
            measure=len(clues),
            facts=Puzzle(menu, shown),
            credit_floor=_FLOOR if self.shares is _SHARES else 0,
        )

    def strategies(self) -> Sequence[Strategy]:
        return strategies([relation for relation, share in enumerate(self.shares) if share])

    def invariant(self, identity: Any) -> object:
        """Which houses each clue is about, as seen from the left or from the right."""
        houses, _, clues = identity
        pairs = [(relation, first % houses, second % houses) for relation, first, second in clues]
        mirrored = [(relation, houses - 1 - a, houses - 1 - b) for relation, a, b in pairs]
        return houses, min(sorted([(kind, min(a, b), max(a, b)) for kind, a, b in view]) for view in (pairs, mirrored))

    def disguise(self, identity: Any, rng: Rng) -> object:
        houses, attributes, clues = identity
        step = rng.choice((1, -1))
        order = range(houses)[::step]
        new = [attribute * houses + house for attribute in rng.shuffled(range(attributes)) for house in order]
        copy = [
            (kind, new[a], order[b]) if RELATIONS[kind].names_house else (kind, *(new[a], new[b])[::step])
            for kind, a, b in clues
        ]
        return houses, attributes, rng.shuffled(copy)

    @property
    def shares(self) -> Sequence[int]:
        cells = self.houses * self.attributes
        if cells < _CELLS_TO_NEED_EVERY_KIND:
            return _EASY_SHARES
        return _SMALL_SHARES if cells < _CELLS_TO_NEED_CASES else _SHARES

    def _lacks_a_relation(self, clues: Sequence[Clue]) -> bool:
        possible = {kind for kind, share in enumerate(self.shares) if share and fitting_houses(kind, self.houses)}
        return self.shares is not _EASY_SHARES and self.houses > 3 and possible != {clue.relation for clue in clues}

    def _minimal_clues(self, rng: Rng) -> list[Clue]:
        """Clues are drawn in rounds. Late and strong ones are dropped first, so that some of every kind remain."""
        houses, cells = self.houses, self.houses * self.attributes
        relations = [relation for relation, share in enumerate(self.shares) for _ in range(share)]
        clues: dict[int, Clue] = {}
        dispensable: dict[int, int] = {}
        with street(houses, self.attributes) as rules:
            rules.add([[-place(value, value % houses, houses) for value in range(cells)]])
            for round_number in self.attempts():
                for relation in rng.sample(relations, 4) if self.shares is _EASY_SHARES else relations:
                    if clue := self._true_clue(rng, relation):
                        switch = rules.add_clue(clauses_of(clue, houses))
                        clues[switch] = clue
                        dispensable[switch] = (1 + 5 * round_number) * _STRENGTHS[relation]
                if not rules.solvable(list(clues)):
                    break
            order = sorted(rng.shuffled(clues), key=dispensable.__getitem__, reverse=True)
            return sorted(clues[switch] for switch in rules.needed(order))

    def _true_clue(self, rng: Rng, relation: int) -> Clue | None:
        if not (pairs := fitting_houses(relation, self.houses)):
            return None
        one, other = rng.choice(pairs)
        attribute = rng.below(self.attributes)
        first = attribute * self.houses + one
        if RELATIONS[relation].names_house:
            return Clue(relation, first, other)
        # "Is" and "is not" say nothing of two values of one attribute.
        shift = rng.between(relation in (2, 3), self.attributes - 1)
        second = (attribute + shift) % self.attributes * self.houses + other
        return Clue(relation, *(sorted((first, second)) if RELATIONS[relation].symmetric else (first, second)))

    def _can_be_guessed(self, clues: Sequence[Clue], rng: Rng) -> bool:
        if self.houses < _HOUSES_TO_RESIST_GUESSES or self.houses * self.attributes < _CELLS_TO_RESIST_GUESSES:
            return False
        guesser = Guesser(network(self.houses, self.attributes, clues), rng)
        return guesser.may_find(list(range(self.houses)) * self.attributes)
