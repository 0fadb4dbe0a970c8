"""Sokoban."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.pictures import least_picture
from rlvr_generators.planning.warehouse import Warehouse
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.sokoban import cheap_credits, strategies
from rlvr_generators.symmetry import random_turn
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn, wording_rng
from rlvr_verifiers.rules.planning.sokoban import SokobanChecker

LEGEND = "# wall, . floor, T target, B box, P you, Q you on a target"


@dataclass(frozen=True)
class Sokoban(Task):
    """Push every box onto a target. Any plan that works is accepted."""

    revision = 2
    example = "U L L ..."
    measure_name = "pushes that any plan needs, at least"
    partial_credit = "the share of boxes brought onto targets, halved by an illegal move, above what greedy plans earn"
    levels = LevelTable(
        size=(6, 6, 7, 7, 8, 9, 10, 11, 11, 12),
        boxes=(1, 1, 3, 3, 4, 7, 9, 11, 12, 14),
        pushes=(1, 2, 6, 7, 9, 13, 16, 19, 22, 25),
        rivals=(0, 0, 0, 1, 2, 7, 7, 6, 5, 6),
    )

    size: int = knob("rows and columns, with the outer wall", low=6, high=20)
    boxes: int = knob("boxes", low=1, high=20)
    pushes: int = knob("pushes that any plan needs, at least", low=1, high=150)
    rivals: int = knob("pairs of random greedy plans that should fail", low=0, high=20, default=0)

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

    def strategies(self) -> Sequence[Strategy]:
        return strategies()

    def invariant(self, identity: Any) -> object:
        """Where the player starts is left out, since a few steps lead to the same puzzle."""
        return least_picture("".join(identity).replace("P", ".").replace("Q", "T"))

    def disguise(self, identity: Any, rng: Rng) -> object:
        return list(map("".join, random_turn(identity, rng)))

    def generate(self, rng: Rng) -> Draft:
        warehouse, floor = self._warehouse(rng)
        rows, room = warehouse.rows(), warehouse.room()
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
            answer=" ".join(room.plan(reversed(warehouse.pushes))),
            verifier=SokobanChecker(rows),
            measure=warehouse.fewest_pushes(),
            facts=room,
            credit_floor=floor,
        )

    def _warehouse(self, rng: Rng) -> tuple[Warehouse, float]:
        """The one that holds out longest against the rivals, and the credit that the better ones among them earn."""
        detours, tried = self.pushes if self.rivals > 2 else 0, []
        scattered = 0 < detours <= 2 * self.boxes
        # Large puzzles are slow to try, so fewer are.
        for _ in range(min(100, 2_000 // self.boxes**2)):
            warehouses = (Warehouse(rng, self.size, self.boxes, scattered) for _ in self.attempts(2_000))
            warehouse = next(each for each in warehouses if each.scramble(rng, self.pushes, detours))
            if not self.rivals:
                return warehouse, 0.0
            room = warehouse.room()
            credits = sorted(takewhile(lambda credit: credit < 1, cheap_credits(room, wording_rng(room), self.rivals)))
            tried.append((warehouse, credits))
            if len(credits) == 2 * self.rivals:
                break
        warehouse, credits = max(tried, key=lambda each: len(each[1]))
        earned = [credit for credit in credits if credit]  # A rival that works backwards wins all or nothing.
        return warehouse, earned[3 * len(earned) // 4] if earned else 0.0


def _most_boxes(size: int) -> int:
    return min((size - 2) ** 2 // 6, 2 * size - 10)
