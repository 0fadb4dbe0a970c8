"""Write rows, which arrive as JSON Lines, in either file format."""

import io
from collections.abc import Iterable
from typing import IO, Any

from rlvr_envs.data.row_layouts import COLUMNS
from rlvr_envs.export.recipe import Recipe
from rlvr_envs.util.grouping import batches

_ROW_GROUP_BYTES = 16 << 20


def write_rows(file: IO[bytes], lines: Iterable[bytes], recipe: Recipe) -> None:
    if recipe.format == "jsonl":
        file.writelines(lines)
        return
    import pyarrow.json
    import pyarrow.parquet

    schema = pyarrow.schema(_arrow_type(COLUMNS[recipe.layout]))
    parsing = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error")
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for block in map(b"".join, batches(lines, len, _ROW_GROUP_BYTES)):
            reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1)
            writer.write_table(pyarrow.json.read_json(io.BytesIO(block), reading, parsing))


def _arrow_type(kind: Any) -> Any:
    import pyarrow

    if isinstance(kind, dict):
        return pyarrow.struct([(name, _arrow_type(inner)) for name, inner in kind.items()])
    if isinstance(kind, list):
        return pyarrow.list_(_arrow_type(kind[0]))
    return pyarrow.int64() if kind is int else pyarrow.string()
