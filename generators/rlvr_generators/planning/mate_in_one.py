"""Mate in one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning import chessboard as chess
from rlvr_generators.planning.chessboard import Board, Move
from rlvr_generators.planning.composing import Composer
from rlvr_generators.planning.pictures import least_picture
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.mate_in_one import strategies
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn, listed
from rlvr_verifiers.rules.planning.mate_in_one import MateInOneChecker

_EXAMPLE = (0, 8)


@dataclass(frozen=True)
class MateInOne(Task):
    """Find the one move that checkmates, among several checks, in a composed position."""

    revision = 2
    example = "a1a2"
    measure_name = "pieces on the board"
    levels = LevelTable(
        pieces=(5, 7, 18, 19, 20, 21, 22, 23, 24, 25),
        decoys=(0, 1, 4, 4, 5, 5, 5, 5, 5, 5),
        near_misses=(0, 0, 3, 4, 4, 5, 5, 6, 6, 7),
    )

    pieces: int = knob("pieces on the board, with the kings", low=4, high=28)
    decoys: int = knob("checks that do not mate, at least", low=0, high=7)
    near_misses: int = knob(
        "checks sought that fail only to a king move, and as many to a capture and to a block; it needs 14 pieces, "
        "and from 18 some checks also fail only to each kind of Black's pieces",
        low=0,
        high=7,
        default=0,
    )

    def strategies(self) -> Sequence[Strategy]:
        return strategies()

    def invariant(self, identity: Any) -> object:
        board = dict(identity)
        return least_picture("".join(board.get(square, ".") for square in range(64)))

    def disguise(self, identity: Any, rng: Rng) -> object:
        return sorted((square ^ 7, piece) for square, piece in identity)

    def generate(self, rng: Rng) -> Draft:
        board, mates = self._position(rng)
        moves = list(chess.legal_moves(board, "K"))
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
            answer=chess.written(mates[0]),
            verifier=MateInOneChecker(sorted(right - wrong)),
            measure=self.pieces,
            facts=dict(sorted(board.items())),
        )

    def _position(self, rng: Rng) -> tuple[Board, list[Move]]:
        """With its mate, which the plain rules of `chessboard` confirm."""
        near_misses = min(self.near_misses, self.pieces - 11) if self.pieces >= 14 else 0
        quiet = near_misses > 0 and rng.chance(0.87)
        # A run of failed searches lowers the bar, which keeps the slowest problems quick.
        bars = (max(0, near_misses - attempt // 25) for attempt in self.attempts())
        searches = (Composer(rng, self.pieces, self.decoys, bar, quiet and bar > 0) for bar in bars)
        boards = filter(None, map(Composer.position, searches))
        found = ((board, chess.mates(board)) for board in boards)
        return next((board, mates) for board, mates in found if len(mates) == 1 and mates != [_EXAMPLE])


def _spellings(board: Board, moves: list[Move]) -> set[str]:
    spellings = set()
    for source, target in moves:
        piece, start, end = board[source].lower(), chess.name(source), chess.name(target)
        openings = {start, piece + start, piece, piece + start[0]}
        openings |= set() if piece == "b" else {piece + start[1]}  # B2c3 would read as b2c3.
        openings |= {start[0] if target in board else ""} if piece == "p" else set()
        spellings |= {opening + end for opening in openings}
    return spellings
