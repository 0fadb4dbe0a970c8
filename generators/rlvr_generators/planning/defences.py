"""Every check that White can give, with Black's defences to it. A set of squares is an integer with one bit each."""

from functools import cache, lru_cache, reduce
from operator import or_
from typing import NamedTuple

from rlvr_generators.planning.chessboard import Board, rays
from rlvr_generators.planning.pushing import bits, cells_in

FLIGHT, CAPTURE, BLOCK = 1, 2, 4
Piece = tuple[str, int, int]
"""Its letter, its square, and the squares that it attacks: for Black, on an empty board."""


class Check(NamedTuple):
    source: int
    target: int
    checkers: int
    """The squares from which the king is then attacked."""
    defences: int
    """The sum of the kinds that Black has, and so 0 for a mate."""
    flights: int
    defenders: str
    """The letters of the pieces that can capture or block."""

    def is_quiet(self, board: Board) -> bool:
        """Whether the piece that moves neither captures nor gives check itself."""
        return self.target not in board and not self.checkers >> self.target & 1


def survey(board: Board, king: int, boxed_in: bool) -> tuple[list[Check], int] | None:
    """The checks, and with `boxed_in` the squares to which Black's king could step now, which then count as guarded.

    It is None if a king is attacked, or if White's king stands where it might pin a piece or uncover a check.
    """
    occupied = bits(board) ^ 1 << king
    white: list[Piece] = []
    black: list[Piece] = []
    whites = guarded = home = 0
    for square, piece in board.items():
        span = _SPANS[piece][square]
        if piece < "a":
            attacks = _attacked(piece, square, occupied & span)
            white.append((piece, square, attacks))
            whites |= 1 << square
            guarded |= attacks
            home = square if piece == "K" else home
        elif piece != "k":
            black.append((piece, square, span))
    if guarded >> king & 1:
        return None
    lines = {square: between(square, king) for piece, square, _ in white if _SPANS[piece][square] >> king & 1}
    rear_of = {line & occupied: square for square, line in lines.items()}
    if 1 << home in rear_of or any(
        span >> home & 1 and (between(square, home) & occupied).bit_count() < 2 for _, square, span in black
    ):
        return None

    blacks, around = occupied ^ whites, _SPANS["k"][king]
    empty, unguarded = ~(occupied | 1 << king), around & ~blacks & ~guarded if boxed_in else 0
    exits = around & ~blacks & ~unguarded
    guards = [(*each, _lanes(each[0], each[1], king)) for each in white if _SPANS[each[0]][each[1]] & around]
    checks = []
    for piece, source, attacks in white:
        rest, view, rear = occupied ^ 1 << source, "p" if piece == "P" else piece, rear_of.get(1 << source)
        moves = attacks & blacks | 1 << source + 8 & empty if piece == "P" else attacks & ~whites
        direct = moves & _attacked(view, king, rest & _SPANS[view][king])
        if piece == "K" or not (targets := direct if rear is None else moves & ~lines[rear]):
            continue
        others = [guard for guard in guards if guard[1] != source]
        cover, lanes = _cover(others, rest, 1 << source), reduce(or_, [guard[3] for guard in others], 0)
        pins = [line for square, line in lines.items() if square != source]
        defenders = black if rear is None else [each for each in black if _may_parry(each, 1 << rear | lines[rear])]
        for target in cells_in(targets):
            arrival, span = 1 << target, _SPANS[piece][target]
            after = rest | arrival
            covered = _cover(others, after, 1 << source | arrival) if arrival & lanes else cover
            if flights := (exits | around & arrival) & ~covered:
                flights &= ~_attacked(piece, target, after & span)
            checkers, defences = direct & arrival | (0 if rear is None else 1 << rear), FLIGHT if flights else 0
            parrying = ""
            if defenders and checkers.bit_count() == 1:
                pinning = [*pins, between(target, king)] if span >> king & 1 else pins
                kinds, parrying = _parries(defenders, pinning, after, arrival, checkers, king)
                defences += kinds
            checks.append(Check(source, target, checkers, defences, flights, parrying))
    return checks, unguarded


def _cover(guards: list[tuple[str, int, int, int]], occupied: int, changed: int) -> int:
    """What they attack around the king, now that some squares have been left or taken."""
    covered = 0
    for piece, square, attacks, lanes in guards:
        covered |= _attacked(piece, square, occupied & _SPANS[piece][square]) if lanes & changed else attacks
    return covered


def _may_parry(defender: Piece, squares: int) -> bool:
    return defender[0] == "p" or bool(defender[2] & squares)


def _parries(
    black: list[Piece], pins: list[int], occupied: int, taken: int, checker: int, king: int
) -> tuple[int, str]:
    """How a single check can be parried, and by which pieces. None of them stands alone on a line of `pins`."""
    line, kinds, letters = between(checker.bit_length() - 1, king), 0, ""
    for piece, square, span in black:
        if piece == "p":
            step = 1 << square - 8 & ~(occupied | 1 << king)
            reached = span & checker | (step | (step >> 8 if square >= 48 else 0)) & line
        elif reached := span & (checker | line):
            reached &= _attacked(piece, square, (occupied | 1 << king) & span)
        if reached and 1 << square != taken and 1 << square not in [pin & occupied for pin in pins]:
            kinds |= (CAPTURE if reached & checker else 0) | (BLOCK if reached & line else 0)
            letters += "" if piece in letters else piece
    return kinds, letters


def mobility(board: Board, piece: str, square: int) -> int:
    """How many empty squares the piece would reach from there."""
    occupied = bits(board)
    return (attacked(piece, square, occupied) & ~occupied).bit_count()


def attacked(piece: str, square: int, occupied: int) -> int:
    return _attacked(piece, square, occupied & _SPANS[piece][square])


@cache
def between(one: int, other: int) -> int:
    return bits(square for ray in rays("Q", one) if other in ray for square in ray[: ray.index(other)])


@cache
def _lanes(piece: str, square: int, king: int) -> int:
    """The squares on which another piece would screen the king's surroundings from this one."""
    return reduce(or_, [between(square, goal) for goal in cells_in(_SPANS[piece][square] & _SPANS["k"][king])], 0)


class _Spans(dict[str, list[int]]):
    """What a piece attacks from each square of an empty board."""

    def __missing__(self, piece: str) -> list[int]:
        return self.setdefault(piece, [bits(to for ray in rays(piece, square) for to in ray) for square in range(64)])


_SPANS = _Spans()


@lru_cache(1 << 15)
def _attacked(piece: str, square: int, occupied: int) -> int:
    squares = 0
    for ray in rays(piece, square):
        for target in ray:
            squares |= 1 << target
            if occupied >> target & 1:
                break
    return squares
