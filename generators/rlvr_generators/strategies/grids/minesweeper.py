"""Cheap ways to name the certain mines of a Minesweeper position."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

from rlvr_generators.grids.lattice import Lattice, cells_in, mask_of
from rlvr_generators.grids.puzzle import Limit, Puzzle, just
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.guessing import Player
from rlvr_generators.strategies.grids.mine_sums import WAYS, Combining, forced
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.uniqueness import Rules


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

    def certain_mines(self, suspects: list[int]) -> list[int]:
        mines, safe = self.by_pairs
        with Rules(self.variables) as rules:
            for cells, missing in self._counts_left(mines, safe).items():
                rules.count(cells_in(cells), missing)
            return [cell for cell in suspects if mines >> cell & 1 or not (safe >> cell & 1 or rules.solvable([-cell]))]

    def certain_without(self, ignored: str, suspects: list[int]) -> list[int]:
        with self.rules(ignored) as rules:
            return [cell for cell in suspects if not rules.solvable([-cell])]

    def by_sums(self, ways: Sequence[Combining]) -> int:
        """The mines that follow from two counts at a time, and from the sums that these ways make."""
        mines, safe = self.by_pairs
        while any(found := forced(self._counts_left(mines, safe), ways)):
            mines, safe = self.propagated(True, mines | found[0], safe | found[1])
        return mines

    @cached_property
    def by_all_sums(self) -> int:
        return self.by_sums(list(WAYS.values()))

    @cached_property
    def by_pairs(self) -> tuple[int, int]:
        return self.propagated(in_pairs=True)

    def propagated(self, in_pairs: bool, mines: int = 0, safe: int = 0) -> tuple[int, int]:
        """The mines and the safe cells that follow from one count at a time, or from two at a time.

        Where one count's cells lie within another's, the difference is a count too.
        """
        counts = self._counts_left(mines, safe)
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
                for cells, missing in counts.items():
                    for others in [others for others in counts if others & cells and others != cells]:
                        extra, more = cells & ~others, missing - counts[others]
                        if more == extra.bit_count():
                            mines |= extra
                            safe |= others & ~cells
                        elif not others & ~cells and extra not in counts:
                            differences[extra] = more
            if mines | safe == known and not differences:
                return mines, safe
            counts |= differences

    def likely_mines(self, in_pairs: bool, least_share: float) -> list[int]:
        mines, safe = self.by_pairs if in_pairs else self.propagated(in_pairs)
        return cells_in(mines) + [cell for cell, share in self.promise(mines, safe).items() if share >= least_share]

    def _counts_left(self, mines: int, safe: int) -> dict[int, int]:
        """The undecided cells around each number, and how many of them are mines."""
        undecided, masks = ~(mines | safe), self._masks.items()
        return {mask & undecided: self.counts[cell] - (mask & mines).bit_count() for cell, mask in masks}

    @cached_property
    def _masks(self) -> dict[int, int]:
        return {cell: mask_of(hidden) for cell, hidden in self.hidden.items()}


def cheap_strategies() -> list[Strategy]:
    return [
        Strategy("one number at a time", "propagation", partial(_likely, False, 1)),
        Strategy("two numbers at a time", "propagation", partial(_likely, True, 1)),
        *(Strategy(name, "propagation", partial(_summing, [way])) for name, way in WAYS.items()),
        Strategy("one number at a time, and the likely mines", "greedy", partial(_likely, False, 0.6)),
        Strategy("two numbers at a time, and the likely mines", "greedy", partial(_likely, True, 0.6)),
        Strategy("the mines of one guessed arrangement", "greedy", partial(_common_mines, 1)),
        Strategy("the mines that two guessed arrangements share", "greedy", partial(_common_mines, 2)),
        Strategy("the mines that the valid ones of ten guessed arrangements share", "greedy", _sampled_mines),
        *omissions(_ignoring, *MinesweeperPuzzle.kinds),
    ]


def _likely(in_pairs: bool, least_share: float, puzzle: MinesweeperPuzzle, rng: Rng) -> str:
    return puzzle.answer(puzzle.likely_mines(in_pairs, least_share))


def _summing(ways: Sequence[Combining], puzzle: MinesweeperPuzzle, rng: Rng) -> str:
    return puzzle.answer(cells_in(puzzle.by_sums(ways)))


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
    return puzzle.answer(puzzle.certain_without(kind, list(puzzle.grid.cells)))
