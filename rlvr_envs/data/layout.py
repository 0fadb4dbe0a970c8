"""Which columns hold the question, the answer and the options."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from string import ascii_lowercase

from rlvr_envs.data.options import DataOptions

_QUESTIONS = ("question", "problem", "prompt", "question_stem", "query")
_ANSWERS = ("reward_model", "answer", "answer_key", "answerkey", "final_answer", "ground_truth", "gold", "solution")
_CHOICES = ("choices", "options")
_IDS = ("id", "unique_id", "problem_id", "question_id", "uid")
_LETTERED = ("{}", "option_{}", "choice_{}")


@lru_cache(maxsize=1024)
def column_key(name: object) -> str:
    """Case, spaces and hyphens do not tell columns apart."""
    return re.sub(r"[\s_-]+", "_", str(name).strip().casefold())


def is_ours(columns: Collection[str]) -> bool:
    return {"env_id", "verifier"} <= set(map(column_key, columns))


@dataclass(frozen=True)
class Layout:
    question: str
    answer: str
    choices: tuple[str, ...]
    """One column that holds all options, or one for each."""
    id: str | None

    @property
    def is_verl(self) -> bool:
        return self.answer == "reward_model"


def find_layout(columns: Collection[str], options: DataOptions) -> Layout | None:
    keys = set(map(column_key, columns))

    def first(named: str | None, usual: tuple[str, ...]) -> str | None:
        return next((key for key in (usual if named is None else [column_key(named)]) if key in keys), None)

    answer = first(options.answer_column, _ANSWERS)
    question = first(options.question_column, ("prompt",) * (answer == "reward_model") + _QUESTIONS)
    listed = first(options.choices_column, _CHOICES)
    if question is None or answer is None or (options.choices_column and not listed):
        return None
    lettered = max(
        (tuple(takewhile(keys.__contains__, map(form.format, ascii_lowercase))) for form in _LETTERED), key=len
    )
    choices = (listed,) if listed else lettered if len(lettered) > 1 and answer not in lettered else ()
    return Layout(question, answer, choices, first(None, _IDS))


def why_no_layout(columns: Collection[str], options: DataOptions) -> str:
    keys, found = set(map(column_key, columns)), ", ".join(repr(str(name)[:40]) for name in list(columns)[:15])
    for named in (options.question_column, options.answer_column, options.choices_column):
        if named is not None and column_key(named) not in keys:
            return f"there is no column {named!r}; the columns are {found}"
    return (
        f"cannot tell the question and the answer among the columns {found}; "
        "name them with --question-column and --answer-column (question_column= and answer_column= in Python)"
    )
