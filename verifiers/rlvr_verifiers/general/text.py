"""The answer is a short text, or a list or set of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rlvr_verifiers.general.asked import Asked
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.words import read_words, reference_words
from rlvr_verifiers.verdict import Wrong

_ITEM_BREAK = re.compile(r"[,;\n]")


@dataclass(frozen=True)
class Text(Asked):
    """Equal up to spacing, decoration and, unless `case_sensitive`, case."""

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
class ListOf(Asked):
    """Words, numbers or phrases in a fixed order. Partial credit goes to the right prefix."""

    kind = "list"
    many_answers = False

    items: Sequence[int | str]
    question: str = field(default="", kw_only=True)

    def validate(self) -> None:
        if not self.items or not all(self._expected):
            raise ValueError("the reference is empty or has an empty item")

    def check(self, answer: str) -> bool:
        given, expected = self._read(answer), self._expected
        if given == expected:
            return True
        pairs = list(zip(given, expected, strict=False))
        prefix = next((index for index, (one, other) in enumerate(pairs) if one != other), len(pairs))
        raise Wrong("The items or their order are not right.", prefix / max(len(given), len(expected)))

    @cached_property
    def _expected(self) -> list[str]:
        return [" ".join(reference_words(item)) for item in self.items]

    def _read(self, answer: str) -> list[str]:
        if not any(" " in item for item in self._expected):
            return [word for word in read_words(answer) if word != "and" or word in self._expected]
        parts = _ITEM_BREAK.split(without_markup(answer))
        return [" ".join(words) for part in parts if (words := read_words(part))]


@dataclass(frozen=True)
class SetOf(ListOf):
    """The same, in any order. There is no partial credit, since listing everything would earn it."""

    kind = "set"

    def check(self, answer: str) -> bool:
        if set(self._read(answer)) != set(self._expected):
            raise Wrong("An item is missing or does not belong.")
        return True


@dataclass(frozen=True)
class Name(Text):
    """One word, with or without "the"."""

    kind = "name"

    def check(self, answer: str) -> bool:
        return read_words(answer) in ([self.value.casefold()], ["the", self.value.casefold()])
