"""A one-word answer, and the numbers of the passages that support it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.verdict import Wrong

_FILLERS = frozenset({"passage", "passages", "from", "and"})


@dataclass(frozen=True)
class LongContextChecker(TextVerifier):
    """The word alone decides. A wrong one earns half the F1 of its citations as partial credit,
    unless it cites over twice as many passages as are needed.
    """

    kind = "cited"
    many_answers = False

    value: str
    passages: Sequence[int]

    def validate(self) -> None:
        if not (self.value.isalpha() and self.passages):
            raise ValueError("there must be one word, and passages")

    def check(self, answer: str) -> bool:
        words = [word for word in read_words(answer) if word not in _FILLERS]
        if not words or not all(map(str.isdigit, words[1:])):
            raise Wrong("Give one name, and then only the numbers of passages.")
        if words[0] != self.value.casefold():
            cited, needed = set(words[1:]), set(map(str, self.passages))
            credit = len(cited & needed) / (len(cited) + len(needed))
            raise Wrong("That is not the right name.", credit if len(cited) <= 2 * len(needed) else 0)
        return True
