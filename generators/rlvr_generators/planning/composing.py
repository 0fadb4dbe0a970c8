"""Compose a mate in one by adding and moving pieces until one check mates, and many others only just fail.

No move is planted. Most near misses come from batteries, in which every move of one piece uncovers another's check.
"""

from collections import Counter
from typing import NamedTuple

from rlvr_generators.planning.chessboard import Board, rays
from rlvr_generators.planning.defences import BLOCK, CAPTURE, FLIGHT, Check, survey
from rlvr_generators.planning.placing import Placer, Placing
from rlvr_generators.planning.pushing import bits, cells_in
from rlvr_generators.planning.siege import DEFENDERS, siege
from rlvr_generators.rng import Rng

_ARMY = "QRRBBNNPPPPPPP"  # One pawn short, so that two bishops may stand on one color.
_PROMOTED_ARMY = "QQRRRRBBBBNNNNP"
_BESIEGED_ARMY = "rrrrbbbbnnpppp"  # No battery is left for a queen to parry.
_PAWN_RANKS = {"P": range(2, 6), "p": range(1, 7)}
"""White's pawns stay clear of promotion and of double steps."""
_SPARE = 3
"""The search aims at this many more near misses of each kind, since it loses some on its way to a single mate."""
_BATTERIES = 5
_PATIENCE = 50
_PIECES_OF_A_SIEGE = 18
"""With fewer there is no room for its batteries, and a search adds as many as fit."""
_EACH = 3
"""In a siege, so many checks fail to each kind of Black's pieces alone."""
_DRAFTS = 30
_FAULTS_OF_A_DRAFT = 7


class _Study(NamedTuple):
    board: Board
    checks: list[Check]
    unguarded: list[int]
    """Squares next to Black's king that have yet to be guarded."""
    faults: int
    """It is 0 if those are none, and there is one mate among enough checks."""
    lacking: dict[int, int]
    """For each kind of defence, how many more checks should fail to it alone."""
    idle: int
    """How many more checks should fail to Black's pawns alone, and likewise to the knights, bishops and rooks."""

    def neediest(self) -> int:
        return max(self.lacking, key=self.lacking.__getitem__)

    def most_lacking(self) -> int:
        return max(self.lacking.values())

    def is_finished(self) -> bool:
        return not self.faults and not self.idle and self.most_lacking() <= _SPARE

    def cost(self) -> int:
        shortfall = sum([count * (10 + count) for count in self.lacking.values()])
        return 18 * (self.faults + self.idle) + shortfall + 2 * len(self.board)


