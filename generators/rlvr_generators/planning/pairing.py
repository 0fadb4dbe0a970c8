"""The shortest pairing of boxes with targets, kept up to date by the Hungarian method as one box moves."""

from operator import sub
from typing import NamedTuple

Way = list[int]
"""For each cell, the steps that a lone box needs from there to one target."""
_NO_BOX = -1


class Pairing(NamedTuple):
    lengths: list[tuple[int, ...]]
    """For each cell, of its way to each target."""
    boxes: list[int]
    """The cell of each target's box."""
    rebates: list[int]
    """Less these, no box is nearer to another target than to its own."""

    @classmethod
    def of(cls, ways: list[Way], boxes: list[int]) -> "Pairing":
        pairing = cls(list(zip(*ways, strict=True)), [_NO_BOX] * len(ways), [0] * len(ways))
        for box in boxes:
            pairing = pairing.moved(_NO_BOX, box)
        return pairing

    def length(self) -> int:
        return sum([self.lengths[box][target] for target, box in enumerate(self.boxes)])

    def left(self, box: int) -> int:
        return self.lengths[box][self.boxes.index(box)]

    def least_change(self, box: int, cell: int) -> int:
        """A quick lower bound on what moving the box to the cell adds to the length."""
        target = self.boxes.index(box)
        nearest: int = min(map(sub, self.lengths[cell], self.rebates))
        return nearest - self.lengths[box][target] + self.rebates[target]

    def moved(self, box: int, cell: int) -> "Pairing":
        """The box takes a target, whose box takes another, along the cheapest chain that ends in a free target."""
        lengths, rebates = self.lengths, self.rebates.copy()
        boxes = [_NO_BOX if each == box else each for each in self.boxes]
        costs = list(map(sub, lengths[cell], rebates))
        waiting, taken = sorted(range(len(boxes)), key=boxes.__getitem__), []
        previous: dict[int, int] = {}
        while boxes[target := min(waiting, key=costs.__getitem__)] != _NO_BOX:
            waiting.remove(target)
            taken.append(target)
            ousted = lengths[boxes[target]]
            so_far = costs[target] - ousted[target] + rebates[target]
            for other in waiting:
                if (cost := so_far + ousted[other] - rebates[other]) < costs[other]:
                    costs[other], previous[other] = cost, target
        for other in taken:
            rebates[other] += costs[other] - costs[target]
        while target in previous:
            boxes[target] = boxes[previous[target]]
            target = previous[target]
        boxes[target] = cell
        return Pairing(lengths, boxes, rebates)
