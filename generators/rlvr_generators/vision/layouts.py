"""Places in a picture, known by their numbers, and where steps lead among them."""

from collections.abc import Sequence

from rlvr_generators.strategies.vision import shapes as cheap
from rlvr_generators.vision.scenes import ANY, DIRECTIONS, GAP, Shape, Step

Look = tuple[str, str]
"""A color and a kind."""


class Layout(dict[tuple[int, str], list[int]]):
    """For a place and a relation, the places that it may lead to, the best first. Many scenes share one layout."""

    def __init__(self, places: list[Shape]) -> None:
        self.places = places
        centers = [(2 * place.left + place.side, 2 * place.top + place.side) for place in places]
        self.distances = [[(x - u) * (x - u) + (y - v) * (y - v) for u, v in centers] for x, y in centers]
        """Their squares, in half pixels."""
        self.along = {name: [sign * center[axis] for center in centers] for name, (axis, sign) in DIRECTIONS.items()}
        """How far each center lies in each direction."""
        self._starts: dict[tuple[int, int], list[tuple[int, str, list[int]]]] = {}
        self._approaches: dict[tuple[int, str], list[tuple[int, list[int]]]] = {}
        self.from_the_middle = sorted(range(len(places)), key=lambda at: cheap.MIDDLE.square_distance(places[at]))

    def __missing__(self, key: tuple[int, str]) -> list[int]:
        start, relation = key
        if relation == "nearest":
            found = sorted(range(len(self.places)), key=self.distances[start].__getitem__)[1:]
        elif relation == "farthest":
            found = self[start, "nearest"][::-1]
        else:
            along = self.along[relation]
            found = [at for at in self[start, "nearest"] if along[at] > along[start]]
        self[key] = found
        return found

    def approaches(self, target: int, relation: str) -> list[tuple[int, list[int]]]:
        """Each place from which the relation may lead to the target, with the places that it would prefer."""
        if (target, relation) not in self._approaches:
            along = self.along.get(relation)
            starts = [at for at in self[target, "nearest"] if not along or along[at] < along[target]]
            self._approaches[target, relation] = [
                (at, (order := self[at, relation])[: order.index(target)]) for at in starts
            ]
        return self._approaches[target, relation]

    def sources(self, relation: str, target: int, group: set[int]) -> list[int]:
        """The places from which the relation leads to the target, of all in the group."""
        return [at for at, preferred in self.approaches(target, relation) if group.isdisjoint(preferred)]

    def starts(self, ahead: int, behind: int) -> list[tuple[int, str, list[int]]]:
        """Each place and direction with so many places on both sides, and those plainly behind it, nearest first."""
        if (ahead, behind) not in self._starts:
            found = self._starts[ahead, behind] = []
            for direction, along in self.along.items():
                for start in sorted(range(len(along)), key=along.__getitem__)[behind : len(along) - ahead]:
                    doubt = self.doubt(start, direction)
                    passed = [at for at in self[start, "nearest"] if along[at] <= doubt]
                    if len(passed) >= behind and len(self[start, direction]) >= ahead:
                        found.append((start, direction, passed))
        return self._starts[ahead, behind]

    def doubt(self, start: int, direction: str) -> int:
        """A center that is farther along than this could be thought to lie on that side of the start."""
        return self.along[direction][start] - 4 * GAP

    def is_wholly(self, target: int, direction: str, start: int) -> bool:
        along = self.along[direction]
        return along[target] - along[start] >= self.places[target].side + self.places[start].side + 2 * GAP


def is_clearly_less(near: int, far: int) -> bool:
    """Whether the distances with these squares differ by a quarter or more."""
    return 16 * far >= 25 * near


class Scene:
    """A layout with a look for each place."""

    def __init__(self, layout: Layout, looks: list[Look]) -> None:
        self.layout, self.looks = layout, looks
        self.groups = {ANY: set(range(len(looks)))}
        for place, look in enumerate(looks):
            for name in look:
                self.groups.setdefault(name, set()).add(place)

    def reading(self, start: int, step: Step) -> int | None:
        return next(filter(self.groups.get(step.group, set()).__contains__, self.layout[start, step.relation]), None)

    def followed(self, start: int, steps: Sequence[Step]) -> int | None:
        for step in steps:
            if (reached := self.reading(start, step)) is None:
                return None
            start = reached
        return start

    def sources(self, step: Step, target: int) -> list[int]:
        """The places from which the step leads to the target."""
        return self.layout.sources(step.relation, target, self.groups[step.group])

    def is_clear(self, start: int, step: Step, target: int) -> bool:
        """Whether the target has a rival in the step, and the eye can choose between them without measuring."""
        layout, group, relation = self.layout, self.groups[step.group], step.relation
        along = layout.along.get(relation)
        if along and not layout.is_wholly(target, relation, start):
            return False
        doubt = layout.doubt(start, relation) if along else 0
        for at in layout[start, "nearest" if along else relation]:
            if at in group and at != target and (not along or along[at] > doubt):
                best, second = layout.distances[start][target], layout.distances[start][at]
                return is_clearly_less(second, best) if relation == "farthest" else is_clearly_less(best, second)
        return False
