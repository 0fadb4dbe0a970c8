"""Small changes to a right answer. Only the verifier can say which of them are wrong."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from rlvr_generators.rng import Rng

_PIECE = re.compile(r"[0-9]+|[^\W\d_]+|(?:(?<=[\w)])|(?<=[\w)] ))[-+*<>&|^](?= ?[\w(])")
_SYMBOL, _TOKEN = re.compile(r"\S"), re.compile(r"[0-9]+|[^\W\d_]+|\S|\n")
_KINDS = "yes no, true false, up down left right, north south east west, min max, + - *, < >, & | ^, ( [ {, ) ] }"
_KIND_OF = {name: kind.split() for kind in _KINDS.split(", ") for name in kind.split()}


def near_misses(answer: str, question: str, rng: Rng, count: int) -> Iterator[str]:
    """Each has two pieces exchanged, or one replaced by another of its kind."""
    pieces, uses = list(_PIECE.finditer(answer)) or list(_SYMBOL.finditer(answer)), _uses(question)
    texts = [piece[0] for piece in pieces]
    for attempt in range(count if pieces else 0):
        piece = rng.choice(pieces)
        # Where the order of the pieces does not matter, only a new one makes the answer wrong.
        peers = [other for other in pieces if 2 * attempt < count and _alike(other[0], piece[0])]
        # A piece that occurs once would stand out by going missing.
        if peers and (rng.chance(0.5) or (texts.count(piece[0]) == 1 and piece[0].lower() not in _KIND_OF)):
            first, second = sorted([piece, rng.choice(peers)], key=re.Match.start)
            between = answer[first.end() : second.start()]
            yield answer[: first.start()] + second[0] + between + first[0] + answer[second.end() :]
        elif others := _of_its_kind(piece[0]) or [peer[0] for peer in peers] or _new(piece[0], texts, uses, rng):
            yield answer[: piece.start()] + rng.choice(others) + answer[piece.end() :]


def _of_its_kind(piece: str) -> list[str]:
    styled = str.upper if piece.isupper() else str.capitalize if piece.istitle() else str.lower
    return [styled(other) for other in _KIND_OF.get(piece.lower(), ()) if other != piece.lower()]


def _new(piece: str, taken: list[str], uses: dict[str, set[str]], rng: Rng) -> list[str]:
    """If the piece is picked from the question, so is its stand-in, from those that are used most like it."""
    alike = [other for other in uses if other not in taken and _alike(other, piece)]
    if piece in uses and alike:
        likeness = {other: len(uses[other] & uses[piece]) / len(uses[other] | uses[piece]) for other in alike}
        least = 0 if piece.isdigit() else max(likeness.values())
        return [other for other in alike if likeness[other] >= least]
    at = rng.below(len(piece))
    alphabet = ("123456789" if at == 0 and len(piece) > 1 else "0123456789") if piece.isdigit() else piece
    return [piece[:at] + other + piece[at + 1 :] for other in alphabet if other != piece[at]] or alike


def _uses(question: str) -> dict[str, set[str]]:
    """What comes just before and just after each word."""
    uses: dict[str, set[str]] = defaultdict(set)
    for first, second in pairwise(_TOKEN.findall(question)):
        uses[first].add(f"before {second}")
        uses[second].add(f"after {first}")
    return dict(uses)


def _alike(one: str, other: str) -> bool:
    def shape(text: str) -> tuple[object, ...]:
        return (len(text),) if text.isdigit() else (text.isalpha(), text.isupper(), text.istitle(), len(text) == 1)

    return one != other and shape(one) == shape(other)
