"""Ways to find brackets that do not match without keeping the whole stack."""

import re
from collections.abc import Callable
from functools import partial
from itertools import accumulate

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Family, Strategy
from rlvr_generators.strategies.language.dyck import PAIRS

Search = Callable[[str, Rng], list[int]]
"""Gives the places of the closers that look wrong, from the left."""
_ANY_PAIR = re.compile(r"[(\[<] *[)\]>]")


def fault_strategies(asks_for_all: bool) -> list[Strategy]:
    families: dict[Family, dict[str, Search]] = {
        "omission": {
            **{f"ignore the brackets {''.join(pair)}": partial(_without_kind, pair) for pair in PAIRS},
            **{f"skip the {name} third": partial(_skip, at) for at, name in enumerate(("first", "middle", "last"))},
            "check only the second half": lambda text, _: [end for _, end in _mismatches(text) if 2 * end >= len(text)],
            "check no closer in the middle third": _outside_the_middle,
            "check no empty pair": lambda text, _: [end for start, end in _mismatches(text) if end > start + 1],
            "count each kind": _count_each_kind,
        },
        "propagation": {
            **{f"look past {rounds} layers of pairs": partial(_look_past, rounds) for rounds in (1, 3, 8, 12)},
            **{f"look back {width} brackets": partial(_look_back, width) for width in (10, 30, 60)},
            **{f"remember the outer {layers} layers": partial(_outer_layers, layers) for layers in (6, 12)},
        },
        "surface": {"any third closer in a row": _in_a_run},
    }
    return [
        Strategy(name, family, partial(_answer, search, asks_for_all))
        for family, searches in families.items()
        for name, search in searches.items()
    ]


def _answer(search: Search, asks_for_all: bool, text: str, rng: Rng) -> str | None:
    positions = [at + 1 for at in search(text, rng)]
    return str(sum(positions) if asks_for_all else positions[0]) if positions else None


def _mismatches(text: str) -> list[tuple[int, int]]:
    """Where each wrong pair opens and closes. Blanks, and closers with nothing to close, are passed over."""
    found, opened = [], []
    for at, bracket in enumerate(text):
        if bracket in "([<":
            opened.append(at)
        elif bracket != " " and opened and (text[start := opened.pop()], bracket) not in PAIRS:
            found.append((start, at))
    return found


def _without_kind(pair: tuple[str, str], text: str, _: Rng) -> list[int]:
    return [end for _, end in _mismatches(text.replace(pair[0], " ").replace(pair[1], " "))]


def _skip(third: int, text: str, _: Rng) -> list[int]:
    kept = "".join([" " if 3 * at // len(text) == third else bracket for at, bracket in enumerate(text)])
    return [end for _, end in _mismatches(kept)]


def _outside_the_middle(text: str, _: Rng) -> list[int]:
    return [end for _, end in _mismatches(text) if 3 * end // len(text) != 1]


def _outer_layers(layers: int, text: str, _: Rng) -> list[int]:
    heights = list(accumulate(1 if bracket in "([<" else -1 for bracket in text))
    return [end for start, end in _mismatches(text) if heights[start] <= layers]


def _look_back(width: int, text: str, _: Rng) -> list[int]:
    return [end for start, end in _mismatches(text) if end - start <= width]


def _look_past(rounds: int, text: str, _: Rng) -> list[int]:
    found = []
    for _round in range(rounds + 1):
        found += [pair.end() - 1 for pair in _ANY_PAIR.finditer(text) if (pair[0][0], pair[0][-1]) not in PAIRS]
        text = _ANY_PAIR.sub(lambda pair: " " * len(pair[0]), text)
    return sorted(found)


def _count_each_kind(text: str, _: Rng) -> list[int]:
    """The closers that come when as many of their kind have closed as have opened."""
    openers = {closer: opener for opener, closer in PAIRS}
    return [
        at
        for at, bracket in enumerate(text)
        if bracket in openers and text.count(bracket, 0, at) == text.count(openers[bracket], 0, at)
    ]


def _in_a_run(text: str, rng: Rng) -> list[int]:
    places = [found.start() for found in re.finditer(r"(?<=[)\]>]{2})[)\]>]", text[:-1])]
    return [rng.choice(places)] if places else []
