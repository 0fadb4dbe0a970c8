"""The text of a row, in any layout that `load_problems` knows or in a named column."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from rlvr_envs.data.cells import as_nested, is_empty
from rlvr_envs.data.code.layout import find_code_layout
from rlvr_envs.data.folders import split_folders
from rlvr_envs.data.layout import QUESTION_COLUMNS, by_column_key, column_key, find_layout, is_ours, may_be_packed
from rlvr_envs.data.loading import unflattened
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.tables import DataSource, read_rows
from rlvr_envs.files import DataError
from rlvr_envs.problem import Problem, packed_in
from rlvr_envs.registry import DATASET

_OTHER_COLUMNS = ("text", "messages", "conversations", "instruction", "input", "content")


class Text(NamedTuple):
    question: str
    choices: str = ""
    id: str | None = None
    """Only a generated problem has one that means the same in every file."""
    image: str = ""
    """A hash of the row's image, if it has one."""

    @property
    def whole(self) -> str:
        return f"{self.question}\n{self.choices}" if self.choices else self.question


def text_of_problem(problem: Problem) -> Text:
    stable_id = None if problem.env_id == DATASET else problem.id
    return Text(problem.question, id=stable_id, image=_image_hash(problem.image))


def _image_hash(cell: Any) -> str:
    """Of whatever stands for an image in a row: a URL, a path, bytes, a PIL image, or a list of them."""
    if isinstance(cell, Mapping):
        return _image_hash(cell.get("bytes") or cell.get("path"))
    if isinstance(cell, list | tuple):
        return "".join(map(_image_hash, cell))
    data = cell.tobytes() if hasattr(cell, "getpixel") else cell
    data = data.strip().encode(errors="replace") if isinstance(data, str) else data
    return hashlib.sha256(data).hexdigest() if isinstance(data, bytes) and data else ""


class TextReader:
    def __init__(self, column: str | None, flag: str) -> None:
        self._column, self._flag = column, flag
        self.columns: dict[str, None] = {}
        """Those that have been read, in order."""

    def texts(self, source: DataSource, prefix: str = "") -> Iterator[tuple[str, Text]]:
        """With their places, from every split. The answers are not used, so a doubtful number is no error."""
        for part in split_folders(source) or [source]:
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
        ours, may_pack, question, choices = _columns(tuple(row), self._column)
        if not self._column and (ours or (may_pack and packed_in(unflattened(row)))):
            return text_of_problem(Problem.from_row(unflattened(row)))
        if not question:
            found = ", ".join(repr(str(name)[:40]) for name in list(row)[:15])
            wanted = f"there is no column {self._column!r}" if self._column else "cannot tell which holds the text"
            raise DataError(f"{wanted}; the columns are {found}. Name one with {self._flag}")
        values = by_column_key(row)
        self.columns |= dict.fromkeys((*question, *choices))
        if not (text := "\n\n".join(part for name in question for part in _strings(values[name]))):
            raise DataError(f"the column {question[-1]!r} is empty")
        # Sorted, since a copy may shuffle them.
        options = "\n".join(sorted(part for name in choices for part in _strings(as_nested(values[name]))))
        return Text(text, options, image=_image_hash([values.get("image"), values.get("images")]))

    def is_header(self, columns: Collection[str]) -> bool:
        ours, may_pack, question, _ = _columns(tuple(columns), self._column)
        return bool(question) or (not self._column and (ours or may_pack))


@lru_cache(maxsize=256)
def _columns(columns: tuple[str, ...], named: str | None) -> tuple[bool, bool, tuple[str, ...], tuple[str, ...]]:
    """Whether the row is ours, whether it may hold one of ours, and the columns of the question and its choices."""
    keys, question, choices = set(map(column_key, columns)), tuple[str, ...](), tuple[str, ...]()
    if named:
        question = (column_key(named),) if column_key(named) in keys else tuple(map(column_key, named.split(",")))
        question = question if keys.issuperset(question) else ()
    elif code := find_code_layout(columns, DataOptions()):
        question = (code.question,)
    elif layout := find_layout((*columns, "answer"), DataOptions()):  # A benchmark may withhold its answers.
        question, choices = layout.question, layout.choices
    elif keys >= {"instruction", "input"}:
        question = ("instruction", "input")
    else:
        question = tuple(key for key in (*QUESTION_COLUMNS, *_OTHER_COLUMNS) if key in keys)[:1]
    return is_ours(columns), may_be_packed(columns), question, choices


def _strings(value: Any, depth: int = 0) -> Iterator[str]:
    """Of a text, a list of options or a conversation. A system message is no part of a question."""
    if isinstance(value, str) and value.startswith("[{"):
        value = as_nested(value)
    if depth > 5 or is_empty(value):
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
