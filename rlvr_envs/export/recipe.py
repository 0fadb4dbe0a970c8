"""What a dataset is made of: read from a file and flags, and spelt out in full for the manifest."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from rlvr_envs.contamination.benchmarks import SIMILARITY
from rlvr_envs.core.options import Files, build, paths_in, section
from rlvr_envs.data.manifest import MANIFEST, MAX_BYTES, MAX_FILES, SPLIT_NAMES
from rlvr_envs.data.mix import parts_in
from rlvr_envs.data.row_layouts import Layout
from rlvr_envs.export.demonstrable import demonstrable
from rlvr_envs.export.salt import Salt
from rlvr_envs.sources.generation import knob_names, sources_for
from rlvr_envs.sources.parts import Part
from rlvr_envs.sources.selection import (
    DEFAULT_LEVEL,
    parse_levels,
    select_envs,
    select_levels,
    warn_of_unused_difficulty,
)
from rlvr_envs.sources.source import Source
from rlvr_envs.util.files import MAX_CONFIG_BYTES, DataError, expanded, read_config
from rlvr_envs.util.formats import require_version
from rlvr_verifiers.errors import UsageError, require_choice
from rlvr_verifiers.spec import AnswerFormat, RewardMode

FORMAT_VERSION = 1
MAX_ROWS = 10**9
_sizes, _problems, _rows, _filters, _benchmarks = map(
    section, ("Sizes", "Problems", "Rows", "Filters", "Decontamination")
)


class Recipe(Struct, frozen=True, kw_only=True):
    """Each key but the first two is also a flag of `rlvr generate`. Manifests store the keys in this order."""

    format_version: Annotated[int, _rows("Of the recipe.")] = FORMAT_VERSION
    splits: Annotated[dict[str, Annotated[int, Meta(ge=0, le=MAX_ROWS)]], _sizes("The rows of each split.")] = {}
    mix: Annotated[list[Part], _problems("Envs and a weight, as in sudoku:2-4=3.", metavar="ENV=WEIGHT")] = []
    held_out: Annotated[list[Part], _problems("Parts that are kept for a split of their own.")] = []
    envs: Annotated[list[str], _problems("In place of a mix: envs with even shares.")] = []
    difficulty: Annotated[str | None, _problems("Levels, such as 3, 0-4 or 1,5,9. Default: 2.")] = None
    knobs: Annotated[dict[str, Any], _problems("Override a knob.")] = {}
    seed: Annotated[int, _problems("Fixes the problems.", ge=0, le=2**63 - 1)] = 0
    answer_format: Annotated[AnswerFormat | None, _problems("Default: the task's own.")] = None
    reward: Annotated[RewardMode, _problems("`dense` gives partial credit.")] = "binary"
    thinking: Annotated[bool, _problems("A reply must close its reasoning.")] = False
    wrappers: Annotated[dict[str, dict[str, Any]], _problems("Each row carries these, with their settings.")] = {}
    system_prompt: Annotated[str | None, _rows("For the layouts that hold messages.")] = None
    layout: Annotated[Layout, _rows("The columns.")] = "rlvr"
    format: Annotated[Literal["jsonl", "parquet"] | None, _rows("Default: parquet for verl and skyrl.")] = None
    rows_per_file: Annotated[int, _rows("In a folder.", ge=1)] = 100_000
    order: Annotated[Literal["mixed", "easy-to-hard"], _rows("The order of the rows.")] = "mixed"
    shortfall: Annotated[Literal["stop", "move"], _sizes("What to do when a level runs out.")] = "stop"
    tokenizer: Annotated[str | None, _filters("A model's name or folder. Reports prompt lengths.")] = None
    max_prompt_tokens: Annotated[int | None, _filters("Longer prompts are replaced.", ge=1)] = None
    against: Annotated[Files, _benchmarks("Benchmarks to keep out.", metavar="FILE...")] = []
    against_column: Annotated[str | None, _benchmarks("Holds their text. Default: from the layout.")] = None
    embedding_model: Annotated[
        str | None, _benchmarks("Also drop paraphrases, as with sentence-transformers/all-MiniLM-L6-v2.")
    ] = None
    similarity: Annotated[float, _benchmarks("The least cosine of a paraphrase.")] = SIMILARITY

    def sources_of(self, part: Part) -> list[Source]:
        settings = {"answer_format": self.answer_format, "reward": self.reward, "thinking": self.thinking}
        return sources_for(part.envs, part.levels, part.knobs, **settings)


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
    return settings | {"against": [str(path.parent / expanded(file)) for file in paths_in(against)]}


def resolve(settings: Mapping[str, Any], flags: Mapping[str, Any] = {}) -> Recipe:
    """Families, defaults and shorthands become lists, so that a later release reads the result alike."""
    flags = {name: value for name, value in flags.items() if value is not None}
    # Envs among the flags take the place of the recipe's mix, and the other way round.
    replaced = {"mix": "envs" in flags, "envs": "mix" in flags}
    kept = {name: value for name, value in settings.items() if not replaced.get(name)}
    wrappers = _converted(kept).wrappers | flags.get("wrappers", {})
    recipe = _converted({**kept, **flags, "knobs": settings.get("knobs"), "wrappers": wrappers})
    if recipe.envs and recipe.mix:
        raise UsageError("give envs or a mix, not both")
    if not all(part.envs for part in recipe.mix) or not (recipe.envs or recipe.mix):
        raise UsageError("name at least one env, or 'all'; `rlvr list` shows them")
    shared = [DEFAULT_LEVEL] if recipe.difficulty is None else parse_levels(recipe.difficulty)
    mix = [
        replace(
            part, envs=select_envs(part.envs), difficulty=shared if "difficulty" in flags else part.levels or shared
        )
        for part in recipe.mix or [Part(envs=recipe.envs)]
    ]
    if "difficulty" in flags and not recipe.held_out:
        warn_of_unused_difficulty(name for part in mix for name in part.envs)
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
    splits = _split_sizes(recipe.splits, bool(held_out))
    if recipe.layout == "sft":
        names = [*recipe.envs, *(name for part in recipe.mix + recipe.held_out for name in part.envs)]
        mix, held_out = demonstrable([mix, held_out], names, recipe.sources_of)
    return replace(
        recipe,
        splits=splits,
        mix=mix,
        held_out=held_out,
        envs=[],
        difficulty=None,
        knobs={},
        format=recipe.format or ("parquet" if recipe.layout in ("verl", "skyrl") else "jsonl"),
        against=list(dict.fromkeys(paths_in(recipe.against))),
    )


def _held_out(part: Part, mix: list[Part], shared: list[int]) -> list[Part]:
    """One part for each env, with the knobs that it has in the mix. A whole task takes all its levels from there."""
    if not (part.envs or part.levels):
        raise UsageError("what is held out needs envs, a difficulty or both")
    named = select_levels(part.envs, part.levels) or dict.fromkeys(_env_ids(mix), part.levels)
    env_ids, parts = list(named), []
    for env_id in env_ids:
        homes = [each for each in mix if env_id in _env_ids([each])]
        in_the_mix = {level for each in homes for level in select_levels(each.envs, each.levels)[env_id]}
        levels = named[env_id] or sorted(in_the_mix) or shared
        knobs = _known(homes[0].knobs if homes else {}, [env_id])
        knobs |= _known(part.knobs, [env_id]) if part.knobs.keys() <= knob_names(env_ids) else part.knobs
        parts.append(Part(envs=[env_id], difficulty=levels, weight=part.weight / len(env_ids), knobs=knobs))
    return parts


def _with_knobs(
    mix: list[Part], held_out: list[Part], defaults: dict[str, Any], overrides: dict[str, Any]
) -> list[list[Part]]:
    known = knob_names(_env_ids(mix + held_out))
    # A knob that nobody has goes to all, and the first of them refuses it.
    unknown = {name: value for name, value in (defaults | overrides).items() if name not in known}
    return [
        [
            replace(part, knobs=_known(defaults, part.envs) | part.knobs | _known(overrides, part.envs) | unknown)
            for part in parts
        ]
        for parts in (mix, held_out)
    ]


def _env_ids(parts: list[Part]) -> list[str]:
    return list(select_levels([name for part in parts for name in part.envs]))


def _known(knobs: dict[str, Any], envs: list[str]) -> dict[str, Any]:
    return {name: value for name, value in knobs.items() if name in knob_names(envs)}


def _split_sizes(given: dict[str, int], holds_out: bool) -> dict[str, int]:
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
    recipe = build(Recipe, {**settings, "mix": None, "held_out": None})
    return replace(recipe, mix=_parts(settings, "mix"), held_out=_parts(settings, "held_out"))


def _parts(settings: Mapping[str, Any], name: str) -> list[Part]:
    parts = parts_in(settings.get(name) or [], name)
    if stored := next((part.data for part in parts if part.data is not None), None):
        raise UsageError(f"a recipe generates problems, so it cannot take {stored}; mix that in at `eval` or `train`")
    return [Part(envs=part.envs, difficulty=part.difficulty, weight=part.weight, knobs=part.knobs) for part in parts]
