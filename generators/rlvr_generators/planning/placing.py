"""Random changes to a chess position, each aimed at one of its flaws. A `Composer` keeps those that help."""

from dataclasses import dataclass
from itertools import product, takewhile

from rlvr_generators.planning.chessboard import Board, after, black_replies, rays
from rlvr_generators.planning.defences import CAPTURE, FLIGHT, Check, attacked, between, mobility
from rlvr_generators.planning.pushing import bits, cells_in
from rlvr_generators.rng import Rng

Placing = list[tuple[int, str]]
"""Squares, each with the piece to put there, or with "" to clear it."""
_BATTERIES = (("R", "B"), ("R", "B"), ("R", "N"), ("B", "R"), ("B", "R"), ("B", "N"))
"""The rear piece and the front one. Here and below, what is listed twice is drawn twice as often."""
_ALL = bits(range(64))


@dataclass(frozen=True)
class Placer:
    rng: Rng
    king: int

    def battery(self, board: Board, defence: int) -> Placing:
        """Two pieces in line with the king, so that the front one checks with every move, and a defence to that."""
        rng, candidates = self.rng, []
        for _ in range(4):
            rear, front = rng.choice(_BATTERIES)
            line = list(takewhile(lambda square: square not in board, rng.choice(rays(rear, self.king))))
            if len(line) > 1:
                line = line[: rng.between(2, len(line))]
                # Near the king, the front piece guards squares that it gives up when it moves.
                square = rng.choice(line[:-1][:2] if defence == FLIGHT else line[:-1])
                candidates.append((mobility(board, front, square), line, square, rear, front))
        if not candidates:
            return []
        _, line, square, rear, front = max(candidates)
        placing = [(line[-1], rear), (square, front)]
        if square != line[0]:  # Without a shield, the front piece could mate by double check.
            crossings = {each for ray in rays(front, square) for each in ray}
            open_lines = [ray for ray in rays(front, self.king) if not crossings.isdisjoint(ray[1:])]
            placing += [(ray[0], rng.choice("ppppnb")) for ray in open_lines if ray[0] not in board]
        if defence == FLIGHT:
            return placing
        return placing + self._attacker(line[-1] if defence == CAPTURE else rng.choice(line[:-1]), "rbnnp")

    def spoiler(self, board: Board, mate: Check) -> Placing:
        """A piece that answers the mate, or stands in its way."""
        rng, is_double = self.rng, mate.checkers.bit_count() > 1
        if not is_double and rng.chance(0.6):
            checker = mate.checkers.bit_length() - 1
            return self._attacker(rng.choice([checker, *cells_in(between(checker, self.king))]), "rbnnpp")
        if is_double and rng.chance(0.4):  # Only a way out answers a double check, so move a piece that may bar one.
            square = self.any_square(board)
            return [(square, ""), *self._attacker(rng.choice(rays("k", self.king))[0], board[square])]
        path = between(mate.source, mate.target) | between(mate.target, self.king) | 1 << mate.target
        square = rng.choice(cells_in(path))
        return [(square, rng.choice("PPNBR" if square == mate.target else "Pppnb"))]

    def weakening(self, board: Board, checks: list[Check]) -> Placing:
        """Guard the king's way out of some check, or move its defender to where a like check would cut it off."""
        check = self.rng.choice(checks)
        if check.flights:
            return self.guard(self.rng.choice(cells_in(check.flights)))
        defender, aim = next(black_replies(after(board, (check.source, check.target))))
        targets = {other.target for other in checks if other.checkers == check.checkers}
        behind = [
            (square, piece)
            for piece in "rb"
            for ray in rays(piece, aim)
            for index, square in enumerate(ray)
            if square not in board and not targets.isdisjoint(ray[:index])
        ]
        return [(defender, ""), *self.rng.sample(behind, min(1, len(behind)))]

    def onlooker(self, board: Board, checks: list[Check], pieces: str, taboo: int) -> Placing:
        """One of Black's pieces, off the `taboo` squares, where it attacks many squares on which discovered checks end.

        It parries none. A mate mostly cuts a defender off, and so ends on an attacked square. That must not mark it,
        and neither must the kinds of the two pieces, or their standing side by side.
        """
        mate = next(check for check in checks if not check.defences)
        occupied, lines, ends, alike = bits(board), 0, 0, 0
        for check in checks:
            if check.is_quiet(board):
                lines |= check.checkers | between(check.checkers.bit_length() - 1, self.king)
                ends |= (board[check.source] != "N") << check.target
                alike |= (board[check.source] == board[mate.source]) << check.target
        watched, touched = dict.fromkeys("qrb", 0), 0
        for square, piece in board.items():
            if piece in watched:
                watched[piece] |= attacked(piece, square, occupied)
                touched |= attacked(piece, square, _ALL)
        unwatched = ends & ~(watched["r"] | watched["b"])
        home = next(square for square, piece in board.items() if piece == "K")
        posts = []
        for square, piece in product(cells_in(_ALL & ~(occupied | lines | ends | taboo)), sorted(set(pieces))):
            if not (seen := attacked(piece, square, occupied)) & (lines | 1 << home):
                merit = (seen & unwatched).bit_count() + (seen & unwatched & alike).bit_count()
                if watched[piece] >> mate.target & 1:
                    merit += 2 * (seen & alike & ~watched[piece]).bit_count()
                if touched >> mate.target & 1:
                    merit += 2 * (attacked(piece, square, _ALL) & alike & ~touched).bit_count()
                posts.append((merit + 1.5 * self.rng.random(), square, piece))
        return [max(posts)[1:]] if posts else []

    def guard(self, square: int) -> Placing:
        """A piece that keeps the king off the square."""
        if self.rng.chance(0.25):
            return [(square, self.rng.choice("ppprbn"))]
        return self._attacker(square, "QRRBBNNPK")

    def any_piece(self, pieces: str = "QQRRBBNNPPqrbnpp") -> Placing:
        """Mostly where it may matter: for White's officers a move away from a check, and otherwise near the king."""
        piece = self.rng.choice(pieces)
        if self.rng.chance(0.15):
            return [(self.rng.below(64), piece)]
        lines = rays(piece if piece in "QRBN" else "K", self.king)
        return self._attacker(self.rng.choice(self.rng.choice(lines)), piece)

    def any_square(self, board: Board) -> int:
        """One with a piece that is no king."""
        return self.rng.choice([square for square, piece in board.items() if piece not in "Kk"])

    def _attacker(self, square: int, pieces: str) -> Placing:
        piece = self.rng.choice(pieces)
        lines = rays(piece.swapcase(), square)
        return [(self.rng.choice(self.rng.choice(lines)), piece)] if lines else []
