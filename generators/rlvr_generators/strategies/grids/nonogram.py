"""The rules of a Nonogram, for its generator and its cheap strategies."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rlvr_generators.grids.lattice import Lattice
from rlvr_generators.grids.puzzle import BROKEN, HINTS, Limit, Puzzle
from rlvr_generators.uniqueness import Rules


class NonogramPuzzle(Puzzle):
    kinds = (HINTS, "the rows", "the columns")
    mild_kinds = (HINTS,)
    promise_name = "share of its lines' shadings"
    hunch_name = "settle the cell on which its lines' shadings agree most"

    def __init__(self, grid: Lattice, clues: Sequence[tuple[int, ...]]) -> None:
        super().__init__(grid)
        self.clues = clues
        self._deduced: dict[tuple[int, int, int], tuple[int, int]] = {}
        self._odds: dict[tuple[int, int, int], list[tuple[int, float]]] = {}

    def limits(self, ignored: str = "") -> Iterable[Limit]:
        return ()

    def encode(self, rules: Rules, ignored: str) -> None:
        for number, (line, runs) in enumerate(zip(self.grid.lines, self.clues, strict=True)):
            if ignored != ("the rows" if number < self.grid.height else "the columns"):
                _require_runs(rules, line, runs)

    def deduce(self, marked: int, blank: int) -> tuple[int, int]:
        """All that each whole line forces."""
        shaded = unshaded = 0
        for number, mask in enumerate(self.grid.line_masks):
            known = (number, marked & mask, blank & mask)
            if known not in self._deduced:
                fitting, undecided = self._fitting(*known)
                always = never = 0 if fitting else BROKEN
                for cell, having in undecided if fitting else ():
                    if not having & fitting:
                        never |= 1 << cell
                    elif having & fitting == fitting:
                        always |= 1 << cell
                self._deduced[known] = (always, never)
            always, never = self._deduced[known]
            shaded |= always
            unshaded |= never
        return shaded, unshaded

    def promise(self, marked: int, blank: int) -> dict[int, float]:
        odds = dict.fromkeys(self.grid.cells, 1.0)
        for number, mask in enumerate(self.grid.line_masks):
            known = (number, marked & mask, blank & mask)
            if known not in self._odds:
                fitting, undecided = self._fitting(*known)
                counts = [(cell, (fitting & having).bit_count()) for cell, having in undecided if fitting]
                self._odds[known] = [(cell, count / max(1, fitting.bit_count() - count)) for cell, count in counts]
            for cell, line_odds in self._odds[known]:
                odds[cell] *= line_odds
        return odds

    def hunches(self, marked: int, blank: int, undecided: Sequence[int]) -> dict[int, float]:
        odds = self.promise(marked, blank)
        shares = {cell: odds[cell] / (1 + odds[cell]) for cell in undecided}
        return shares | {-cell: 1 - share for cell, share in shares.items()}

    def _fitting(self, number: int, marked: int, blank: int) -> tuple[int, list[tuple[int, int]]]:
        """A mask of the line's shadings that fit what is known, and one of those that shade each undecided cell."""
        line = self.grid.lines[number]
        total, shading = _shadings(len(line), self.clues[number])
        fitting, undecided = (1 << total) - 1, []
        for cell, having in zip(line, shading, strict=True):
            if marked >> cell & 1:
                fitting &= having
            elif blank >> cell & 1:
                fitting &= ~having
            else:
                undecided.append((cell, having))
        return fitting, undecided


@lru_cache(maxsize=8_192)
def _shadings(length: int, runs: tuple[int, ...]) -> tuple[int, list[int]]:
    """How many ways there are to shade a line, and for each place a mask of the ways that shade it."""
    if not runs or sum(runs) + len(runs) - 1 > length:
        return int(not runs), [0] * max(0, length)
    late_total, late = _shadings(length - 1, runs)
    rest_total, rest = _shadings(length - runs[0] - 1, runs[1:])
    at_once = [*[(1 << rest_total) - 1] * runs[0], 0, *rest][:length]
    return rest_total + late_total, [one | other << rest_total for one, other in zip(at_once, [0, *late], strict=True)]


def _require_runs(rules: Rules, line: list[int], runs: Sequence[int]) -> None:
    """Each run lies some shift to the right of its earliest place, and no less than the run before it."""
    shifts = range(len(line) - sum(runs) - len(runs) + 2)
    covers: list[list[int]] = [[] for _ in line]
    earliest, before = 0, list[int]()
    for length in runs:
        chosen = rules.one_of(line[earliest + shift :][:length] for shift in shifts)
        rules.at_most(chosen, 1)
        for shift, variable in enumerate(chosen):
            for cover in covers[earliest + shift : earliest + shift + length]:
                cover.append(variable)
        rules.add([-variable, *chosen[shift:]] for shift, variable in enumerate(before))
        earliest, before = earliest + length + 1, chosen
    rules.add([-cell, *cover] for cell, cover in zip(line, covers, strict=True))
