"""Read the parts of a mix, and tell the name of a dataset from the name of an env."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from msgspec.structs import replace

from rlvr_envs.core.options import build, section
from rlvr_envs.data.tables import is_path
from rlvr_envs.sources.parts import Part
from rlvr_envs.sources.selection import select_envs
from rlvr_envs.util.files import PathLike, expanded
from rlvr_verifiers.errors import UsageError


class MixPart(Part, kw_only=True):
    """With `data`, which is one dataset, the envs and levels filter its rows."""

    data: Annotated[Any, section("A part of a mix")("A file, a folder or rows in memory.")] = None

    def as_table(self) -> dict[str, Any]:
        """Spelt out for storing, so that neither a later release nor a new file changes what it names."""
        data = None if self.data is None else os.fspath(self.data) if is_path(self.data) else "rows in memory"
        table = {"data": data, "envs": self.envs, "difficulty": self.levels, "weight": self.weight, "knobs": self.knobs}
        return {name: value for name, value in table.items() if value}


def parts_in(mix: Any, setting: str = "mix") -> list[MixPart]:
    """`mix` maps names to weights, or lists parts: each a text such as "sudoku:2-4=3", or a table."""
    if isinstance(mix, Mapping):
        mix = [f"{name}={weight}" for name, weight in mix.items()]
    given = mix if isinstance(mix, Iterable) and not isinstance(mix, str) else [mix]
    parts = []
    for index, part in enumerate(given):
        try:
            parts.append(_converted(_table_in(os.fspath(part)) if is_path(part) else part))
        except UsageError as error:
            raise UsageError(f"{setting}[{index}]: {error}") from None
    return parts


def parts_to_play(mix: Any) -> list[MixPart]:
    """With their envs spelt out as those that this machine can score."""
    parts = [replace(part, envs=select_envs(part.envs, to_score=True)) for part in parts_in(mix)]
    if any(part.data is None and not part.envs for part in parts):
        raise UsageError("each part of a mix needs envs or data")
    return parts


def names_data(name: PathLike) -> bool:
    """Whether it is a dataset and not an env. A folder that is called like an env needs ./ before its name."""
    if not isinstance(name, str):
        return True
    if not name:
        return False
    try:
        select_envs(name)
    except UsageError:
        return os.path.exists(expanded(name)) or bool(re.search(r"\.[A-Za-z]+$", name))  # noqa: PTH110
    return False


def _table_in(text: str) -> dict[str, Any]:
    name, equals, weight = text.rpartition("=")
    if not equals or os.path.exists(expanded(text)):  # noqa: PTH110 - pathlib's raises on a name that is too long.
        name, weight = text, "1"
    try:
        number = float(weight)
    except ValueError:
        raise UsageError(f"{text!r} must end in a weight, as in sudoku:2-4=3 or gsm8k.jsonl=1") from None
    return {"data" if names_data(name) else "envs": name, "weight": number}


def _converted(table: object) -> MixPart:
    if not isinstance(table, Mapping):
        raise UsageError(f"expected a text such as 'sudoku:2-4=3' or a table, not {table!r:.60}")
    data = table.get("data")
    if isinstance(data, list | tuple) and any(map(is_path, data)):
        raise UsageError("its data must be one dataset; give each file a part of its own")
    # Rows in memory are no setting to be converted.
    return replace(build(MixPart, {**table, "data": None}), data=data)