class Composer:
    """A search for a position. With `near_misses`, Black's king has no move until a check gives it one.

    With `quiet`, the mate is a discovered check that captures nothing, as most near misses are. Left to itself, the
    search would mostly end in one of the few other checks, on which a player could bet.
    """

    def __init__(self, rng: Rng, pieces: int, decoys: int, near_misses: int, quiet: bool) -> None:
        self.rng, self.pieces, self.decoys, self.near_misses, self.quiet = rng, pieces, decoys, near_misses, quiet
        self.each = _EACH if near_misses and pieces >= _PIECES_OF_A_SIEGE else 0
        white, black = _PROMOTED_ARMY if near_misses else _ARMY, _BESIEGED_ARMY if self.each else _ARMY.lower()
        self.army = Counter("Kk" + white + black)
        if near_misses:
            self.king = 8 * rng.between(2, 5) + rng.between(2, 5)
        else:
            self.king = min(rng.below(64), rng.below(64), key=lambda square: len(rays("k", square)))
        self.placer = Placer(rng, self.king)

    def position(self) -> Board | None:
        """None if the search gets stuck."""
        if (study := self._besieged() if self.each else self._with_batteries()) is None:
            return None
        stalled = 0
        while not study.is_finished():
            if (stalled := stalled + 1) > _PATIENCE:
                return None
            if (changed := self._changed(study.board, self._proposal(study))) and changed.cost() <= study.cost():
                study, stalled = changed, stalled if changed.cost() == study.cost() else 0
        return self._filled(study)

    def _besieged(self) -> _Study | None:
        """The first draft that has enough near misses of every kind."""
        for board in filter(None, (siege(self.rng, self.king, self.army) for _ in range(_DRAFTS))):
            homes = [home for home in self.rng.sample(range(64), 6) if home not in board]
            study = next(filter(None, (self._study(board | {home: "K"}) for home in homes)), None)
            if study and not study.idle and study.most_lacking() <= _SPARE and study.faults <= _FAULTS_OF_A_DRAFT:
                return study
        return None

    def _with_batteries(self) -> _Study | None:
        home = self.rng.below(64)
        if home == self.king or (study := self._study({self.king: "k", home: "K"})) is None:
            return None
        for _ in range(_BATTERIES):
            if study.most_lacking() > _SPARE:
                study = self._with_battery(study)
        return study if study.most_lacking() <= _SPARE + 1 else None

    def _with_battery(self, study: _Study) -> _Study:
        """The best of some tries, which end early if one is good enough."""
        best, kind = study, study.neediest()
        for _ in range(3 * self.near_misses):
            changed = self._changed(study.board, self.placer.battery(study.board, kind))
            if changed and changed.cost() < best.cost():
                best = changed
                if best.lacking[kind] <= 2 and best.faults <= len(best.unguarded) + 2:
                    break
        return best

    def _filled(self, study: _Study) -> Board | None:
        """Black's long-range pieces come first, so that the mate is not the one check to cross the line of one."""
        tried = 0
        for turn in range(20 * self.pieces):
            if len(study.board) == self.pieces:
                return study.board
            spare = "".join(filter("qrb".__contains__, self.army - Counter(study.board.values())))
            if spare and turn < 2 * self.near_misses:
                placing = self.placer.onlooker(study.board, study.checks, spare, tried)
                tried |= bits(square for square, _ in placing)
            else:
                placing = self.placer.any_piece("RBNPPPrbnpppp")
            if (changed := self._changed(study.board, placing)) and changed.is_finished():
                study = changed
        return None

    def _proposal(self, study: _Study) -> Placing:
        rng, placer, board = self.rng, self.placer, study.board
        if study.unguarded and rng.chance(0.6):
            return placer.guard(rng.choice(study.unguarded))
        if study.faults > len(study.unguarded) and study.checks and rng.chance(0.8):
            mates = [check for check in study.checks if not check.defences]
            return placer.spoiler(board, rng.choice(mates)) if mates else placer.weakening(board, study.checks)
        if not self.each and study.most_lacking() > 1 and rng.chance(0.3):
            return placer.battery(board, study.neediest())
        if len(board) > 2 and rng.chance(0.5):
            square = placer.any_square(board)
            return [(square, ""), *(placer.any_piece(board[square]) if rng.chance(0.7) else [])]
        return placer.any_piece()

    def _changed(self, board: Board, placing: Placing) -> _Study | None:
        """A piece that the army lacks comes from elsewhere on the board, and on a full board another makes way."""
        changed = board.copy()
        for square, piece in placing:
            if changed.pop(square, "") in ("K", "k") or square // 8 not in _PAWN_RANKS.get(piece, range(8)):
                return None
            if piece:
                if piece not in self.army:
                    return None
                alike = [other for other, each in changed.items() if each == piece]
                if len(alike) == self.army[piece]:
                    del changed[self.rng.choice(alike)]
                changed[square] = piece
        while len(changed) > self.pieces:
            del changed[self.placer.any_square(changed)]
        return self._study(changed) if placing else None

    def _study(self, board: Board) -> _Study | None:
        if (found := survey(board, self.king, boxed_in=self.near_misses > 0)) is None:
            return None
        checks, unguarded = found[0], cells_in(found[1])
        defences, sought = [check.defences for check in checks], self.near_misses + _SPARE if self.near_misses else 0
        lacking = {kind: max(0, sought - defences.count(kind)) for kind in (FLIGHT, CAPTURE, BLOCK)}
        fit = [check for check in checks if not self.quiet or check.is_quiet(board)]
        to_mate = min([check.flights.bit_count() + (check.defences & ~FLIGHT).bit_count() for check in fit], default=9)
        unwanted_mates = defences.count(0) - (to_mate == 0)
        faults = to_mate + 3 * unwanted_mates + len(unguarded) + max(0, self.decoys + 1 - len(checks))
        parried = [check.defenders for check in checks if not check.flights]
        idle = sum([max(0, self.each - parried.count(piece)) for piece in DEFENDERS])
        return _Study(board, checks, unguarded, faults, lacking, idle)
