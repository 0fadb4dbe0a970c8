"""What a dataset is made of: read from a file and flags, and spelt out in full for the manifest."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from rlvr_envs.contamination.benchmarks import SIMILARITY
from rlvr_envs.data.manifest import MANIFEST, MAX_BYTES, MAX_FILES, SPLIT_NAMES
from rlvr_envs.data.row_layouts import Layout
from rlvr_envs.export.salt import Salt
from rlvr_envs.sources.generation import knob_names
from rlvr_envs.sources.selection import parse_levels, select_envs
from rlvr_envs.util.files import MAX_CONFIG_BYTES, DataError, expanded, read_config
from rlvr_envs.util.formats import require_version
from rlvr_verifiers.errors import UsageError, require_choice
from rlvr_verifiers.spec import AnswerFormat, RewardMode

FORMAT_VERSION = 1
MAX_ROWS = 10**9
Levels = int | str | list[int] | None
_DEFAULT_LEVEL = 2


class Part(Struct, forbid_unknown_fields=True, kw_only=True):
    """Some envs at some levels. They share the weight evenly."""

    envs: str | list[str] = []
    difficulty: Levels = None
    weight: Annotated[float, Meta(gt=0, le=1e12)] = 1.0
    knobs: dict[str, Any] = {}

    @property
    def env_ids(self) -> list[str]:
        return select_envs([self.envs] if isinstance(self.envs, str) else self.envs)

    @property
    def levels(self) -> list[int]:
        if self.difficulty is None:
            return []
        text = ",".join(map(str, self.difficulty)) if isinstance(self.difficulty, list) else str(self.difficulty)
        return parse_levels(text)


class Recipe(Struct, forbid_unknown_fields=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    splits: dict[str, Annotated[int, Meta(ge=0, le=MAX_ROWS)]] = {}
    mix: list[Part] = []
    held_out: list[Part] = []
    envs: str | list[str] = []
    difficulty: Levels = None
    knobs: dict[str, Any] = {}
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 0
    answer_format: AnswerFormat | None = None
    reward: RewardMode = "binary"
    thinking: bool = False
    system_prompt: str | None = None
    layout: Layout = "rlvr"
    format: Literal["jsonl", "parquet"] | None = None
    rows_per_file: Annotated[int, Meta(ge=1)] = 100_000
    order: Literal["mixed", "easy-to-hard"] = "mixed"
    shortfall: Literal["stop", "move"] = "stop"
    tokenizer: str | None = None
    max_prompt_tokens: Annotated[int, Meta(ge=1)] | None = None
    against: str | list[str] = []
    against_column: str | None = None
    embedding_model: str | None = None
    similarity: float = SIMILARITY


def read_recipe(path: Path, salt: Salt | None) -> dict[str, Any]:
    """A TOML or JSON recipe, or the manifest of a dataset."""
    settings = read_config(expanded(path), "recipe", MAX_BYTES if path.name == MANIFEST else MAX_CONFIG_BYTES)
    if "canary" in settings and isinstance(settings.get("recipe"), dict):
        if settings.get("salt_check") and not salt:
            raise UsageError(f"the dataset of {path} has a salt; without --salt its test problems would be public")
        return dict(settings["recipe"])
    try:
        against = _converted(settings).against
    except UsageError as error:
        raise DataError(f"{path}: {error}") from None
    files = [against] if isinstance(against, str) else against
    return settings | {"against": [str(path.parent / expanded(file)) for file in files]}


def resolve(settings: Mapping[str, Any], flags: Mapping[str, Any] = {}) -> Recipe:
    """Families, defaults and shorthands become lists, so that a later release reads the result alike."""
    flags = {name: value for name, value in flags.items() if value is not None}
    given = _converted({name: value for name, value in settings.items() if not (name == "mix" and "envs" in flags)})
    recipe = _converted({**msgspec.to_builtins(given), **flags, "knobs": given.knobs})
    if recipe.envs and recipe.mix:
        raise UsageError("a recipe takes envs or [[mix]] tables, not both")
    if not all(part.envs for part in recipe.mix) or not (recipe.envs or recipe.mix):
        raise UsageError("name at least one env, or 'all'; `rlvr list` shows them")
    shared = Part(envs=recipe.envs, difficulty=recipe.difficulty).levels or [_DEFAULT_LEVEL]
    mix = [
        replace(part, envs=part.env_ids, difficulty=shared if "difficulty" in flags else part.levels or shared)
        for part in recipe.mix or [Part(envs=recipe.envs)]
    ]
    held_out = [part for given_part in recipe.held_out for part in _held_out(given_part, mix, shared)]
    mix, held_out = _with_knobs(mix, held_out, recipe.knobs, flags.get("knobs", {}))
    if recipe.max_prompt_tokens and not recipe.tokenizer:
        raise UsageError("--max-prompt-tokens needs a --tokenizer")
    if (recipe.embedding_model or recipe.against_column) and not recipe.against:
        raise UsageError("--embedding-model and --against-column need --against")
    if recipe.system_prompt is not None and recipe.layout == "rlvr":
        raise UsageError("the rlvr layout holds no messages, so it takes no system prompt; choose another --layout")
    if re.search("[\ud800-\udfff]", recipe.system_prompt or ""):
        raise UsageError("the system prompt is not UTF-8 text")
    if sum(recipe.splits.values()) > MAX_FILES * recipe.rows_per_file:
        raise UsageError(f"that would be over {MAX_FILES:,} files; raise --rows-per-file")
    return replace(
        recipe,
        splits=_sizes(recipe.splits, bool(held_out)),
        mix=mix,
        held_out=held_out,
        envs=[],
        difficulty=None,
        knobs={},
        format=recipe.format or ("parquet" if recipe.layout in ("verl", "skyrl") else "jsonl"),
        against=[recipe.against] if isinstance(recipe.against, str) else list(dict.fromkeys(recipe.against)),
    )


def _held_out(part: Part, mix: list[Part], shared: list[int]) -> list[Part]:
    """One part for each env, with the knobs that it has in the mix. A whole task takes all its levels from there."""
    if not (part.envs or part.levels):
        raise UsageError("what is held out needs envs, a difficulty or both")
    env_ids = part.env_ids or list(dict.fromkeys(env_id for each in mix for env_id in each.envs))
    parts = []
    for env_id in env_ids:
        homes = [each for each in mix if env_id in each.envs]
        levels = part.levels or sorted({level for each in homes for level in each.levels}) or shared
        knobs = _known(homes[0].knobs if homes else {}, [env_id])
        knobs |= _known(part.knobs, [env_id]) if part.knobs.keys() <= _names(env_ids) else part.knobs
        parts.append(Part(envs=[env_id], difficulty=levels, weight=part.weight / len(env_ids), knobs=knobs))
    return parts


def _with_knobs(
    mix: list[Part], held_out: list[Part], defaults: dict[str, Any], overrides: dict[str, Any]
) -> list[list[Part]]:
    known = _names([env_id for part in (*mix, *held_out) for env_id in part.envs])
    # A knob that nobody has goes to all, and the first of them refuses it.
    unknown = {name: value for name, value in (defaults | overrides).items() if name not in known}
    return [
        [
            replace(part, knobs=_known(defaults, part.env_ids) | part.knobs | _known(overrides, part.env_ids) | unknown)
            for part in parts
        ]
        for parts in (mix, held_out)
    ]


def _names(env_ids: list[str]) -> set[str]:
    return {name for env_id in env_ids for name in knob_names(env_id)}


def _known(knobs: dict[str, Any], env_ids: list[str]) -> dict[str, Any]:
    return {name: value for name, value in knobs.items() if name in _names(env_ids)}


def _sizes(given: dict[str, int], holds_out: bool) -> dict[str, int]:
    sizes = ({"held_out": given.get("test", 0)} if holds_out else {}) | given
    if sizes.get("held_out") and not holds_out:
        raise UsageError("the held_out split has a size, but nothing is held out; see --hold-out")
    if holds_out and not (sizes["held_out"] or "held_out" in given):
        raise UsageError("what is held out needs a size: give --held-out or --test")
    if not any(sizes.values()):
        raise UsageError("give at least one split a size, as in --train 1000, or train = 1000 under [splits]")
    return {name: sizes[name] for name in SPLIT_NAMES if sizes.get(name)}


def _converted(settings: Mapping[str, Any]) -> Recipe:
    require_version(settings.get("format_version", 1), FORMAT_VERSION, "the recipe")
    if "salt" in settings:
        raise UsageError("a salt must not be stored in a recipe; pass --salt")
    for name in splits if isinstance(splits := settings.get("splits"), dict) else ():
        require_choice("a split", name, SPLIT_NAMES)
    for field in msgspec.structs.fields(Recipe):
        kinds = [kind for kind in (field.type, *get_args(field.type)) if get_origin(kind) is Literal]
        if kinds and settings.get(field.name) is not None:
            require_choice(field.name, settings[field.name], get_args(kinds[0]))
    try:
        return msgspec.convert(settings, Recipe)
    except msgspec.ValidationError as error:
        raise UsageError(_plain_words(str(error))) from None


def _plain_words(error: str) -> str:
    reason, _, place = error.replace("`", "").partition(" - at $.")
    if unknown := re.fullmatch("Object contains unknown field (.*)", reason):
        names = (Part if place else Recipe).__struct_fields__
        close = get_close_matches(unknown[1], names, n=1)
        reason = f"unknown setting {unknown[1]!r}; " + (
            f"did you mean {close[0]}?" if close else f"the settings are {', '.join(names)}"
        )
    return f"{place}: " * bool(place) + reason[0].lower() + reason[1:]
