"""The table of layouts, and which columns of a file hold the question, the answer and the options."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from string import ascii_lowercase
from typing import Any, Literal

from rlvr_envs.core.problem import PACKED_COLUMNS
from rlvr_envs.data.options import DataOptions

ID_COLUMNS = ("id", "problem_id", "unique_id", "question_id", "uid")
QUESTION_COLUMNS = ("question", "problem", "prompt", "question_stem", "query")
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
KeyPath = tuple[str, ...]
"""A column, and then keys within it."""


@dataclass(frozen=True)
class Layout:
    """How one family of datasets is written. Of several columns, the first that the file has is read."""

    name: str
    signs: tuple[str, ...] = ()
    """Columns that the file must have, beside a question and an answer."""
    question: tuple[str, ...] = QUESTION_COLUMNS
    """Here and in `answer`, a dot names a key within a column."""
    answer: tuple[str, ...] = ANSWER_COLUMNS
    """Empty if the row as a whole is a structured ground truth."""
    context: tuple[str, ...] = ("context", "passage", "body")
    """Goes before the column `question`."""
    id: tuple[str, ...] = ID_COLUMNS
    unless: str = ""
    """A pattern for columns that rule the layout out."""
    is_whole_prompt: bool = False
    """Whether the prompt has its own instruction on the answer's format, so that none is added."""
    is_text: bool = False
    """Whether the answers are known to be short texts. Otherwise the column of answers decides."""
    lists: Literal["accepted", "ordered", "either"] = "either"
    """Whether a list holds accepted answers or is one answer. With "either", each row decides."""
    spare_answer: str = ""
    """Read where the answer is empty."""
    aliases: str = ""
    """Holds further accepted answers."""
    letter: str = ""
    """Holds the right option's letter. In a row that has one, the answer is that option's value."""
    wrong_options: str = ""
    """A pattern for the columns of wrong options. The answer is then the right one."""
    identity: str = ""
    """Holds the bare question, which then gives the id and the split in place of the prompt."""


_GENERAL = Layout("question and answer", aliases="aliases")
LAYOUTS = (
    Layout("IFEval", ("instruction_id_list", "kwargs"), ("prompt",), (), id=("key", *ID_COLUMNS), is_whole_prompt=True),
    Layout("verl", (), ("prompt", *QUESTION_COLUMNS), ("reward_model.ground_truth",), is_whole_prompt=True),
    Layout("SkyRL", (), ("prompt",), ("reward_spec.ground_truth",), is_whole_prompt=True),
    Layout("NeMo Gym", question=("responses_create_params.input",), is_whole_prompt=True, identity="question"),
    Layout("GPQA", wrong_options=r"(?:incorrect_answer|wrong_answer|distractor)(?:s|_?[0-9]+)", id=("record_id", "id")),
    Layout("choice with its value", ("choice_answer",), letter="choice_answer"),
    Layout("AGIEval", ("options", "label"), answer=(*ANSWER_COLUMNS, "label"), spare_answer="label"),
    Layout("TheoremQA", ("answer_type", "picture"), lists="ordered"),
    Layout("HotpotQA", ("supporting_facts",), id=("_id", *ID_COLUMNS), is_text=True, lists="accepted"),
    Layout(
        "MuSiQue", ("paragraphs", "answer_aliases"), context=("paragraphs",), is_text=True, aliases="answer_aliases"
    ),
    Layout("RACE", ("article", "options"), context=("article",)),
    Layout("FlashRAG", answer=("golden_answers",), is_text=True, lists="accepted"),
    Layout("knights and knaves", ("solution_text_format",), ("quiz",), ()),
    _GENERAL,
    Layout("accepted answers", answer=("accepted_answers", "possible_answers"), lists="accepted"),
    # Beside such a column, the answers are options, of which one is right.
    Layout("question and answers", answer=("answers",), unless=r"labels?|.*(?:correct|right|gold).*|answer_i\w*x"),
    Layout("Tulu", question=("messages",), is_whole_prompt=True),
    Layout("prompt and label", question=("prompt",), answer=("label",)),
    Layout("input and target", question=("input", *QUESTION_COLUMNS), answer=("target",)),
)
"""The first that fits is taken."""


@dataclass(frozen=True)
class Columns:
    """A layout, matched with a file's columns and with those that the user has named."""

    layout: Layout
    question: tuple[str, ...]
    """Joined, if there are several."""
    question_keys: KeyPath
    """Keys within the last of them."""
    answer: KeyPath
    choices: tuple[str, ...]
    """One column that holds all options, or one for each."""
    id: str | None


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


def may_be_packed(columns: Collection[str]) -> bool:
    keys = set(map(column_key, columns))
    return "rlvr_problem" in keys or ("prompt" in keys and not keys.isdisjoint(PACKED_COLUMNS))


def find_layout(columns: Collection[str], options: DataOptions) -> Columns | None:
    keys = dict.fromkeys(map(column_key, columns))
    return next(filter(None, (_matched(layout, columns, keys, options) for layout in LAYOUTS)), None)


def _matched(layout: Layout, columns: Collection[str], keys: Collection[str], options: DataOptions) -> Columns | None:
    if not all(sign in keys for sign in layout.signs):
        return None
    if layout.unless and any(re.fullmatch(layout.unless, key) for key in keys):
        return None
    answer = _answer_path(layout, keys, options)
    usual = _first(layout.question, keys)
    context = _first(layout.context, keys) if usual == ("question",) else ()
    named = _named(options.question_column, keys, ",")
    question = named or context + usual[:1]
    choices = _named(options.choices_column, keys, ",") or _first(_CHOICES, keys)
    if answer is None or not (named or usual) or not all(key in keys for key in (*question, *answer[:1], *choices)):
        return None
    if layout.wrong_options:
        wrong = sorted(key for key in keys if re.fullmatch(layout.wrong_options, key))
        if choices or not wrong:
            return None
        choices = (answer[0], *wrong)
    elif answer and not choices:
        each = max((tuple(takewhile(keys.__contains__, names)) for names in _OPTION_COLUMNS), key=len)
        # Columns a and b alone are more likely a question's numbers.
        if len(each) > 1 and answer[0] not in each and (each != ("a", "b") or "A" in columns):
            choices = each
    own_id = next(iter(_first(layout.id, keys)), None)
    return Columns(layout, question, () if named else usual[1:], answer, choices, own_id)


def _answer_path(layout: Layout, keys: Collection[str], options: DataOptions) -> KeyPath | None:
    """None if the layout does not fit the file, or the answer that the user has named."""
    named, usual = _named(options.answer_column, keys, "."), _first(layout.answer, keys)
    if not layout.answer:
        return None if named or options.verifier or options.choices_column else ()
    if not named or named == usual[:1]:
        return usual or None
    return named if layout is _GENERAL or (named[:1] == usual[:1] and len(usual) > 1) else None


def _first(names: tuple[str, ...], keys: Collection[str]) -> KeyPath:
    paths = (tuple(name.split(".")) for name in names)
    return next((path for path in paths if path[0] in keys), ())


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
