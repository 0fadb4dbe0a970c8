"""Careless ways to sort words under a changed alphabet, and to check such a sort."""

from collections.abc import Callable, Sequence
from functools import partial
from string import ascii_lowercase
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.wording import listed

_USUAL = ascii_lowercase.encode()


class Sorting(NamedTuple):
    front: str
    """The letters with which the alphabet begins."""
    words: Sequence[str]
    anchors: Sequence[str] = ()
    """In a trace, the word after which each word but the first is put. It is empty for the front."""


def sort_key(front: str) -> Callable[[str], bytes]:
    moved = front.encode()
    ranks = bytes.maketrans(moved + _USUAL.translate(None, moved), _USUAL)
    return lambda word: word.encode().translate(ranks)


def shallow_key(front: str, depth: int) -> Callable[[str], bytes]:
    """Uses the new alphabet for the first letters of a word, and the usual one after them."""
    key = sort_key(front)
    return lambda word: key(word[:depth]) + word[depth:].encode()


def _backwards_after_three(front: str) -> Callable[[str], bytes]:
    key, backwards = sort_key(front), sort_key(ascii_lowercase[::-1])
    return lambda word: key(word[:3]) + backwards(word[3:])


two_letter_key = partial(shallow_key, depth=2)
DEEPER_KEYS: dict[str, Callable[[str], Callable[[str], bytes]]] = {
    "the new alphabet for three letters": partial(shallow_key, depth=3),
    "the new alphabet for three letters, and then backwards": _backwards_after_three,
}
CARELESS_KEYS: dict[str, Callable[[str], Callable[[str], bytes]]] = {
    "the new alphabet after the first letter": partial(shallow_key, depth=1),
    "the new alphabet after the second letter": two_letter_key,
    "the new alphabet": lambda _: str.encode,
    "the order of the moved letters": lambda front: sort_key("".join(sorted(front))),
    "the first third of the moved letters": lambda front: sort_key(front[len(front) // 3 :]),
    "the last third of the moved letters": lambda front: sort_key(front[: len(front) - len(front) // 3]),
}


def first_wrong_step(facts: Sorting, key: Callable[[str], bytes]) -> int:
    placed = [facts.words[0]]
    for number, (word, anchor) in enumerate(zip(facts.words[1:], facts.anchors, strict=True), 1):
        place = placed.index(anchor) + 1 if anchor else 0
        placed.insert(place, word)
        around = [key(near) for near in placed[max(0, place - 1) : place + 2]]
        if around != sorted(around):
            return number
    return 0


def sorting_strategies() -> list[Strategy]:
    def play(make_key: Callable[[str], Callable[[str], bytes]], facts: Sorting, _: Rng) -> str:
        return listed(sorted(facts.words, key=make_key(facts.front)))

    return [
        *(Strategy(f"ignore {name}", "omission", partial(play, key)) for name, key in CARELESS_KEYS.items()),
        *(Strategy(name, "greedy", partial(play, key)) for name, key in DEEPER_KEYS.items()),
        Strategy("take the moved letters from z to a", "omission", partial(play, _moved_backwards_key)),
        Strategy("sort backwards after the first letter", "surface", _backwards_within),
    ]


def trace_strategies() -> list[Strategy]:
    def play(make_key: Callable[[str], Callable[[str], bytes]], facts: Sorting, _: Rng) -> str:
        return str(first_wrong_step(facts, make_key(facts.front)))

    return [
        *(Strategy(f"ignore {name}", "omission", partial(play, key)) for name, key in CARELESS_KEYS.items()),
        Strategy("compare only the two words of a step", "omission", _two_words_of_a_step),
        Strategy("compare only first letters", "omission", partial(_first_letters, 1)),
        Strategy("compare only the first two letters", "greedy", partial(_first_letters, 2)),
        Strategy("the first word put before its look-alike", "surface", _before_its_like),
        Strategy("the first word not put after its look-alike", "surface", _apart_from_its_like),
    ]


def _moved_backwards_key(front: str) -> Callable[[str], bytes]:
    return sort_key("".join(sorted(front, reverse=True)))


def _backwards_within(facts: Sorting, _: Rng) -> str:
    return listed(sorted(sorted(facts.words, reverse=True), key=lambda word: word[0]))


def _two_words_of_a_step(facts: Sorting, _: Rng) -> str:
    key, steps = sort_key(facts.front), zip(facts.words[1:], facts.anchors, strict=True)
    return str(next((number for number, (word, anchor) in enumerate(steps, 1) if key(word) < key(anchor)), 0))


def _first_letters(depth: int, facts: Sorting, _: Rng) -> str:
    key = sort_key(facts.front)
    return str(first_wrong_step(facts, lambda word: key(word[:depth])))


def _before_its_like(facts: Sorting, _: Rng) -> str:
    """It passes over the first quarter of the steps."""
    placed = [facts.words[0]]
    for number, (word, anchor) in enumerate(zip(facts.words[1:], facts.anchors, strict=True), 1):
        place = placed.index(anchor) + 1 if anchor else 0
        if number >= len(facts.words) // 4 and place < len(placed) and placed[place][:2] == word[:2]:
            return str(number)
        placed.insert(place, word)
    return "0"


def _apart_from_its_like(facts: Sorting, _: Rng) -> str:
    for number, (word, anchor) in enumerate(zip(facts.words[1:], facts.anchors, strict=True), 1):
        if anchor[:2] != word[:2] and any(earlier[:2] == word[:2] for earlier in facts.words[:number]):
            return str(number)
    return "0"
