"""The answer is a short text, or a list or set of them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.doubts import DOUBT_WORD
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.number_lists import read_numbers
from rlvr_verifiers.reading.numbers import DECIMAL, read_number
from rlvr_verifiers.reading.words import read_words, reference_words
from rlvr_verifiers.verdict import Wrong

# With a leading zero, digits are a code.
_PLAIN_NUMBER = re.compile(rf"(?=.{{1,100}}\Z)-?(?!0[0-9]){DECIMAL}(?:/[1-9][0-9]*+)?")
_ITEM_BREAK = re.compile(r"[,;\n]")


@dataclass(frozen=True)
class Text(TextVerifier):
    """Accepts the text `value`, whatever its spacing and decoration, and in any case unless `case_sensitive`."""

    kind = "text"
    many_answers = False

    value: str
    case_sensitive: bool = False
    question: str = field(default="", kw_only=True)

    def validate(self) -> None:
        if not self.value.strip():
            raise ValueError("the reference text is empty")

    def check(self, answer: str) -> bool:
        # The reference keeps its markup: there, a $ or a full stop may be the point.
        readings = {self._folded(answer), self._folded(without_markup(answer))}
        return self._folded(self.value) in readings

    def _folded(self, text: str) -> str:
        return " ".join((text if self.case_sensitive else text.casefold()).split())


@dataclass(frozen=True)
class ListOf(TextVerifier):
    """Accepts the `items` in their order. They are words, numbers or phrases. A right prefix earns partial credit."""

    kind = "list"
    many_answers = False

    items: Sequence[int | str]
    question: str = field(default="", kw_only=True)

    def validate(self) -> None:
        if not self.items or not all(self._expected):
            raise ValueError("the reference is empty or has an empty item")

    def check(self, answer: str) -> bool:
        given, expected = self._read(answer), self._expected
        if given == expected or (self._values and self._read_values(answer) == self._values):
            return True
        if any(DOUBT_WORD.search(item) for item in set(given).difference(expected)):
            raise Wrong("Give one list, and nothing else.")
        pairs = list(zip(given, expected, strict=False))
        prefix = next((index for index, (one, other) in enumerate(pairs) if one != other), len(pairs))
        raise Wrong("The items or their order are not right.", prefix / max(len(given), len(expected)))

    @cached_property
    def _expected(self) -> list[str]:
        return [" ".join(reference_words(item)) for item in self.items]

    @cached_property
    def _values(self) -> list[Fraction]:
        """Empty unless every item is a plain number."""
        return list(map(read_number, self._expected)) if all(map(_PLAIN_NUMBER.fullmatch, self._expected)) else []

    def _read_values(self, answer: str) -> list[Fraction]:
        with suppress(Wrong):
            items = read_numbers(answer, len(self.items))
            return [item.value for item in items if not item.label]
        return []

    def _read(self, answer: str) -> list[str]:
        if not any(" " in item for item in self._expected):
            return [word for word in read_words(answer) if word != "and" or word in self._expected]
        parts = _ITEM_BREAK.split(without_markup(answer))
        return [" ".join(words) for part in parts if (words := read_words(part))]


@dataclass(frozen=True)
class SetOf(ListOf):
    """Accepts the `items` in any order. There is no partial credit, since listing everything would earn it."""

    kind = "set"

    def check(self, answer: str) -> bool:
        if self._values and set(self._read_values(answer)) == set(self._values):
            return True
        if set(self._read(answer)) != set(self._expected):
            raise Wrong("An item is missing or does not belong.")
        return True


@dataclass(frozen=True)
class Name(Text):
    """One word, with or without "the"."""

    kind = "name"

    def check(self, answer: str) -> bool:
        return read_words(answer) in ([self.value.casefold()], ["the", self.value.casefold()])
