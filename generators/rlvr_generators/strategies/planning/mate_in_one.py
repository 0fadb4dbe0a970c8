"""Players who give a check that looks strong, or who overlook one kind of defence."""

from functools import partial

from rlvr_generators.planning import chessboard as chess
from rlvr_generators.planning.chessboard import Board, Move
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.omission import omissions

_VALUES = {"P": 1, "N": 3, "B": 3, "R": 5, "Q": 9, "K": 0}
_KING_MOVES, _CAPTURES, _BLOCKS = "the king's ways out", "captures by other pieces", "blocks"
_DEFENDERS = {"p": "Black's pawns", "n": "Black's knights", "b": "Black's bishops", "r": "Black's rooks"}
_MOVERS = {"a rook or bishop": "RB", "a rook": "R", "a bishop": "B"}
_PLACES = {
    "into a black piece's line": ("qrb", 7),
    "into a black rook's line": ("r", 7),
    "into a black bishop's line": ("b", 7),
    "to the first square of a black piece's line": ("qrb", 1),
}


def _overlooking(board: Board, ignored: str, rng: Rng) -> str:
    def is_overlooked(position: Board, reply: Move) -> bool:
        if position[reply[0]] == "k":
            return ignored == _KING_MOVES
        return ignored in (_CAPTURES if reply[1] in position else _BLOCKS, _DEFENDERS.get(position[reply[0]]))

    def seems_mate(position: Board) -> bool:
        return all(is_overlooked(position, reply) for reply in chess.black_replies(position))

    return chess.written(rng.choice([move for move in chess.checks(board) if seems_mate(chess.after(board, move))]))


def _by_its_looks(board: Board, choose: Choose) -> str:
    king = next(square for square, piece in board.items() if piece == "k")

    def looks(source: int, target: int) -> tuple[int, int, bool]:
        return -_distance(target, king), _VALUES[board[source]], target in board

    return chess.written(choose({move: looks(*move) for move in chess.checks(board)}))


def _among_direct_checks(board: Board, rng: Rng) -> str:
    """A check by the piece that moves, and if possible one that no piece but the king can answer."""
    king = next(square for square, piece in board.items() if piece == "k")

    def looks(move: Move) -> tuple[bool, bool]:
        position = chess.after(board, move)
        return chess.attacks(position, move[1], king), all(reply[0] == king for reply in chess.black_replies(position))

    return chess.written(max(rng.shuffled(chess.checks(board)), key=looks))


def _across_a_line(movers: str, watchers: str, reach: int, board: Board, rng: Rng) -> str:
    """Such a move may cut a defender off. The player does not look whether it does."""
    posts = [square for square, piece in board.items() if piece in watchers]

    def looks(move: Move) -> tuple[bool, bool]:
        near = [square for square in posts if _distance(square, move[1]) <= reach]
        return any(chess.attacks(board, square, move[1]) for square in near), board[move[0]] in movers

    return chess.written(max(rng.shuffled(chess.checks(board)), key=looks))


def _distance(one: int, other: int) -> int:
    return max(abs(one // 8 - other // 8), abs(one % 8 - other % 8))


def strategies() -> list[Strategy]:
    return [
        *omissions(_overlooking, _KING_MOVES, _CAPTURES, _BLOCKS, *_DEFENDERS.values()),
        Strategy("a direct check that cannot be captured or blocked", "greedy", _among_direct_checks),
        *(
            Strategy(f"a check that moves {mover} {place}", "greedy", partial(_across_a_line, movers, *watch))
            for mover, movers in _MOVERS.items()
            for place, watch in _PLACES.items()
        ),
        *greedy_rules(_by_its_looks, "nearness of the check", "value of the checking piece", "gain of material"),
    ]
