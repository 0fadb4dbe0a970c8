"""Cheap ways to name the certain mines of a Minesweeper position."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from itertools import permutations

from rlvr_generators.grids.lattice import Lattice, cells_in, mask_of
from rlvr_generators.grids.puzzle import Limit, Puzzle, just
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.guessing import Player
from rlvr_generators.strategies.omission import omissions


class MinesweeperPuzzle(Puzzle):
    kinds = ("the numbers under 2", "the numbers over 2", "the numbers on the edge", "every third row")
    promise_name = "share of a number"

    def __init__(self, grid: Lattice, counts: Mapping[int, int]) -> None:
        super().__init__(grid)
        self.counts = counts
        self.hidden = {cell: [near for near in grid.around[cell] if near not in counts] for cell in counts}

    def limits(self, ignored: str = "") -> Iterator[Limit]:
        yield sorted(set(self.grid.cells).difference(*self.hidden.values())), 0
        for cell, count in self.counts.items():
            is_of_kind = (count < 2, count > 2, len(self.grid.around[cell]) < 8, self.grid.place(cell)[0] % 3 == 0)
            if not ignored or not is_of_kind[self.kinds.index(ignored)]:
                yield from just(self.hidden[cell], count)

    def promise(self, marked: int, blank: int) -> dict[int, float]:
        shares: dict[int, float] = {}
        for cell, mask in self._masks.items():
            undecided = cells_in(mask & ~(marked | blank))
            for near in undecided:
                share = (self.counts[cell] - (mask & marked).bit_count()) / len(undecided)
                shares[near] = max(shares.get(near, 0), share)
        return shares

    def certain_mines(self, suspects: list[int], ignored: str = "") -> list[int]:
        with self.rules(ignored) as rules:
            return [cell for cell in suspects if not rules.solvable([-cell])]

    def propagated(self, in_pairs: bool) -> tuple[int, int]:
        """The mines and the safe cells that follow from one count at a time, or from two at a time.

        Where one count's cells lie within another's, the difference is a count too.
        """
        mines = safe = 0
        counts = {mask: self.counts[cell] for cell, mask in self._masks.items()}
        while True:
            known = mines | safe
            counts = {cells & ~known: count - (cells & mines).bit_count() for cells, count in counts.items()}
            for cells, missing in counts.items():
                if not missing:
                    safe |= cells
                elif missing == cells.bit_count():
                    mines |= cells
            differences = {}
            if in_pairs and mines | safe == known:
                for (cells, missing), (others, others_missing) in permutations(counts.items(), 2):
                    if shared := cells & others:
                        if missing - others_missing == (cells ^ shared).bit_count():
                            mines |= cells ^ shared
                            safe |= others ^ shared
                        elif shared == others and cells ^ shared not in counts:
                            differences[cells ^ shared] = missing - others_missing
            if mines | safe == known and not differences:
                return mines, safe
            counts |= differences

    def likely_mines(self, in_pairs: bool, least_share: float) -> list[int]:
        mines, safe = self.propagated(in_pairs)
        return cells_in(mines) + [cell for cell, share in self.promise(mines, safe).items() if share >= least_share]

    @cached_property
    def _masks(self) -> dict[int, int]:
        return {cell: mask_of(hidden) for cell, hidden in self.hidden.items()}


def cheap_strategies() -> list[Strategy]:
    return [
        Strategy("one number at a time", "propagation", partial(_likely, False, 1)),
        Strategy("two numbers at a time", "propagation", partial(_likely, True, 1)),
        Strategy("one number at a time, and the likely mines", "greedy", partial(_likely, False, 0.6)),
        Strategy("two numbers at a time, and the likely mines", "greedy", partial(_likely, True, 0.6)),
        Strategy("the mines of one guessed arrangement", "greedy", partial(_common_mines, 1)),
        Strategy("the mines that two guessed arrangements share", "greedy", partial(_common_mines, 2)),
        Strategy("the mines that the valid ones of ten guessed arrangements share", "greedy", _sampled_mines),
        *omissions(_ignoring, *MinesweeperPuzzle.kinds),
    ]


def _likely(in_pairs: bool, least_share: float, puzzle: MinesweeperPuzzle, rng: Rng) -> str:
    return puzzle.answer(puzzle.likely_mines(in_pairs, least_share))


def _common_mines(arrangements: int, puzzle: MinesweeperPuzzle, rng: Rng) -> str:
    player, common = Player(puzzle), -1
    for _ in range(arrangements):
        common &= player.play(Player.fewest_places, rng, presses_on=True) or 0
    return puzzle.answer(player.marked(common))


def _sampled_mines(puzzle: MinesweeperPuzzle, rng: Rng) -> str:
    player, common = Player(puzzle), -1
    for _ in range(10):
        common &= player.play(Player.fewest_places, rng) or common
    return puzzle.answer(player.marked(common))


def _ignoring(puzzle: MinesweeperPuzzle, kind: str, rng: Rng) -> str:
    return puzzle.answer(puzzle.certain_mines(list(puzzle.grid.cells), kind))
