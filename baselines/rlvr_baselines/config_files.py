"""Build a Config from a recipe, a file and overrides, in that order."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from rlvr_baselines.config import Config
from rlvr_baselines.recipes import RECIPES
from rlvr_envs.core.options import checked, settings_of
from rlvr_envs.data.mix import parts_to_play
from rlvr_envs.sources.selection import select_envs
from rlvr_envs.util.files import PathLike, expanded, read_config
from rlvr_envs.util.formats import require_version
from rlvr_verifiers.errors import UsageError, require_choice

FORMAT_VERSION = 1
SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("configs").glob("*.toml"))}
_REPLACES = {
    "env": ["mix"],
    "data": ["env", "mix", "difficulty", "knobs"],
    "mix": ["env", "data", "difficulty", "knobs"],
}


def read_settings(source: PathLike | Mapping[str, Any]) -> dict[str, Any]:
    """`source` is a mapping, the name of a shipped config or recipe, or a TOML or JSON file."""
    if isinstance(source, Mapping):
        return _checked(source)
    if source in RECIPES:
        return {"algorithm": source}
    path = SHIPPED[source] if isinstance(source, str) and source in SHIPPED else expanded(source)
    if not path.exists():
        raise UsageError(f"no config file {os.fspath(source)!r}; the shipped configs are {', '.join(SHIPPED)}")
    return _checked(read_config(path, "config"), path)


def resolve(settings: Mapping[str, Any], overrides: Mapping[str, Any], needs_problems: bool = True) -> Config:
    """Tables such as `knobs` are merged key by key. An override of None is no override."""
    merged = dict(settings)
    # A new source of problems replaces the config's own.
    for source, replaced in _REPLACES.items():
        if overrides.get(source) and not settings.get(source):
            merged = {name: value for name, value in merged.items() if name not in replaced}
    for name, value in _checked(overrides).items():
        merged[name] = merged.get(name, {}) | value if isinstance(value, dict) else value
    require_choice("algorithm", algorithm := merged.get("algorithm", "grpo"), RECIPES)
    needed = ["model"] if merged.get("data") or merged.get("mix") or not needs_problems else ["env", "model"]
    if missing := [name for name in needed if not merged.get(name)]:
        raise UsageError(f"give {' and '.join(f'--{name}' for name in missing)}, or a --config that does")
    if merged.get("lora_rank"):
        merged.setdefault("learning_rate", 10 * settings_of(Config)["learning_rate"].default)
    # Stored in full, so that a later version of an env or a larger family cannot change a resumed run.
    merged["env"] = select_envs(merged.get("env", []), to_score=True)
    merged["mix"] = [part.as_table() for part in parts_to_play(merged.get("mix", []))]
    if any("data" in part for part in merged["mix"]) and not merged.get("eval_data"):
        merged.setdefault("hold_out", True)  # So that validation covers every part.
    config = Config(**RECIPES[algorithm] | merged)
    config.check()
    return config


def as_json(config: Config) -> str:
    return json.dumps({"format_version": FORMAT_VERSION} | msgspec.structs.asdict(config), indent=2) + "\n"


def _checked(settings: Mapping[str, Any], path: Path | None = None) -> dict[str, Any]:
    require_version(settings.get("format_version", FORMAT_VERSION), FORMAT_VERSION, path)
    try:
        return checked({name: value for name, value in settings.items() if name != "format_version"}, Config)
    except UsageError as error:
        raise UsageError(f"{path}: {error}" if path else str(error)) from None
