"""The answer is a name, a date or a few words, and any of several spellings is right."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.asked import Asked
from rlvr_verifiers.general.text import Text


@dataclass(frozen=True)
class ShortAnswer(Asked):
    """Equal as text to one of `answers`."""

    kind = "short_answer"

    answers: Sequence[str]
    question: str = ""

    def validate(self) -> None:
        if isinstance(self.answers, str) or not self.answers or not all(map(str.strip, self.answers)):
            raise ValueError("there must be a list of accepted answers, none of them empty")

    def check(self, answer: str) -> bool:
        return any(Text(accepted).check(answer) for accepted in self.answers)
