"""Mate in one."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning import chessboard as chess
from rlvr_generators.planning.chessboard import Board, Move
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn, listed
from rlvr_verifiers.rules.planning.mate_in_one import MateInOneChecker

_ARMY = "QRRBBNNPPPPPPP"  # One pawn short, so that two bishops may stand on one color.


@dataclass(frozen=True)
class MateInOne(Task):
    """Find the one move that checkmates, among several checks, in a composed position."""

    example = "a1a2"
    measure_name = "White's legal moves times the pieces"
    levels = LevelTable(pieces=(5, 7, 10, 12, 14, 16, 18, 21, 24, 27), decoys=(0, 1, 4, 4, 5, 5, 5, 5, 5, 5))

    pieces: int = knob("pieces on the board, with the kings", low=4, high=28)
    decoys: int = knob("checks that do not mate, at least", low=0, high=7)

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts(3_000):
            if board := self._position(rng):
                moves = list(chess.legal_moves(board, "K"))
                checks = [move for move in moves if chess.in_check(chess.after(board, move), "k")]
                mates = [move for move in checks if chess.is_mate(chess.after(board, move))]
                if len(mates) == 1 and len(checks) > self.decoys and mates != [(0, 8)]:  # That move is the example.
                    break
        right, wrong = (_spellings(board, some) for some in (mates, [move for move in moves if move not in mates]))
        ranks = ([rank + 1, *(board.get(8 * rank + file, ".") for file in range(8))] for rank in range(7, -1, -1))
        white, black = (
            listed(f"{p.upper()}{chess.name(square)}" for square, p in sorted(board.items()) if p.isupper() == side)
            for side in (True, False)
        )
        return Draft(
            question=(
                "White moves, and checkmates at once. K is a king, Q a queen, R a rook, B a bishop, N a knight and P "
                "a pawn. On the board, capitals are White's, whose pawns move up. There is no castling and no en "
                f"passant.\n\n{drawn([*ranks, ' abcdefgh'])}\n\nWhite: {white}\nBlack: {black}\n\n"
                "Answer with the move, as the square that it leaves and the square that it reaches."
            ),
            identity=sorted(board.items()),
            answer="".join(map(chess.name, mates[0])),
            verifier=MateInOneChecker(sorted(right - wrong)),
            measure=len(moves) * self.pieces,
        )

    def _position(self, rng: Rng) -> Board:
        """Choose a checking move, add pieces until it mates, and then more that leave it so. Empty on failure."""
        king = min(rng.below(64), rng.below(64), key=lambda square: len(chess.rays("k", square)))
        piece, stock = rng.choice("QRRBBNN"), list(_ARMY + _ARMY.lower())
        stock.remove(piece)
        target = rng.choice(rng.choice(chess.rays(piece, king)))
        move = rng.choice(rng.choice(chess.rays(piece, target))), target
        board = {king: "k", move[0]: piece}
        if len(board := board | {rng.below(64): "K"}) < 3 or (escapes := _escapes(board, move)) is None:
            return {}
        for _ in range(12 * self.pieces):
            if len(board) == self.pieces:
                break
            extra = min(rng.choice(stock), rng.choice(stock), key=lambda each: each not in "QRBN")
            if not escapes and extra in "QRBN":  # One move from a check.
                square = rng.choice(rng.choice(chess.rays(extra, rng.choice(rng.choice(chess.rays(extra, king))))))
            elif not escapes:
                square = rng.below(64)
            elif extra.islower():
                square = rng.choice(escapes)[1]
            else:
                square = rng.choice(rng.choice(chess.rays(extra.lower(), rng.choice(escapes)[1]) or [[king]]))
            # White's pawns stay clear of promotion and of double steps.
            if square not in board and square // 8 in {"P": range(2, 6), "p": range(1, 7)}.get(extra, range(8)):
                left = _escapes(board | {square: extra}, move)
                if left is not None and len(left) < max(1, len(escapes)):
                    board[square], escapes = extra, left
                    stock.remove(extra)
        return board if len(board) == self.pieces and not escapes else {}


def _escapes(board: Board, move: Move) -> list[Move] | None:
    """Black's replies to the move. None unless it is a legal check, from a position with no check."""
    if move[1] not in chess.targets(board, move[0]) or chess.in_check(board, "k") or chess.in_check(board, "K"):
        return None
    moved = chess.after(board, move)
    return list(chess.black_replies(moved)) if chess.in_check(moved, "k") and not chess.in_check(moved, "K") else None


def _spellings(board: Board, moves: list[Move]) -> set[str]:
    spellings = set()
    for source, target in moves:
        piece, start, end = board[source].lower(), chess.name(source), chess.name(target)
        openings = {start, piece + start, piece, piece + start[0]}
        openings |= set() if piece == "b" else {piece + start[1]}  # B2c3 would read as b2c3.
        openings |= {start[0] if target in board else ""} if piece == "p" else set()
        spellings |= {opening + end for opening in openings}
    return spellings
