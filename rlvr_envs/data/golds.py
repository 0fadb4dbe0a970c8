"""Choose the verifier of a row's answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import cache, lru_cache
from typing import Any, NamedTuple

from rlvr_envs.data.answer_forms import MAX_ANSWER_WORDS, YES_OR_NO, Form, is_calculation, is_date, is_prose
from rlvr_envs.data.cells import as_nested, as_text
from rlvr_envs.data.choices import Choices
from rlvr_envs.data.items import Item, OneList
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.structured import Accepted, Gold
from rlvr_envs.data.unjudgeable import OVERRIDE, Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_verifiers.errors import UsageError, require_choice
from rlvr_verifiers.general.choice import Choice
from rlvr_verifiers.general.number import Number
from rlvr_verifiers.general.short_answer import ShortAnswer
from rlvr_verifiers.general.text import ListOf, SetOf, Text
from rlvr_verifiers.math.finding.stated import stated_answer
from rlvr_verifiers.math.verifier import Math
from rlvr_verifiers.reading.choices import read_choice
from rlvr_verifiers.verifier import Verifier, verifier_class

_KINDS: dict[str, tuple[type[Verifier], str]] = {
    "math": (Math, "gold"),
    "short_answer": (ShortAnswer, "answers"),
    "number": (Number, "value"),
    "text": (Text, "value"),
    "choice": (Choice, "letter"),
    "list": (ListOf, "items"),
    "set": (SetOf, "items"),
}
_FROM_THE_ROW = ("options", "question", "alternatives", "value")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,100}(?:\.[0-9]{1,100})?")
_LATEX_OR_WORKED = re.compile(r"\\|\A\$.+\$\Z|####|nswer\b")
_ASKS_FOR_ORDER = re.compile(r"(?i)\b(?:sort|order|arrange|reverse|rank|sequence|coordinates|respectively)")
_ASKS_FOR_SET = re.compile(r"(?i)\b(?:all|solve|roots|zeros|solutions|factors|divisors|eigenvalues|any order)\b")


class Judging(NamedTuple):
    """A verifier as it is stored, still without the question. Arguments at their defaults may be left out."""

    verifier: type[Verifier]
    args: Mapping[str, Any]
    answer: str


class Golds:
    """Raises `ValueError` for an answer that the verifier cannot take."""

    def __init__(self, options: DataOptions) -> None:
        self._kind, self._settings = options.verifier, dict(options.verifier_options or {})
        self._check_settings()

    def _check_settings(self) -> None:
        """Once, so that a wrong option is not taken for a file full of bad rows."""
        kind = self._kind or "math"
        verifier, reference = _KINDS[kind]
        known = [field.name for field in fields(verifier) if field.name not in (reference, *_FROM_THE_ROW)]
        for name in self._settings:
            if not known:
                raise UsageError(f"the {kind} verifier has no options")
            require_choice(f"an option of the {kind} verifier", name, known)
        try:
            self._named(kind, "A" if kind == "choice" else "1")
        except ValueError as error:
            raise UsageError(f"verifier_options: {error}") from None

    def judging(self, item: Item, way: str, among_texts: bool) -> Judging:
        """`way` is how the file names the right option, and `among_texts` whether its answers are texts."""
        answer = item.answer
        if isinstance(answer, Gold):
            return _judging(verifier_class(answer.kind), answer.args, answer.answer)
        if isinstance(answer, Choices):
            letter = answer.letter(way)
            return _judging(
                Choice, {"letter": letter, "options": answer.texts, "value": _option_value(answer.value)}, letter
            )
        if self._kind not in (None, "math"):
            return self._named(str(self._kind), answer)
        accepted = (answer,) if isinstance(answer, str) else answer
        is_text = not self._kind and _is_text(item, accepted, among_texts)
        if isinstance(answer, OneList):
            return self._one_list(answer, item, is_text)
        if not self._kind and item.form is None:
            return _short_answer([*accepted, *YES_OR_NO[accepted[0].lower()]])
        if is_text:
            return _short_answer(accepted)
        try:
            return self._math(accepted)
        except ValueError:
            if self._kind or item.form is not Form.TEXT:
                raise
            return _short_answer(accepted)  # One of a math file's few word answers.

    def _math(self, accepted: Sequence[str]) -> Judging:
        gold, *others = [_math_gold(accepted[0])] if len(accepted) == 1 else _readable_golds(accepted)
        if not self._kind and is_prose(gold):
            raise _needs_a_judge()
        alternatives = {"alternatives": others} if others else {}
        return Judging(Math, {"gold": gold, **alternatives, **self._settings}, gold)

    def _one_list(self, parts: OneList, item: Item, is_text: bool) -> Judging:
        asks_for_order = bool(_ASKS_FOR_ORDER.search(item.task.replace("any order", "")))
        is_ordered = (
            item.layout.lists == "ordered" or asks_for_order or not (is_text or _ASKS_FOR_SET.search(item.task))
        )
        if is_text:
            try:
                return _judging(ListOf if is_ordered else SetOf, {"items": list(parts)}, ", ".join(parts))
            except ValueError:
                raise Unjudgeable(
                    "the answer is a list whose items hold punctuation, so a reply cannot be split"
                ) from None
        bare = ", ".join(part.strip("$") for part in parts)
        spellings = [f"[{bare}]", f"({bare})", bare] if is_ordered else [bare, f"\\{{{bare}\\}}"]
        judging = self._math(spellings)
        return judging._replace(args={**judging.args, "ordered": is_ordered} | self._settings)

    def _named(self, kind: str, answer: str | Accepted | OneList) -> Judging:
        reference: str | list[str]
        if kind in ("list", "set"):
            items = as_nested(answer)
            items = items if isinstance(items, list | tuple) else str(answer).split(",")
            reference = [as_text(each, "answer") for each in items]
        elif kind == "short_answer":
            return _short_answer([answer] if isinstance(answer, str) else answer, may_be_long=True)
        elif not isinstance(answer, str):
            raise DataError(f"the answer is a list, which the {kind} verifier cannot take; name another verifier")
        elif kind == "choice":
            reference = read_choice(answer)[0] or answer.upper()
        else:
            reference = (kind == "number" and stated_answer(answer)) or answer
        verifier, field = _KINDS[kind]
        shown = reference if isinstance(reference, str) else ", ".join(reference)
        return _judging(verifier, {**self._settings, field: reference}, shown)


@cache
def takes_question(verifier: type[Verifier]) -> bool:
    return any(field.name == "question" for field in fields(verifier))


def _is_text(item: Item, answers: Sequence[str], among_texts: bool) -> bool:
    if item.form is Form.TEXT:
        return among_texts or isinstance(answers, OneList) or is_date(answers[0]) or is_prose(answers[0])
    if item.form is Form.NOTATION and any(map(_LATEX_OR_WORKED.search, answers)):
        return False
    return item.layout.is_text or (among_texts and not is_calculation(item.task))


def _judging(verifier: type[Verifier], args: Mapping[str, Any], answer: str) -> Judging:
    built = verifier.from_args(dict(args), verifier.version)
    built.validate()
    return Judging(verifier, built.to_args(), answer)


def _short_answer(accepted: Sequence[str], may_be_long: bool = False) -> Judging:
    if not may_be_long and all(map(is_prose, accepted)):
        raise _needs_a_judge()
    ShortAnswer(accepted).validate()
    return Judging(ShortAnswer, {"answers": list(accepted)}, accepted[0])


def _needs_a_judge() -> Unjudgeable:
    return Unjudgeable(f"the answer is free text of over {MAX_ANSWER_WORDS} words, which needs a judge; {OVERRIDE}")


def _readable_golds(accepted: Sequence[str]) -> list[str]:
    """One spelling that cannot be read does not spoil the others."""
    golds, errors = [], []
    for each in accepted:
        try:
            golds.append(_math_gold(each))
        except ValueError as error:
            errors.append(error)
    if not golds:
        raise errors[0]
    return list(dict.fromkeys(golds))


def _option_value(value: str) -> str:
    """The letter still scores where the value is damaged."""
    try:
        return value and _math_gold(value)
    except ValueError:
        return ""


def _math_gold(answer: str) -> str:
    """The final answer of a worked solution, or the answer itself."""
    return answer if _PLAIN_NUMBER.fullmatch(answer) else _parsed_gold(answer)


@lru_cache(maxsize=4096)
def _parsed_gold(answer: str) -> str:
    gold = Math(answer).reference.text
    Math(gold).validate()
    return gold
