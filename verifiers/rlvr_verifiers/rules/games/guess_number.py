"""A secret number, to be guessed."""

from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.numbers import read_integer
from rlvr_verifiers.reading.prose import last_number
from rlvr_verifiers.verdict import Wrong, quoted


@dataclass(frozen=True)
class GuessNumberChecker(TextVerifier):
    kind = "guess_number"
    is_game = True
    many_answers = False
    optional_fields = ("question", "strict")

    low: int
    high: int
    secret: int
    max_turns: int
    strict: bool = False
    """Whether a wrong guess loses at once if a reply to it could leave more numbers than halving can settle."""

    def validate(self) -> None:
        if not self.low <= self.secret <= self.high or self.max_turns < 1:
            raise ValueError("the secret must lie in the range, and a turn must be allowed")

    def find_unmarked(self, text: str) -> str:
        return last_number(text)

    def read_guess(self, answer: str) -> int:
        if not self.low <= (guess := read_integer(answer)) <= self.high:
            raise Wrong(f"{quoted(answer)} is outside the range.")
        return guess

    def check(self, answer: str) -> bool:
        if self.read_guess(answer) != self.secret:
            raise Wrong("The number was not found.")
        return True
