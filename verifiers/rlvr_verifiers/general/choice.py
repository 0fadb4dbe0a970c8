"""The answer is one of several lettered options."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_uppercase

from rlvr_verifiers.general.asked import Asked
from rlvr_verifiers.math.finding.final import final_answer
from rlvr_verifiers.math.verifier import Math
from rlvr_verifiers.reading.choices import read_choice
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class Choice(Asked):
    """Takes the letter, the option's text, or both. `options` are lettered from A, and may be left out."""

    kind = "choice"
    many_answers = False
    optional_fields = ("value", "question")

    letter: str
    options: Sequence[str] = ()
    value: str = ""
    question: str = ""

    @property
    def letters(self) -> list[str]:
        return list(ascii_uppercase[: len(self.options) or None])

    def validate(self) -> None:
        if len(self.options) > len(ascii_uppercase):
            raise ValueError(f"there are over {len(ascii_uppercase)} options")
        if not self.letter or not set(self.letter) <= set(self.letters):
            raise ValueError(f"the answer must be a letter from A to {self.letters[-1]}, not {self.letter[:30]!r}")

    def find_answer(self, text: str, unmarked: bool) -> str | None:
        return final_answer(text, unmarked, wants_words=True)

    def check(self, answer: str) -> bool:
        if len(self.letter) > 1:
            return sorted(filter(str.isalpha, without_markup(answer).replace(" and ", ""))) == sorted(self.letter)
        with suppress(Wrong):
            if self.value and not read_choice(answer)[0] and Math(self.value).check(answer):
                return True
        bare = _folded(answer)
        letter, rest = (bare.upper(), "") if bare.upper() in self.letters else read_choice(answer)
        if letter not in self.letters:
            letter, rest = "", answer
        text = _folded(rest)
        named = [at for at, option in zip(self.letters, self.options, strict=False) if _folded(option) == text]
        if letter and rest and named and letter not in named:
            raise Wrong("The letter and the text name different options.")
        if not letter and len(named) != 1:
            raise Wrong("The answer must name exactly one option, by its letter.")
        return (letter or named[0]) == self.letter


def _folded(text: str) -> str:
    return " ".join(without_markup(text).casefold().split())
