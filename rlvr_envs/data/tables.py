"""The rows of a file or of an object in memory, whatever its format. Each is read only when it is asked for."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, islice
from typing import Any, Literal, TypeGuard

from rlvr_envs.data.delimited import Delimited, IsHeader
from rlvr_envs.data.folders import data_files
from rlvr_envs.data.parquet import Parquet
from rlvr_envs.util.inputs import DataError, InputFile, PathLike, Piece, expanded
from rlvr_envs.util.json_rows import json_pieces

BATCH_ROWS = 512
DataSource = PathLike | Iterable[Mapping[str, Any]]
Row = tuple[str, dict[str, Any] | DataError]
"""A row's place, and its values or what is wrong with it."""


class RowFile(InputFile):
    """`is_header` tells the line of column names from a title. With `has_lists`, 1,2 is never a decimal."""

    def __init__(self, name: PathLike, is_header: IsHeader = bool, has_lists: bool = False) -> None:
        super().__init__(name)
        self._is_header, self._has_lists = is_header, has_lists
        self.is_delimited = not (self.is_parquet or self.is_json)

    def pieces(self) -> Iterator[Piece]:
        if self.is_parquet:
            return (piece for _, pieces in self.parquet.batches() for piece in pieces)
        if self.is_delimited:
            return self._delimited.pieces()
        return self._json() if self._wrapped_rows is None else self._numbered(self._wrapped_rows)

    def rows(self) -> Iterator[Row]:
        return ((place, row) for place, row, _ in self.pieces() if row is not None)

    @cached_property
    def format(self) -> Literal["parquet", "delimited", "jsonl", "json"]:
        if self.is_parquet or self.is_delimited:
            return "parquet" if self.is_parquet else "delimited"
        first = next((text for _, _, text in self._json() if text.strip("\ufeff \t\r\n")), "").strip()
        return "jsonl" if self._wrapped_rows is None and first != "[" and "\n" not in first else "json"

    @cached_property
    def parquet(self) -> Parquet:
        return Parquet(self)

    @cached_property
    def _delimited(self) -> Delimited:
        return Delimited(self, self._is_header, self._has_lists)

    def _json(self) -> Iterator[Piece]:
        with self.text() as file:
            yield from json_pieces(file, self.name)

    def _numbered(self, rows: Iterable[Any]) -> Iterator[Piece]:
        return (Piece(*row) for row in _numbered(rows, f"{self.name}, "))

    @cached_property
    def _wrapped_rows(self) -> list[Any] | None:
        """A JSON file may be one object that holds the rows, or the columns."""
        records = list(islice((row for _, row, _ in self._json() if row is not None), 2))
        if len(records) != 1 or isinstance(whole := records[0], DataError):
            return None
        values = list(whole.values())
        if not self._is_header(whole):
            lists = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
            return lists[0] if len(lists) == 1 else None
        if all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):  # As pandas writes it
            has_index = len(values) > 1 or all(map(str.isdigit, values[0]))
            return [{name: whole[name][index] for name in whole} for index in values[0]] if has_index else None
        is_table = all(isinstance(value, list) and len(value) == len(values[0]) for value in values)
        is_one_row = len(values) == 1 and ".jsonl" in self.path.suffixes
        if is_table and not is_one_row and not any(isinstance(cell, dict) for cell in values[0]):
            return [dict(zip(whole, row, strict=True)) for row in zip(*values, strict=True)]
        return None


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


def source_name(source: DataSource) -> str:
    return os.fspath(source) if is_path(source) else "the dataset"


def is_delimited(source: DataSource) -> bool:
    """Whether it is a CSV or TSV file, in which every value is text and may have been through a spreadsheet."""
    return is_path(source) and os.path.isfile(expanded(source)) and RowFile(source).is_delimited  # noqa: PTH113


def row_files(path: PathLike, is_header: IsHeader, has_lists: bool) -> list[RowFile]:
    """The file itself, or those of a generated folder."""
    is_folder = os.path.isdir(expanded(path))  # noqa: PTH112 - pathlib's raises on a name that is too long.
    return [RowFile(name, is_header, has_lists) for name in (data_files(path) if is_folder else [path])]


def read_rows(source: DataSource, is_header: IsHeader, has_lists: bool) -> Iterator[Row]:
    if is_path(source):
        return chain.from_iterable(file.rows() for file in row_files(source, is_header, has_lists))
    return rows_in_memory(source)


def rows_in_memory(source: Any) -> Iterator[Row]:
    if isinstance(source, Mapping):
        raise DataError(f"expected one dataset, not a mapping; choose one of {', '.join(map(repr, list(source)[:12]))}")
    if hasattr(source, "iterrows"):  # pandas iterates over column names.
        source = source.to_dict("records")
    if not isinstance(source, Iterable):
        raise DataError(f"expected a path, a Dataset or a list of rows, not {type(source).__name__}")
    return _numbered(source, "")


def _numbered(rows: Iterable[Any], prefix: str) -> Iterator[Row]:
    for count, row in enumerate(rows, 1):
        place, row = f"{prefix}row {count}", row.to_row() if hasattr(row, "to_row") else row
        if isinstance(row, Mapping):
            yield place, {key: value.tolist() if hasattr(value, "tolist") else value for key, value in row.items()}
        else:
            yield place, DataError(f"{place}: expected named values, found {type(row).__name__}")
