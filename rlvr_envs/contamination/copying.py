"""Write the rows that are kept, unchanged."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from rlvr_envs.data.tables import RowFile
from rlvr_envs.util.files import OTHER_FORMATS, DataError
from rlvr_envs.util.inputs import Piece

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
    judged = (pair for batch in batches for pair in zip(batch, judge(batch), strict=True))
    if wanted == given != "json":
        file.writelines(_own_bytes(files, judged))
        return
    records = (_as_json(piece) for piece, is_kept in judged if is_kept and piece.row is not None)
    if wanted == "jsonl":
        file.writelines(record + b"\n" for record in records)
    else:
        file.write(b"[")
        file.writelines((b",\n" if count else b"\n") + record for count, record in enumerate(records))
        file.write(b"\n]\n")


def _own_bytes(files: Sequence[RowFile], judged: Iterator[tuple[Piece, bool]]) -> Iterator[bytes]:
    """Taken from the files themselves, since text does not remember its byte order."""
    for source in files:
        encode = codecs.getincrementalencoder(source.encoding)("surrogateescape").encode
        with source.opened() as file:
            yield file.read(len(encode("")))  # The BOM, if there is one.
            while file.peek(1) and (pair := next(judged, None)):
                data = file.read(len(encode(pair[0].text)))
                if pair[1]:
                    yield data
    if next(judged, None):
        raise DataError(f"{files[-1].name} changed while it was being read")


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
    schema = files[0].parquet.schema
    import pyarrow.parquet

    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        waiting: list[Any] = []
        for source in files:
            for batch, pieces in source.parquet.batches():
                waiting.append(batch.filter(judge(pieces)))
                if sum(each.nbytes for each in waiting) > _ROW_GROUP_BYTES:
                    writer.write_table(pyarrow.Table.from_batches(waiting, schema))
                    waiting = []
        writer.write_table(pyarrow.Table.from_batches(waiting, schema))
