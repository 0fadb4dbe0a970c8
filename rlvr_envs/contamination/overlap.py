"""Match a text against benchmark items by its tokens."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import compress
from statistics import median_low
from typing import NamedTuple

from rlvr_envs.contamination.items import PHRASE, Item
from rlvr_envs.contamination.tokens import NUMBER, OPERATORS, Gram, common_length, grams, skeleton_of, tokens_of

OVERLAP, LIKENESS = 0.5, 0.7
"""The least scores of an n-gram match and of a near-copy."""
_ANCHOR, _SEED = 3, 4
_FEWEST_OWN_TOKENS, _FEWEST_SHARED_TOKENS, _FEWEST_TELLING_WORDS = 10, 13, 3
_LONGEST_CHANGE = 5
_SPACE_BY_A_LETTER = re.compile(r" (?=[^\W\d])|(?<=[^\W\d]) ")


class Match(NamedTuple):
    method: str
    score: float
    place: str
    text: str


class OverlapIndex:
    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._boilerplate: set[Gram] = set()
        self._exact: dict[str, list[tuple[Gram, Item]]] = defaultdict(list)
        self._skeletons = {item.skeleton: item for item in items if _has_a_telling_skeleton(item)}
        self._anchors: dict[Gram, list[tuple[str, Item]]] = defaultdict(list)
        self._seeds: dict[Gram, list[tuple[int, int]]] = defaultdict(list)
        frequency = Counter(gram for item in items for gram in set(grams(item.core, _ANCHOR)))
        for number, item in enumerate(items):
            for tokens in {item.tokens, item.core}:
                self._exact["".join(tokens)].append((tokens, item))
            # Three words alone, such as "what is love", turn up inside other texts by chance.
            if len(part := item.grid or item.core) >= (6 if all(map(str.isalpha, part)) else _ANCHOR):
                self._anchors[min(grams(part, _ANCHOR), key=frequency.__getitem__)].append((_spaced(part), item))
            elif len(item.tokens) >= PHRASE:
                self._anchors[item.tokens[:_ANCHOR]].append((_spaced(item.tokens), item))
            if item.own_tokens >= _FEWEST_OWN_TOKENS and item.has_own_wording:
                for start, seed in enumerate(grams(item.skeleton, _SEED)):
                    if all(item.own[start : start + _SEED]):
                        self._seeds[seed].append((number, start))

    def learn_boilerplate(self, sample: Sequence[str]) -> None:
        """A benchmark of a few rows does not show its boilerplate, but the data that shares it does."""
        suspects = {tuple(tokens_of(text)) for text in sample if (match := self.match(text)) and match.score < 1}
        counts = Counter(phrase for tokens in suspects for phrase in set(grams(tokens, PHRASE)))
        self._boilerplate = {phrase for phrase, count in counts.items() if count >= max(3, len(sample) // 20)}

    def match(self, text: str) -> Match | None:
        tokens = tokens_of(text)
        for known, item in self._exact.get("".join(tokens), ()):
            if _unspaced(known) == _unspaced(tokens):
                return Match("exact", 1.0, item.place, item.text)
        if holder := self._held_whole(tokens):
            return Match("ngram", 1.0, holder.place, holder.text)
        skeleton = skeleton_of(tokens)
        if twin := self._skeletons.get(tuple(skeleton)):
            return Match("near_copy", 1.0, twin.place, twin.text)
        return max(self._partial_matches(tokens, skeleton), key=lambda match: (match.score, match), default=None)

    def _held_whole(self, tokens: list[str]) -> Item | None:
        if not (anchors := self._anchors.keys() & grams(tokens, _ANCHOR)):
            return None
        text = _spaced(tokens)
        for whole, item in (entry for anchor in sorted(anchors) for entry in self._anchors[anchor]):
            if whole in text and (_is_prose(item) or _stands_alone(whole, text) or _is_within(item, text)):
                return item
        return None

    def _partial_matches(self, tokens: list[str], skeleton: list[str]) -> Iterator[Match]:
        if not (seeds := self._seeds.keys() & grams(skeleton, _SEED)):
            return
        hits = Counter(number for seed in seeds for number, _ in self._seeds[seed])
        for number, count in hits.items():
            item = self._items[number]
            if 10 * count < item.own_tokens:
                continue
            if (overlap := _overlap(item, set(grams(tokens, PHRASE)) - self._boilerplate)) >= OVERLAP:
                yield Match("ngram", round(overlap, 3), item.place, item.text)
            if likeness := _likeness(item, skeleton):
                yield Match("near_copy", round(likeness, 3), item.place, item.text)


def _has_a_telling_skeleton(item: Item) -> bool:
    return not (item.is_template or item.grid) and any(token != NUMBER for token in item.skeleton)


def _is_prose(item: Item) -> bool:
    return not item.grid and sum(len(token) > 1 and token.isalpha() for token in item.core) >= PHRASE


def _is_within(item: Item, text: str) -> bool:
    return len(item.tokens) > len(item.grid or item.core) and _spaced(item.tokens) in text


def _spaced(tokens: Sequence[str]) -> str:
    return f" {' '.join(tokens)} "


def _unspaced(tokens: Sequence[str]) -> str:
    return _SPACE_BY_A_LETTER.sub("", " ".join(tokens))


def _stands_alone(whole: str, text: str) -> bool:
    """`What is 2 + 3` is not inside `What is 2 + 3 + 4`."""
    start = text.find(whole)
    while start >= 0:
        before, after = text[start - 1 : start], text[start + len(whole) : start + len(whole) + 1]
        if not (whole[1].isdigit() and before in OPERATORS) and not (whole[-2].isdigit() and after in OPERATORS):
            return True
        start = text.find(whole, start + 1)
    return False


def _overlap(item: Item, phrases: set[Gram]) -> float:
    """The share of the item's own tokens that lie in an n-gram which the text has too."""
    covered = [False] * len(item.core)
    for start, phrase in enumerate(grams(item.core, PHRASE)):
        if phrase in phrases:
            covered[start : start + PHRASE] = [True] * PHRASE
    found = list(compress(item.core, map(bool.__and__, covered, item.own)))
    return len(found) / item.own_tokens if len(found) >= _FEWEST_SHARED_TOKENS and _tells(item, found) else 0.0


