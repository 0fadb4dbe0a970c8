"""Sort words under a changed alphabet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from string import ascii_lowercase
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.language.prefixes import shared_start
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.language import word_sorting as cheap
from rlvr_generators.strategies.language.word_sorting import CARELESS_KEYS, Sorting, sort_key
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import WORDS
from rlvr_generators.wording import ordinal
from rlvr_verifiers.general.text import ListOf

_MOST_WORDS = 200
_ORDINALS = [ordinal(place) for place in range(1, _MOST_WORDS + 1)]
_DEPTHS = (2, 3, 4, 1, 4, 4, 3, 1, 3, 1)
"""In a long list, how many letters the words of each set share."""
_LONG_LIST = 15
_WORDS_IN_SETS = 10
"""The first sets of a long list, one of each depth, hold so many."""
_BY_INITIAL = {letter: [word for word in WORDS if word[0] == letter] for letter in ascii_lowercase}
_TRIES = 60
"""Draws in search of a problem that every careless reading gets wrong. Some knobs allow none."""


@cache
def _forks(depth: int, width: int) -> list[tuple[list[str], ...]]:
    """Each set of so many ways in which a prefix of this length goes on: their words, in reverse order."""
    groups: dict[str, dict[str, list[str]]] = {}
    for word in sorted(WORDS, reverse=True):
        if len(word) > depth:
            groups.setdefault(word[:depth], {}).setdefault(word[depth], []).append(word)
    return [fork for branches in groups.values() for fork in combinations(branches.values(), width)]


def _with_initials(rng: Rng, front: str, words: list[str]) -> list[str]:
    """The last words give way until each moved letter begins a word, so that the order of any two of them matters."""
    for kept in range(len(words), _WORDS_IN_SETS - 1, -1):
        initials = {word[0] for word in words[:kept]}
        missing = [letter for letter in front if letter not in initials and _BY_INITIAL[letter]]
        if kept + len(missing) <= len(words):
            break
    added = [rng.choice(_BY_INITIAL[letter]) for letter in missing[: len(words) - kept]]
    return words[: len(words) - len(added)] + added


def alphabet_rule(front: str) -> str:
    return (
        f"A new alphabet begins: {' '.join(front)}. Any other letters follow in their usual order. Words are "
        "ordered as in a dictionary, but by this alphabet; a word comes before any longer one that begins with it."
    )


@dataclass(frozen=True)
class SortingTask(Task):
    revision = 2
    grows_by = "length"
    split_namespace = "WordSorting"

    words: int = knob("words", low=3, high=_MOST_WORDS)
    moved: int = knob("letters moved to the front of the alphabet", low=1, high=26)

    def setting(self, rng: Rng, widest: int) -> tuple[str, list[str]]:
        """The moved letters, and the words. These come in sets that begin alike, and that the moved letters reorder."""
        shallow = (1,) if self.words < 6 else (2, 1) if self.words < 10 else (2, 3, 1, 3, 3)
        depths = shallow if self.words < _LONG_LIST else _DEPTHS
        chosen: dict[str, None] = {}
        deciding: list[list[str]] = []
        for number in self.attempts():
            depth = depths[number % len(depths)]
            alike = list(map(rng.choice, rng.choice(_forks(depth, widest if depth == 2 else 2))))
            chosen.update(dict.fromkeys(alike))
            deciding.append([word[depth] for word in alike[:-1]])
            if len(chosen) >= self.words:
                break
        words, leading = list(chosen)[: self.words], deciding[0]
        while len(leading) > min(3, max(2, self.moved)):
            del leading[rng.below(len(leading))]
        if len(leading) == 3:  # They end up neither in their usual order nor in its reverse.
            middle = leading.pop(1)
            leading = rng.choice(([middle, *leading], [*leading, middle]))[:: rng.choice((1, -1))]
        letters = list(dict.fromkeys(leading + [each[0] for each in deciding[1:3]]))[: self.moved]
        if len(letters) < self.moved:  # Next come other letters that decide an order, and then any.
            for pool in (sorted({word[0] for word in words}.union(*deciding)), ascii_lowercase):
                unused = [letter for letter in pool if letter not in letters]
                letters += rng.sample(unused, min(self.moved - len(letters), len(unused)))
        # The first set's letters stay out of their usual order, so that the order of the moved letters matters.
        in_turn = iter(leading)
        return "".join([next(in_turn) if letter in leading else letter for letter in rng.shuffled(letters)]), words

    def invariant(self, identity: Any) -> object:
        return sorted(identity[1])

    def disguise(self, identity: Any, rng: Rng) -> object:
        return (identity[0], rng.shuffled(identity[1]), *identity[2:])


@dataclass(frozen=True)
class WordSorting(SortingTask):
    """Sort words under a changed alphabet."""

    default_format = "tags"
    example = "word, word, ..."
    measure_name = "words"
    partial_credit = "the share of the words that is right from the start, above what a careless sort gets"
    levels = LevelTable(words=(3, 4, 6, 8, 11, 21, 26, 33, 45, 64), moved=(1, 2, 3, 4, 5, 6, 7, 8, 10, 12))

    def generate(self, rng: Rng) -> Draft:
        careless = self._careless_keys()
        for _ in range(_TRIES):
            front, words = self.setting(rng, widest=4)
            if self.words >= _LONG_LIST:
                words = _with_initials(rng, front, words)
            ordered, best = sorted(words, key=sort_key(front)), 0
            for make_key in careless:
                best = max(best, shared_start(sorted(words, key=make_key(front)), ordered))
                if best == self.words:
                    break
            else:
                break
        words = rng.shuffled(words)
        return Draft(
            question=f"{alphabet_rule(front)}\n\nSort these words: {', '.join(words)}",
            identity=(front, ordered),
            answer=", ".join(ordered),
            verifier=ListOf(ordered),
            measure=self.words,
            worked_steps=[f"The {place} word is {word}." for place, word in zip(_ORDINALS, ordered, strict=False)],
            facts=Sorting(front, words),
            credit_floor=best % self.words / self.words,
        )

    def _careless_keys(self) -> list[Callable[[str], Callable[[str], bytes]]]:
        """Those that a problem is tried against. Up to three moved letters all matter by the way they are chosen."""
        if self.words < 6:
            return []
        if self.moved <= 3:
            return [cheap.two_letter_key]
        deeper = [*cheap.DEEPER_KEYS.values()] if self.words >= 10 else []
        # The last of nearly all the letters has almost none left to overtake.
        ends = [*cheap.END_KEYS.values()] if self.words >= 10 and self.moved <= 20 else []
        finer = [*cheap.FINER_KEYS.values()] if self.words >= _LONG_LIST else []
        return [*ends, *finer, *CARELESS_KEYS.values(), *deeper]

    def strategies(self) -> Sequence[Strategy]:
        return cheap.sorting_strategies()
