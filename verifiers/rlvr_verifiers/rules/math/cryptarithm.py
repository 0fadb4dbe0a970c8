"""Cryptarithms: any digits are right that make the sum true."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import pair_up, read_words
from rlvr_verifiers.verdict import Wrong

_DIGITS = frozenset("0123456789")


@dataclass(frozen=True)
class CryptarithmChecker(TextVerifier):
    kind = "cryptarithm"

    addends: Sequence[str]
    total: str
    givens: dict[str, int]

    @cached_property
    def letters(self) -> set[str]:
        return set("".join([*self.addends, self.total]).lower())

    def validate(self) -> None:
        if not self.addends or not all(word.isalpha() and len(word) < 100 for word in (*self.addends, self.total)):
            raise ValueError("there must be addends and a total, all made of letters")
        if not self.letters >= set(map(str.lower, self.givens)):
            raise ValueError("a given letter is not in the sum")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: word in self.letters or word in _DIGITS)

    def check(self, answer: str) -> bool:
        words = [word for word in read_words(answer) if word not in ("is", "and")]
        for letter, digit in self.givens.items():
            words += [letter.lower(), str(digit)] * (letter.lower() not in words)
        digits = pair_up(words, self.letters, "letter")
        if not _DIGITS.issuperset(digits.values()) or len(set(digits.values())) < len(digits):
            raise Wrong("Each letter must stand for a different digit.")
        if any(digits[letter.lower()] != str(digit) for letter, digit in self.givens.items()):
            raise Wrong("A given digit was changed.")
        *addends, total = numbers = ["".join(digits[c] for c in word.lower()) for word in (*self.addends, self.total)]
        if any(number[0] == "0" for number in numbers):
            raise Wrong("A number starts with 0.")
        if sum(map(int, addends)) != int(total):
            raise Wrong(f"The sum is {sum(map(int, addends))}, not {total}.")
        return True
