"""A dataset's folder gets published, so it says nothing of the benchmarks or of the machine that made it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from rlvr_envs.contamination.benchmarks import private_name
from rlvr_envs.data.manifest import REPORT, read_manifest
from rlvr_envs.export.recipe import Recipe
from rlvr_envs.export.salt import Salt
from rlvr_envs.util.files import checksum, expanded, read_records
from rlvr_envs.util.version import __version__
from rlvr_verifiers.errors import UsageError

LOCAL_MODEL = "(a local folder)"
_ONLY_ARRANGE_ROWS = dict.fromkeys(("layout", "format", "rows_per_file", "order"))


class EarlierMatches(NamedTuple):
    """What a dataset's report says. It stands in for the benchmarks when the same problems are drawn again."""

    by_id: dict[str, dict[str, Any]]
    against: list[dict[str, Any]]


def published(recipe: Recipe | Mapping[str, Any]) -> dict[str, Any]:
    settings = dict(msgspec.to_builtins(recipe))
    if not settings.get("wrappers"):
        settings.pop("wrappers", None)  # A manifest without the key names the same dataset.
    settings["against"] = _private_names(settings.get("against") or [])
    for name in ("tokenizer", "embedding_model"):
        if (model := settings.get(name)) and (os.path.isabs(model) or model.startswith(("~", ".."))):  # noqa: PTH117
            settings[name] = LOCAL_MODEL
    return settings


def earlier_matches(recipe_path: Path | None, recipe: Recipe, salt: Salt | None) -> EarlierMatches | None:
    """None unless the recipe is a manifest, and no flag names the benchmarks that it leaves out."""
    if not (recipe_path and recipe.against and recipe.against == _private_names(recipe.against)):
        return None
    folder = expanded(recipe_path).parent
    manifest = read_manifest(folder)
    if not (
        manifest
        and manifest.decontamination
        and published(manifest.recipe) | _ONLY_ARRANGE_ROWS == published(recipe) | _ONLY_ARRANGE_ROWS
        and (manifest.rlvr_version, manifest.salt_check) == (__version__, salt and salt.check)
        and (folder / REPORT).is_file()
        and checksum(folder / REPORT) == manifest.decontamination.report.sha256
    ):
        raise UsageError(f"{recipe_path} does not name its benchmarks, which other problems need; pass --against")
    return EarlierMatches(
        {row["id"]: row for _, row in read_records(folder / REPORT)}, manifest.decontamination.against
    )


def keep_secrets_out(salt: str | None, against: Iterable[str], folder: Path) -> None:
    files = {f"the benchmark {path}": path for path in against}
    if salt and not salt.startswith("env:"):
        files["the salt's file"] = salt
    for name, path in files.items():
        if expanded(path).exists() and expanded(path).absolute().parent.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"{name} is in {folder}, and would be published with the dataset; move it")


def _private_names(against: Sequence[str]) -> list[str]:
    return [private_name(number) for number in range(1, len(against) + 1)]
