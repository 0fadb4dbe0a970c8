"""Small changes to a right answer. Only the verifier can say which of them are wrong."""

import re
from collections.abc import Iterator

from rlvr_generators.rng import Rng

_PIECE = re.compile(r"[0-9]+|[^\W\d_]+|(?:(?<=[\w)])|(?<=[\w)] ))[-+*<>&|^](?= ?[\w(])")
_KINDS = [
    names.split()
    for names in (
        "yes no",
        "true false",
        "up down left right",
        "north south east west",
        "min max",
        "+ - *",
        "< >",
        "& | ^",
    )
]
_IN_A_KIND = {name for kind in _KINDS for name in kind}


def near_misses(answer: str, question: str, rng: Rng, count: int) -> Iterator[str]:
    """Each has one piece replaced by another of its kind, or two exchanged."""
    pieces, asked = list(_PIECE.finditer(answer)), _PIECE.findall(question)
    for _ in range(count if pieces else 0):
        piece = rng.choice(pieces)
        peers = [other for other in pieces if other[0] != piece[0] and _shape(other[0]) == _shape(piece[0])]
        # Where nothing else occurs twice, a repeat would stand out.
        repeats = sum(other[0] == piece[0] for other in pieces) > 1
        if peers and (rng.chance(0.5) or not (repeats or piece[0].lower() in _IN_A_KIND)):
            first, second = sorted([piece, rng.choice(peers)], key=re.Match.start)
            between = answer[first.end() : second.start()]
            yield answer[: first.start()] + second[0] + between + first[0] + answer[second.end() :]
        elif others := _stand_ins(piece[0], [peer[0] for peer in peers], asked, rng):
            yield answer[: piece.start()] + rng.choice(others) + answer[piece.end() :]


def _stand_ins(piece: str, peers: list[str], asked: list[str], rng: Rng) -> list[str]:
    for kind in _KINDS:
        if piece.lower() in kind:
            styled = str.upper if piece.isupper() else str.capitalize if piece.istitle() else str.lower
            return [styled(other) for other in kind if other != piece.lower()]
    if peers:
        return peers
    # If the answer is picked from the question, one that is not in it would be too easy to tell.
    alike = [other for other in asked if other != piece and _shape(other) == _shape(piece)]
    if piece in asked and alike:
        return alike
    at = rng.below(len(piece))
    alphabet = ("123456789" if at == 0 and len(piece) > 1 else "0123456789") if piece.isdigit() else piece
    return [piece[:at] + other + piece[at + 1 :] for other in alphabet if other != piece[at]] or alike


def _shape(piece: str) -> tuple[object, ...]:
    if piece.isdigit():
        return ("digits", len(piece))
    return (piece.isalpha(), piece.isupper(), piece.istitle(), len(piece) == 1)
