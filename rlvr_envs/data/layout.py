"""Which columns hold the question, the answer and the options."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from string import ascii_lowercase
from typing import Any

from rlvr_envs.data.options import DataOptions
from rlvr_envs.problem import PACKED_COLUMNS

ID_COLUMNS = ("id", "problem_id", "unique_id", "question_id", "uid")
QUESTION_COLUMNS = ("question", "problem", "prompt", "question_stem", "query")
_CONTEXTS = ("context", "passage", "body")
ANSWER_COLUMNS = (
    *("reward_model", "answer", "answer_key", "answerkey", "final_answer", "expected_answer", "correct_answer"),
    *("ground_truth", "gold", "correct", "solution"),
)
_CHOICES = ("choices", "options")
_OPTION_COLUMNS = [
    [f"{prefix}{gap}{mark}" for mark in marks]
    for prefix in ("option", "choice", "answer", "op", "")
    for gap in ("", "_")
    for marks in (ascii_lowercase, range(1, 27))
]


@lru_cache(maxsize=1024)
def column_key(name: object) -> str:
    """Case, spaces and hyphens do not tell columns apart."""
    return re.sub(r"[\s_-]+", "_", str(name).strip().casefold())


def by_column_key(row: Mapping[str, Any]) -> dict[str, Any]:
    return {column_key(name): value for name, value in row.items()}


def question_key(text: str) -> str:
    """Case and spacing do not make another question."""
    return " ".join(text.casefold().split())


def is_ours(columns: Collection[str]) -> bool:
    return len({"format_version", "env_id", "verifier"} & set(map(column_key, columns))) > 1


def has_instructions(columns: Collection[str], options: DataOptions) -> bool:
    named = options.verifier or options.answer_column or options.choices_column
    return not named and {"prompt", "instruction_id_list", "kwargs"} <= set(map(column_key, columns))


def may_be_packed(columns: Collection[str]) -> bool:
    keys = set(map(column_key, columns))
    return "rlvr_problem" in keys or ("prompt" in keys and not keys.isdisjoint(PACKED_COLUMNS))


@dataclass(frozen=True)
class Layout:
    question: tuple[str, ...]
    """Joined, if there are several."""
    answer: str
    answer_path: tuple[str, ...]
    """Keys within the answer's column, as in reward_model.ground_truth."""
    choices: tuple[str, ...]
    """One column that holds all options, or one for each."""
    id: str | None

    @property
    def is_verl(self) -> bool:
        return self.answer == "reward_model"


def find_layout(columns: Collection[str], options: DataOptions) -> Layout | None:
    keys = set(map(column_key, columns))

    def first(usual: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(key for key in usual if key in keys)[:1]

    answer = _named(options.answer_column, keys, ".") or first(ANSWER_COLUMNS)
    if answer == ("reward_model",):
        answer += ("ground_truth",)
    usual_question = first(("prompt",) * ("reward_model" in answer) + QUESTION_COLUMNS)
    context = first(_CONTEXTS) if usual_question == ("question",) else ()
    question = _named(options.question_column, keys, ",") or context + usual_question
    choices = _named(options.choices_column, keys, ",") or first(_CHOICES)
    if not (question and answer and keys.issuperset((*question, answer[0], *choices))):
        return None
    each = max((tuple(takewhile(keys.__contains__, names)) for names in _OPTION_COLUMNS), key=len)
    # Columns a and b alone are more likely a question's numbers.
    if not choices and len(each) > 1 and answer[0] not in each and (each != ("a", "b") or "A" in columns):
        choices = each
    return Layout(question, answer[0], answer[1:], choices, next(iter(first(ID_COLUMNS)), None))


def _named(name: str | None, keys: Collection[str], separator: str) -> tuple[str, ...]:
    if name is None:
        return ()
    return (column_key(name),) if column_key(name) in keys else tuple(map(column_key, str(name).split(separator)))


def why_no_layout(columns: Collection[str], options: DataOptions) -> str:
    keys, found = set(map(column_key, columns)), ", ".join(repr(str(name)[:40]) for name in list(columns)[:15])
    wanted = (
        *_named(options.question_column, keys, ","),
        *_named(options.answer_column, keys, ".")[:1],
        *_named(options.choices_column, keys, ","),
    )
    if missing := [name for name in wanted if name not in keys]:
        return f"there is no column {missing[0]!r}; the columns are {found}"
    return (
        f"cannot tell the question and the answer among the columns {found}; "
        "name them with --question-column and --answer-column (question_column= and answer_column= in Python)"
    )
