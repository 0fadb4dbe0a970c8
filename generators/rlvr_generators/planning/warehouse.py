"""Make a Sokoban position by playing backwards from a solved one, so that a plan always exists.

Cells are numbered along the rows, and a set of cells is an integer with one bit each.
"""

from functools import cache

from rlvr_generators.planning.pushing import Push, Room, bits, flood
from rlvr_generators.rng import Rng
from rlvr_verifiers.rules.planning.board import WALL
from rlvr_verifiers.rules.planning.sokoban import BOX, EMPTY, PLAYER

_MOST_TAKEN_BACK = 6


class Warehouse:
    def __init__(self, rng: Rng, size: int, boxes: int, scattered: bool) -> None:
        self.size = size
        self.steps = (-size, size, -1, 1)
        inside = _inside(size)
        # Targets that lie close together make boxes travel far. Scattered ones, among more walls, close passages.
        around = sorted(inside, key=_distances(size)[rng.choice(inside)].__getitem__)
        self.targets = rng.sample(around[: 5 * boxes if scattered else 3 * boxes + 2], boxes)
        wall_count = len(inside) // (6 if scattered else 7)
        self.player, *walls = rng.sample([cell for cell in inside if cell not in self.targets], 1 + wall_count)
        self.boxes = list(self.targets)
        self.floor = bits(inside) ^ bits(walls)
        self.free = self.floor ^ bits(self.boxes)
        self.pushes: list[Push] = []
        """Those that undo the pulls, with the last one first."""
        self._to_target = [min(column) for column in zip(*(_distances(size)[t] for t in self.targets), strict=True)]

    def scramble(self, rng: Rng, pushes: int, detours: int = 0) -> bool:
        """Pull boxes until none is on a target and any plan needs `pushes` pushes. False if that fails.

        It makes at least `detours` pulls more than that, which tangle the boxes further. So long a run nearly always
        shuts the player in somewhere, and then its last pulls are taken back.
        """
        last_moved = None
        for _ in range(2 * (pushes + detours + len(self.boxes))):
            within = flood(self.size, 1 << self.player, self.free)
            options, weights = [], []
            pullable = [(step, _shifted(within, step) & _shifted(within, 2 * step)) for step in self.steps]
            for index, box in enumerate(self.boxes):
                bit = 1 << box
                for step, cells in pullable:
                    if cells & bit:
                        gain = self._to_target[box + step] - self._to_target[box]
                        options.append((index, step))
                        # Away from the targets, and on with the same box, which keeps the plan short.
                        weights.append((1, 6, 40)[gain + 1] * (4 if index == last_moved else 1))
            if not options:
                if not detours or len(self.pushes) < _MOST_TAKEN_BACK:
                    return False
                for _ in range(rng.between(1, _MOST_TAKEN_BACK)):
                    box, step = self.pushes.pop()
                    self._move(self.boxes.index(box), step, player=box)
                continue
            last_moved, step = rng.weighted(options, weights)
            box = self.boxes[last_moved]
            self.pushes.append((box + step, -step))
            self._move(last_moved, step, player=box + 2 * step)
            enough = len(self.pushes) >= pushes + detours and all(self._to_target[box] for box in self.boxes)
            if enough and self.fewest_pushes() >= pushes:
                within = flood(self.size, 1 << self.player, self.free)
                self.player = rng.choice([cell for cell in _inside(self.size) if within >> cell & 1])
                return True
        return False

    def fewest_pushes(self) -> int:
        """A lower bound that holds however boxes are paired with targets."""
        along_axes = 0
        for axis in (0, 1):
            boxes, targets = (
                sorted(divmod(cell, self.size)[axis] for cell in cells) for cells in (self.boxes, self.targets)
            )
            along_axes += sum(abs(box - target) for box, target in zip(boxes, targets, strict=True))
        return max(along_axes, sum(self._to_target[box] for box in self.boxes))

    def room(self) -> Room:
        return Room(self.size, self._reachable(), bits(self.targets), bits(self.boxes), self.player)

    def rows(self) -> list[str]:
        floor = self._reachable()
        pieces = dict.fromkeys(self.boxes, BOX) | {self.player: PLAYER}
        cells = "".join(
            [
                pieces.get(cell, EMPTY)[cell in self.targets] if floor >> cell & 1 else WALL
                for cell in range(self.size**2)
            ]
        )
        return [cells[start : start + self.size] for start in range(0, len(cells), self.size)]

    def _move(self, index: int, step: int, player: int) -> None:
        box = self.boxes[index]
        self.boxes[index], self.player = box + step, player
        self.free ^= 1 << box | 1 << box + step

    def _reachable(self) -> int:
        """Floor that the player could never reach counts as wall."""
        return flood(self.size, 1 << self.player, self.floor)


def _shifted(cells: int, step: int) -> int:
    """Those from which the step leads to one of the cells."""
    return cells >> step if step > 0 else cells << -step


@cache
def _inside(size: int) -> list[int]:
    return [row * size + column for row in range(1, size - 1) for column in range(1, size - 1)]


@cache
def _distances(size: int) -> list[list[int]]:
    cells = [divmod(cell, size) for cell in range(size**2)]
    return [[abs(row - other[0]) + abs(column - other[1]) for other in cells] for row, column in cells]
