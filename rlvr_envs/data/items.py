"""Read one row of questions and answers, as far as that can be done without the other rows."""

import datetime
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from rlvr_envs.data.answer_forms import YES_OR_NO, Form, form_of
from rlvr_envs.data.cells import as_nested, as_text, is_blank, question_text, user_text, value_at
from rlvr_envs.data.choices import Choices, choices_in_question, choices_with_value, read_choices, shuffled_choices
from rlvr_envs.data.layout import LAYOUTS, Columns, Layout
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.passages import passages_text, table_text
from rlvr_envs.data.spreadsheets import require_real_question
from rlvr_envs.data.structured import Accepted, Gold, read_structured
from rlvr_envs.data.unjudgeable import (
    Unjudgeable,
    media_columns,
    require_final_answer,
    require_no_media,
    require_no_rubric,
    require_rule_reward,
    require_text_alone,
    rubric_columns,
)
from rlvr_envs.util.files import DataError
from rlvr_verifiers.math.finding.stated import stated_answer
from rlvr_verifiers.math.verifier import verify_math

_PROSE = re.compile(r"(?:\b[A-Za-z]{2,20} ){3}")
_LEVEL = re.compile(r"(?:level *)?([0-9]{1,3})(?:\.0)?", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"""'(?P<typed>[-+=(.0-9][^']*)|="(?P<formula>[^"]*)\"""")
_ASKS_FOR_LIST = re.compile(
    r"(?:list|sort|order|arrange|rank|reverse)\b(?! of\b)|(?:find|give|name|determine|state) "
    r"(?:all|both|(?:the )?(?:two|three|four|five)\b|the (?:\w+ )?\w+[^siu]s(?:[.?:]| of | in | that ))",
    re.IGNORECASE,
)
_ASKS_FOR_VALUES = re.compile(r"(?i)\b(?:solve|roots|zeros|solutions|coordinates|find all|what are the|a list)\b")


class OneList(tuple[str, ...]):
    """One answer that has several parts, all of them needed."""

    __slots__ = ()


@dataclass(slots=True)
class Item:
    place: str
    layout: Layout
    text: str
    """The prompt, before any options and instruction are added."""
    task: str
    """The same without a system message."""
    identity: str
    """What the id and the split follow."""
    answer: str | Accepted | OneList | Choices | Gold
    form: Form | None
    """None if the verifier does not depend on it."""
    source: str
    """One file may mix sources with different kinds of answer."""
    id: str
    level: int

    def to_record(self) -> list[Any]:
        """As JSON data, without the texts that only repeat the prompt."""
        texts = [self.text, self.task != self.text and self.task, self.identity != self.text and self.identity]
        answer = [type(self.answer).__name__, self.answer, self.form and self.form.name]
        return [self.place, self.layout.name, *texts, *answer, self.source, self.id, self.level]

    @classmethod
    def from_record(cls, record: list[Any]) -> "Item":
        place, layout, text, task, identity, kind, answer, form, *rest = record
        answer = _ANSWERS[kind](answer)
        return cls(place, _LAYOUTS[layout], text, task or text, identity or text, answer, form and Form[form], *rest)


_LAYOUTS = {layout.name: layout for layout in LAYOUTS}
_ANSWERS: dict[str, Callable[[Any], Any]] = {
    "str": str,
    "Accepted": Accepted,
    "OneList": OneList,
    "Choices": Choices._make,
    "Gold": Gold._make,
}


