"""Edit a collection of objects, then count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.logic.dealing import dealt
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic import object_properties as rules
from rlvr_generators.strategies.logic.object_properties import ADD, CHANGE, COPY, PROPERTIES, REMOVE, Box, Edit, Stock
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import joined, listed, numbered, spaced
from rlvr_verifiers.general.numbers import Labelled

_WORDS = "small medium large red green blue white glass metal wooden cubes balls rings cones".split()
_VALUES = [[1 << bit for bit in range(len(_WORDS)) if values >> bit & 1] for values in PROPERTIES]
_KINDS = [sum(values) for values in product(*_VALUES)]
_DESCRIPTIONS = [sum(values) for size in (1, 2) for some in combinations(_VALUES, size) for values in product(*some)]
_FITTING = {kind: [each for each in _DESCRIPTIONS if kind & each == each] for kind in _KINDS}
_NAMES = {
    bits: spaced([word for bit, word in enumerate(_WORDS) if bits >> bit & 1] + ["objects"] * (bits < _VALUES[-1][0]))
    for bits in _KINDS + _DESCRIPTIONS
}
_DECK = (CHANGE, CHANGE, COPY, REMOVE, ADD)
_TRIES, _LINKED = 600, 0.8


@dataclass(frozen=True)
class ObjectProperties(Task):
    """Apply edits to a collection of objects with several properties, and count some of the result."""

    revision = 2
    grows_by = "length"
    example = "12345"
    measure_name = "groups times edits"
    levels = LevelTable(groups=(2, 3, 6, 7, 8, 10, 13, 17, 22, 30), edits=(1, 2, 6, 7, 8, 9, 12, 15, 20, 28))

    groups: int = knob("groups of like objects at the start", low=2, high=100)
    edits: int = knob("edits", low=1, high=60)

    def generate(self, rng: Rng) -> Draft:
        is_deep = self.edits >= len(_DECK)
        for attempt in self.attempts():
            start = {kind: rng.between(2, 30) for kind in rng.sample(_KINDS, self.groups)}
            stocks, edits = list[Stock]([start]), list[Edit]()
            for action in self._actions(rng):
                edits.append(_edit(rng, action, stocks[-1], edits, is_deep))
                stocks.append(rules.edited(stocks[-1], edits[-1:]))
            strict = is_deep and attempt < _TRIES
            if asked := self._question(rng, start, edits, stocks[-1], strict):
                break
        total = rules.counted(stocks[-1], asked)
        return Draft(
            question=(
                f"A box holds {joined(_groups(start))}. "
                "Each object has one size, color, material and shape. Apply these edits in order. An edit changes "
                f"only what it names.\n\n{numbered(map(_spoken, edits))}\n\n"
                f"How many {_NAMES[asked]} are in the box at the end?"
            ),
            identity=(sorted(start.items()), edits, asked),
            answer=str(total),
            verifier=Labelled(total, words=[*_NAMES[asked].split(), "objects"]),
            measure=self.groups * self.edits,
            worked_steps=[f"Now there are {listed(_groups(stock))}." for stock in stocks[1:]],
            facts=Box(start, edits, asked),
        )

    def strategies(self) -> Sequence[Strategy]:
        return rules.STRATEGIES

    def invariant(self, identity: Any) -> object:
        """The counts and the kinds of edits, without any word for a property."""
        start, edits, _ = identity
        actions = [(action, described.bit_count(), amount * (action == ADD)) for action, described, amount in edits]
        return sorted(count for _, count in start), sorted(actions)

    def disguise(self, identity: Any, rng: Rng) -> object:
        start, edits, asked = identity
        new = {old: value for values in _VALUES for old, value in zip(values, rng.shuffled(values), strict=True)}

        def renamed(bits: int) -> int:
            return sum(value for old, value in new.items() if bits & old)

        edits = [
            (action, renamed(bits), amount if action == ADD else renamed(amount)) for action, bits, amount in edits
        ]
        return rng.shuffled((renamed(kind), count) for kind, count in start), edits, renamed(asked)

    def _actions(self, rng: Rng) -> list[str]:
        """Additions, removals and a lone copy lie between other edits, so that their place can matter.

        A lone addition would have to count, whatever it puts in, so a short list has two.
        """
        deck = (*_DECK, ADD) if len(_DECK) < self.edits < 2 * len(_DECK) else _DECK
        while True:
            actions = dealt(rng, deck, self.edits)
            ends = actions[0], actions[-1]
            if self.edits < len(_DECK) or all(end in (CHANGE, COPY) and actions.count(end) > 1 for end in ends):
                return actions

    def _question(self, rng: Rng, start: Stock, edits: Sequence[Edit], end: Stock, strict: bool) -> int:
        """A description whose count the edits change, and if `strict`, no skimming gets right. It is 0 if none is."""
        totals = dict.fromkeys(_DESCRIPTIONS, 0)
        for kind, count in end.items():
            for asked in _FITTING[kind]:
                totals[asked] += count
        left = [asked for asked, total in totals.items() if total and str(total) != self.example]
        for skimmed in _skimmed_ends(start, edits) if strict else [start]:
            gaps = {kind: end.get(kind, 0) - skimmed.get(kind, 0) for kind, _ in end.items() ^ skimmed.items()}
            if not (left := [asked for asked in left if rules.counted(gaps, asked)]):
                return 0
        if strict:
            left = [asked for asked in left if totals[asked] not in _looser_counts(asked, end)]
            for skimming in (rules.by_its_properties, rules.by_its_words, rules.with_every_addition):
                left = [asked for asked in left if totals[asked] != skimming(Box(start, edits, asked))]
        return rng.choice(left) if left else 0


def _looser_counts(asked: int, end: Stock) -> list[int]:
    """The counts with one word of the question left out."""
    return [rules.counted(end, asked & ~values) for values in PROPERTIES if asked & values]


def _skimmed_ends(start: Stock, edits: Sequence[Edit]) -> Iterator[Stock]:
    yield from (rules.edited(start, skim(edits)) for skim in rules.SKIMS.values())
    yield from (rules.edited(rules.half_of(start, which), edits) for which in (0, 1) if len(start) > 3)


def _edit(rng: Rng, action: str, stock: Stock, earlier: Sequence[Edit], is_deep: bool) -> Edit:
    """It mostly names the value that was set last, and sets another property, so that edits build on each other."""
    if action == ADD:
        # An earlier edit would have touched these objects, so it matters that they come after it.
        missed = rng.choice([edit.described for edit in earlier if edit.action != ADD] or [0]) if is_deep else 0
        return Edit(ADD, rng.choice([kind for kind in _KINDS if kind & missed == missed]), rng.between(2, 30))
    set_values = [edit.amount for edit in earlier if edit.action in (CHANGE, COPY)]
    link = set_values[-1] if set_values and (is_deep or action != REMOVE) and rng.chance(_LINKED) else 0
    model = rng.choice([kind for kind in stock if kind & link] or list(stock))
    # A removal names two properties, so that most of the box is left.
    named = sorted(rng.shuffled(PROPERTIES), key=lambda values: not values & link)
    described = model & sum(named[: 2 if action == REMOVE else rng.between(1, 2)])
    if action != REMOVE:
        recent = sum(set(set_values[-3:]))
        values = rng.choice([values for values in _VALUES if not sum(values) & recent])
        return Edit(action, described, rng.choice([value for value in values if not value & model]))
    if rules.counted(stock, described) < sum(stock.values()):
        return Edit(REMOVE, described)
    return _edit(rng, ADD, stock, earlier, is_deep)


def _groups(stock: Stock) -> list[str]:
    return [f"{count} {_NAMES[kind]}" for kind, count in stock.items()]


def _spoken(edit: Edit) -> str:
    name = _NAMES[edit.described]
    if edit.action in (ADD, REMOVE):
        return f"Put in {edit.amount} {name}." if edit.action == ADD else f"Take out all {name}."
    value = _WORDS[edit.amount.bit_length() - 1]
    if edit.action == COPY:
        return f"Put in one copy of each of the {name}, but make the copies {value}."
    return f"Make all {name} {value}."
