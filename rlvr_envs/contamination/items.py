"""Work out which part of each benchmark item is its own, and which is boilerplate that the file repeats."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, groupby, takewhile

from rlvr_envs.contamination.stock import STOCK_WORDS
from rlvr_envs.contamination.tokens import Gram, grams, skeleton_of

PHRASE = 8
"""Tokens in an n-gram of overlap, and in a piece of boilerplate."""
_SHORTEST_INSTRUCTION = 6
_SHORTEST_GRID = 16
_CAPITALISED = re.compile(r"\b[^\W\da-z_][^\W\d_]*")
_COMMAND = re.compile(r"\\([A-Za-z]+)")


@dataclass(frozen=True)
class Item:
    place: str
    text: str
    tokens: Gram
    core: Gram
    """Without any instruction that opens or closes many items."""
    skeleton: Gram
    """Of the core."""
    own: tuple[bool, ...]
    """For each token of the core, whether it is outside all boilerplate."""
    telling: frozenset[str]
    """Its words that few other items have."""
    names: frozenset[str]
    """Those of them that it writes with a capital."""
    grid: Gram
    """A grid or long list that it holds. With other numbers, that is another problem."""
    is_template: bool
    """Other items differ from it only in their numbers."""
    start: int
    """Of the core, among the tokens."""

    @cached_property
    def subject(self) -> frozenset[str]:
        """Its own words that say what it is about."""
        words = self.telling.intersection(compress(self.skeleton, self.own)) - STOCK_WORDS - commands_in(self.text)
        return frozenset(word for word in words if len(word) > 1 or not word.isascii())

    @cached_property
    def own_tokens(self) -> int:
        return sum(self.own)

    @property
    def has_own_wording(self) -> bool:
        """Otherwise it is a puzzle, where other numbers and names make another problem."""
        longest = max((len(list(run)) for is_own, run in groupby(self.own) if is_own), default=0)
        is_scattered = 3 * self.own_tokens < 2 * len(self.own) and longest < 0.7 * self.own_tokens
        return self.own_tokens > 0 and not (self.grid or is_scattered)


def items_of(found: Sequence[tuple[str, str, Gram]]) -> Iterator[Item]:
    """From the place, text and tokens of each row of one file."""
    distinct = list({tokens: (place, text, tokens) for place, text, tokens in reversed(found) if tokens}.values())[::-1]
    repeated = _repeated(len(distinct))
    spans = own_spans([tokens for _, _, tokens in distinct])
    cores = [tokens[span] or tokens for (_, _, tokens), span in zip(distinct, spans, strict=True)]
    # A question that comes with several instructions counts once.
    skeletons = {core: tuple(skeleton_of(core)) for core in cores}
    templates, grids = Counter(skeletons.values()), Counter(map(_grid, skeletons))
    phrases = Counter(phrase for skeleton in skeletons.values() for phrase in set(grams(skeleton, PHRASE)))
    words = Counter(word for skeleton in skeletons.values() for word in set(skeleton))
    for (place, text, tokens), core, span in zip(distinct, cores, spans, strict=True):
        skeleton, own = skeletons[core], [True] * len(core)
        for start, phrase in enumerate(grams(skeleton, PHRASE)):
            if phrases[phrase] >= repeated:
                own[start : start + PHRASE] = [False] * PHRASE
        telling = {word for word in skeleton if word.isalpha() and words[word] <= max(1, len(skeletons) // 10)}
        names = capitalised_in(text) & telling
        grid = _grid(core)
        grid = core if grid and grids[grid] >= repeated else grid
        is_template = templates[skeleton] >= repeated
        start = span.start if tokens[span] else 0
        yield Item(place, text, tokens, core, skeleton, tuple(own), frozenset(telling), names, grid, is_template, start)


def capitalised_in(text: str) -> frozenset[str]:
    return frozenset(word.casefold() for word in _CAPITALISED.findall(text))


def commands_in(text: str) -> frozenset[str]:
    """Of LaTeX, which has many ways to write one formula."""
    return frozenset(command.casefold() for command in _COMMAND.findall(text))


def own_spans(texts: Sequence[Gram]) -> list[slice]:
    """For each text, what is left without an instruction that opens or closes many of them."""
    many = max(_repeated(len(texts)), min(len(texts) // 4, 10), len(texts) // 10)
    openings, closings = _shared_openings(texts, many), _shared_openings([text[::-1] for text in texts], many)
    return [slice(start, len(text) - end) for text, start, end in zip(texts, openings, closings, strict=True)]


def _repeated(items: int) -> int:
    """How many must share a text to make it boilerplate."""
    return 2 if items < 10 else 3


def _shared_openings(texts: Sequence[Gram], many: int) -> list[int]:
    """For each text, the length of the longest opening that `many` of them have."""
    order = sorted(range(len(texts)), key=texts.__getitem__)
    lengths = [0] * len(texts)
    ends = [
        sum(takewhile(bool, map(str.__eq__, texts[first], texts[last])))
        for first, last in zip(order, order[many - 1 :], strict=False)
    ]
    # In sorted order, what the two ends of a stretch share is shared by all between.
    for length, stretch in groupby(enumerate(ends), key=lambda pair: pair[1]):
        if length >= _SHORTEST_INSTRUCTION:
            starts = [start for start, _ in stretch]
            for index in order[starts[0] : starts[-1] + many]:
                lengths[index] = max(lengths[index], length)
    return lengths


def _grid(tokens: Gram) -> Gram:
    """From the first to the last long run of tokens with no word and no arithmetic."""
    spans, start = [], 0
    for is_cell, run in groupby(tokens, key=_may_be_a_cell):
        cells = list(run)
        if is_cell and len(cells) >= _SHORTEST_GRID and 3 * sum(map(str.isalpha, cells)) < len(cells):
            spans.append((start, start + len(cells)))
        start += len(cells)
    return tokens[spans[0][0] : spans[-1][1]] if spans else ()


def _may_be_a_cell(token: str) -> bool:
    return token[0].isdigit() or (len(token) == 1 and token not in "+-*/=")
