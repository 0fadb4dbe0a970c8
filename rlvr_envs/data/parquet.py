"""Read Parquet in batches, once it is known not to expand without bounds."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from rlvr_envs.util.extras import require_extra
from rlvr_envs.util.inputs import DataError, InputFile, Piece, check_expansion

_BATCH_ROWS, _BATCH_BYTES, _BYTES_PER_VALUE = 512, 32_000_000, 8


class Parquet:
    def __init__(self, file: InputFile) -> None:
        require_extra("data", f"reading {file.name}", "pyarrow")
        self._file = file

    @property
    def schema(self) -> Any:
        with self._opened() as parquet:
            return parquet.schema_arrow

    def batches(self) -> Iterator[tuple[Any, list[Piece]]]:
        """Each as Arrow data, and as rows."""
        done = 0
        with self._opened() as parquet:
            for batch in parquet.iter_batches(self._batch_rows, use_threads=False):
                rows = enumerate(_rows(batch), done + 1)
                yield batch, [Piece(f"{self._file.name}, row {number}", row) for number, row in rows]
                done += len(batch)

    @cached_property
    def _batch_rows(self) -> int:
        """Raises if the file expands too far. Its own sizes do not tell, since they count a repeated text once."""
        name, stored = self._file.name, self._file.seekable_path.stat().st_size
        with self._opened() as parquet:
            metadata = parquet.metadata
            groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
            chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
            stated = sum(max(chunk.total_uncompressed_size, _BYTES_PER_VALUE * chunk.num_values) for chunk in chunks)
            check_expansion(name, stored, stated, sum(group.num_rows for group in groups))
            row_bytes = max((self._row_bytes(metadata, index) for index in range(len(groups))), default=0)
            check_expansion(name, stored, row_bytes, 1)
            batch_rows, size = max(1, min(_BATCH_ROWS, _BATCH_BYTES // (row_bytes + 1))), 0
            for batch in parquet.iter_batches(batch_rows, use_threads=False):
                size += batch.nbytes
                check_expansion(name, stored, size, 0)
        return batch_rows

    def _row_bytes(self, metadata: Any, index: int) -> int:
        """The size of a row group's mean row, if each of its repeated texts were the longest of its column."""
        import pyarrow.compute

        group = metadata.row_group(index)
        size = group.total_byte_size
        for chunk in map(group.column, range(group.num_columns)):
            if chunk.physical_type == "BYTE_ARRAY" and chunk.has_dictionary_page and chunk.num_values:
                columns = [chunk.path_in_schema]
                with self._opened(metadata=metadata, read_dictionary=columns) as parquet:
                    batches = parquet.iter_batches(1, [index], columns, use_threads=False)
                    for texts in _dictionaries(next(batches).columns):
                        longest = pyarrow.compute.max(pyarrow.compute.binary_length(texts)).as_py() or 0
                        size += longest * chunk.num_values
        return int(size // max(1, group.num_rows))

    @contextmanager
    def _opened(self, **options: Any) -> Iterator[Any]:
        import pyarrow.parquet

        path = self._file.seekable_path
        try:
            with path.open("rb") as file:
                # Unbuffered, it would read a whole row group at once, and a file may be just one.
                yield pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False, **options)
        except (OSError, UnicodeError, OverflowError, pyarrow.ArrowException) as error:
            raise DataError(f"cannot read {self._file.name} as Parquet: {error}") from error


def _dictionaries(arrays: list[Any]) -> Iterator[Any]:
    """Also from within lists and structs."""
    for array in arrays:
        if hasattr(array, "dictionary"):
            yield array.dictionary
        elif array.type.num_fields:
            yield from _dictionaries([array.values] if hasattr(array, "values") else array.flatten())


def _rows(batch: Any) -> list[dict[str, Any]]:
    import pyarrow

    # Widened directly, a 32-bit 0.1 would be 0.10000000149.
    columns = [each.cast("string").cast("float64") if each.type == "float32" else each for each in batch.columns]
    rows: list[dict[str, Any]] = pyarrow.RecordBatch.from_arrays(columns, batch.schema.names).to_pylist()
    return rows