class ItemReader:
    def __init__(self, columns: Columns, keys: Collection[str], options: DataOptions) -> None:
        self._columns, self._layout, self._options = columns, columns.layout, options
        self._media, self._rubrics = media_columns(keys), rubric_columns(keys)
        self._has_table = "table" in keys and not options.question_column
        self._is_solution = columns.answer == ("solution",) and not options.answer_column

    def item(self, place: str, row: Mapping[str, Any]) -> Item:
        """The row's names must be column keys."""
        source = row.get("data_source") or row.get("dataset")
        source = source if isinstance(source, str) and self._layout.is_whole_prompt else ""
        is_guessed = not self._options.verifier
        require_no_media(row, self._media)
        if is_guessed and self._layout.is_whole_prompt:
            require_rule_reward(row, source)
        text, task = self._texts(row)
        given = self._given_answer(row)
        require_real_question(text, given)
        if is_guessed and not self._columns.choices and not isinstance(given, Mapping):
            require_final_answer(given, task)
        answer = self._answer(row, given, task, source)
        if (form := _form(answer, task)) is Form.TEXT and is_guessed:
            require_no_rubric(row, self._rubrics)
        bare = _optional(row, self._layout.identity)
        identity = as_text(bare, "question") if isinstance(bare, str) and bare.strip() else text
        return Item(place, self._layout, text, task, identity, answer, form, source, self._id(row), _level(row))

    def _texts(self, row: Mapping[str, Any]) -> tuple[str, str]:
        *contexts, last = self._columns.question
        asked = as_nested(cell := value_at(row, (last, *self._columns.question_keys)))
        require_text_alone(asked)
        parts = [passages_text(row[column]) for column in contexts if not is_blank(row.get(column))]
        if self._has_table and (table := table_text(row.get("table"))):
            parts.append(table if is_blank(row.get("table_title")) else f"{row['table_title']}\n{table}")
        text = "\n\n".join([*parts, question_text(cell)])
        task = "" if parts else user_text(asked)
        return text, text if task in ("", text) else task

    def _given_answer(self, row: Mapping[str, Any]) -> Any:
        given = value_at(row, self._columns.answer)
        if self._layout.spare_answer and is_blank(given):
            given = row.get(self._layout.spare_answer)
        if isinstance(given, datetime.date | datetime.time):  # From a frame that was read from a workbook.
            return given.isoformat().removesuffix("T00:00:00")
        if not isinstance(given, str):
            return given
        if found := _KEPT_AS_TEXT.fullmatch(given):  # How people stop a spreadsheet from converting a value.
            return found["typed"] or found["formula"]
        # [1, 2] may be an interval, and {1, 2} a set.
        nested = as_nested(given)
        if isinstance(nested, Mapping):
            is_object = nested and all(isinstance(key, str) for key in nested) and self._options.verifier != "text"
            return nested if is_object else given
        is_list = isinstance(nested, list) and (
            self._layout.lists != "either" or all(isinstance(each, str | Mapping) for each in nested)
        )
        return nested if is_list else given

    def _answer(
        self, row: Mapping[str, Any], given: Any, task: str, source: str
    ) -> str | Accepted | OneList | Choices | Gold:
        verifier = self._options.verifier
        if isinstance(given, list | tuple) and len(given) == 1 and self._layout.lists != "ordered":
            given = given[0]
        if verifier in (None, "choice") and (choices := self._choices(row, given, task)):
            return choices
        if isinstance(given, Mapping):
            given = read_structured(given, source)
            if isinstance(given, Gold):
                if verifier:
                    raise DataError(f"the answer is an object, which the {verifier} verifier cannot take")
                return given
        if isinstance(given, list | tuple):
            return self._listed(given, task)
        answer = as_text(given, "answer")
        if self._is_solution and verifier != "text" and _marks_no_answer(answer):
            raise DataError("the solution marks no final answer; name the column that holds it with --answer-column")
        if isinstance(aliases := as_nested(_optional(row, self._layout.aliases)), list) and aliases and not verifier:
            return self._listed(Accepted([answer, *aliases]), task)
        return answer

    def _choices(self, row: Mapping[str, Any], given: Any, task: str) -> Choices | None:
        cells = [row.get(column) for column in self._columns.choices]
        if self._layout.wrong_options:
            return shuffled_choices(given, cells[1:], task)
        if not is_blank(letter := _optional(row, self._layout.letter)):
            value = "" if is_blank(given) else as_text(given, "answer")
            return choices_with_value(task, as_text(letter, "letter"), value)
        if cells and (choices := read_choices(cells, given, task if self._layout.is_whole_prompt else "")):
            return choices
        return choices_in_question(task, given) if isinstance(given, str) and given.isupper() else None

    def _listed(self, given: list[Any] | tuple[Any, ...], task: str) -> str | Accepted | OneList:
        if any(isinstance(each, list | tuple | Mapping) for each in given):
            raise Unjudgeable("the answer is a list of lists or of objects, which needs a scorer of its own")
        texts = [as_text(each, "answer") for each in given if not is_blank(each)]
        if not texts and isinstance(given, Accepted):
            raise Unjudgeable("the dataset accepts no answer to it")
        if not texts:
            raise DataError("the answer is missing or empty")
        if self._is_one_answer(given, task):
            return OneList(texts)
        distinct = Accepted(dict.fromkeys(texts))
        return distinct if len(distinct) > 1 else distinct[0]

    def _is_one_answer(self, given: list[Any] | tuple[Any, ...], task: str) -> bool:
        """Datasets write accepted answers as texts, and their questions ask for one thing."""
        if self._options.verifier in ("list", "set") or self._layout.lists == "ordered":
            return True
        if isinstance(given, Accepted) or self._layout.lists == "accepted" or self._options.verifier == "short_answer":
            return False
        if not all(isinstance(each, str) for each in given):
            return True
        request = re.split(r"(?<=[.?!])\s+(?=[A-Z])|\n", task[-300:])[-1]
        has_words = any(form_of(each, task) is Form.TEXT for each in given)
        asks_for_several = _ASKS_FOR_LIST.match(request) or (not has_words and _ASKS_FOR_VALUES.search(request))
        return bool(asks_for_several) and not _spell_one_answer(given, has_words)

    def _id(self, row: Mapping[str, Any]) -> str:
        own = _optional(row, self._columns.id)
        return "" if is_blank(own) else str(own).strip().removesuffix(".0")


def _optional(row: Mapping[str, Any], column: str | None) -> Any:
    return row.get(column) if column else None


def _spell_one_answer(answers: Sequence[str], has_words: bool) -> bool:
    """Two spellings of one answer show that a list holds accepted answers, whatever the question asks."""
    first, *others = (answer.strip() for answer in answers[:6])
    if has_words:
        words = [set(answer.casefold().split()) for answer in (first, *others)]
        return any(one <= other for one, other in permutations(words, 2))
    try:
        return any(verify_math(first, rf"\boxed{{{other}}}") for other in others)
    except ValueError:
        return False


def _form(answer: object, task: str) -> Form | None:
    if isinstance(answer, str):
        return None if answer.lower() in YES_OR_NO else form_of(answer, task)
    if not isinstance(answer, Accepted | OneList):
        return None
    forms = {form_of(each, task) for each in answer}
    return next(form for form in Form if form in forms)


def _marks_no_answer(solution: str) -> bool:
    return bool(_PROSE.search(solution)) and not (
        "\\boxed" in solution or "\\fbox" in solution or stated_answer(solution)
    )


def _level(row: Mapping[str, Any]) -> int:
    found = _LEVEL.fullmatch(str(row["level"]).strip()) if "level" in row else None
    return int(found[1]) if found else 0
