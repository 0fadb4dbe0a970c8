"""Visual grounding, rewarded as in Visual-RFT."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isqrt
from string import ascii_uppercase
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.vision import shapes as cheap
from rlvr_generators.task import Draft, Task
from rlvr_generators.vision.describing import Describer
from rlvr_generators.vision.drawing import COLORS, KINDS, SIDE, WHITE, canvas, draw
from rlvr_generators.vision.layouts import Layout, Look, Scene
from rlvr_generators.vision.scenes import GAP, Shape, Step
from rlvr_verifiers.rules.vision.shapes import ShapeGroundingChecker

_CROWD = 12
"""From this many shapes, there are enough for every word to matter in a description of two steps or more."""
_SCENES_OF_A_LAYOUT = 40
_SCENES_OF_THE_FIRST_RANK = 800
"""Low ranks are far easier to arrange, and would prevail if a search gave up its rank sooner."""
_TRIES = 1_500
"""Scenes drawn in search of such a description. Some knobs allow none."""


@dataclass(frozen=True)
class ShapeGrounding(Task):
    """Give the bounding box of the one shape in a picture that a description picks out."""

    revision = 2
    example = "[x1, y1, x2, y2]"
    measure_name = "shapes times sentences in the description"
    partial_credit = "the intersection over union"
    deliberate_distractors = "the shapes that the description does not lead through"
    image_size = (SIDE, SIDE)
    levels = LevelTable(shapes=(2, 5, 20, 22, 24, 25, 28, 33, 40, 52), relations=(0, 0, 2, 2, 2, 3, 3, 4, 5, 6))

    shapes: int = knob("shapes in the picture", low=2, high=52)
    relations: int = knob("steps from the shape that is named to the one that is asked for", low=0, high=8)
    iou: float = knob("the intersection over union that counts as correct", low=0.3, high=0.95, default=0.5)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        shapes = given.get("shapes", max(self.shapes, 2 * given.get("relations", 0) + 2))
        return {"shapes": shapes, "relations": min(self.relations, shapes // 2 - 1)}

    def validate(self) -> None:
        if self.shapes < 2 * self.relations + 2:
            raise ValueError(f"{self.relations} relations need at least {2 * self.relations + 2} shapes")

    def generate(self, rng: Rng) -> Draft:
        scene, chain, steps = self._described_scene(rng)
        names = ascii_uppercase[: len(chain)]
        sentences = [f"A is the {chain[0].color} {chain[0].kind}.", *map(Step.sentence, steps, names[1:], names)]
        pixels = canvas(WHITE)
        for shape in scene:
            draw(pixels, shape.kind, COLORS[shape.color], shape.left, shape.top, shape.side)
        return Draft(
            question=self._question(sentences, names[-1]),
            identity=(sorted(scene), chain[0], steps),
            answer=str(list(chain[-1].box)),
            verifier=ShapeGroundingChecker(chain[-1].box, self.iou),
            measure=self.shapes * len(sentences),
            worked_steps=[
                f"{name} is the {shape.color} {shape.kind} around ({shape.left + shape.side // 2}, "
                f"{shape.top + shape.side // 2})."
                for name, shape in zip(names, chain, strict=True)
            ],
            image=pixels,
            facts=cheap.Description(sorted(scene), chain[0].color, chain[0].kind, steps),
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

    def _described_scene(self, rng: Rng) -> tuple[list[Shape], list[Shape], list[Step]]:
        """The shapes, those that the description leads through, and its steps."""
        is_crowded = self.shapes >= max(_CROWD, 4 * self.relations) and self.relations > 1
        # Of the target in its group, by distance from the shape before. Later ones can seldom be arranged.
        ranks = range(2, max(2, min(self.shapes // 3, 4 + self.shapes // 6)) + 1)
        rank = rng.choice(ranks)
        for attempt in self.attempts(3_000):
            if attempt % _SCENES_OF_A_LAYOUT == 0:
                layout, (named, looks) = Layout(self._places(rng)), self._looks(rng)
                if attempt >= _SCENES_OF_THE_FIRST_RANK:
                    rank = rng.choice(ranks)
            if is_crowded and attempt < _TRIES:
                found = Describer.around_an_ending(layout, looks, named, self.relations, rank, rng)
            else:
                found = Describer(Scene(layout, rng.shuffled(looks)), named, self.relations, False, rng).search()
            if found:
                break
        assert found
        scene = [Shape(*look, *place[2:]) for look, place in zip(found.looks, layout.places, strict=True)]
        return scene, [scene[at] for at in found.chain], found.steps

    def _looks(self, rng: Rng) -> tuple[Look, list[Look]]:
        """The named shape's look, which is not among the others. Two colors and two kinds make each group large."""
        (color, other_color), (kind, other_kind) = rng.sample(list(COLORS), 2), rng.sample(KINDS, 2)
        cycle = [(color, other_kind), (other_color, kind)] * 2 + [(other_color, other_kind)]
        return (color, kind), rng.shuffled((rng.shuffled(cycle) * self.shapes)[: self.shapes])

    def _places(self, rng: Rng) -> list[Shape]:
        largest = min(130, isqrt(2 * SIDE**2 // (5 * self.shapes)))
        places: list[Shape] = []
        for _ in self.attempts(10_000):
            side = rng.between(2 * largest // 3, largest)
            place = Shape("", "", rng.between(GAP, SIDE - GAP - side), rng.between(GAP, SIDE - GAP - side), side)
            if all(map(place.is_clear_of, places)):
                places.append(place)
            if len(places) == self.shapes:
                break
        return places

    def invariant(self, identity: Any) -> object:
        """Each shape's size, and how far it is from the two middle lines of the picture."""
        return sorted(
            (side, *sorted(abs(2 * edge + side - SIDE) for edge in (left, top)))
            for _, _, left, top, side in identity[0]
        )

    def disguise(self, identity: Any, rng: Rng) -> object:
        colors, is_turned = dict(zip(COLORS, rng.shuffled(COLORS), strict=True)), rng.chance(0.5)

        def moved(shape: Shape) -> Shape:
            left, top = SIDE - shape.side - shape.left, shape.top
            return Shape(colors[shape.color], shape.kind, *((top, left) if is_turned else (left, top)), shape.side)

        return sorted(map(moved, identity[0])), moved(identity[1]), identity[2]

    def strategies(self) -> Sequence[Strategy]:
        return cheap.strategies()
