"""Visual grounding, rewarded as in Visual-RFT."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import isqrt
from string import ascii_uppercase
from typing import Any, NamedTuple

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vision.drawing import COLORS, KINDS, SIDE, WHITE, canvas, draw
from rlvr_verifiers.rules.vision.shapes import ShapeGroundingChecker

_GAP = 6
"""Pixels between any two shapes, and by which a shape must be to one side of another."""
_DIRECTIONS = {"to the left of": (0, -1), "to the right of": (0, 1), "above": (1, -1), "below": (1, 1)}


class Shape(NamedTuple):
    color: str
    kind: str
    left: int
    top: int
    side: int

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.left + self.side, self.top + self.side

    def offset(self, other: "Shape", axis: int) -> int:
        """From the other's center to this one's, in half pixels."""
        return 2 * (self.box[axis] - other.box[axis]) + self.side - other.side

    def is_clear_of(self, other: "Shape") -> bool:
        return max(abs(self.offset(other, axis)) for axis in (0, 1)) >= self.side + other.side + 2 * _GAP


class Step(NamedTuple):
    """Leads from one shape to the next."""

    group: str
    """A color or a kind."""
    relation: str
    """A direction, "nearest" or "farthest"."""

    def sentence(self, name: str, previous: str) -> str:
        noun = f"{self.group} shape" if self.group in COLORS else self.group
        if self.relation in _DIRECTIONS:
            return f"{name} is the nearest {noun} {self.relation} {previous}."
        return f"{name} is the {noun} {'nearest to' if self.relation == 'nearest' else 'farthest from'} {previous}."

    def target(self, start: Shape, scene: list[Shape]) -> Shape | None:
        """None unless there is a choice, and the eye can make it without measuring."""
        group = [shape for shape in scene if self.group in (shape.color, shape.kind) and shape != start]
        if self.relation in _DIRECTIONS:
            axis, sign = _DIRECTIONS[self.relation]
            # Whatever could be thought to lie on that side is a rival, but the target must lie wholly there.
            group = [shape for shape in group if sign * shape.offset(start, axis) > -4 * _GAP]
        if len(group) < 2:
            return None
        squares = {shape: shape.offset(start, 0) ** 2 + shape.offset(start, 1) ** 2 for shape in group}
        best, rival = sorted(group, key=squares.__getitem__, reverse=self.relation == "farthest")[:2]
        near, far = sorted((squares[best], squares[rival]))
        if 16 * far < 25 * near:  # The distances differ by less than a quarter.
            return None
        if self.relation in _DIRECTIONS and sign * best.offset(start, axis) < best.side + start.side + 2 * _GAP:
            return None
        return best


@dataclass(frozen=True)
class ShapeGrounding(Task):
    """Give the bounding box of the one shape in a picture that a description picks out."""

    example = "[x1, y1, x2, y2]"
    measure_name = "shapes times sentences in the description"
    partial_credit = "the intersection over union"
    image_size = (SIDE, SIDE)
    levels = LevelTable(shapes=(2, 5, 6, 9, 11, 14, 17, 20, 24, 30), relations=(0, 0, 1, 1, 2, 2, 3, 4, 5, 6))

    shapes: int = knob("shapes in the picture", low=2, high=40)
    relations: int = knob("steps from the shape that is named to the one that is asked for", low=0, high=8)
    iou: float = knob("the intersection over union that counts as correct", low=0.3, high=0.95, default=0.5)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        shapes = given.get("shapes", max(self.shapes, 2 * given.get("relations", 0) + 2))
        return {"shapes": shapes, "relations": min(self.relations, shapes // 2 - 1)}

    def validate(self) -> None:
        if self.shapes < 2 * self.relations + 2:
            raise ValueError(f"{self.relations} relations need at least {2 * self.relations + 2} shapes")

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            scene = self._scene(rng)
            chain, steps = self._chain(rng, scene)
            if len(steps) == self.relations:
                break
        names = ascii_uppercase[: len(chain)]
        sentences = [f"A is the {scene[0].color} {scene[0].kind}.", *map(Step.sentence, steps, names[1:], names)]
        pixels = canvas(WHITE)
        for shape in scene:
            draw(pixels, shape.kind, COLORS[shape.color], shape.left, shape.top, shape.side)
        return Draft(
            question=self._question(sentences, names[-1]),
            identity=(sorted(scene), scene[0], steps),
            answer=str(list(chain[-1].box)),
            verifier=ShapeGroundingChecker(chain[-1].box, self.iou),
            measure=self.shapes * len(sentences),
            worked_steps=[
                f"{name} is the {shape.color} {shape.kind} around ({shape.left + shape.side // 2}, "
                f"{shape.top + shape.side // 2})."
                for name, shape in zip(names, chain, strict=True)
            ],
            image=pixels,
        )

    def _question(self, sentences: list[str], last: str) -> str:
        rules = " Distances are between the centers of bounding boxes. Each letter names another shape."
        return (
            f"The picture shows colored shapes. It is {SIDE} pixels wide and {SIDE} high. Its top left corner is "
            f"(0, 0); x grows to the right and y grows downward.{rules * bool(self.relations)}\n\n"
            + "\n".join(sentences)
            + f"\n\nGive the bounding box of {last} in pixels: its left, top, right and bottom edges, in that order. "
            f"It is correct if its intersection over union with the true box is at least {self.iou:g}."
        )

    def _scene(self, rng: Rng) -> list[Shape]:
        """No other shape looks like the first. Colors and kinds are few, so that many look partly like it."""
        variety = min(len(KINDS), 2 + self.shapes // 8)
        named, *others = product(rng.sample(list(COLORS), variety), rng.sample(KINDS, variety))
        largest = min(130, isqrt(2 * SIDE**2 // (5 * self.shapes)))
        scene: list[Shape] = []
        for _ in self.attempts(10_000):
            side = rng.between(2 * largest // 3, largest)
            left, top = (rng.between(_GAP, SIDE - _GAP - side) for _ in range(2))
            shape = Shape(*(rng.choice(others) if scene else named), left, top, side)
            if all(map(shape.is_clear_of, scene)):
                scene.append(shape)
            if len(scene) == self.shapes:
                break
        return scene

    def _chain(self, rng: Rng, scene: list[Shape]) -> tuple[list[Shape], list[Step]]:
        """As far as it gets from the first shape, without coming back to one."""
        groups = sorted({group for shape in scene for group in (shape.color, shape.kind)})
        options = [Step(*pair) for pair in product(groups, ("nearest", "farthest", *_DIRECTIONS))]
        chain, steps = [scene[0]], list[Step]()
        for _ in range(self.relations):
            for step in rng.shuffled(options):
                if (target := step.target(chain[-1], scene)) and target not in chain:
                    chain.append(target)
                    steps.append(step)
                    break
            else:
                break
        return chain, steps
