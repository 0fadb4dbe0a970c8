"""`decontaminate`."""

import heapq
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import chain, compress, islice
from pathlib import Path
from typing import Any

from rlvr_envs.contamination.benchmarks import SIMILARITY, Benchmarks, report_record, sources_in
from rlvr_envs.contamination.copying import Judge, check_format, copy_kept
from rlvr_envs.contamination.overlap import Match
from rlvr_envs.contamination.texts import Text, TextReader
from rlvr_envs.data.delimited import IsHeader
from rlvr_envs.data.folders import every_file
from rlvr_envs.data.tables import BATCH_ROWS, DataSource, RowFile, is_path, row_files, rows_in_memory, source_name
from rlvr_envs.util.files import (
    DataError,
    PathLike,
    check_target,
    check_writable,
    expanded,
    json_line,
    read_records,
    replacing,
)
from rlvr_envs.util.grouping import batches
from rlvr_envs.util.inputs import Piece
from rlvr_envs.util.terminal import warn
from rlvr_verifiers.errors import UsageError

_SAMPLE_ROWS, _SUSPICIOUS_COPIES, _BATCH_CHARACTERS = 2_000, 20, 32_000_000


@dataclass
class Decontaminated:
    rows: int = 0
    """How many were read."""
    by_method: Counter[str] = field(default_factory=Counter)
    """How many were dropped."""
    columns: list[str] = field(default_factory=list)
    """Those that were compared. None for our own rows."""
    out: Path | None = None
    report: Path | None = None
    _is_header: IsHeader = field(default=bool, repr=False)
    _kept: list[Any] = field(default_factory=list, repr=False)
    _dropped: list[dict[str, Any]] = field(default_factory=list, repr=False)

    @property
    def kept(self) -> list[Any]:
        """The rows that were kept. If they went to a file, this reads it."""
        if self.out is None:
            return self._kept
        rows = [row for _, row in RowFile(self.out, self._is_header).rows()]
        if faults := [row for row in rows if isinstance(row, DataError)]:
            raise faults[0]
        return rows

    @property
    def dropped(self) -> list[dict[str, Any]]:
        """For each dropped row: its number from 1, and its match, method and score."""
        if self.report is None:
            return self._dropped
        return [record for _, record in read_records(self.report)]


def decontaminate(
    data: DataSource,
    against: DataSource | Iterable[DataSource],
    out: PathLike | None = None,
    *,
    report: PathLike | None = None,
    text_column: str | None = None,
    against_column: str | None = None,
    embedding_model: str | None = None,
    similarity: float = SIMILARITY,
    near_copies: bool = True,
    skip_bad_rows: bool = False,
    overwrite: bool = False,
    on_progress: Callable[[int], None] | None = None,
) -> Decontaminated:
    """Drop the rows of `data` that copy a row of a benchmark. Each is a file, a Dataset or a list of rows.

    With `out`, the data is streamed into that file, and the report goes beside it. Without, both stay in memory.
    `embedding_model` also drops paraphrases, from a cosine `similarity` up.
    """
    reader = TextReader(text_column, "--text-column")
    files = row_files(data, reader.is_header, has_lists=False) if is_path(data) else []
    sources = sources_in(against)
    if isinstance(data, Iterator) and out is None:
        data = list(data)
    result = Decontaminated(out=None if out is None else expanded(out), _is_header=reader.is_header)
    result.report = expanded(report) if report else result.out and report_beside(result.out)
    inputs = [path for source in (data, *sources) if is_path(source) for path in every_file(source)]
    if result.out:
        check_format(files, result.out)
        check_target(result.out, overwrite, inputs)
    if result.report:
        check_writable(result.report, overwrite, inputs)
        if result.out and result.out.resolve() == result.report.resolve():
            raise UsageError("the report and the kept rows need a file each")
    benchmarks = Benchmarks.read(sources, against_column, embedding_model, similarity)
    benchmarks.near_copies, copies = near_copies, Counter[str]()
    if isinstance(data, Iterator):  # It can be read only once.
        data = chain(start := list(islice(data, _SAMPLE_ROWS)), data)
        benchmarks.learn_boilerplate(_sample(reader, _pieces(files, start)))
    else:
        benchmarks.learn_boilerplate(_sample(reader, _pieces(files, data)))

    def text_of(piece: Piece) -> Text | Match:
        assert piece.row is not None
        try:
            return reader.text(piece.place, piece.row)
        except DataError as error:
            if not skip_bad_rows:
                raise
            return Match("unreadable", 0.0, "", str(error))

    def judge(pieces: Sequence[Piece]) -> list[bool]:
        texts = {at: text_of(piece) for at, piece in enumerate(pieces) if piece.row is not None}
        readable = [text for text in texts.values() if isinstance(text, Text)]
        matches = iter(benchmarks.match(readable))
        keep = [True] * len(pieces)
        for at, text in texts.items():
            result.rows += 1
            if match := next(matches) if isinstance(text, Text) else text:
                keep[at] = False
                result.by_method[match.method] += 1
                copies[match.place] += match.method == "near_copy"
                shown = text if isinstance(text, Text) else Text("")
                record(report_record(shown, match, row=result.rows, place=pieces[at].place))
        if on_progress:
            on_progress(result.rows)
        return keep

    with ExitStack() as stack:
        report_file = result.report and stack.enter_context(replacing(result.report, overwrite))

        def record(dropped: dict[str, Any]) -> None:
            if report_file:
                report_file.write(json_line(dropped).encode())
            else:
                result._dropped.append(dropped)

        in_batches = batches(_pieces(files, data), lambda piece: len(piece.text), _BATCH_CHARACTERS, BATCH_ROWS)
        if result.out:
            file = stack.enter_context(replacing(result.out, overwrite))
            copy_kept(files, in_batches, judge, file, result.out)
        else:
            result._kept = _kept_in_memory(data, in_batches, judge)
        if result.rows == result.by_method["unreadable"]:
            raise DataError(f"{source_name(data)} holds no rows that can be read")
    result.columns = list(reader.columns)
    for place, count in copies.most_common(1):
        if count >= _SUSPICIOUS_COPIES:
            warn(f"{count:,} rows are near-copies of {place}. If they are puzzles of one kind, pass --no-near-copies.")
    return result


def report_beside(out: Path) -> Path:
    return out.with_name(Path(out.name.removesuffix(".gz")).stem + ".dropped.jsonl")


def _kept_in_memory(data: DataSource, in_batches: Iterable[list[Piece]], judge: Judge) -> list[Any]:
    if isinstance(data, list | tuple):  # The caller's own objects, so that Problems stay Problems.
        return list(compress(data, (keep for batch in in_batches for keep in judge(batch))))
    return [piece.row for batch in in_batches for piece in compress(batch, judge(batch)) if piece.row is not None]


def _pieces(files: Sequence[RowFile], data: DataSource) -> Iterator[Piece]:
    if files:
        return (piece for file in files for piece in file.pieces())
    return (Piece(*row) for row in rows_in_memory(data))


def _sample(reader: TextReader, pieces: Iterable[Piece]) -> list[Text]:
    """By hash, so that the order of the rows does not matter."""

    def texts() -> Iterator[Text]:
        for place, row, _ in pieces:
            with suppress(DataError):
                if row is not None:
                    yield reader.text(place, row)

    return heapq.nsmallest(_SAMPLE_ROWS, texts(), key=lambda text: zlib.crc32(text.question.encode(errors="replace")))
