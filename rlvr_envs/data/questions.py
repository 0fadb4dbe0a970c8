"""Turn rows of questions and answers into problems."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from string import ascii_uppercase
from typing import Any

from rlvr_envs.data.cells import as_nested, as_text, is_empty, question_text
from rlvr_envs.data.choices import Choices, common_way, read_choices
from rlvr_envs.data.layout import Layout, by_column_key, question_key
from rlvr_envs.data.options import WHOLE, DataOptions
from rlvr_envs.files import DataError
from rlvr_envs.problem import Problem
from rlvr_envs.prompts import INSTRUCTIONS
from rlvr_envs.registry import DATASET
from rlvr_envs.terminal import warn
from rlvr_generators.identity import digest, split_of
from rlvr_verifiers.errors import UsageError, require_choice
from rlvr_verifiers.extraction import marked
from rlvr_verifiers.general.choice import Choice
from rlvr_verifiers.general.number import Number
from rlvr_verifiers.general.text import ListOf, SetOf, Text
from rlvr_verifiers.math.finding.stated import stated_answer
from rlvr_verifiers.math.verifier import Math
from rlvr_verifiers.reading.choices import read_choice
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verifier import Verifier

_KINDS: dict[str, tuple[type[Verifier], str]] = {
    "math": (Math, "gold"),
    "number": (Number, "value"),
    "text": (Text, "value"),
    "choice": (Choice, "letter"),
    "list": (ListOf, "items"),
    "set": (SetOf, "items"),
}
_DATE = re.compile(r"\d\d?-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:-\d+)?|\d\d?/\d\d?/\d{4}")
_PROSE = re.compile(r"(?:\b[A-Za-z]{2,20} ){3}")
_LEVEL = re.compile(r"(?:level *)?([0-9]{1,3})(?:\.0)?", re.IGNORECASE)


@dataclass(frozen=True)
class _Question:
    place: str
    text: str
    answer: Any
    choices: Choices | None
    id: str
    level: int


def problems_from(
    rows: Sequence[tuple[str, dict[str, Any]]], layout: Layout, options: DataOptions, refuse: Callable[[str], None]
) -> Iterator[Problem]:
    """`refuse` is told of each bad row, and may raise."""
    _check_verifier_options(options)
    questions = []
    for place, row in rows:
        try:
            questions.append(_question(place, by_column_key(row), layout, options))
        except DataError as error:
            refuse(f"{place}: {error}")
    way = common_way(question.choices for question in questions if question.choices)
    if questions and all(_lacks_its_options(question) for question in questions):
        warn("Every answer is a letter, but no options were found. Name their columns with --choices-column.")
    ids = {question.id for question in questions}
    keeps_ids = len(ids) == len(questions) and "" not in ids
    for question in questions:
        try:
            yield _problem(question, way, keeps_ids, layout, options)
        except ValueError as error:
            refuse(f"{question.place}: {error}")


def _lacks_its_options(question: _Question) -> bool:
    return not question.choices and question.answer in [*"ABCDE"] and not re.search(r"\bB\b", question.text)


def _check_verifier_options(options: DataOptions) -> None:
    """Once, so that a wrong option is not taken for a file full of bad rows."""
    kind, (verifier, reference) = options.verifier or "math", _KINDS[options.verifier or "math"]
    known = [field.name for field in fields(verifier) if field.name not in (reference, "options")]
    for name in options.verifier_options or {}:
        if not known:
            raise UsageError(f"the {kind} verifier has no options")
        require_choice(f"an option of the {kind} verifier", name, known)
    try:
        _verifier(kind, "A" if kind == "choice" else "1", options.verifier_options or {})
    except ValueError as error:
        raise UsageError(f"verifier_options: {error}") from None


def _question(place: str, row: Mapping[str, Any], layout: Layout, options: DataOptions) -> _Question:
    *contexts, asked = (row.get(column) for column in layout.question)
    text = "\n\n".join(map(question_text, [*(part for part in contexts if not is_empty(part)), asked]))
    answer = row.get(layout.answer)
    for key in layout.answer_path:
        inner = as_nested(answer)
        answer = by_column_key(inner).get(key) if isinstance(inner, Mapping) else None
    if isinstance(listed := as_nested(answer), list) and (listed is answer or all(isinstance(x, str) for x in listed)):
        answer = listed[0] if len(listed) == 1 else listed
    if isinstance(answer, str) and options.verifier != "text":
        _check_answer_text(answer, is_solution=layout.answer == "solution" and not options.answer_column)
    has_choices = layout.choices and options.verifier in (None, "choice")
    choices = read_choices([row.get(column) for column in layout.choices], answer) if has_choices else None
    level = _LEVEL.fullmatch(str(row.get("level", "")).strip())
    own_id = "" if layout.id is None or is_empty(row.get(layout.id)) else str(row[layout.id]).strip().removesuffix(".0")
    return _Question(place, text, answer, choices, own_id, int(level[1]) if level else 0)


def _check_answer_text(answer: str, is_solution: bool) -> None:
    if _DATE.fullmatch(answer.strip()):
        raise DataError(f"the answer {answer.strip()!r} is a date; did a spreadsheet convert a fraction?")
    if (
        is_solution
        and _PROSE.search(answer)
        and not ("\\boxed" in answer or "\\fbox" in answer or stated_answer(answer))
    ):
        raise DataError("the solution marks no final answer; name the column that holds it with --answer-column")


def _problem(question: _Question, way: str, keeps_id: bool, layout: Layout, options: DataOptions) -> Problem:
    prompt, verifier_options = question.text, options.verifier_options or {}
    verifier: Verifier
    if question.choices:
        answer = question.choices.letter(way)
        verifier = Choice(answer, question.choices.texts)
        listed = (f"{letter}. {text}" for letter, text in zip(ascii_uppercase, question.choices.texts, strict=False))
        prompt += "\n\n" + "\n".join(listed)
    else:
        verifier, answer = _verifier(options.verifier or "math", question.answer, verifier_options)
    # The split follows the question alone, so that a repeat with another answer or spacing cannot cross it.
    key = digest(DATASET, question_key(question.text))
    content_id = "p" + digest(DATASET, prompt, answer).hex()[:23]
    if options.answer_format or not layout.is_verl:  # verl's prompts have their own instruction.
        asked, is_choice = options.answer_format or "boxed", isinstance(verifier, Choice)
        instruction = INSTRUCTIONS[asked].format("choice's letter" if is_choice else "final answer")
        prompt += f"\n\n{instruction} {marked('LETTER' if is_choice else 'ANSWER', asked)}"
    return Problem(
        id=question.id if keeps_id else content_id,
        env_id=DATASET,
        difficulty=question.level,
        split=split_of(key) if options.split else WHOLE,
        prompt=prompt,
        answer=answer,
        verifier=Spec(verifier, options.answer_format or "plain").to_dict(),
    )


def _verifier(kind: str, given: Any, verifier_options: Mapping[str, Any]) -> tuple[Verifier, str]:
    """The verifier, and its bare answer. Raises `ValueError`."""
    reference: str | list[str]
    if kind in ("list", "set"):
        items = as_nested(given)
        items = items if isinstance(items, list | tuple) else as_text(given, "answer").split(",")
        reference = [as_text(item, "answer") for item in items]
    elif kind == "text":
        reference = as_text(given, "answer")
    elif isinstance(as_nested(given) if str(given).startswith('{"') else given, Mapping | list):
        raise DataError("the answer is a list or an object; name a column that holds one answer, or another verifier")
    elif kind == "choice":
        reference = read_choice(as_text(given, "answer"))[0] or as_text(given, "answer").upper()
    elif kind == "number":
        reference = stated_answer(as_text(given, "answer")) or as_text(given, "answer")
    else:
        reference = Math(as_text(given, "answer")).reference.text
    verifier_class, field = _KINDS[kind]
    verifier = verifier_class.from_args({**verifier_options, field: reference}, verifier_class.version)
    verifier.validate()
    return verifier, reference if isinstance(reference, str) else ", ".join(reference)
