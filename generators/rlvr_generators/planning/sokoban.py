"""Sokoban."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.warehouse import Warehouse
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn
from rlvr_verifiers.rules.planning.sokoban import SokobanChecker

LEGEND = "# wall, . floor, T target, B box, P you, Q you on a target"


@dataclass(frozen=True)
class Sokoban(Task):
    """Push every box onto a target. Any plan that works is accepted."""

    example = "U L L ..."
    measure_name = "pushes that any plan needs, at least"
    partial_credit = "the share of boxes brought onto targets, halved by an illegal move"
    levels = LevelTable(
        size=(6, 6, 7, 7, 8, 8, 9, 10, 12, 14),
        boxes=(1, 1, 2, 2, 3, 4, 5, 6, 8, 10),
        pushes=(1, 2, 4, 6, 8, 10, 14, 20, 30, 44),
    )

    size: int = knob("rows and columns, with the outer wall", low=6, high=20)
    boxes: int = knob("boxes", low=1, high=20)
    pushes: int = knob("pushes that any plan needs, at least", low=1, high=150)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        size = given.get("size", self.size)
        boxes = given.get("boxes", min(self.boxes, _most_boxes(size)))
        while "size" not in given and boxes > _most_boxes(size):
            size += 1
        pushes = self.pushes * boxes * min(size, self.size) // (self.boxes * self.size)
        if (size, boxes) != (self.size, self.boxes):
            pushes = min(pushes, boxes * (size - 3) // 2, 5 * (size - 4) ** 2 // 8 + 1)
        return {"size": size, "boxes": boxes, "pushes": max(boxes, pushes)}

    def validate(self) -> None:
        if self.boxes > _most_boxes(self.size):
            raise ValueError(f"boxes must be at most {_most_boxes(self.size)} for size {self.size}")
        if self.pushes > (most := self.boxes * (self.size - 3)):
            raise ValueError(f"pushes must be at most {most} for this size and number of boxes")

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts(2_000):
            warehouse = Warehouse(rng, self.size, self.boxes)
            if warehouse.scramble(rng, self.pushes):
                break
        rows = warehouse.rows()
        return Draft(
            question=(
                "Solve this Sokoban puzzle: after your last move, every box must stand on a target.\n"
                f"{LEGEND}.\n"
                "A move takes you one cell up (U), down (D), left (L) or right (R). Walking into a box pushes it "
                "one cell on. You cannot pull. A plan fails if you walk into a wall, or push a box into a wall "
                f"or another box.\n\n{drawn(rows)}\n\n"
                "Answer with every move in order, separated by spaces. The plan need not be the shortest."
            ),
            identity=rows,
            answer=" ".join(warehouse.plan()),
            verifier=SokobanChecker(rows),
            measure=warehouse.fewest_pushes(),
        )


def _most_boxes(size: int) -> int:
    return min((size - 2) ** 2 // 6, 2 * size - 10)
