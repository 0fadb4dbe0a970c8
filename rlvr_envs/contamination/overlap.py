"""Match a text against benchmark items by its tokens."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import compress
from statistics import median_low
from typing import NamedTuple

from rlvr_envs.contamination.items import PHRASE, Item
from rlvr_envs.contamination.substance import is_same_problem, shares_subject
from rlvr_envs.contamination.tokens import OPERATORS, Gram, common_length, grams, skeleton_of, tokens_of

OVERLAP, LIKENESS = 0.5, 0.7
"""The least scores of an n-gram match and of a near-copy."""
_ANCHOR, _SEED = 3, 4
_FEWEST_OWN_TOKENS, _FEWEST_SHARED_TOKENS, _FEWEST_TELLING_WORDS = 10, 13, 3
_LONGEST_CHANGE, _MOST_PLACES = 5, 64
_GOES_ON = re.compile(r"[-+*/^=<>] (?![^\W\d]{3})")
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
        self._holders: dict[Gram, list[Item]] = defaultdict(list)
        self._seeds: dict[Gram, set[int]] = defaultdict(set)
        for item in items:
            for gram in set(grams(item.tokens, _ANCHOR)):
                self._holders[gram].append(item)
        for number, item in enumerate(items):
            for tokens in {item.tokens, item.core}:
                self._exact["".join(tokens)].append((tokens, item))
            part = item.grid or item.core
            if part := part if _is_recognisable(part) else item.tokens * (len(item.tokens) >= PHRASE):
                rarest = min(grams(part, _ANCHOR), key=lambda gram: len(self._holders[gram]))
                self._anchors[rarest].append((_spaced(part), item))
            if item.own_tokens >= _FEWEST_OWN_TOKENS and item.has_own_wording:
                for start, seed in enumerate(grams(item.skeleton, _SEED)):
                    if all(item.own[start : start + _SEED]):
                        self._seeds[seed].add(number)

    def learn_boilerplate(self, sample: Sequence[str]) -> None:
        """A benchmark of a few rows does not show its boilerplate, but the data that shares it does."""
        matches = ((text, self.match(text, near_copies=False)) for text in sample)
        suspects = {tuple(tokens_of(text)) for text, match in matches if match and match.score < 1}
        counts = Counter(phrase for tokens in suspects for phrase in set(grams(tokens, PHRASE)))
        self._boilerplate = {phrase for phrase, count in counts.items() if count >= max(3, len(sample) // 100)}

    def match(self, text: str, in_part: bool = True, near_copies: bool = True) -> Match | None:
        tokens = tokens_of(text)
        for known, item in self._exact.get("".join(tokens), ()):
            if _unspaced(known) == _unspaced(tokens):
                return Match("exact", 1.0, item.place, item.text)
        if held := self._held_whole(tokens):
            return Match("ngram", 1.0, held.place, held.text)
        if holder := self._holder(tokens):
            return Match("ngram", round(len(tokens) / len(holder.tokens), 3), holder.place, holder.text)
        if not in_part:
            return None
        skeleton = skeleton_of(tokens)
        if near_copies and (twin := self._skeletons.get(tuple(skeleton))):
            return Match("near_copy", 1.0, twin.place, twin.text)
        matches = self._partial_matches(text, tokens, skeleton, near_copies)
        return max(matches, key=lambda match: (match.score, match), default=None)

    def _held_whole(self, tokens: list[str]) -> Item | None:
        if not (anchors := self._anchors.keys() & grams(tokens, _ANCHOR)):
            return None
        text = _spaced(tokens)
        for whole, item in (entry for anchor in sorted(anchors) for entry in self._anchors[anchor]):
            if whole in text and (_is_prose(item) or _stands_alone(whole, text) or _is_within(item, text)):
                return item
        return None

    def _holder(self, tokens: list[str]) -> Item | None:
        """An item that has all of the text, and a diagram or an instruction. In many, it would be boilerplate."""
        if len(tokens) < _FEWEST_OWN_TOKENS and not (_is_recognisable(tokens) and any(map(str.isdigit, tokens))):
            return None
        if not all(gram in self._holders for gram in grams(tokens, _ANCHOR)):
            return None
        text, candidates = _spaced(tokens), min((self._holders[gram] for gram in grams(tokens, _ANCHOR)), key=len)
        holders = [item for item in candidates if _stands_alone(text, _spaced(item.tokens))]
        is_substantial = holders and len(tokens) >= min(_FEWEST_OWN_TOKENS, len(holders[0].core) / 4)
        return holders[0] if is_substantial and len({item.core for item in holders}) < 3 else None

    def _partial_matches(self, text: str, tokens: list[str], skeleton: list[str], near_copies: bool) -> Iterator[Match]:
        seeds = self._seeds.keys() & grams(skeleton, _SEED)
        hits = Counter(number for seed in seeds for number in self._seeds[seed])
        if not (items := [self._items[at] for at, count in hits.items() if 10 * count >= self._items[at].own_tokens]):
            return
        phrases, places = set(grams(tokens, PHRASE)) - self._boilerplate, defaultdict[Gram, list[int]](list)
        for at, seed in enumerate(grams(skeleton, _SEED)):
            if seed in seeds and len(places[seed]) < _MOST_PLACES:
                places[seed].append(at)
        for item in items:
            if (overlap := _overlap(item, phrases)) >= OVERLAP and shares_subject(item, text, tokens):
                yield Match("ngram", round(overlap, 3), item.place, item.text)
            if not near_copies:
                continue
            stretch = _likeliest_stretch(item, places)
            if (likeness := _likeness(item, skeleton[stretch])) and is_same_problem(item, text, tokens, stretch):
                yield Match("near_copy", round(likeness, 3), item.place, item.text)


def _is_recognisable(tokens: Sequence[str]) -> bool:
    """Three words alone, such as "what is love", turn up inside other texts by chance."""
    return len(tokens) >= (6 if all(map(str.isalpha, tokens)) else _ANCHOR)


def _has_a_telling_skeleton(item: Item) -> bool:
    return not (item.is_template or item.grid) and bool(item.telling)


def _is_prose(item: Item) -> bool:
    return (
        not item.grid and sum(len(token) > 1 and token.isalpha() for token in compress(item.core, item.own)) >= PHRASE
    )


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
        follows_a_formula = whole[1].isdigit() and text[start - 1 : start] in OPERATORS
        # A dash before a word is the next point of a list.
        if not (follows_a_formula or (whole[-2].isdigit() and _GOES_ON.match(text, start + len(whole)))):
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


def _likeliest_stretch(item: Item, places: Mapping[Gram, list[int]]) -> slice:
    seeds = enumerate(grams(item.skeleton, _SEED))
    offsets, slack = [at - start for start, seed in seeds for at in places.get(seed, ())], 4 + len(item.core) // 5
    busiest = Counter(offset // slack for offset in offsets).most_common(1)[0][0]
    offset = median_low(offset for offset in offsets if abs(offset // slack - busiest) <= 1)
    return slice(max(0, offset - slack), max(0, offset + len(item.core) + slack))


def _likeness(item: Item, stretch: list[str]) -> float:
    """The share of the item's own tokens, numbers aside, that a stretch of the text has in the same order."""
    own = list(compress(item.skeleton, item.own))
    common = common_length(own, stretch)
    # With its numbers hidden, a bare formula is like many others, so it must keep its whole shape.
    if common < (LIKENESS if _is_prose(item) else 1) * len(own) or not _tells(item, stretch):
        return 0.0
    # Other names are to be expected. Other rare words, such as another sorting method, make another question.
    if len((words := item.telling - item.names).intersection(stretch)) < 0.8 * len(words):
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
