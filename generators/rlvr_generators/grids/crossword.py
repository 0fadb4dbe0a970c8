"""Fill-in crosswords."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from rlvr_generators.grids import crossword_layout as layout
from rlvr_generators.grids.lattice import COORDINATES
from rlvr_generators.grids.odds import odds_knob
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import by_weights
from rlvr_generators.strategies.grids.crossword import (
    REACHES,
    REPEATS,
    STRATEGIES,
    Facts,
    crossings,
    filled,
    network,
    surest_first,
    taking_back,
    weighed,
)
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn, listed, numbered
from rlvr_verifiers.rules.grids.crossword import CrosswordChecker

_SEARCHES_WITH_REPEATS = 4
_SLOTS_SEARCHED = 60
"""A small grid gets more searches, until they have filled so many slots, since it avoids repeats by luck more often."""
_SPLITS = 60
_PATIENCE = 80
"""After so many tries, any crossword will do. In a tiny grid, the rule against repeats cannot matter."""
_TRIES_PER_WEIGHING = 15
"""Weighing the crossings takes as long as so many tries."""
_FEWEST_FOR_TAKING_BACK = 14
"""With fewer slots, a wrong word nearly always fails at once."""


@dataclass(frozen=True)
class Crossword(Task):
    """Fill a crossing grid from a word bank with spare words. Any filling that fits is accepted."""

    revision = 2
    default_format = "tags"
    example = "word, word, ..."
    measure_name = "slots"
    levels = LevelTable(
        slots=(2, 3, 6, 7, 8, 19, 21, 23, 25, 27),
        spares=(1, 2, 11, 12, 14, 18, 19, 20, 21, 22),
        interlocked=lambda level: level >= 2,
        odds=(1, 1, 1, 1, 1, 9, 9, 10, 12, 17),
    )

    slots: int = knob("words in the grid", low=2, high=40)
    spares: int = knob("words in the bank that are not needed", low=0, high=60)
    interlocked: bool = knob("five-letter words close many loops, and the spare ones nearly fit", default=False)
    odds: int = odds_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        slots, spares = given.get("slots", self.slots), given.get("spares", self.spares)
        can_be_deep = given.get("interlocked", self.interlocked) and slots >= 8 and slots // 2 <= spares <= 2 * slots
        return {"odds": self.odds if can_be_deep else 1}

    def generate(self, rng: Rng) -> Draft:
        placed, facts = self._sifted(rng)
        slots, bank = facts
        used = {cell for slot in slots for cell in slot}
        rows, columns = (range(1, max(cell[axis] for cell in used) + 1) for axis in (0, 1))
        picture = drawn(["_" if (row, column) in used else "#" for column in columns] for row in rows)
        lines = (f"{way} from {start}, {len(word)} letters" for start, way, word in placed)
        return Draft(
            question=(
                "Fill this crossword from the word bank. Each _ takes one letter, so words that cross must agree "
                f"there. No word may be used twice. Any valid filling is accepted. {COORDINATES}\n\n{picture}\n\n"
                f"Slots:\n{numbered(lines)}\n\nWord bank: {listed(bank)}\n\n"
                "Answer with the words in the order of the slots, separated by commas."
            ),
            identity=(slots, bank),
            answer=listed(word for _, _, word in placed),
            verifier=CrosswordChecker(slots, bank),
            measure=self.slots,
            facts=facts,
        )

    def _sifted(self, rng: Rng) -> tuple[list[layout.Entry], Facts]:
        """Weighing is slow, so it is tried last. One that falls to it alone is kept in case none does better."""
        kept, patience = None, _PATIENCE
        for attempt in self.attempts():
            placed = (layout.interlocked if self.interlocked else layout.loose)(rng, self.slots)
            if len(placed) < self.slots:
                continue
            top, left = (min(start[axis] for start, _, _ in placed) - 1 for axis in (0, 1))
            placed = sorted(((row - top, column - left), way, word) for (row, column), way, word in placed)
            slots, words = [layout.cells_of(*entry) for entry in placed], [word for _, _, word in placed]
            bank = sorted(self._with_near_misses(rng, words) if self.interlocked else self._with_spares(rng, words))
            facts = Facts(slots, bank)
            if attempt >= patience:
                break
            if self._resists(rng, facts):
                kept, patience = (placed, facts), patience - _TRIES_PER_WEIGHING
                if self.odds == 1 or not _is_right(facts, weighed(facts)):
                    break
        return kept or (placed, facts)

    def _with_spares(self, rng: Rng, words: list[str]) -> list[str]:
        lengths = set(map(len, words))
        return words + rng.sample([w for w in layout.BANK if len(w) in lengths and w not in words], self.spares)

    def _with_near_misses(self, rng: Rng, words: list[str]) -> list[str]:
        """The spare words make word squares, which close every loop of a block but use each of their words twice."""
        bank = words.copy()
        for attempt in self.attempts():
            if len(bank) >= len(words) + self.spares:
                break
            # In a tiny grid, it may be that no word starts a square.
            starts = layout.matching()["___"] if attempt > _PATIENCE and len(bank) < 10 else bank
            bank = list(dict.fromkeys(bank + layout.word_square(rng, rng.choice(starts))))
        return bank[: len(words) + self.spares]

    def _resists(self, rng: Rng, facts: Facts) -> bool:
        """Whether greedy and random guesses fail, and so does a search that may repeat words."""
        is_right = partial(_is_right, facts)
        if self.odds > 1:
            whole = network(facts)
            start = whole.propagated()
            if self.slots >= _FEWEST_FOR_TAKING_BACK:
                # What withstands this seldom falls to the weaker rules below.
                return not any(is_right(taking_back(whole, start, rng)) for _ in range(self.odds))
            if any(is_right(surest_first(facts, whole, start, reach)) for reach in REACHES):
                return False
            for _ in range(self.odds):
                greedy = by_weights([rng.below(3), rng.below(3) * 4], rng)
                if is_right(filled(facts, whole, start, greedy)) or is_right(whole.guessed(rng, start)):
                    return False
        if not self.interlocked:
            return True
        repeating = network(facts, REPEATS)
        searches = max(_SEARCHES_WITH_REPEATS, _SLOTS_SEARCHED // self.slots)
        fillings = (next(repeating.solutions(rng, _SPLITS), None) for _ in range(searches))
        return not any(values and is_right(values) for values in fillings)

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """The bank alone, which no rearrangement of the grid changes."""
        return sorted(identity[1])

    def disguise(self, identity: Any, rng: Rng) -> object:
        slots, bank = identity
        return rng.shuffled([cell[::-1] for cell in slot] for slot in slots), rng.shuffled(bank)


def _is_right(facts: Facts, values: list[int]) -> bool:
    words = [facts.bank[value] for value in values]
    agree = all(words[one][here] == words[other][there] for (one, here), (other, there) in crossings(facts.slots))
    return agree and len(set(words)) == len(words)
