"""Find an answer that has a box for each of its parts."""

import re

from rlvr_verifiers.math.finding.commitment import is_tentative
from rlvr_verifiers.math.finding.doubts import DISOWNED, NEAR, SECOND_THOUGHT, is_denied
from rlvr_verifiers.math.finding.final import MAX_BOXES, is_example, labelled
from rlvr_verifiers.reading.marks import Mark, last_mark

_REPLACING = re.compile(
    r"\b(?:instead|rather|wrong|incorrect|slip|error|mistake|sorry|oops|guess|maybe|perhaps|might|could be"
    r"|alternatively|otherwise|at first|correct (?:one|answer|value)|no,)",
    re.IGNORECASE,
)


def boxed_parts(text: str, count: int) -> str | None:
    """All the boxes as one list, if they hold just `count` things, so that there is no room for a spare guess."""
    marks: list[Mark] = []
    while mark := last_mark(text[: marks[-1].start] if marks else text):
        if is_example(text, mark):
            break
        marks.append(mark)
        if len(marks) > MAX_BOXES or len({each.content.strip() for each in marks}) > count or _is_doubted(text, mark):
            return None
    marks.reverse()
    if len(marks) > count:  # A summary repeats them.
        marks = list({mark.content.strip(): mark for mark in marks}.values())
    return ", ".join(labelled(text, mark) for mark in marks) if len(marks) == count else None


def _is_doubted(text: str, mark: Mark) -> bool:
    around = f"{text[max(0, mark.start - NEAR) : mark.start]} {text[mark.end : mark.end + NEAR]}"
    if not mark.content.strip() or SECOND_THOUGHT.search(around) or _REPLACING.search(around):
        return True
    is_disowned = DISOWNED.match(text, mark.end, mark.end + NEAR) is not None
    return is_disowned or is_denied(text, mark.start) or is_tentative(text, mark.start, mark.end)
