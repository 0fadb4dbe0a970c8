"""`rlvr generate` and `rlvr check`."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from rlvr_envs.cli import options, output
from rlvr_envs.cli.options import in_panel
from rlvr_envs.export.building import Build, Run
from rlvr_envs.export.checking import FORMAT_VERSION, Checker
from rlvr_envs.export.publishing import earlier_matches, keep_secrets_out
from rlvr_envs.export.recipe import read_recipe, resolve
from rlvr_envs.export.salt import Salt
from rlvr_envs.export.targets import Folder, OneFile, to_stdout
from rlvr_envs.util.extras import require_extra
from rlvr_envs.util.files import OTHER_FORMATS, expanded
from rlvr_envs.util.version import __version__
from rlvr_verifiers.errors import UsageError

_DEFAULT_COUNT = 100
_FILE_FORMATS = {".jsonl": "jsonl", ".json": "jsonl", ".ndjson": "jsonl", ".gz": "jsonl", ".parquet": "parquet"}
_SALT_HELP = "A file, or env:NAME, with a secret that the test splits are drawn by."
Workers = Annotated[int, in_panel("Running", "Local processes.", min=1, max=1024)]
Ray = Annotated[bool, in_panel("Running", "Work on the Ray cluster at RAY_ADDRESS, or on a local one.", "--ray")]


def generate_command(
    envs: options.EnvNames = None,
    recipe: Annotated[Path | None, typer.Option("--recipe", "-r", help="A TOML file. Flags override it.")] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="A folder, or a .jsonl, .jsonl.gz or .parquet file. Default: stdout."),
    ] = None,
    train: Annotated[int | None, in_panel("Sizes", "Rows in the train split.", min=0)] = None,
    validation: Annotated[int | None, in_panel("Sizes", "Rows in the validation split.", min=0)] = None,
    test: Annotated[int | None, in_panel("Sizes", "Rows in the test split.", min=0)] = None,
    held_out: Annotated[
        int | None, in_panel("Sizes", "Rows of what --hold-out names. Default: as --test.", min=0)
    ] = None,
    count: Annotated[
        int | None, in_panel("Sizes", "Rows in one --split. Default: 100.", "--count", "-n", min=1)
    ] = None,
    split: Annotated[str | None, in_panel("Sizes", "train, validation or test. Default: train.")] = None,
    shortfall: Annotated[str | None, in_panel("Sizes", "When a level runs out: stop, or move to other levels.")] = None,
    difficulty: Annotated[
        str | None, in_panel("Problems", f"{options.LEVELS_HELP} Default: 2.", "--difficulty", "-d")
    ] = None,
    hold_out: Annotated[
        list[str] | None,
        in_panel("Problems", "Keep these for a split of their own: zebra, 7-9 or sudoku:7-9.", metavar="WHAT..."),
    ] = None,
    seed: Annotated[int | None, in_panel("Problems", "Default: 0.", min=0, max=2**63 - 1)] = None,
    salt: Annotated[str | None, in_panel("Problems", _SALT_HELP)] = None,
    knob: options.Knobs = None,
    answer_format: options.AnswerFormat = None,
    reward: Annotated[str | None, in_panel("Problems", "binary, or dense for partial credit.")] = None,
    thinking: Annotated[bool, in_panel("Problems", "A reply must close its reasoning.", "--thinking")] = False,
    layout: Annotated[str | None, in_panel("Rows", "rlvr, trl, verl, openrlhf, skyrl or sft.")] = None,
    file_format: Annotated[
        str | None, in_panel("Rows", "jsonl or parquet. Default: parquet for verl and skyrl.", "--format")
    ] = None,
    rows_per_file: Annotated[int | None, in_panel("Rows", "Default: 100,000.", min=1)] = None,
    order: Annotated[str | None, in_panel("Rows", "mixed or easy-to-hard.")] = None,
    system_prompt: Annotated[str | None, in_panel("Rows", "For the layouts that hold messages.")] = None,
    tokenizer: Annotated[str | None, in_panel("Filters", "A model's name or folder. Reports prompt lengths.")] = None,
    max_prompt_tokens: Annotated[int | None, in_panel("Filters", "Longer prompts are replaced.", min=1)] = None,
    against: options.Against = None,
    against_column: options.AgainstColumn = None,
    embedding_model: options.EmbeddingModel = None,
    similarity: options.Similarity = None,
    workers: Workers = 1,
    ray: Ray = False,
    shard: Annotated[str | None, in_panel("Running", "One job of an array: 0/8 to 7/8.", metavar="I/N")] = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Write a dataset of distinct problems, from flags or a recipe."""

    if envs and not recipe and envs[0].lower().endswith((".toml", ".json")):
        recipe, envs = Path(envs[0]), envs[1:]
    secret = None if salt is None else Salt.read(salt)
    settings = read_recipe(recipe, secret) if recipe else {}
    out = None if out is None or str(out) == "-" else expanded(out)
    one_file_format = _one_file_format(out, file_format)
    sizes = {"train": train, "validation": validation, "test": test, "held_out": held_out}
    flags = {
        "envs": envs or None,
        "difficulty": difficulty,
        "knobs": options.parse_knobs(knob),
        "seed": seed,
        "splits": _sizes(settings, sizes, count, split),
        "shortfall": shortfall,
        "order": order,
        "held_out": [_held_out_part(text) for text in hold_out or ()] or None,
        "system_prompt": system_prompt,
        "answer_format": answer_format,
        "reward": reward,
        "thinking": thinking or None,
        "layout": layout,
        "format": one_file_format or file_format,
        "rows_per_file": rows_per_file,
        "tokenizer": tokenizer,
        "max_prompt_tokens": max_prompt_tokens,
        "against": against or None,
        "against_column": against_column,
        "embedding_model": embedding_model,
        "similarity": similarity,
    }
    resolved = resolve(settings, flags)
    if one_file_format and len(resolved.splits) > 1:
        raise UsageError("several splits need a folder: name one with --out")
    if (shard or as_json) and not out:
        raise UsageError("--shard and --json need --out")
    if resolved.format == "parquet":
        require_extra("data", "Parquet", "pyarrow")
    if out and not one_file_format:
        keep_secrets_out(salt, resolved.against, out)
    earlier = earlier_matches(recipe, resolved, secret) or ()
    position = _shard(shard) if shard else None
    with output.progress("Generating", is_shown=out is not None) as on_progress:
        build = Build(resolved, secret, Run(workers, ray, on_progress), *earlier)
        if out is None:
            to_stdout(build)
        elif (target := (OneFile if one_file_format else Folder)(build, out, overwrite)).is_done():
            output.note(f"{out} already holds this dataset.")
            out = None
        elif not position:
            target.make()
        elif (left := target.make_shard(*position)) is not None:
            output.note(f"Shard {shard} is done. " + (f"The others have {left:,} chunks left." if left else ""))
            if as_json:
                output.print_json({"format_version": 1, "finished": False, "chunks_left": left})
            return
    _report(build, out, as_json)


