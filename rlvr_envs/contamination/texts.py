"""The text of a row, in any layout that `load_problems` knows or in a named column."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from rlvr_envs.contamination.pictures import pictures_in
from rlvr_envs.core.problem import Problem, packed_in
from rlvr_envs.core.prompts import without_stock_instructions
from rlvr_envs.core.registry import DATASET
from rlvr_envs.data.cells import as_nested, is_empty, value_at
from rlvr_envs.data.code.layout import find_code_layout
from rlvr_envs.data.folders import split_folders
from rlvr_envs.data.layout import QUESTION_COLUMNS, by_column_key, column_key, find_layout, is_ours, may_be_packed
from rlvr_envs.data.loading import unflattened
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.passages import passages_text
from rlvr_envs.data.tables import DataSource, read_rows
from rlvr_envs.util.files import DataError

_OTHER_COLUMNS = (
    "text",
    "messages",
    "conversations",
    "instruction",
    "input",
    "content",
    "question_content",
    "problem_description",
    "quiz",
)
_LETTERED_OPTIONS = re.compile(r"\n\(?A[.):] .*(?:\n\(?[B-Z][.):] .*){1,25}\Z")
_LETTER = re.compile(r"\n\(?[A-Z][.):] ")
_DOCSTRING_WITH_TESTS = re.compile(r'\s*"""(.+?)\nassert .*"""\s*', re.DOTALL)
"""As EvalPlus writes MBPP's tasks."""


class Text(NamedTuple):
    question: str
    choices: str = ""
    id: str | None = None
    """Only a generated problem has one that means the same in every file."""
    image: str = ""
    """A hash of the row's image, if it has one."""
    bare: str = ""
    """The question alone, if it comes with passages or choices."""
    pictures: tuple[Any, ...] = ()

    @property
    def whole(self) -> str:
        return f"{self.question}\n{self.choices}" if self.choices else self.question


def text_of_problem(problem: Problem) -> Text:
    stable_id = None if problem.env_id == DATASET else problem.id
    pictures = pictures_in(problem.image)
    text = Text(problem.question, id=stable_id, image=_hash_of(pictures), pictures=pictures)
    return with_options_apart(text) or text


def with_options_apart(text: Text) -> Text | None:
    """For a question that lists its options itself, as if they had a column of their own."""
    if text.id or text.choices or not (listed := _LETTERED_OPTIONS.search(text.question)):
        return None
    stem = text.question[: listed.start()].rstrip()
    return text._replace(question=stem, choices=_options(_LETTER.split(listed[0])), bare=stem)


def _options(cells: Any) -> str:
    """Sorted, since a copy may shuffle them."""
    return "\n".join(sorted(part for cell in cells for part in _strings(as_nested(cell))))


def _hash_of(pictures: tuple[Any, ...]) -> str:
    contents = (each.tobytes() if hasattr(each, "getpixel") else each for each in pictures)
    data = (each.encode(errors="replace") if isinstance(each, str) else each for each in contents)
    return "".join(hashlib.sha256(each).hexdigest() for each in data)


class TextReader:
    def __init__(self, column: str | None, flag: str) -> None:
        self._column, self._flag = column, flag
        self.columns: dict[str, None] = {}
        """Those that have been read, in order."""

    def texts(self, source: DataSource, prefix: str = "") -> Iterator[tuple[str, Text]]:
        """With their places, from every split. The answers are not used, so a doubtful number is no error."""
        parts: Sequence[DataSource] = split_folders(source)
        for part in parts or [source]:
            for place, row in read_rows(part, self.is_header, has_lists=True):
                yield prefix + place, self.text(prefix + place, row)

    def text(self, place: str, row: dict[str, Any] | DataError) -> Text:
        if isinstance(row, DataError):
            raise row
        try:
            return self._text(row)
        except DataError as error:
            raise DataError(f"{place}: {error}") from None

    def _text(self, row: dict[str, Any]) -> Text:
        columns = _columns(tuple(row), self._column)
        if columns.is_ours or (columns.may_be_packed and packed_in(unflattened(row))):
            return text_of_problem(Problem.from_row(unflattened(row)))
        if not columns.question:
            found = ", ".join(repr(str(name)[:40]) for name in list(row)[:15])
            wanted = f"there is no column {self._column!r}" if self._column else "cannot tell which holds the text"
            raise DataError(f"{wanted}; the columns are {found}. Name one with {self._flag}")
        values = by_column_key(row)
        self.columns |= dict.fromkeys((*columns.passages, *columns.question, *columns.choices))
        asked = "\n\n".join(_strings([value_at(values, (name, *columns.keys)) for name in columns.question]))
        docstring = _DOCSTRING_WITH_TESTS.fullmatch(asked)
        asked = docstring[1].strip() if docstring else without_stock_instructions(asked)
        passages = [_passages(values[name]) for name in columns.passages]
        if not (text := "\n\n".join(filter(None, [*passages, asked]))):
            raise DataError(f"the column {columns.question[-1]!r} is empty")
        options = _options(values[name] for name in columns.choices)
        pictures = pictures_in([values.get("image"), values.get("images")])
        bare = asked if options or text != asked else ""
        return Text(text, options, image=_hash_of(pictures), bare=bare, pictures=pictures)

    def is_header(self, names: Collection[str]) -> bool:
        columns = _columns(tuple(names), self._column)
        return bool(columns.question) or columns.is_ours or columns.may_be_packed


class _Columns(NamedTuple):
    question: tuple[str, ...]
    keys: tuple[str, ...] = ()
    """Within the question's column."""
    passages: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    is_ours: bool = False
    may_be_packed: bool = False


@lru_cache(maxsize=256)
def _columns(names: tuple[str, ...], named: str | None) -> _Columns:
    keys = set(map(column_key, names))
    if named:
        question = (column_key(named),) if column_key(named) in keys else tuple(map(column_key, named.split(",")))
        return _Columns(question if keys.issuperset(question) else ())
    # A benchmark may withhold its answers.
    layout = find_layout(names, DataOptions()) or find_layout((*names, "answer"), DataOptions())
    code = find_code_layout(names, DataOptions())
    if code and not (layout and layout.question[-1] == code.question):
        found = _Columns((code.question,))
    elif keys >= {"instruction", "input"} and keys.isdisjoint(QUESTION_COLUMNS):
        found = _Columns(("instruction", "input"))
    elif layout:
        passages, choices = () if code else layout.question[:-1], tuple(filter(keys.__contains__, layout.choices))
        found = _Columns(layout.question[-1:], layout.question_keys, passages, choices)
    else:
        found = _Columns(tuple(key for key in (*QUESTION_COLUMNS, *_OTHER_COLUMNS) if key in keys)[:1])
    return found._replace(is_ours=is_ours(names), may_be_packed=may_be_packed(names))


def _passages(cell: Any) -> str:
    try:
        return passages_text(cell)
    except DataError:  # Loading would refuse the row, but its text can still be compared.
        return "\n\n".join(_strings(cell))


def _strings(value: Any, depth: int = 0) -> Iterator[str]:
    """Of a text, a list of options or a conversation. A system message is no part of a question."""
    if isinstance(value, str) and value.startswith("[{"):
        value = as_nested(value)
    if depth > 6 or is_empty(value):
        return
    if isinstance(value, Mapping):
        if "system" not in (value.get("role"), value.get("from")):
            inner = next((value[key] for key in ("content", "text", "value") if key in value), list(value.values()))
            yield from _strings(inner, depth + 1)
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _strings(part, depth + 1)
    else:
        yield str(value)
