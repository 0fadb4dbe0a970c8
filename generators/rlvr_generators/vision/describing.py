"""Search, backwards from the target, for steps that lead to it from a named shape and that need every word."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.vision import shapes as cheap
from rlvr_generators.vision.drawing import COLORS
from rlvr_generators.vision.endings import ending
from rlvr_generators.vision.layouts import Layout, Look, Scene
from rlvr_generators.vision.scenes import DIRECTIONS, SIDEWAYS, UPRIGHT, Step

_VISITS_A_STEP = 6
"""A search gives up on its scene after this many partial chains for each step that is wanted."""
_DEALS = 16
"""An ending takes long to find, so it is tried with several deals of the looks within its group."""
_CROWDED = 3
"""With more places than this that lead to one shape, there is seldom a description that fits only one of them."""


class Described(NamedTuple):
    looks: list[Look]
    chain: list[int]
    """The shapes on the way, none of them twice."""
    steps: list[Step]


class Describer:
    """The chain's first shape gets the `named` look. Unless it `is_strict`, any steps do that the eye can follow."""

    def __init__(self, scene: Scene, named: Look, length: int, is_strict: bool, rng: Rng) -> None:
        self._scene, self._named, self._length, self._is_strict, self._rng = scene, named, length, is_strict, rng
        # The farthest shape is the same from most places, so a step to it would make those before it needless.
        self._relations = ("nearest", *DIRECTIONS) if is_strict else ("nearest", "farthest", *DIRECTIONS)
        self._visits_left = _VISITS_A_STEP * length

    @classmethod
    def around_an_ending(
        cls, layout: Layout, looks: list[Look], named: Look, length: int, rank: int, rng: Rng
    ) -> Described | None:
        """Deals the looks so that the target has this rank in the last step's group, if the direction is ignored."""
        part = rng.below(2)
        inside = [look for look in looks if look[part] != named[part]]
        outside = [look for look in looks if look[part] == named[part]]
        if not (end := ending(layout, len(inside), rank, rng)):
            return None
        step = Step(inside[0][part], end.direction)
        rivals = set(layout.sources(end.direction, end.target, end.group)) - {end.start}
        for _ in range(_DEALS):
            members, others = rng.shuffled(inside), outside.copy()
            scene = Scene(layout, [(members if at in end.group else others).pop() for at in range(len(looks))])
            for found in cls(scene, named, length, True, rng)._extended([end.start, end.target], [step], rivals):
                return found
        return None

    def search(self) -> Described | None:
        return next(self._extended([self._rng.below(len(self._scene.looks))], [], set()), None)

    def _extended(self, chain: list[int], steps: list[Step], rivals: set[int]) -> Iterator[Described]:
        """The `rivals` lead where the chain's first shape does, so its description must fit none of them."""
        scene = self._scene
        if len(steps) == self._length:
            if self._is_strict and self._is_passed_over(chain[0], steps[-1], *chain[-2:]):
                return
            if any(word in self._named for at in rivals for word in scene.looks[at]):
                return
            looks = [self._named if at == chain[0] else look for at, look in enumerate(scene.looks)]
            if self._is_sound(Scene(scene.layout, looks), chain, steps):
                yield Described(looks, chain, steps)
            return
        names = [name for name in scene.looks[chain[0]] if rivals.isdisjoint(scene.groups[name])]
        self._visits_left -= bool(names)
        for step in self._rng.shuffled(self._steps_before(steps, names)):
            sources = scene.sources(step, chain[0])
            if self._is_strict and len(sources) > _CROWDED:
                continue
            for start in self._rng.shuffled(sources):
                if self._visits_left < 0:
                    return
                if start not in chain and scene.is_clear(start, step, chain[0]):
                    if self._is_strict and scene.reading(start, steps[0]) == chain[1]:
                        continue  # The new step would be needless.
                    others = set(sources) - {start} if self._is_strict else set()
                    yield from self._extended([start, *chain], [step, *steps], others)

    def _steps_before(self, steps: list[Step], names: list[str]) -> list[Step]:
        """The first step of a strict description brings the kinds of word that the later ones lack."""
        relations: Sequence[str] = self._relations
        if self._is_strict and len(steps) + 1 == self._length:
            if len(are_colors := {group in COLORS for group, _ in steps}) == 1:
                names = [name for name in names if (name in COLORS) not in are_colors]
            for axis in (SIDEWAYS, UPRIGHT):
                if not any(relation in axis for _, relation in steps):
                    relations = axis
        return [Step(name, relation) for name in names for relation in relations]

    def _is_passed_over(self, place: int, step: Step, start: int, target: int) -> bool:
        """Such a place must keep its look, or the target's rank would fall."""
        distance = self._scene.layout.distances[start]
        return place in self._scene.groups[step.group] and distance[place] < distance[target]

    def _is_sound(self, scene: Scene, chain: list[int], steps: list[Step]) -> bool:
        """The first shape's new look moves it between groups, so the steps are read again."""
        for start, step, target in zip(chain, steps, chain[1:], strict=False):
            if not scene.is_clear(start, step, target):
                return False
        if not self._is_strict:
            return True
        if any(scene.followed(chain[0], misread) == chain[-1] for misread in _misread(steps)):
            return False
        # If the steps led most look-alikes of the first shape off the picture, they would give that shape away.
        alike = [scene.groups[name] for name in self._named]
        return all(3 * sum(scene.followed(at, steps) is None for at in group) <= len(group) for group in alike)


def _misread(steps: list[Step]) -> Iterator[list[Step]]:
    yield from (misread(steps) for misread in cheap.MISREADINGS.values())
    yield from (steps[:skipped] + steps[skipped + 1 :] for skipped in range(len(steps)))
    if len(steps) > 2:
        yield steps[-1:]
