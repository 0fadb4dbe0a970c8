"""Puzzles whose answer is a set of cells."""

from collections.abc import Collection, Sequence
from typing import ClassVar

from rlvr_generators.grids.lattice import COORDINATES, Lattice
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.general.cells import Cells

WHOLE_GRID = "Answer with the whole grid: one row per line, with spaces between the entries."
CELL_LIST = "(row, column), (row, column), ..."


class MarkingTask(Task):
    default_format = "tags"
    example = CELL_LIST

    marked: ClassVar[str]
    """What the cells of the answer are, as in "holds a star"."""

    def draft(
        self,
        grid: Lattice,
        puzzle: str,
        identity: object,
        cells: Collection[int],
        hints: Sequence[int],
        measure: float,
        closed: int = 0,
        facts: object = None,
    ) -> Draft:
        """`hints` are the cells that must be revealed for the solution to be the only one."""
        places, given = grid.places(cells), grid.places(hints)
        known = f"Every cell listed here {self.marked}: {listed(given)}.\n\n" if hints else ""
        if self.example == CELL_LIST:
            request, answer = f"Answer with every cell that {self.marked}.", listed(places)
        else:
            request = f"{WHOLE_GRID} Write 1 for a cell that {self.marked}, and 0 for any other."
            answer = grid.drawn(dict.fromkeys(cells, 1), 0)
        coordinates = f" {COORDINATES}" if hints or self.example == CELL_LIST else ""
        return Draft(
            question=f"{puzzle}\n\n{known}{request}{coordinates}",
            identity=(identity, given),
            answer=answer,
            verifier=Cells(grid.height, grid.width, places, given, closed),
            measure=measure,
            facts=facts,
        )


def solution_of(draft: Draft) -> list[int]:
    """The cells of a marking task's answer."""
    assert isinstance(draft.verifier, Cells)
    return [(row - 1) * draft.verifier.width + column for row, column in draft.verifier.cells]


class ShadingTask(MarkingTask):
    example = "0 1 ...\n1 1 ...\n..."
    marked = "is shaded"
