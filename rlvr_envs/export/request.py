"""What `rlvr generate` does: join a recipe with its flags, and write the dataset where it was asked for."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec

from rlvr_envs.core.options import build, section
from rlvr_envs.data.manifest import SPLIT_NAMES
from rlvr_envs.export.building import Build, Run
from rlvr_envs.export.publishing import earlier_matches, keep_secrets_out
from rlvr_envs.export.recipe import read_recipe, resolve
from rlvr_envs.export.salt import Salt
from rlvr_envs.export.targets import Folder, OneFile, to_stdout
from rlvr_envs.util.extras import require_extra
from rlvr_envs.util.files import OTHER_FORMATS
from rlvr_verifiers.errors import UsageError

_DEFAULT_COUNT = 100
_FILE_FORMATS = {".jsonl": "jsonl", ".json": "jsonl", ".ndjson": "jsonl", ".gz": "jsonl", ".parquet": "parquet"}
_sizes, _problems, _running = section("Sizes"), section("Problems"), section("Running")


class RunOptions(msgspec.Struct, frozen=True, kw_only=True):
    """What both making and checking a dataset take, and no recipe holds."""

    salt: Annotated[str | None, _problems("A file, or env:NAME, with a secret that the test splits are drawn by.")] = (
        None
    )
    workers: Annotated[int, _running("Local processes.", ge=1, le=1024)] = 1
    ray: Annotated[bool, _running("Work on the Ray cluster at RAY_ADDRESS, or on a local one.")] = False

    def secret(self) -> Salt | None:
        return None if self.salt is None else Salt.read(self.salt)


class Request(RunOptions, frozen=True, kw_only=True):
    """The flags that are not keys of a recipe."""

    train: Annotated[int | None, _sizes("Rows in the train split.", ge=0)] = None
    validation: Annotated[int | None, _sizes("Rows in the validation split.", ge=0)] = None
    test: Annotated[int | None, _sizes("Rows in the test split.", ge=0)] = None
    held_out: Annotated[int | None, _sizes("Rows of what --hold-out names. Default: as --test.", ge=0)] = None
    count: Annotated[int | None, _sizes(f"Rows in one --split. Default: {_DEFAULT_COUNT}.", ge=1)] = None
    split: Annotated[str | None, _sizes("train, validation or test. Default: train.")] = None
    hold_out: Annotated[
        list[str] | None, _problems("Keep these for a split of their own: zebra, 7-9 or sudoku:7-9.", metavar="WHAT...")
    ] = None
    shard: Annotated[str | None, _running("One job of an array: 0/8 to 7/8.", metavar="I/N")] = None

    def recipe_keys(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        """The sizes and what is held out, as a recipe has them."""
        held_out = [{"difficulty" if text[:1].isdigit() else "envs": text} for text in self.hold_out or ()]
        return {"splits": self._splits(stored), "held_out": held_out or None}

    def shard_position(self) -> tuple[int, int] | None:
        if not self.shard:
            return None
        found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", self.shard)
        if not found or int(found[1]) >= int(found[2]):
            raise UsageError(f"--shard must be I/N with I from 0 to N - 1, as in 0/8, not {self.shard!r}")
        return int(found[1]), int(found[2])

    def _splits(self, stored: Mapping[str, Any]) -> dict[str, int]:
        given = {name: getattr(self, name) for name in SPLIT_NAMES if getattr(self, name) is not None}
        is_one_split = bool(self.count or self.split)
        if given and is_one_split:
            raise UsageError("give sizes with --train, --validation and --test, or with --count and --split; not both")
        sizes: dict[str, int] = stored.get("splits") or {}
        if given or (sizes and not is_one_split):
            return sizes | given
        split = self.split or "train"
        no_held_out = {"held_out": 0} if stored.get("held_out") else {}
        return no_held_out | {split: self.count or sizes.get(split) or _DEFAULT_COUNT}


@dataclass(frozen=True)
class Outcome:
    build: Build
    was_done: bool = False
    """Whether the target already held this very dataset."""
    chunks_left: int | None = None
    """What the other shards have yet to make, if this shard was not the one to write the dataset."""


def write_dataset(
    recipe_path: Path | None,
    settings: Mapping[str, Any],
    out: Path | None,
    overwrite: bool,
    on_progress: Callable[[int, int], None],
) -> Outcome:
    """`settings` are those of a `Request`, and keys that override the recipe's. With no `out`, rows go to stdout."""
    flags = {name: value for name, value in settings.items() if name not in Request.__struct_fields__}
    request = build(Request, {name: value for name, value in settings.items() if name not in flags})
    secret, shard = request.secret(), request.shard_position()
    stored = read_recipe(recipe_path, secret) if recipe_path else {}
    if one_file_format := _one_file_format(out, flags.get("format")):
        flags["format"] = one_file_format
    recipe = resolve(stored, flags | request.recipe_keys(stored))
    if one_file_format and len(recipe.splits) > 1:
        raise UsageError("several splits need a folder: name one with --out")
    if shard and not out:
        raise UsageError("--shard needs --out")
    if recipe.format == "parquet":
        require_extra("data", "Parquet", "pyarrow")
    if out and not one_file_format:
        keep_secrets_out(request.salt, recipe.against, out)
    earlier = earlier_matches(recipe_path, recipe, secret) or ()
    dataset = Build(recipe, secret, Run(request.workers, request.ray, on_progress), *earlier)
    if out is None:
        to_stdout(dataset)
        return Outcome(dataset)
    target = (OneFile if one_file_format else Folder)(dataset, out, overwrite)
    if target.is_done():
        return Outcome(dataset, was_done=True)
    if shard:
        return Outcome(dataset, chunks_left=target.make_shard(*shard))
    target.make()
    return Outcome(dataset)


def _one_file_format(out: Path | None, asked: str | None) -> str | None:
    """None for a folder."""
    suffix = "" if out is None or out.is_dir() else out.suffix.lower()
    if out and (suffix in OTHER_FORMATS - {".parquet"} or out.name.lower().endswith(".parquet.gz")):
        raise UsageError(f"cannot write {out}: the formats are JSON Lines and Parquet, so name it .jsonl or .parquet")
    found = _FILE_FORMATS.get(suffix) if out else "jsonl"
    if found and asked not in (None, found):
        raise UsageError(f"--format {asked} does not go with {out or 'stdout'}, which takes {found}")
    return found
