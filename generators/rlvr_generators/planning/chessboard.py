"""The moves of chess, without castling, en passant or promotion.

A board maps squares, 0 for a1 to 63 for h8, to letters: capitals for White.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from string import ascii_lowercase

Board = dict[int, str]
Move = tuple[int, int]
_STRAIGHT, _DIAGONAL = ((1, 0), (-1, 0), (0, 1), (0, -1)), ((1, 1), (1, -1), (-1, 1), (-1, -1))
_JUMPS = tuple((up, right) for up, right in product((1, 2, -1, -2), repeat=2) if abs(up) != abs(right))
_STEPS = {"R": _STRAIGHT, "B": _DIAGONAL, "Q": _STRAIGHT + _DIAGONAL, "K": _STRAIGHT + _DIAGONAL, "N": _JUMPS}


def name(square: int) -> str:
    return f"{ascii_lowercase[square % 8]}{square // 8 + 1}"


def written(move: Move) -> str:
    return name(move[0]) + name(move[1])


@cache
def rays(piece: str, square: int) -> list[list[int]]:
    """The lines along which a piece attacks."""
    steps = {"P": _DIAGONAL[:2], "p": _DIAGONAL[2:]}.get(piece) or _STEPS[piece.upper()]
    (rank, file), reach = divmod(square, 8), 7 if piece in "RBQrbq" else 1
    lines = ([(rank + up * n, file + right * n) for n in range(1, reach + 1)] for up, right in steps)
    return [ray for line in lines if (ray := [8 * r + f for r, f in line if 0 <= r < 8 and 0 <= f < 8])]


@cache
def _between(piece: str, square: int) -> dict[int, list[int]]:
    return {target: ray[:index] for ray in rays(piece, square) for index, target in enumerate(ray)}


def attacks(board: Board, square: int, target: int) -> bool:
    between = _between(board[square], square).get(target)
    return between is not None and board.keys().isdisjoint(between)


def in_check(board: Board, king: str) -> bool:
    target, white = next(square for square, piece in board.items() if piece == king), king == "K"
    return any(attacks(board, square, target) for square, piece in board.items() if piece.isupper() != white)


def after(board: Board, move: Move) -> Board:
    moved = dict(board)
    moved[move[1]] = moved.pop(move[0])
    return moved


def targets(board: Board, square: int) -> Iterator[int]:
    """Where a piece can go, if its king is left aside."""
    piece = board[square]
    for ray in rays(piece, square):
        for target in ray:
            if target in board:
                yield from [target] * (board[target].isupper() != piece.isupper())
                break
            yield from [target] * (piece not in "Pp")
    if piece in "Pp":
        step, home = (8, 1) if piece == "P" else (-8, 6)
        for target in (square + step, square + 2 * step)[: 1 + (square // 8 == home)]:
            if target in board:
                break
            yield target


def legal_moves(board: Board, king: str) -> Iterator[Move]:
    own = [square for square, piece in board.items() if piece.isupper() == king.isupper()]
    moves = ((square, target) for square in own for target in targets(board, square))
    return (move for move in moves if not in_check(after(board, move), king))


def checks(board: Board) -> list[Move]:
    """White's legal moves that give check."""
    moves = [
        (square, target) for square, piece in board.items() if piece.isupper() for target in targets(board, square)
    ]
    return [move for move in moves if in_check(moved := after(board, move), "k") and not in_check(moved, "K")]


def black_replies(board: Board) -> Iterator[Move]:
    """Black's ways out of check, found without trying the moves that cannot be one."""
    king = next(square for square, piece in board.items() if piece == "k")
    checker = next(square for square, piece in board.items() if piece.isupper() and attacks(board, square, king))
    useful = {checker, *_between(board[checker], checker)[king]}
    for square in sorted(board, key=lambda square: square != king):
        for target in targets(board, square) if board[square].islower() else ():
            if (square == king or target in useful) and not in_check(after(board, (square, target)), "k"):
                yield square, target


def is_mate(board: Board) -> bool:
    return in_check(board, "k") and not any(black_replies(board))


def mates(board: Board) -> list[Move]:
    return [move for move in checks(board) if is_mate(after(board, move))]
