"""A meeting's length in minutes, and every time at which it can start."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.words import split_words
from rlvr_verifiers.verdict import Wrong

_TIME = re.compile(r"(?<![0-9])([0-9]{1,2})(?::| : |\{:\})([0-9]{2})(?![0-9])")
_FILLERS = frozenset({"minutes", "min", "at", "and", "or", "starting", "start", "starts", "times", "length"})


@dataclass(frozen=True)
class MeetingScheduleChecker(TextVerifier):
    kind = "meeting"
    many_answers = False

    minutes: int
    starts: Sequence[int]
    """In minutes after midnight."""

    def validate(self) -> None:
        if self.minutes < 1 or not self.starts:
            raise ValueError("there must be a length and a start")

    def check(self, answer: str) -> bool:
        text = without_markup(answer)
        rest = [word for word in split_words(_TIME.sub(" ", text)) if word not in _FILLERS]
        if rest != [str(self.minutes)]:
            raise Wrong("The answer must give the longest length in minutes, and then times such as 09:30.")
        if {60 * int(hour) + int(minute) for hour, minute in _TIME.findall(text)} != set(self.starts):
            raise Wrong("A start time is missing or does not belong.")
        return True
