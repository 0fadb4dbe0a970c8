"""Compose a mate in one by moving pieces about until one check mates, and many others only just fail.

No move is planted. The search judges checks by a quick estimate that overlooks pins and discovered attacks, and
confirms its best positions by the full rules. A set of squares is an integer with one bit each.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from rlvr_generators.planning.chessboard import Board, after, checks, is_mate, rays
from rlvr_generators.planning.pushing import bits, cells_in
from rlvr_generators.rng import Rng

_ARMY = "QRRBBNNPPPPPPP"  # One pawn short, so that two bishops may stand on one color.
_PROMOTED_ARMY = "QQQRRRBBBNNNPP"
_PAWN_RANKS = {"P": range(2, 6), "p": range(1, 7)}
"""White's pawns stay clear of promotion and of double steps."""
_FLIGHT, _CAPTURE, _BLOCK = 1, 2, 4


class _Flaws(NamedTuple):
    faults: int
    """It is 0 if there is one mate among enough checks."""
    luck: float
    """About how often a player wins who overlooks one kind of defence, beyond what is sought."""

    def cost(self, strictness: float) -> float:
        return strictness * self.faults + self.luck


def composition(rng: Rng, pieces: int, decoys: int, near_misses: int) -> Board | None:
    """The best position met that has one mate and enough other checks, if any."""
    king = min(rng.below(64), rng.below(64), key=lambda square: len(rays("k", square)))
    stock = list((_PROMOTED_ARMY if near_misses else _ARMY) + _ARMY.lower())
    board, best = {king: "k"}, None
    while len(board) < pieces:
        officer_first = min(rng.choice(stock), rng.choice(stock), key=lambda each: each not in "QRBN")
        piece = "K" if len(board) == 1 else officer_first
        if (square := _square_for(piece, king, rng)) not in board and _checks(
            board | {square: piece}, king
        ) is not None:
            board[square], stock = piece, _without(stock, piece)
    flaws, least_luck = _flaws(_checks(board, king) or [], decoys, near_misses), 1.0
    steps = 200 + 130 * near_misses
    for step in range(steps):
        movable = list(board)[1:]
        leaving = min(rng.choice(movable), rng.choice(movable), key=lambda square: board[square] not in "QRBN")
        piece = board[leaving] if board[leaving] == "K" or rng.chance(0.7) else rng.choice(stock)
        changed = board.copy()
        del changed[leaving]
        if (square := _square_for(piece, king, rng)) in changed:
            continue
        changed[square] = piece
        if (estimate := _checks(changed, king)) is None:
            continue
        # Early on, a mate too many or too few is a small price for more near misses.
        left, strictness = _flaws(estimate, decoys, near_misses), 0.03 if 2 * step < steps else 0.15
        if left.cost(strictness) > flaws.cost(strictness):
            continue
        if not left.faults and left.luck < least_luck:
            if not _is_sound(changed, decoys):
                continue
            best, least_luck = changed, left.luck
            if not least_luck:
                break
        board, flaws, stock = changed, left, _without([*stock, board[leaving]], piece)
    return best


def _is_sound(board: Board, decoys: int) -> bool:
    moves = checks(board)
    return len(moves) > decoys and sum(is_mate(after(board, move)) for move in moves) == 1


def _without(stock: list[str], piece: str) -> list[str]:
    return list("".join(stock).replace(piece, "", 1))


def _square_for(piece: str, king: int, rng: Rng) -> int:
    """Mostly where it may matter: for White a move away from a check, and for Black a move away from the king."""
    while True:
        if piece in "QRBN" and rng.chance(0.85):
            square = rng.choice(rng.choice(rays(piece, rng.choice(rng.choice(rays(piece, king))))))
        elif rng.chance(0.6):
            square = rng.choice(rng.choice(rays("K", king)))
            square = rng.choice(rng.choice(rays(piece, square) or [[square]])) if rng.chance(0.6) else square
        else:
            square = rng.below(64)
        if square // 8 in _PAWN_RANKS.get(piece, range(8)):
            return square


def _flaws(checks: list[tuple[int, int]], decoys: int, near_misses: int) -> _Flaws:
    defences = [kinds for kinds, _ in checks]
    mates = defences.count(0)
    no_mate = min([replies for _, replies in checks], default=12)
    faults = no_mate + max(0, mates - 1) + max(0, decoys + 1 - len(checks))
    alone = [min(near_misses, defences.count(kind)) for kind in (_FLIGHT, _CAPTURE, _BLOCK)]
    flights, captures, blocks = [1 / (1 + count) - 1 / (1 + near_misses) for count in alone]
    return _Flaws(faults, (flights + captures + blocks) / 3)


def _checks(board: Board, king: int) -> list[tuple[int, int]] | None:
    """For each check, the kinds of defence and about how many replies there are. None if a king is attacked.

    It is also None if one piece alone shields Black's king, since a pin or a discovered check would upset the count.
    """
    occupied = bits(board) ^ 1 << king
    white = black = covered = twice = captures = blocks = white_king = 0
    attackers = []
    for square, piece in board.items():
        attacked = _attacked(piece, square, occupied & _span(piece, square))
        if piece < "a":
            white |= 1 << square
            twice |= covered & attacked
            covered |= attacked
            if piece == "K":
                white_king = square
            else:
                attackers.append((piece, square, attacked))
        elif piece != "k":
            black |= 1 << square
            captures |= attacked
            blocks |= 1 << square - 8 if piece == "p" else attacked
    if covered >> king & 1 or captures >> white_king & 1:
        return None
    for piece, square, _ in attackers:
        if _span(piece, square) >> king & 1 and (_between(square, king) & occupied).bit_count() == 1:
            return None
    around, checks = _span("k", king) & ~black, []
    for piece, square, attacked in attackers:
        rest, view = occupied ^ 1 << square, "p" if piece == "P" else piece
        goals = attacked & black | 1 << square + 8 & ~occupied if piece == "P" else attacked & ~white
        unguarded = around & ~(covered & ~attacked | twice)
        for goal in cells_in(goals & _attacked(view, king, rest & _span(view, king))):
            flights = (unguarded | _span("k", king) & 1 << goal & ~twice) & ~_attacked(
                piece, goal, rest & _span(piece, goal)
            )
            taken, blocked = captures >> goal & 1, bool(blocks & _between(king, goal))
            checks.append(
                (_FLIGHT * bool(flights) + _CAPTURE * taken + _BLOCK * blocked, flights.bit_count() + taken + blocked)
            )
    return checks


@cache
def _span(piece: str, square: int) -> int:
    return bits(target for ray in rays(piece, square) for target in ray)


@cache
def _between(one: int, other: int) -> int:
    return bits(square for ray in rays("Q", one) if other in ray for square in ray[: ray.index(other)])


@lru_cache(1 << 15)
def _attacked(piece: str, square: int, occupied: int) -> int:
    attacked = 0
    for ray in rays(piece, square):
        for target in ray:
            attacked |= 1 << target
            if occupied >> target & 1:
                break
    return attacked
