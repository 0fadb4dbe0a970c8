"""Players who give a check that looks strong, or who overlook one kind of defence."""

from rlvr_generators.planning import chessboard as chess
from rlvr_generators.planning.chessboard import Board, Move
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.omission import omissions

_VALUES = {"P": 1, "N": 3, "B": 3, "R": 5, "Q": 9, "K": 0}
_KING_MOVES, _CAPTURES, _BLOCKS = "the king's ways out", "captures by other pieces", "blocks"
_DEFENDERS = {"p": "Black's pawns", "n": "Black's knights", "b": "Black's bishops", "r": "Black's rooks"}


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
        distance = max(abs(target // 8 - king // 8), abs(target % 8 - king % 8))
        return -distance, _VALUES[board[source]], target in board

    return chess.written(choose({move: looks(*move) for move in chess.checks(board)}))


def _among_direct_checks(board: Board, rng: Rng) -> str:
    """A check by the piece that moves, and if possible one that no piece but the king can answer."""
    king = next(square for square, piece in board.items() if piece == "k")

    def looks(move: Move) -> tuple[bool, bool]:
        position = chess.after(board, move)
        return chess.attacks(position, move[1], king), all(reply[0] == king for reply in chess.black_replies(position))

    return chess.written(max(rng.shuffled(chess.checks(board)), key=looks))


def _across_a_line(board: Board, rng: Rng) -> str:
    """Such a move may cut a defender off. The player does not look whether it does."""
    long_range = [square for square, piece in board.items() if piece in "qrb"]

    def looks(move: Move) -> tuple[bool, bool]:
        return any(chess.attacks(board, square, move[1]) for square in long_range), board[move[0]] in "RB"

    return chess.written(max(rng.shuffled(chess.checks(board)), key=looks))


def strategies() -> list[Strategy]:
    return [
        *omissions(_overlooking, _KING_MOVES, _CAPTURES, _BLOCKS, *_DEFENDERS.values()),
        Strategy("a direct check that cannot be captured or blocked", "greedy", _among_direct_checks),
        Strategy("a check that moves a rook or bishop into a black piece's line", "greedy", _across_a_line),
        *greedy_rules(_by_its_looks, "nearness of the check", "value of the checking piece", "gain of material"),
    ]
