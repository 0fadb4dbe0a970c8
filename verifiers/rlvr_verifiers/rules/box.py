"""A bounding box, judged by its intersection over union with the true one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.numbers import read_number
from rlvr_verifiers.reading.unmarked import last_line
from rlvr_verifiers.verdict import Wrong
from rlvr_verifiers.verifier import Verifier

# The digits of labels, as in x1, x_{1} and bbox_2d, are no coordinates.
_NUMBER = re.compile(r"(?<![\w.])(?<!_\{)-?\d++(?:\.\d++)?(?:[eE][+-]?\d++)?", re.ASCII)
_LIST = re.compile(r"\[[^\[\]]*+\]")


@dataclass(frozen=True)
class Box(Verifier):
    kind = "box"

    edges: tuple[int, int, int, int]
    """Left, top, right and bottom."""
    threshold: float

    def validate(self) -> None:
        if not (_area(self.edges) and 0 < self.threshold <= 1):
            raise ValueError("the box must have an area, and the threshold must be above 0 and at most 1")

    def find_unmarked(self, text: str) -> str:
        """The last line with a number, or the list that ends there, which JSON may spread over lines."""
        lists = [found for found in _LIST.finditer(text) if _NUMBER.search(found[0])]
        if lists and "\n" in lists[-1][0] and not _NUMBER.search(text, lists[-1].end()):
            return ",".join(found[0] for found in lists if "\n" in found[0])
        return next((line for line in reversed(text.splitlines()) if _NUMBER.search(line)), last_line(text))

    def check(self, answer: str) -> bool:
        numbers = [found[0] for found in islice(_NUMBER.finditer(without_markup(answer)), 5)]
        if len(numbers) != 4:
            raise Wrong("Give one box, as four numbers: its left, top, right and bottom edges.")
        given = list(map(read_number, numbers))
        if not _area(given):
            raise Wrong("The right edge must be greater than the left, and the bottom greater than the top.")
        pairs = list(zip(given, map(Fraction, self.edges), strict=True))
        shared = _area([max(pair) for pair in pairs[:2]] + [min(pair) for pair in pairs[2:]])
        overlap = shared / (_area(given) + _area(self.edges) - shared)
        if overlap < Fraction(str(self.threshold)):
            raise Wrong(f"The intersection over union is under {self.threshold:g}.", float(overlap))
        return True


def _area(edges: Sequence[Fraction | int]) -> Fraction:
    left, top, right, bottom = edges
    return Fraction(max(0, right - left) * max(0, bottom - top))
