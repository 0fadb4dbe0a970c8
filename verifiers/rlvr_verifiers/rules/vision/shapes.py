"""A bounding box, judged by its intersection over union with the true one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading import doubts
from rlvr_verifiers.reading.number_lists import groupings
from rlvr_verifiers.reading.numbers import UNSIGNED, read_number
from rlvr_verifiers.reading.unmarked import last_line
from rlvr_verifiers.verdict import Wrong

# The digits of labels, as in x1, x_{1} and bbox_2d, are no coordinates.
_NUMBER = re.compile(rf"(?<![\w.])(?<!_\{{)-?{UNSIGNED}", re.ASCII)
_CLAUSE_BREAK = re.compile(r"""[.,;] (?!["'])|\b(?:but|so|is)\b(?! not)|:(?<!["']:) """)
_ELSEWHERE = re.compile(rf"{doubts.DOUBT_WORD.pattern}|\b(?:outside|except|other than)\b", re.IGNORECASE)
_LIST = re.compile(r"\[[^\[\]]*+\]")


@dataclass(frozen=True)
class ShapeGroundingChecker(TextVerifier):
    kind = "box"

    edges: tuple[int, int, int, int]
    """Left, top, right and bottom."""
    threshold: float

    def validate(self) -> None:
        if not (_area(self.edges) and 0 < self.threshold <= 1):
            raise ValueError("the box must have an area, and the threshold must be above 0 and at most 1")

    def find_unmarked(self, text: str) -> str:
        """The numbers of the last line with any and their clause, or a list that JSON spreads over lines."""
        lists = [found for found in _LIST.finditer(text) if _NUMBER.search(found[0])]
        if lists and "\n" in lists[-1][0] and not _NUMBER.search(text, lists[-1].end()):
            return ",".join(found[0] for found in lists if "\n" in found[0])
        for line in reversed(text.splitlines()):
            if numbers := list(_NUMBER.finditer(line)):
                return line[_clause_start(line, numbers[0].start()) : numbers[-1].end()]
        return last_line(text)

    def check(self, answer: str) -> bool:
        given = _read_edges(answer)
        if not _area(given):
            raise Wrong("The right edge must be greater than the left, and the bottom greater than the top.")
        pairs = list(zip(given, map(Fraction, self.edges), strict=True))
        shared = _area([max(pair) for pair in pairs[:2]] + [min(pair) for pair in pairs[2:]])
        overlap = shared / (_area(given) + _area(self.edges) - shared)
        if overlap < Fraction(str(self.threshold)):
            raise Wrong(f"The intersection over union is under {self.threshold:g}.", float(overlap))
        return True


def _clause_start(text: str, position: int) -> int:
    return max((found.end() for found in _CLAUSE_BREAK.finditer(text, 0, position)), default=0)


def _read_edges(answer: str) -> list[Fraction]:
    """Words may stand around the numbers, as in JSON with a label, unless they cast doubt on them."""
    for text in groupings(answer):
        numbers = list(islice(_NUMBER.finditer(text), 5))
        if len(numbers) != 4:
            continue
        start, end = numbers[0].start(), numbers[-1].end()
        context = doubts.context_of(text, start, end)
        if (
            _ELSEWHERE.search(text, _clause_start(text, start))
            or doubts.is_denied(context, names_a_fault=False)
            or doubts.is_refused(context, is_marked=False)
            or doubts.is_unfinished(context)
        ):
            raise Wrong("The answer does not commit to that box.")
        return [read_number(found[0]) for found in numbers]
    raise Wrong("Give one box, as four numbers: its left, top, right and bottom edges.")


def _area(edges: Sequence[Fraction | int]) -> Fraction:
    left, top, right, bottom = edges
    return Fraction(max(0, right - left) * max(0, bottom - top))
