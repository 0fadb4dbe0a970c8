"""The rows of a file or of an object in memory, whatever its format."""

import io
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, TypeGuard

from rlvr_envs.data.delimited import delimited_rows
from rlvr_envs.data.folders import data_files
from rlvr_envs.extras import require_extra
from rlvr_envs.files import DataError, PathLike, decoded, expanded, json_records, read_bytes

DataSource = PathLike | Iterable[Mapping[str, Any]]
Row = tuple[str, dict[str, Any] | DataError]
"""A row's place, and its values or what is wrong with it."""

_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


def source_name(source: DataSource) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "the dataset"


def read_rows(source: DataSource, is_header: Callable[[Collection[str]], bool], has_lists: bool) -> list[Row]:
    """With `has_lists`, 1,2 is never a decimal."""
    if not isinstance(source, str | os.PathLike):
        return list(rows_in_memory(source))
    if expanded(source).is_dir():
        return [row for file in data_files(source) for row in read_rows(file, is_header, has_lists)]
    data = read_bytes(expanded(source))
    if (kind := format_of(data[:400], source)) == "parquet":
        return list(numbered(_parquet(data, source), f"{source}, "))
    if kind == "json":
        return _unwrapped(list(json_records(decoded(data, source, "JSON Lines"), source)), source, is_header)
    return list(delimited_rows(data, source, is_header, has_lists))


def is_delimited(source: DataSource) -> bool:
    """Whether it is a CSV or TSV file, in which every value is text and may have been through a spreadsheet."""
    if not is_path(source) or not expanded(source).is_file():
        return False
    return format_of(read_bytes(expanded(source))[:400], source) == "delimited"


def format_of(head: bytes, path: PathLike) -> Literal["parquet", "json", "delimited"]:
    if head.startswith(b"PAR1"):
        return "parquet"
    if head.startswith(_SPREADSHEETS):
        raise DataError(f"{path} is a spreadsheet or an archive; save it as CSV")
    suffixes = {suffix.lower() for suffix in Path(path).suffixes[-2:]}
    start = decoded(head, path, "", errors="ignore").lstrip("\ufeff \t\r\n")
    looks_like_json = start.startswith("{") or (start.startswith("[") and not suffixes & {".csv", ".tsv"})
    return "json" if looks_like_json or suffixes & {".json", ".jsonl", ".ndjson"} else "delimited"


def rows_in_memory(source: Any) -> Iterator[Row]:
    if isinstance(source, Mapping):
        raise DataError(f"expected one dataset, not a mapping; choose one of {', '.join(map(repr, list(source)[:12]))}")
    if hasattr(source, "iterrows"):  # pandas iterates over column names.
        source = source.to_dict("records")
    if not isinstance(source, Iterable):
        raise DataError(f"expected a path, a Dataset or a list of rows, not {type(source).__name__}")
    return numbered(source, "")


def numbered(rows: Iterable[Any], prefix: str) -> Iterator[Row]:
    for count, row in enumerate(rows, 1):
        place, row = f"{prefix}row {count}", row.to_row() if hasattr(row, "to_row") else row
        if isinstance(row, Mapping):
            yield place, {key: value.tolist() if hasattr(value, "tolist") else value for key, value in row.items()}
        else:
            yield place, DataError(f"{place}: expected named values, found {type(row).__name__}")


def _parquet(data: bytes, path: PathLike) -> list[dict[str, Any]]:
    require_extra("data", f"reading {path}", "pyarrow")
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(io.BytesIO(data)).read(use_threads=False)
        # As a double, a 32-bit 0.1 would be 0.10000000149.
        columns = [column.cast("string") if column.type == pyarrow.float32() else column for column in table.columns]
        rows: list[dict[str, Any]] = pyarrow.table(columns, names=table.column_names).to_pylist()
    except (OSError, ValueError, pyarrow.ArrowException) as error:
        raise DataError(f"cannot read {path} as Parquet: {error}") from error
    return rows


def _unwrapped(rows: list[Row], path: PathLike, is_header: Callable[[Collection[str]], bool]) -> list[Row]:
    """A JSON file may be one object that holds the rows, or the columns."""
    if len(rows) != 1 or isinstance(whole := rows[0][1], DataError):
        return rows
    values = list(whole.values())
    columns = [list(value.values()) if isinstance(value, dict) else value for value in values]
    if is_header(whole):
        is_table = all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns)
        if is_table and not any(isinstance(cell, dict) for cell in columns[0]) and len({*map(type, values)}) == 1:
            return list(
                numbered((dict(zip(whole, row, strict=True)) for row in zip(*columns, strict=True)), f"{path}, ")
            )
        return rows
    lists = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    return list(numbered(lists[0], f"{path}, ")) if len(lists) == 1 else rows