def _likeness(item: Item, skeleton: list[str]) -> float:
    """The share of the item's own tokens, numbers aside, that one stretch of the text has in the same order."""
    starts = {seed: start for start, seed in enumerate(grams(item.skeleton, _SEED))}
    offsets = [at - starts[seed] for at, seed in enumerate(grams(skeleton, _SEED)) if seed in starts]
    offset, slack = median_low(offsets), 4 + len(item.core) // 5
    stretch = skeleton[max(0, offset - slack) : max(0, offset + len(item.core) + slack)]
    own = list(compress(item.skeleton, item.own))
    common = common_length(own, stretch)
    # With its numbers hidden, a bare formula is like many others, so it must keep its whole shape.
    if common < (LIKENESS if _is_prose(item) else 1) * len(own) or not _tells(item, stretch):
        return 0.0
    return common / len(own) if len(own) - common <= _LONGEST_CHANGE or _has_small_changes(item, stretch) else 0.0


def _has_small_changes(item: Item, stretch: list[str]) -> bool:
    """A new name is a word or two. Where a whole clause differs, the rest may be only a shared instruction."""
    blocks = SequenceMatcher(None, item.skeleton, stretch, autojunk=len(stretch) > 1000).get_matching_blocks()
    kept = [(start, start + size) for start, _, size in blocks if size > 1]
    gaps = zip([0, *(end for _, end in kept)], [*(start for start, _ in kept), len(item.own)], strict=True)
    return all(sum(item.own[start:end]) <= _LONGEST_CHANGE for start, end in gaps)


def _tells(item: Item, tokens: Sequence[str]) -> bool:
    """Puzzles made from a few sentence patterns look alike, so some of the item's rare words must be there."""
    found = len(item.telling.intersection(tokens))
    return found >= max(min(_FEWEST_TELLING_WORDS, len(item.telling)), 0.4 * len(item.telling), 1)
