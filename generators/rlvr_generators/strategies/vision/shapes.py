"""Finding a shape from only part of its description."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Family, Strategy
from rlvr_generators.vision.drawing import COLORS, KINDS, SIDE
from rlvr_generators.vision.scenes import ANY, DIRECTIONS, SIDEWAYS, UPRIGHT, Shape, Step, followed

MIDDLE = Shape("", "", SIDE // 2, SIDE // 2, 0)


def _without(words: Container[str], steps: Sequence[Step], since: int = 0) -> list[Step]:
    """The steps, with these groups and directions left out from some step on."""
    blurred = [Step(ANY if group in words else group, "nearest" if way in words else way) for group, way in steps]
    return [*steps[:since], *blurred[since:]]


MISREADINGS: dict[str, Callable[[Sequence[Step]], list[Step]]] = {
    "left and right": partial(_without, SIDEWAYS),
    "above and below": partial(_without, UPRIGHT),
    "the colors in the steps": partial(_without, COLORS),
    "the kinds in the steps": partial(_without, KINDS),
    "the directions": partial(_without, DIRECTIONS),
    "the last step's direction": partial(_without, DIRECTIONS, since=-1),
    "the colors and kinds in the steps": partial(_without, (*COLORS, *KINDS)),
    "the last step's color or kind": partial(_without, (*COLORS, *KINDS), since=-1),
}
_ORDINALS = (
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
)


class Description(NamedTuple):
    scene: Sequence[Shape]
    color: str
    kind: str
    steps: Sequence[Step]

    def named(self, *groups: str) -> list[Shape]:
        return [shape for shape in self.scene if all(map(shape.is_in, groups))]

    @property
    def start(self) -> Shape:
        return self.named(self.color, self.kind)[0]

    @property
    def last_group(self) -> list[Shape]:
        return self.named(self.steps[-1].group if self.steps else self.kind)

    def ends(self, starts: Sequence[Shape], steps: Sequence[Step]) -> list[Shape]:
        return [end for start in starts if (end := followed(start, steps, self.scene))]


Shortlist = Callable[[Description], Sequence[Shape]]


def strategies() -> list[Strategy]:
    """Each makes a list of shapes, and takes one of them at random."""
    omissions: dict[str, Shortlist] = {
        "take any shape of the last group": lambda facts: facts.last_group,
        "use the last sentence alone": lambda facts: facts.ends(facts.scene, facts.steps[-1:]),
        "use the last two sentences alone": _last_two_sentences,
        "ignore the first sentence": lambda facts: facts.ends(facts.scene, facts.steps),
        "ignore the first shape's color": lambda facts: facts.ends(facts.named(facts.kind), facts.steps),
        "ignore the first shape's kind": lambda facts: facts.ends(facts.named(facts.color), facts.steps),
        "ignore the first step": lambda facts: facts.ends([facts.start], facts.steps[1:]),
        "ignore which is nearest in the last step": _any_on_that_side,
        **{f"ignore {name}": partial(_misread, misread) for name, misread in MISREADINGS.items()},
    }
    habits: dict[str, Shortlist] = {
        "where the last step leads most often": _most_often,
        "the last group's nearest to the first shape": lambda facts: _nearest(facts.start, facts.last_group),
        "the last group's second from the first shape": lambda facts: _nearest(facts.start, facts.last_group, 2)[-1:],
        "the second-nearest shape to the first": lambda facts: _nearest(facts.start, facts.scene, 2)[-1:],
        "the group's second-nearest in each step": partial(_in_place, 2, 0),
        **{
            f"the group's {ordinal}-nearest in the last step": partial(_in_place, rank, -1)
            for rank, ordinal in enumerate(_ORDINALS, 2)
        },
        **{
            f"the {ordinal}-nearest of all shapes on the last step's side": partial(_in_place_on_that_side, rank)
            for rank, ordinal in enumerate(_ORDINALS[:4], 2)
        },
        "where the last step leads farthest within its group": _longest_step,
        **{
            f"where the last step crosses the {ordinal}widest gap in its group": partial(_past_a_gap, rank)
            for rank, ordinal in enumerate(("", "second-", "third-"))
        },
        "add up the directions, with a usual length for each step": _by_dead_reckoning,
        "the last group's third from the first shape": lambda facts: _nearest(facts.start, facts.last_group, 3)[-1:],
        "the last group's nearest to the middle": lambda facts: _nearest(MIDDLE, facts.last_group),
        "one of the last group's four nearest to the middle": lambda facts: _nearest(MIDDLE, facts.last_group, 4),
        "take the last step from the middle": lambda facts: facts.ends([MIDDLE], facts.steps[-1:]),
    }
    families: dict[Family, dict[str, Shortlist]] = {"omission": omissions, "surface": habits}
    return [
        Strategy(name, family, partial(_box, shortlist))
        for family, shortlists in families.items()
        for name, shortlist in shortlists.items()
    ]


def _box(shortlist: Shortlist, facts: Description, rng: Rng) -> str:
    return str(list(rng.choice(shortlist(facts) or facts.last_group).box))


def _misread(misread: Callable[[Sequence[Step]], list[Step]], facts: Description) -> list[Shape]:
    return facts.ends([facts.start], misread(facts.steps))


def _last_two_sentences(facts: Description) -> list[Shape]:
    return facts.ends(facts.named(facts.steps[-2].group if len(facts.steps) > 1 else facts.kind), facts.steps[-1:])


def _any_on_that_side(facts: Description) -> list[Shape]:
    before = facts.ends([facts.start], facts.steps[:-1])
    return [shape for step in facts.steps[-1:] for _, shape in step.candidates(before[0], facts.scene)]


def _in_place_on_that_side(rank: int, facts: Description) -> list[Shape]:
    [before] = facts.ends([facts.start], facts.steps[:-1])
    found = [each for step in facts.steps[-1:] for each in Step(ANY, step.relation).candidates(before, facts.scene)]
    return [shape for _, shape in sorted(found)[rank - 1 : rank]]


def _in_place(rank: int, since: int, facts: Description) -> list[Shape]:
    """From this step on, it reads no direction, and takes the shape of this rank by distance."""
    [shape] = facts.ends([facts.start], facts.steps[:since])
    for step in facts.steps[since:]:
        shape = _nearest(shape, facts.named(step.group), rank)[-1]
    return [shape]


def _most_often(facts: Description) -> list[Shape]:
    return [shape for shape, _ in Counter(facts.ends(facts.scene, facts.steps[-1:])).most_common(1)]


def _longest_step(facts: Description) -> list[Shape]:
    reached = [(start, end) for start in facts.last_group for end in facts.ends([start], facts.steps[-1:])]
    return [end for _, end in sorted(reached, key=lambda pair: pair[0].square_distance(pair[1]))[-1:]]


def _past_a_gap(rank: int, facts: Description) -> list[Shape]:
    """Of the shapes that the last step reaches within its group, one that is far from all those behind it."""
    group = facts.last_group

    def gap(end: Shape) -> int:
        return min(end.square_distance(start) for start in group if facts.steps[-1].candidates(start, [end]))

    reached = set(facts.ends(group, facts.steps[-1:])) if facts.steps else set()
    return sorted(sorted(reached), key=gap, reverse=True)[rank : rank + 1]


def _by_dead_reckoning(facts: Description) -> list[Shape]:
    corner = [facts.start.left, facts.start.top]
    for later, step in zip(reversed(range(len(facts.steps))), facts.steps, strict=True):
        axis, sign = DIRECTIONS.get(step.relation, (0, 0))
        corner[axis] = max(0, min(SIDE - facts.start.side, corner[axis] + sign * (60 if later else 130)))
    return _nearest(facts.start._replace(left=corner[0], top=corner[1]), facts.last_group)


def _nearest(place: Shape, shapes: Sequence[Shape], count: int = 1) -> list[Shape]:
    return sorted((shape for shape in shapes if shape != place), key=place.square_distance)[:count]
