"""The answer gives a value for each of several names."""

import re
from dataclasses import dataclass
from functools import cached_property

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import pair_up, read_words, single_word
from rlvr_verifiers.verdict import Wrong, above_chance

_FILLERS = frozenset({"is", "a", "an", "and", "the", "has", "holds"})
_LIST_NUMBER = re.compile(r"\([0-9]{1,2}\)|(?<!\S)[0-9]{1,2}[.)](?= )")


@dataclass(frozen=True)
class Mapping(TextVerifier):
    """Accepts the pairs of `values` in any order. Each name and each value is a single word or number."""

    kind = "mapping"
    many_answers = False

    values: dict[str, int | str]
    choices: int | None = None
    """How many values each name could take, so that partial credit can discount luck."""

    @cached_property
    def expected(self) -> dict[str, str]:
        return {single_word(name): single_word(value) for name, value in self.values.items()}

    def validate(self) -> None:
        if not self.values or len(self.expected) != len(self.values):
            raise ValueError("there must be names, and they must differ by more than case")
        if self.choices is not None and self.choices < 1:
            raise ValueError("choices must be positive")

    def find_unmarked(self, text: str) -> str:
        known = {*self.expected, *self.expected.values(), *_FILLERS}
        return closing_words(self._unnumbered(text), known.__contains__)

    def check(self, answer: str) -> bool:
        fillers = _FILLERS - {*self.expected, *self.expected.values()}
        words = read_words(self._unnumbered(answer))
        given = pair_up([word for word in words if word not in fillers], self.expected, "name")
        if given == self.expected:
            return True
        right = sum(given[name] == value for name, value in self.expected.items())
        chance = 1 / self.choices if self.choices else 0
        raise Wrong("At least one name has the wrong value.", above_chance(right, len(given), chance))

    def _unnumbered(self, text: str) -> str:
        """Replies number their pairs, as in "(1) Ida is a knave", unless numbers are part of the answer."""
        has_numbers = not all(word.isalpha() for pair in self.expected.items() for word in pair)
        return text if has_numbers else _LIST_NUMBER.sub(" ", text)
