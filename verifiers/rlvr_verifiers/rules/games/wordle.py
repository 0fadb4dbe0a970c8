"""Wordle: compare a guess with the secret word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.verdict import Wrong, quoted


@dataclass(frozen=True)
class WordleChecker(TextVerifier):
    kind = "wordle"
    is_game = True
    many_answers = False
    optional_fields = ("question", "strict")

    words: Sequence[str]
    secret: str
    max_turns: int
    strict: bool = False
    """Whether a wrong first guess loses at once if two words of the list would give it the same marks."""

    def validate(self) -> None:
        if self.secret not in self.words or len(set(map(len, self.words))) != 1 or self.max_turns < 1:
            raise ValueError("the secret must be among words of one length, and a turn must be allowed")

    def read_guess(self, answer: str) -> str:
        if (guess := "".join(read_words(answer))) not in self.words:
            raise Wrong(f"{quoted(answer)} is not in the list.")
        return guess

    def check(self, answer: str) -> bool:
        if self.read_guess(answer) != self.secret:
            raise Wrong("The word was not found.")
        return True


@lru_cache(1 << 18)
def marks(guess: str, secret: str) -> str:
    """For each letter of the guess: G in its place, Y elsewhere in the secret, or - for neither."""
    unmatched = [wanted for letter, wanted in zip(guess, secret, strict=True) if letter != wanted]
    result = ""
    for letter, wanted in zip(guess, secret, strict=True):
        result += "G" if letter == wanted else "Y" if letter in unmatched else "-"
        if result[-1] == "Y":
            unmatched.remove(letter)
    return result


def by_marks(guess: str, words: Sequence[str]) -> list[list[str]]:
    """The other words, in groups that the guess does not tell apart."""
    groups = defaultdict(list)
    for word in words:
        if word != guess:
            groups[marks(guess, word)].append(word)
    return list(groups.values())


def telling_guess(words: Sequence[str]) -> str:
    """Of a few of the words still possible, the one that tells the most apart."""
    return max(words[:: 1 + len(words) // 5], key=lambda guess: len({marks(guess, word) for word in words}))
