"""Search for steps that lead from a scene's named shape to another, and that need every word."""

from collections.abc import Iterator, Sequence
from itertools import product

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.vision import shapes as cheap
from rlvr_generators.vision.scenes import ANY, DIRECTIONS, Shape, Step

_VISITS_A_STEP = 4
"""A search gives up on its scene after this many partial chains for each step that is wanted."""
_PLENTY = 8
"""To ask for more shapes on one side would push the last step to the middle of the picture."""


class Layout(dict[tuple[int, str], list[int]]):
    """For a place and a relation, the places that it may lead to, the best first. Many scenes share one layout."""

    def __init__(self, places: list[Shape]) -> None:
        self.places = places
        self._numbers = {place: number for number, place in enumerate(places)}
        self.from_the_middle = sorted(range(len(places)), key=lambda at: cheap.MIDDLE.square_distance(places[at]))

    def __missing__(self, key: tuple[int, str]) -> list[int]:
        start, relation = key
        found = sorted(Step(ANY, relation).candidates(self.places[start], self.places), reverse=relation == "farthest")
        self[key] = [self._numbers[place] for _, place in found]
        return self[key]


class Describer:
    """It knows shapes by their places' numbers. Unless it `is_strict`, any steps will do that the eye can follow."""

    def __init__(self, layout: Layout, looks: list[tuple[str, str]], length: int, is_strict: bool, rng: Rng) -> None:
        self._layout, self._looks, self._length, self._is_strict, self._rng = layout, looks, length, is_strict, rng
        self._groups: dict[str, set[int]] = {}
        for place, look in enumerate(looks):
            for name in look:
                self._groups.setdefault(name, set()).add(place)
        # The farthest shape is the same from most places, so a step to it would make those before it needless.
        relations = ("nearest", *DIRECTIONS) if is_strict else ("nearest", "farthest", *DIRECTIONS)
        self._options = list(product(self._groups, relations))
        self._groups[ANY] = set(range(len(looks)))
        self._visits_left = _VISITS_A_STEP * length

    def search(self, first: int) -> tuple[list[int], list[Step]]:
        """The shapes on the way, none of them twice, and the steps. Both are empty if it finds none."""
        color, kind = self._looks[first]
        return next(self._extended([first], [], self._groups[color] ^ self._groups[kind]), ([], []))

    def _extended(
        self, chain: list[int], steps: list[Step], rivals: set[int]
    ) -> Iterator[tuple[list[int], list[Step]]]:
        """The `rivals` are the shapes that could be taken for the last of the chain."""
        if len(steps) == self._length:
            yield chain, steps
            return
        self._visits_left -= 1
        start, is_strict_end = chain[-1], self._is_strict and len(steps) + 1 == self._length
        for name, relation in self._rng.shuffled(self._options):
            if self._visits_left < 0:
                return
            if is_strict_end and not self._is_wide_open(start, name, relation):
                continue
            target = self._reading(start, name, relation)
            if target is None or target in chain:
                continue
            # A reader who took a rival for the shape before must not be led to the right one all the same.
            near_first = filter(rivals.__contains__, self._layout[target, "nearest"] if self._is_strict else ())
            if any(self._reading(rival, name, relation) == target for rival in near_first):
                continue
            longer = [*steps, Step(name, relation)]
            if self._is_clear(start, longer[-1]) and (
                not is_strict_end or self._is_well_hidden(chain[0], longer, target)
            ):
                yield from self._extended([*chain, target], longer, self._groups[name] - {target})

    def _reading(self, start: int, name: str, relation: str) -> int | None:
        return next(filter(self._groups[name].__contains__, self._layout[start, relation]), None)

    def _followed(self, start: int, steps: Sequence[Step]) -> int | None:
        for step in steps:
            if (reached := self._reading(start, *step)) is None:
                return None
            start = reached
        return start

    def _is_clear(self, start: int, step: Step) -> bool:
        places = self._layout.places
        return step.is_clear(places[start], [places[at] for at in self._groups[step.group] if at != start])

    def _is_wide_open(self, start: int, name: str, relation: str) -> bool:
        """Whether a step leaves much to choose from: half of the shapes, with most or plenty of those on its side."""
        group = self._groups[name]
        if 2 * len(group) < len(self._looks):
            return False
        return 2 * len(group.intersection(self._layout[start, relation])) > min(len(group), 2 * _PLENTY)

    def _is_well_hidden(self, first: int, steps: list[Step], target: int) -> bool:
        if any(self._followed(first, misread) == target for misread in _misread(steps)):
            return False
        # Steps lead inwards more often than not. Refusing every central target would mark the others.
        ranked = [at for at in self._layout.from_the_middle if at in self._groups[steps[-1].group]]
        if self._rng.below(2 * len(ranked) // 3) > ranked.index(target):
            return False
        # If the steps led most look-alikes of the first shape off the picture, they would give that shape away.
        alike = [self._groups[name] for name in self._looks[first]]
        return all(4 * sum(self._followed(at, steps) is None for at in group) <= len(group) for group in alike)


def _misread(steps: list[Step]) -> Iterator[list[Step]]:
    yield from (misread(steps) for misread in cheap.MISREADINGS.values())
    yield from (steps[:skipped] + steps[skipped + 1 :] for skipped in range(len(steps)))
    if len(steps) > 2:
        yield steps[-1:]
