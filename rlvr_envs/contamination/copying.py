"""Write the rows that are kept, unchanged."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import IO, Any

from rlvr_envs.data.streaming import Piece, RowFile
from rlvr_envs.files import OTHER_FORMATS, DataError

Judge = Callable[[Sequence[Piece]], list[bool]]
_FORMATS = {".parquet": "parquet", ".csv": "delimited", ".tsv": "delimited", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_ROW_GROUP_BYTES = 16 << 20


def check_format(files: Sequence[RowFile], out: Path) -> None:
    if _suffix(out) in OTHER_FORMATS and not (files and files[0].format == _FORMATS.get(_suffix(out))):
        raise DataError(f"cannot write {out}: kept rows stay in the data's own format, or become .jsonl")


def copy_kept(
    files: Sequence[RowFile], batches: Iterable[list[Piece]], judge: Judge, file: IO[bytes], out: Path
) -> None:
    given = files[0].format if files else None
    wanted = _FORMATS.get(_suffix(out), "json" if _suffix(out) == ".json" and given != "jsonl" else given or "jsonl")
    if wanted == "parquet":
        _copy_parquet(files, judge, file)
        return
    kept = (piece for batch in batches for piece in compress(batch, judge(batch)))
    if wanted == given != "json":
        file.writelines(piece.text.encode(files[0].encoding, "surrogateescape") for piece in kept)
        return
    records = (_as_json(piece) for piece in kept if piece.row is not None)
    if wanted == "jsonl":
        file.writelines(record + b"\n" for record in records)
    else:
        file.write(b"[")
        file.writelines((b",\n" if count else b"\n") + record for count, record in enumerate(records))
        file.write(b"\n]\n")


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _as_json(piece: Piece) -> bytes:
    """A missing value of pandas is NaN, which JSON does not have."""
    assert isinstance(piece.row, dict)
    try:
        return json.dumps({key: None if value != value else value for key, value in piece.row.items()}).encode()
    except TypeError as error:
        raise DataError(f"{piece.place}: JSON cannot hold this row unchanged ({error})") from None


def _copy_parquet(files: Sequence[RowFile], judge: Judge, file: IO[bytes]) -> None:
    """As Arrow data, since a value may not survive a trip through Python."""
    schema = files[0].schema()
    import pyarrow.parquet

    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        waiting: list[Any] = []
        for source in files:
            done = 0
            for batch in source.batches():
                rows = enumerate(batch.to_pylist(), done + 1)
                waiting.append(batch.filter(judge([Piece(f"{source.path}, row {at}", row) for at, row in rows])))
                done += len(batch)
                if sum(each.nbytes for each in waiting) > _ROW_GROUP_BYTES:
                    writer.write_table(pyarrow.Table.from_batches(waiting, schema))
                    waiting = []
        writer.write_table(pyarrow.Table.from_batches(waiting, schema))
