"""Whether a text that is much like an item shares what the item is about, or only its stock phrases."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import accumulate, groupby
from string import ascii_lowercase

from rlvr_envs.contamination.items import Item, capitalised_in, commands_in
from rlvr_envs.contamination.stock import FORMULA_WORDS, STOCK_WORDS
from rlvr_envs.contamination.tokens import NUMBER, common_length, grams, skeleton_of, tokens_of

_FEWEST_STORY_WORDS = 4
_VARIABLES = frozenset(ascii_lowercase)
_NEARLY_ALL, _MOST = 0.8, 0.7
_SENTENCE_END = re.compile(r"(?<=[^.][.?!:;])\s|(?<=[.?]\$)\s|\n|(?<=^\d\))|(?<=^\d\d\))")


def shares_subject(item: Item, text: str, tokens: Sequence[str]) -> bool:
    """For a text that has a long passage of the item. Where the item's own words are few, its formulas count too."""
    missing = item.subject.difference(tokens)
    if len(item.subject) >= _FEWEST_STORY_WORDS:
        return 2 * len(missing) < len(item.subject)
    if 2 * len(missing) >= len(item.subject) and _is_replaced(missing, item, text, tokens):
        return False
    formulas = [triple for triple in grams(item.core, 3) if not triple[1].isalpha()]
    return 2 * sum(map(set(grams(tokens, 3)).__contains__, formulas)) >= len(formulas)


def is_same_problem(item: Item, text: str, tokens: Sequence[str], stretch: slice) -> bool:
    """For a near-copy. A story is known by its words, and any other item by its formulas."""
    words, skeleton = item.subject - item.names, skeleton_of(tokens[stretch])
    if len(words.intersection(skeleton)) < _NEARLY_ALL * len(words):
        return False
    if len(words) >= _FEWEST_STORY_WORDS:
        return True
    matcher = SequenceMatcher(None, item.skeleton, skeleton, autojunk=len(skeleton) > 1000)
    if not (blocks := [block for block in matcher.get_matching_blocks() if block.size > 1]):
        return False
    theirs = _sentences(text, tokens, stretch.start + blocks[0].b, stretch.start + blocks[-1].b + blocks[-1].size)
    ours = _sentences(item.text, item.tokens, item.start, item.start + len(item.core))
    if _is_replaced(item.subject.difference(tokens), item, text, theirs):
        return False
    formulas = _formulas(ours), _formulas(theirs)
    if formulas[0] == formulas[1] and _likeness(skeleton_of(ours), skeleton_of(theirs)) >= _MOST:
        return True
    # A rewording may add or drop a variable's name, but then it keeps the numbers and the operators.
    ours, theirs = ([token for token in each if not token.isalpha()] for each in (ours, theirs))
    return bool(ours) and min(_likeness(ours, theirs), _likeness(*formulas)) >= _NEARLY_ALL


def _is_replaced(missing: frozenset[str], item: Item, text: str, tokens: Sequence[str]) -> bool:
    """Whether other words stand in for the missing ones, and not just other names or spellings."""
    if not missing:
        return False
    words = {token for token in skeleton_of(tokens) if token.isalpha() and len(token) > 1}
    new_words = words - STOCK_WORDS - set(item.tokens) - capitalised_in(text) - commands_in(text)
    return any(not get_close_matches(word, missing, 1, _NEARLY_ALL) for word in new_words)


def _sentences(text: str, tokens: Sequence[str], start: int, end: int) -> Sequence[str]:
    """The tokens from `start` to `end`, with the rest of their sentences: a formula may go on."""
    bounds = [0, *accumulate(len(tokens_of(sentence)) for sentence in _SENTENCE_END.split(text))]
    if bounds[-1] != len(tokens):  # Some markup spans two sentences.
        return tokens[start:end]
    return tokens[bounds[bisect_right(bounds, start) - 1] : bounds[bisect_left(bounds, end)]]


def _formulas(tokens: Sequence[str]) -> list[str]:
    """Variables, operators and masked numbers. Groups of digits that stand together count as one number."""
    runs = groupby(skeleton_of(tokens))
    masked = (each for token, run in runs for each in ([token] if token == NUMBER else run))
    return [each for each in masked if not each.isalpha() or each in _VARIABLES or each in FORMULA_WORDS]


def _likeness(first: Sequence[str], second: Sequence[str]) -> float:
    """What either lacks counts against it."""
    return common_length(first, second) / max(len(first), len(second)) if first or second else 1.0
