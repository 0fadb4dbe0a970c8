"""Careless ways to sort words under a changed alphabet, and to check such a sort."""

from bisect import bisect_left, insort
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


def _usual_at(place: int, front: str) -> Callable[[str], bytes]:
    key = sort_key(front)
    return lambda word: key(word[:place]) + word[place].encode() + key(word[place + 1 :])


two_letter_key = partial(shallow_key, depth=2)
DEEPER_KEYS: dict[str, Callable[[str], Callable[[str], bytes]]] = {
    "the new alphabet for three letters": partial(shallow_key, depth=3),
    "the new alphabet for three letters, and then backwards": _backwards_after_three,
}
FINER_KEYS: dict[str, Callable[[str], Callable[[str], bytes]]] = {
    "the new alphabet for four letters": partial(shallow_key, depth=4),
    "the new alphabet for all but the first letter": partial(_usual_at, 0),
    "the new alphabet for all but the second letter": partial(_usual_at, 1),
}
CARELESS_KEYS: dict[str, Callable[[str], Callable[[str], bytes]]] = {
    "the new alphabet after the first letter": partial(shallow_key, depth=1),
    "the new alphabet after the second letter": two_letter_key,
    "the new alphabet": lambda _: str.encode,
    "the order of the moved letters": lambda front: sort_key("".join(sorted(front))),
    "the first third of the moved letters": lambda front: sort_key(front[len(front) // 3 :]),
    "the last third of the moved letters": lambda front: sort_key(front[: len(front) - len(front) // 3]),
}
END_KEYS: dict[str, Callable[[str], Callable[[str], bytes]]] = {
    "the last moved letter": lambda front: sort_key(front[:-1]),
    "the first moved letter": lambda front: sort_key(front[1:]),
}


def wrong_steps(facts: Sorting, key: Callable[[str], bytes]) -> list[int]:
    """Those that put a word after a later one, or before an earlier one. Words with equal keys go in any order."""
    placed, wrong = [b"", key(facts.words[0])], []
    for number, (word, anchor) in enumerate(zip(map(key, facts.words[1:]), map(key, facts.anchors), strict=True), 1):
        if not placed[bisect_left(placed, word) - 1] <= anchor <= word:
            wrong.append(number)
        insort(placed, word)
    return wrong


def sorting_strategies() -> list[Strategy]:
    def play(make_key: Callable[[str], Callable[[str], bytes]], facts: Sorting, _: Rng) -> str:
        return listed(sorted(facts.words, key=make_key(facts.front)))

    omitting = CARELESS_KEYS | END_KEYS
    return [
        *(Strategy(f"ignore {name}", "omission", partial(play, key)) for name, key in omitting.items()),
        *(Strategy(name, "greedy", partial(play, key)) for name, key in (DEEPER_KEYS | FINER_KEYS).items()),
        Strategy("compare four letters, and leave ties as shown", "greedy", _by_four_letters),
        Strategy("forget any one moved letter", "greedy", _forget_a_letter),
        Strategy("swap the last two moved letters", "greedy", partial(play, _last_two_swapped_key)),
        Strategy("take the moved letters from z to a", "omission", partial(play, _moved_backwards_key)),
        Strategy("sort backwards after the first letter", "surface", _backwards_within),
    ]


def trace_strategies(asks_for_all: bool) -> list[Strategy]:
    def play(check: Callable[[Sorting], list[int]], facts: Sorting, _: Rng) -> str:
        return str(sum(check(facts)[: None if asks_for_all else 1]))

    omissions: dict[str, Callable[[Sorting], list[int]]] = {
        **{f"ignore {name}": partial(_under, key) for name, key in (CARELESS_KEYS | END_KEYS).items()},
        **{f"compare words up to letter {depth}": partial(_first_letters, depth) for depth in (1, 2, 3, 4)},
        **{f"skip the {name} third": partial(_skip, at) for at, name in enumerate(("first", "middle", "last"))},
        "compare only the two words of a step": _two_words_of_a_step,
    }
    return [
        *(Strategy(name, "omission", partial(play, check)) for name, check in omissions.items()),
        *(Strategy(name, "greedy", partial(play, partial(_under, key))) for name, key in DEEPER_KEYS.items()),
        Strategy("the words not put after a look-alike", "surface", partial(play, _apart_from_its_like)),
    ]


def _by_four_letters(facts: Sorting, _: Rng) -> str:
    key = sort_key(facts.front)
    return listed(sorted(facts.words, key=lambda word: key(word[:4])))


def _forget_a_letter(facts: Sorting, rng: Rng) -> str:
    return listed(sorted(facts.words, key=sort_key(facts.front.replace(rng.choice(facts.front), ""))))


def _last_two_swapped_key(front: str) -> Callable[[str], bytes]:
    return sort_key(front[:-2] + front[-2:][::-1])


def _moved_backwards_key(front: str) -> Callable[[str], bytes]:
    return sort_key("".join(sorted(front, reverse=True)))


def _backwards_within(facts: Sorting, _: Rng) -> str:
    return listed(sorted(sorted(facts.words, reverse=True), key=lambda word: word[0]))


def _under(make_key: Callable[[str], Callable[[str], bytes]], facts: Sorting) -> list[int]:
    return wrong_steps(facts, make_key(facts.front))


def _two_words_of_a_step(facts: Sorting) -> list[int]:
    key, steps = sort_key(facts.front), zip(facts.words[1:], facts.anchors, strict=True)
    return [number for number, (word, anchor) in enumerate(steps, 1) if key(word) < key(anchor)]


def _first_letters(depth: int, facts: Sorting) -> list[int]:
    key = sort_key(facts.front)
    return wrong_steps(facts, lambda word: key(word[:depth]))


def _skip(third: int, facts: Sorting) -> list[int]:
    return [number for number in _under(sort_key, facts) if 3 * number // len(facts.words) != third]


def _apart_from_its_like(facts: Sorting) -> list[int]:
    return [
        number
        for number, (word, anchor) in enumerate(zip(facts.words[1:], facts.anchors, strict=True), 1)
        if anchor[:2] != word[:2] and any(earlier[:2] == word[:2] for earlier in facts.words[:number])
    ]
