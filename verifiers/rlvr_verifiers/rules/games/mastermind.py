"""Mastermind: compare a guess with the secret code."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.unmarked import closing_run
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.verdict import Wrong, above_chance, quoted


@dataclass(frozen=True)
class MastermindChecker(TextVerifier):
    kind = "mastermind"
    is_game = True
    many_answers = False
    optional_fields = ("question", "openings", "strict")

    letters: str
    secret: str
    max_turns: int
    openings: Sequence[str] = ()
    """Guesses that the prompt shows with their feedback."""
    strict: bool = False
    """Whether a guess is valid only if it fits all the feedback so far."""

    def validate(self) -> None:
        if not (self.letters.isalpha() and self.letters.isupper() and self.secret and self.max_turns > 0):
            raise ValueError("there must be capital letters, a secret and at least one turn")
        if not set(self.secret) <= set(self.letters):
            raise ValueError("the secret uses other letters")
        if any(len(guess) != len(self.secret) or not set(guess) <= set(self.letters) for guess in self.openings):
            raise ValueError("an opening is not a possible code")

    def read_guess(self, answer: str) -> str:
        guess = "".join(read_words(answer)).upper()
        if len(guess) != len(self.secret) or not set(guess) <= set(self.letters):
            raise Wrong(f"{quoted(answer)} is not a possible code.")
        return guess

    def compare(self, guess: str) -> tuple[int, int]:
        """How many letters are exact, and how many are misplaced."""
        exact = sum(one == other for one, other in zip(guess, self.secret, strict=True))
        return exact, (Counter(guess) & Counter(self.secret)).total() - exact

    def feedback(self, guess: str) -> str:
        exact, misplaced = self.compare(guess)
        return f"{' '.join(guess)}: {exact} exact, {misplaced} misplaced."

    def find_unmarked(self, text: str) -> str:
        def is_letters(piece: str) -> bool:
            return piece.isupper() or len(piece.strip(",")) <= 1

        return closing_run(text, is_letters, multiline=False) or super().find_unmarked(text)

    def check(self, answer: str) -> bool:
        guess = self.read_guess(answer)
        if guess != self.secret:
            credit = above_chance(self.compare(guess)[0], len(guess), 1 / len(self.letters))
            raise Wrong("The code was not found.", credit)
        return True
