"""Search for steps that lead from a scene's first shape to another, and that need every word."""

from collections.abc import Iterator
from itertools import product

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.vision import shapes as cheap
from rlvr_generators.vision.scenes import DIRECTIONS, Shape, Step, followed

_VISITS_A_STEP = 4
"""A search gives up on its scene after this many partial chains for each step that is wanted."""


class Describer:
    """Unless it `is_strict`, any steps will do that the eye can follow."""

    def __init__(self, scene: list[Shape], length: int, is_strict: bool, rng: Rng) -> None:
        self._scene, self._length, self._is_strict, self._rng = scene, length, is_strict, rng
        names = sorted({name for shape in scene for name in (shape.color, shape.kind)})
        self._groups = {name: [shape for shape in scene if shape.is_in(name)] for name in names}
        # The farthest shape is the same from most places, so a step to it would make those before it needless.
        relations = ("nearest", *DIRECTIONS) if is_strict else ("nearest", "farthest", *DIRECTIONS)
        self._options = [Step(*pair) for pair in product(names, relations)]
        self._visits_left = _VISITS_A_STEP * length

    def search(self) -> tuple[list[Shape], list[Step]]:
        """The shapes on the way, none of them twice, and the steps. Both are empty if it finds none."""
        first = self._scene[0]
        rivals = [shape for shape in self._scene[1:] if shape.color == first.color or shape.kind == first.kind]
        for chain, steps in self._extended([first], [], rivals):
            if not self._is_strict or self._is_well_hidden(chain[-1], steps):
                return chain, steps
        return [], []

    def _extended(
        self, chain: list[Shape], steps: list[Step], rivals: list[Shape]
    ) -> Iterator[tuple[list[Shape], list[Step]]]:
        """The `rivals` are the shapes that could be taken for the last of the chain."""
        if len(steps) == self._length:
            yield chain, steps
            return
        self._visits_left -= 1
        is_last = len(steps) + 1 == self._length
        for step in self._rng.shuffled(self._options):
            if self._visits_left < 0:
                return
            group = self._groups[step.group]
            if self._is_strict and is_last and not self._is_wide_open(step, chain[-1]):
                continue
            target = step.target(chain[-1], group)
            if target is None or target in chain:
                continue
            if self._is_strict and is_last and self._survives_misreading(target, [*steps, step]):
                continue
            # A reader who took a rival for the shape before must not be led to the right one all the same.
            near_first = sorted(rivals, key=target.square_distance)
            if not (self._is_strict and any(step.reading(rival, group) is target for rival in near_first)):
                others = [shape for shape in group if shape is not target]
                yield from self._extended([*chain, target], [*steps, step], others)

    def _is_wide_open(self, step: Step, start: Shape) -> bool:
        """Whether a step leaves much to choose from: half of the shapes, with most of those on its side."""
        group = self._groups[step.group]
        return 2 * len(group) >= len(self._scene) and 2 * len(step.candidates(start, group)) > len(group)

    def _survives_misreading(self, target: Shape, steps: list[Step]) -> bool:
        return any(followed(self._scene[0], misread, self._scene) is target for misread in _misread(steps))

    def _is_well_hidden(self, target: Shape, steps: list[Step]) -> bool:
        first = self._scene[0]
        facts = cheap.Description(self._scene, first.color, first.kind, steps)
        # Steps lead inwards more often than not. Refusing every central target would mark the others.
        if target in cheap.central(facts) and self._rng.chance(0.8):
            return False
        # If the steps led most look-alikes of the first shape off the picture, they would give that shape away.
        alike = self._groups[first.color], self._groups[first.kind]
        return all(4 * len(facts.ends(shapes, steps)) >= 3 * len(shapes) for shapes in alike)


def _misread(steps: list[Step]) -> Iterator[list[Step]]:
    yield from (misread(steps) for misread in cheap.MISREADINGS.values())
    yield from (steps[:skipped] + steps[skipped + 1 :] for skipped in range(len(steps)))
    if len(steps) > 2:
        yield steps[-1:]
