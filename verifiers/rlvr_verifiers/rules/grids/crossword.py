"""Fill-in crosswords: any words of the bank are right that fit together."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.cells import Place
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.verdict import Wrong, quoted


@dataclass(frozen=True)
class CrosswordChecker(TextVerifier):
    kind = "crossword"

    slots: Sequence[Sequence[Place]]
    bank: Sequence[str]

    def validate(self) -> None:
        if not 0 < len(self.slots) <= len(self.bank) or not all(
            word.isalpha() and word.islower() for word in self.bank
        ):
            raise ValueError("there must be slots, and a lower-case word for each")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, self.bank.__contains__)

    def check(self, answer: str) -> bool:
        words = [word for word in read_words(answer) if not word.isdigit() and word not in ("across", "down")]
        if len(words) != len(self.slots):
            raise Wrong(f"Give one word for each slot: there are {len(self.slots)}.")
        letters: dict[Place, str] = {}
        for number, (word, slot) in enumerate(zip(words, self.slots, strict=True), 1):
            if word not in self.bank:
                raise Wrong(f"{quoted(word)} is not in the word bank.")
            if words.count(word) > 1:
                raise Wrong(f"{quoted(word)} is used twice.")
            if len(word) != len(slot):
                raise Wrong(f"Slot {number} takes {len(slot)} letters.")
            for place, letter in zip(slot, word, strict=True):
                if letters.setdefault(place, letter) != letter:
                    raise Wrong(f"Two words disagree at {place}.")
        return True
