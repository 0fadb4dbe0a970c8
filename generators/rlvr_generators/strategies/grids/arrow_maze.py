"""The rules of an arrow maze, for its cheap strategies.

A variable says that a cell lies on a certain ray. They are numbered as the cells of a grid with one row.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rlvr_generators.grids.lattice import Lattice, lattice, mask_of
from rlvr_generators.grids.puzzle import Limit, Puzzle, just
from rlvr_verifiers.rules.grids.arrow_maze import DIRECTIONS


class ArrowMazePuzzle(Puzzle):
    kinds = ("the totals", "the diagonal rays")
    promise_name = "share of its number still to fill"
    hunch_name = "give the largest number its nearest cell"

    def __init__(self, board: Lattice, numbers: Mapping[int, int], given: Mapping[int, str]) -> None:
        self.board, self.numbers = board, numbers
        self.arrows: list[tuple[int, str]] = []
        self.of_number: dict[int, list[int]] = {source: [] for source in sorted(numbers)}
        self.of_cell: dict[int, list[int]] = defaultdict(list)
        self._claims: dict[int, int] = {}
        self.continuing: list[int] = []
        for source, variables in self.of_number.items():
            for name, step in DIRECTIONS.items():
                cell = source
                for distance in range(numbers[source]):
                    cell = board.moved(cell, *step)
                    if not cell or cell in numbers or given.get(cell, name) != name:
                        break
                    self.arrows.append((cell, name))
                    variables.append(len(self.arrows))
                    self.of_cell[cell].append(len(self.arrows))
                    self._claims[len(self.arrows)] = numbers[source] * board.width - distance
                    if distance:
                        self.continuing.append(len(self.arrows))
        self._masks = {source: mask_of(variables) for source, variables in self.of_number.items()}
        super().__init__(lattice(1, len(self.arrows)))

    def limits(self, ignored: str = "") -> Iterator[Limit]:
        yield from (([variable, 1 - variable], 1) for variable in self.continuing)
        for variables in self.of_cell.values():
            yield from just(variables, 1)
        if ignored != "the totals":
            for source, variables in self.of_number.items():
                yield from just(variables, self.numbers[source])
        if ignored == "the diagonal rays":
            yield [variable for variable, (_, name) in enumerate(self.arrows, 1) if len(name) == 2], 0

    def promise(self, marked: int, blank: int) -> dict[int, float]:
        shares: dict[int, float] = {}
        undecided = self.grid.mask & ~(marked | blank)
        for source, mask in self._masks.items():
            if places := (mask & undecided).bit_count():
                missing = self.numbers[source] - (mask & marked).bit_count()
                shares.update(dict.fromkeys(self.of_number[source], missing / places))
        return shares

    def hunches(self, marked: int, blank: int, undecided: Sequence[int]) -> dict[int, float]:
        return {variable: self._claims[variable] for variable in undecided}

    def answer(self, cells: Iterable[int]) -> str:
        return self.board.drawn({**self.numbers, **dict(self.arrows[variable - 1] for variable in cells)}, "N")
