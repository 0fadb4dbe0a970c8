"""The rules of Slant, for its generator and its cheap strategies. A marked cell's diagonal rises to the right."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import takewhile

from rlvr_generators.grids.lattice import Lattice, cells_in, lattice
from rlvr_generators.grids.puzzle import BROKEN, Limit, Puzzle, just
from rlvr_generators.uniqueness import Clause, Rules


@cache
def ends(grid: Lattice) -> dict[int, tuple[int, int]]:
    """For each literal, the corners that its diagonal joins."""
    corners = {}
    for cell in grid.cells:
        top = cell + (cell - 1) // grid.width
        corners[cell], corners[-cell] = (top + 1, top + grid.width + 1), (top, top + grid.width + 2)
    return corners


@cache
def touching(grid: Lattice) -> dict[int, list[int]]:
    """For each corner, the literals whose diagonals end there."""
    literals: dict[int, list[int]] = {corner: [] for corner in lattice(grid.width + 1).cells}
    for literal, corners in ends(grid).items():
        for corner in corners:
            literals[corner].append(literal)
    return literals


class SlantPuzzle(Puzzle):
    kinds = ("the loops", "the numbers on the edge", "the numbers inside")
    mild_kinds = ("the loops", "the loops", "the numbers on the edge")
    promise_name = "pull from its corners"

    def __init__(self, grid: Lattice) -> None:
        super().__init__(grid)
        self.numbers: dict[int, int] = {}

    def limits(self, ignored: str = "") -> Iterator[Limit]:
        for corner, literals in touching(self.grid).items():
            is_inside = len(literals) == 4
            if is_inside and ignored != "the loops":  # `encode` rules out the longer ones.
                yield [-literal for literal in literals], 3
            if corner in self.numbers and ignored != ("the numbers inside" if is_inside else "the numbers on the edge"):
                yield from just(literals, self.numbers[corner])

    def encode(self, rules: Rules, ignored: str) -> None:
        if ignored != "the loops":
            rules.objections = self._loops

    def habits(self) -> Iterator[Limit]:
        """Numbers in an unbroken line share out the cells between them, and two 1s inside are never joined."""
        literals, numbers = touching(self.grid), self.numbers
        for line in lattice(self.grid.width + 1).lines:
            for start, first in enumerate(line):
                outer, count = list[int](), 0
                for corner in takewhile(numbers.__contains__, line[start:]):
                    between = [literal for literal in literals[corner] if -literal in outer]
                    outer = [literal for literal in outer + literals[corner] if {literal, -literal}.isdisjoint(between)]
                    count += numbers[corner] - len(between)
                    if corner != first:
                        yield from just(outer, count)
        for literal, corners in ends(self.grid).items():
            if all(numbers.get(corner) == 1 and len(literals[corner]) == 4 for corner in corners):
                yield [literal], 0

    def deduce(self, marked: int, blank: int) -> tuple[int, int]:
        """No diagonal may close a loop of any length."""
        corners, undecided = ends(self.grid), []
        tree = [[corner] for corner in range(len(touching(self.grid)) + 1)]
        for cell in self.grid.cells:
            if not (marked | blank) >> cell & 1:
                undecided.append(cell)
                continue
            one, other = corners[cell if marked >> cell & 1 else -cell]
            larger, smaller = tree[one], tree[other]
            if larger is smaller:
                return BROKEN, BROKEN
            if len(larger) < len(smaller):
                larger, smaller = smaller, larger
            larger += smaller
            for corner in smaller:
                tree[corner] = larger
        rising = sum([1 << cell for cell in undecided if tree[corners[-cell][0]] is tree[corners[-cell][1]]])
        falling = sum([1 << cell for cell in undecided if tree[corners[cell][0]] is tree[corners[cell][1]]])
        return rising, falling

    def promise(self, marked: int, blank: int) -> dict[int, float]:
        pull = dict.fromkeys(self.grid.cells, 0.0)
        for corner, count in self.numbers.items():
            literals = touching(self.grid)[corner]
            if undecided := [literal for literal in literals if not (marked | blank) >> abs(literal) & 1]:
                drawn = sum([(marked >> literal if literal > 0 else blank >> -literal) & 1 for literal in literals])
                excess = (count - drawn) / len(undecided) - 0.5
                for literal in undecided:
                    pull[abs(literal)] += excess if literal > 0 else -excess
        return pull

    def answer(self, cells: Iterable[int]) -> str:
        return self.grid.drawn(dict.fromkeys(cells, "U"), "D")

    def _loops(self, solution: Sequence[int]) -> list[Clause]:
        """A loop cuts the corners inside it off from the edge, so the clause asks for a diagonal that leads out."""
        corners, width, ends_of = lattice(self.grid.width + 1), self.grid.width + 1, ends(self.grid)
        # A diagonal has the bit of its upper end.
        rising = falling = 0
        for literal in solution[: len(self.grid.cells)]:
            if literal > 0:
                rising |= 1 << ends_of[literal][0]
            else:
                falling |= 1 << ends_of[literal][0]

        def joined_to(reached: int) -> int:
            before = 0
            while reached != before:
                before = reached
                reached |= (reached & rising) << width - 1 | (reached & falling) << width + 1
                reached |= reached >> width - 1 & rising | reached >> width + 1 & falling
            return reached

        if not (cut_off := corners.mask ^ joined_to(corners.edge)):
            return []
        inside = cells_in(joined_to(cut_off & -cut_off))
        ways = [literal for corner in inside for literal in touching(self.grid)[corner]]
        return [[literal for literal in ways if ways.count(literal) == 1]]