def check_command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder from `rlvr generate`.")],
    references: Annotated[
        int | None, typer.Option(min=0, help="Score at most this many for each split, env and level. Default: all.")
    ] = None,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Generate the rows again, and compare.")] = False,
    salt: Annotated[str | None, typer.Option(help=_SALT_HELP)] = None,
    workers: Workers = 1,
    ray: Ray = False,
    as_json: options.AsJson = False,
) -> None:
    """Confirm a dataset's checksums, counts, disjoint splits and references."""

    secret = None if salt is None else Salt.read(salt)
    with output.progress("Checking") as on_progress:
        checker = Checker(expanded(folder), Run(workers, ray, on_progress))
        if rebuild or secret:
            checker.require_salt(secret)
        checks = checker.check(references) + ([checker.rebuild(secret)] if rebuild else [])
    passed = not any(check.failures for check in checks)
    if as_json:
        header = {"format_version": FORMAT_VERSION, "rlvr_version": __version__, "passed": passed}
        output.print_json(header | {"checks": list(map(asdict, checks))})
    else:
        rows = [[each.name, "FAILED" if each.failures else "ok", f"{each.checked:,}", each.failures] for each in checks]
        output.print_table(["check", "result", "checked", "failures"], rows, left=2)
        for example in (example for check in checks for example in check.examples):
            output.say(example)
    raise typer.Exit(0 if passed else 1)


def _one_file_format(out: Path | None, asked: str | None) -> str | None:
    """None for a folder."""
    suffix = "" if out is None or out.is_dir() else out.suffix.lower()
    if out and (suffix in OTHER_FORMATS - {".parquet"} or out.name.lower().endswith(".parquet.gz")):
        raise UsageError(f"cannot write {out}: the formats are JSON Lines and Parquet, so name it .jsonl or .parquet")
    found = _FILE_FORMATS.get(suffix) if out else "jsonl"
    if found and asked not in (None, found):
        raise UsageError(f"--format {asked} does not go with {out or 'stdout'}, which takes {found}")
    return found


def _sizes(settings: dict[str, Any], sizes: dict[str, int | None], count: int | None, split: str | None) -> Any:
    given = {name: size for name, size in sizes.items() if size is not None}
    if given and (count or split):
        raise UsageError("give sizes with --train, --validation and --test, or with --count and --split; not both")
    stored = settings.get("splits") or {}
    if given or (stored and not (count or split)):
        return stored | given
    split = split or "train"
    return ({"held_out": 0} if settings.get("held_out") else {}) | {split: count or stored.get(split) or _DEFAULT_COUNT}


def _held_out_part(text: str) -> dict[str, str]:
    if ":" in text:
        return dict(zip(("envs", "difficulty"), text.split(":", 1), strict=True))
    return {"difficulty" if text[:1].isdigit() else "envs": text}


def _shard(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)) or int(found[1]) >= int(found[2]):
        raise UsageError(f"--shard must be I/N with I from 0 to N - 1, as in 0/8, not {text!r}")
    return int(found[1]), int(found[2])


def _report(build: Build, out: Path | None, as_json: bool) -> None:
    for name, split in build.splits.items():
        if out:
            output.note(f"Wrote {split.rows:,} {name} problems to {out}")
            if name == "held_out":
                for env_id, levels in split.counts.items():
                    output.note(f"  {env_id}, at level {', '.join(levels)}")
        if too_long := split.left_out.get("too_long"):
            output.note(f"  {too_long:,} were over --max-prompt-tokens, and were replaced.")
        if matched := split.left_out.get("contaminated"):
            output.note(f"  {matched:,} matched a benchmark, and were replaced.")
        for level in split.used_up:
            output.note(f"  Ran out of {level}. Its other levels made up the rest.")
        for env_id, lengths in split.prompt_tokens.items():
            output.note(f"  Prompt tokens of {env_id}: " + ", ".join(f"{key} {n:,}" for key, n in lengths.items()))
        if split.rows < (pairs := sum(share.split == name for share in build.job.shares)):
            output.note(f"Note: {split.rows} problems cannot cover all {pairs} pairs of env and level.")
    if as_json:
        output.print_json({"format_version": 1, "finished": True, "splits": msgspec.to_builtins(build.splits)})
