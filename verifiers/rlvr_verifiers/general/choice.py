"""The answer is one of several lettered options, or a few of them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.math.finding.final import final_answer
from rlvr_verifiers.math.verifier import Math
from rlvr_verifiers.reading import choices
from rlvr_verifiers.reading.doubts import OWN_REFUSAL
from rlvr_verifiers.reading.marks import Mark, last_mark
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.numbers import read_number
from rlvr_verifiers.reading.phrases import phrase_keys
from rlvr_verifiers.reading.stated_choice import opening_choice, stated_choice
from rlvr_verifiers.verdict import Wrong

_FAULT = r"(?:incorrect|wrong|false|invalid|not (?:correct|true|right|valid))"
_ASKS_FOR_A_FAULT = re.compile(rf"\b(?:which|select|choose|identify)\b[^.?\n]{{0,200}}\b{_FAULT}\b", re.IGNORECASE)
_CALLED_FAULTY = re.compile(rf" is {_FAULT}\Z")
_ALTERNATIVES = re.compile(r"\b(?:or|and|maybe|perhaps)\b|[;\n]|, | / ")
_WAVERING = re.compile(r"\b(?:maybe|perhaps|possibly|wait|alternatively|(?:could|might) (?:also )?be)\b|\?\Z", re.I)
_LAYOUT = re.compile(r"[\s{}]++|\\[dt](?=frac)|\\(?=frac)")
_LETTER_OR_DIGIT = re.compile(r"\b[A-HJ]\b|[0-9]")
_SAME_SENTENCE = 40


@dataclass(frozen=True)
class Choice(TextVerifier):
    """Judges a multiple-choice answer, which may be the letter, the option's text or both.

    The `options` are lettered from A, and may be left out.
    """

    kind = "choice"
    many_answers = False
    may_be_unknown = True
    optional_fields = ("value", "question")

    letter: str
    """Or several, such as "ACD", which are all needed."""
    options: Sequence[str] = ()
    value: str = ""
    """The right option's value, which also scores. It is compared as math."""
    question: str = ""

    @cached_property
    def letters(self) -> list[str]:
        return list(ascii_uppercase[: len(self.options) or None])

    @property
    def names_a_fault(self) -> bool:
        return bool(_ASKS_FOR_A_FAULT.search(self.question))

    def validate(self) -> None:
        if len(self.options) > len(ascii_uppercase):
            raise ValueError(f"there are over {len(ascii_uppercase)} options")
        if not self.letter or len(set(self.letter).intersection(self.letters)) != len(self.letter):
            raise ValueError(f"the answer must be a letter from A to {self.letters[-1]}, not {self.letter[:30]!r}")
        if self.value:
            self._math.validate()

    def find_answer(self, text: str, unmarked: bool) -> str | None:
        text = self.own_words(text)
        mark = last_mark(text)
        if mark and not mark.content.strip():
            return ""
        if not (mark or unmarked):
            return None
        if span := self._stated_span(text, mark):
            return self.as_meant(text, *span, text[span[0] : span[1]], is_marked=True)
        return self.marked_answer(text, mark, unmarked) if mark else self.unmarked_answer(text)

    def find_unmarked(self, text: str) -> str:
        if span := stated_choice(text):
            return text[span[0] : span[1]]
        if self.is_right(text[-1000:]):
            return text[-1000:]
        phrase = final_answer(text, True, True) or ""
        if self.value and not self._names_options(phrase):
            return final_answer(text, True, False) or ""
        return phrase

    def check(self, answer: str) -> bool:
        return self._chosen(answer) == set(self.letter)

    def contradicts(self, words: str, answer: str) -> bool:
        """Other words are a remark, or the text of an option that we were not given."""
        is_a_guess = self._names_options(words) or _LETTER_OR_DIGIT.search(words)
        is_its_text = self._has_letters(answer) and not (self.options or self.value or re.search("[A-Z]", words))
        return bool(is_a_guess) and not is_its_text and super().contradicts(words, answer)

    def _stated_span(self, text: str, mark: Mark | None) -> tuple[int, int] | None:
        """A box that holds no letter may be part of the working, and gives way to a letter that is stated after it."""
        if mark is None:
            return stated_choice(text) or opening_choice(text)
        if self._has_letters(mark.content):
            return None
        if later := stated_choice(text, mark.end):
            return later
        # As in "The answer is (B) \boxed{12}".
        earlier = stated_choice(text[: mark.end], max(0, mark.start - _SAME_SENTENCE))
        return earlier if earlier and earlier[0] < mark.start < earlier[1] else None

    def _has_letters(self, answer: str) -> bool:
        bare = choices.bare_choice(answer)
        letter, _, is_set_apart = choices.split_letter(bare)
        is_formula = "=" in bare or bare.islower()
        return letter in self.letters and is_set_apart and not is_formula

    def _names_options(self, answer: str) -> bool:
        with suppress(Wrong):
            return bool(self._chosen(answer))
        return False

    def _chosen(self, answer: str) -> set[str]:
        """The letters of the options that the answer names. Raises `Wrong` if it names none, or is torn."""
        bare = choices.bare_choice(answer)
        if self.names_a_fault:
            bare = _CALLED_FAULTY.sub("", bare)
        letters, by_text = choices.read_letters(bare), self._options_reading(answer)
        are_letters = bool(letters) and set(letters) <= set(self.letters)
        # An option may itself read "B", "c" or "A and B". One capital is a letter all the same.
        may_be_a_text = len(self.letter) == 1 if len(letters) > 1 else bare.islower() and bare in self.options
        is_a_text = by_text and may_be_a_text
        letter, rest, is_set_apart = choices.split_letter(bare)
        if len(self.letter) == 1 and is_set_apart and not by_text and letter in self._options_reading(rest):
            return {letter}
        if are_letters and not is_a_text:
            return set(letters)
        if len(by_text) == 1:
            return by_text
        if len(self.letter) > 1:
            return self._several(bare)
        if letter in self.letters and (is_set_apart or self._reads_as(letter, rest)):
            self._require_agreement(letter, rest)
            return {letter}
        if self.value and self._math.check(answer):
            return set(self.letter)
        raise Wrong("The answer must name exactly one option, by its letter.")

    def _several(self, bare: str) -> set[str]:
        if bare.islower() and set(bare.upper()) <= set(self.letters) and list(bare) == sorted(bare):
            return set(bare.upper())
        if not (items := choices.read_items(bare)):
            raise Wrong("The answer must name the options by their letters.")
        for letter, rest in items:
            self._require_agreement(letter, rest)
        return {letter for letter, _ in items}

    def _require_agreement(self, letter: str, rest: str) -> None:
        """The text after a letter may be its option, or any remark that puts no other forward."""
        if not rest or self._reads_as(letter, rest):
            return
        if choices.names_another(letter, rest) or _WAVERING.search(rest) or OWN_REFUSAL.search(rest.lower()):
            raise Wrong("The answer must name exactly one option, by its letter.")
        parts = {rest, *_ALTERNATIVES.split(rest, len(self.letters))}
        is_another_value = self.value and letter == self.letter and None not in (_value(rest), _value(self.value))
        if is_another_value or any(self._options_reading(part) - {letter} for part in parts if part.strip()):
            raise Wrong("The letter and the text name different options.")

    def _reads_as(self, letter: str, text: str) -> bool:
        if letter in self._options_reading(text):
            return True
        with suppress(Wrong):
            return bool(self.value and text) and letter == self.letter and self._math.check(text)
        return False

    def _options_reading(self, text: str) -> set[str]:
        """The letters of the options that read as the text, in the strictest sense in which any does."""
        for keys_of, option_keys in zip(_SENSES, self._option_keys, strict=True):
            keys = keys_of(text) if self.options else set()
            if named := {letter for letter, own in option_keys.items() if not own.isdisjoint(keys)}:
                return named
        return set()

    @cached_property
    def _option_keys(self) -> list[dict[str, set[str]]]:
        return [dict(zip(self.letters, map(keys_of, self.options), strict=False)) for keys_of in _SENSES]

    @cached_property
    def _math(self) -> Math:
        return Math(self.value, question=self.question)


def _value(text: str) -> str | None:
    with suppress(Wrong):
        return str(read_number(text))
    return None


def _as_written(text: str) -> set[str]:
    return {" ".join(choices.bare_choice(text).split())}


def _as_formula(text: str) -> set[str]:
    return {_LAYOUT.sub("", without_markup(text))}


def _as_number(text: str) -> set[str]:
    return {value} if len(text) < 200 and (value := _value(text)) else set()


_SENSES: tuple[Callable[[str], set[str]], ...] = (_as_written, _as_formula, _as_number, phrase_keys)
