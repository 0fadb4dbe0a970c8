"""Read the parts of a mix, and tell the name of a dataset from the name of an env."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from rlvr_envs.data.tables import is_path
from rlvr_envs.sources.parts import Part
from rlvr_envs.sources.selection import parse_levels, select_envs
from rlvr_envs.util.files import PathLike, expanded
from rlvr_verifiers.errors import UsageError, require_choice


class MixPart(Part, forbid_unknown_fields=True, kw_only=True):
    """With `data`, which is one dataset, the envs and levels filter its rows."""

    data: Any = None

    def as_table(self) -> dict[str, Any]:
        """Spelt out for storing, so that neither a later release nor a new file changes what it names."""
        data = None if self.data is None else os.fspath(self.data) if is_path(self.data) else "rows in memory"
        table = {"data": data, "envs": self.envs, "difficulty": self.levels, "weight": self.weight, "knobs": self.knobs}
        return {name: value for name, value in table.items() if value}


def parts_in(mix: Any) -> list[MixPart]:
    """`mix` maps names to weights, or lists parts: each a text such as "sudoku:2-4=3", or a table."""
    if isinstance(mix, Mapping):
        mix = [f"{name}={weight}" for name, weight in mix.items()]
    given = mix if isinstance(mix, Iterable) and not isinstance(mix, str) else [mix]
    parts = []
    for number, part in enumerate(given, 1):
        try:
            parts.append(_converted(_table_in(os.fspath(part)) if is_path(part) else part))
        except (UsageError, msgspec.ValidationError) as error:
            reason = str(error).replace("`", "").replace(" - at $.", " for ")
            raise UsageError(f"part {number} of the mix: {reason}") from None
    return parts


def names_data(name: PathLike) -> bool:
    """Whether it is a dataset and not an env. A folder that is called like an env needs ./ before its name."""
    if not isinstance(name, str):
        return True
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
    for name in table:
        require_choice("a key", name, MixPart.__struct_fields__)
    spelt_out: dict[str, Any] = {"envs": select_envs(table.get("envs", []), to_score=True)}
    if table.get("difficulty") is not None:
        spelt_out["difficulty"] = parse_levels(table["difficulty"], "difficulty")
    part = msgspec.convert({**table, **spelt_out}, MixPart)
    if part.data is None and not part.envs:
        raise UsageError("it needs envs or data")
    if isinstance(part.data, list | tuple) and any(map(is_path, part.data)):
        raise UsageError("its data must be one dataset; give each file a part of its own")
    return part
