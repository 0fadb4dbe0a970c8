"""`rlvr generate` and `rlvr check`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from rlvr_envs.cli import options, output
from rlvr_envs.cli.flags import with_flags
from rlvr_envs.core.options import build
from rlvr_envs.export.building import Build, Run
from rlvr_envs.export.checking import FORMAT_VERSION, Checker
from rlvr_envs.export.recipe import Recipe
from rlvr_envs.export.request import Request, RunOptions, write_dataset
from rlvr_envs.util.files import expanded
from rlvr_envs.util.formats import header
from rlvr_verifiers.errors import UsageError


@with_flags(Request, Recipe, without=["format_version", "splits"])
def generate_command(
    envs: options.EnvNames = None,
    recipe: Annotated[Path | None, typer.Option("--recipe", "-r", help="A TOML file. Flags override it.")] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="A folder, or a .jsonl, .jsonl.gz or .parquet file. Default: stdout."),
    ] = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
    **settings: Any,
) -> None:
    """Write a dataset of distinct problems, from flags or a recipe."""
    if envs and not recipe and envs[0].lower().endswith((".toml", ".json")):
        recipe, envs = Path(envs[0]), envs[1:]
    out = None if out is None or str(out) == "-" else expanded(out)
    if as_json and not out:
        raise UsageError("--json needs --out")
    with output.progress("Generating", is_shown=out is not None) as on_progress:
        outcome = write_dataset(recipe, settings | {"envs": envs or None}, out, overwrite, on_progress)
    if (left := outcome.chunks_left) is not None:
        output.note(f"Shard {settings['shard']} is done. " + (f"The others have {left:,} chunks left." if left else ""))
        if as_json:
            output.print_json({"format_version": 1, "finished": False, "chunks_left": left})
        return
    if outcome.was_done:
        output.note(f"{out} already holds this dataset.")
    _report(outcome.build, None if outcome.was_done else out, as_json)


@with_flags(RunOptions)
def check_command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder from `rlvr generate`.")],
    references: Annotated[
        int | None, typer.Option(min=0, help="Score at most this many for each split, env and level. Default: all.")
    ] = None,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Generate the rows again, and compare.")] = False,
    as_json: options.AsJson = False,
    **settings: Any,
) -> None:
    """Confirm a dataset's checksums, counts, disjoint splits and references."""
    running = build(RunOptions, settings)
    secret = running.secret()
    with output.progress("Checking") as on_progress:
        checker = Checker(expanded(folder), Run(running.workers, running.ray, on_progress))
        if rebuild or secret:
            checker.require_salt(secret)
        checks = checker.check(references) + ([checker.rebuild(secret)] if rebuild else [])
    passed = not any(check.failures for check in checks)
    if as_json:
        output.print_json(header(FORMAT_VERSION) | {"passed": passed, "checks": list(map(asdict, checks))})
    else:
        rows = [[each.name, "FAILED" if each.failures else "ok", f"{each.checked:,}", each.failures] for each in checks]
        output.print_table(["check", "result", "checked", "failures"], rows, left=2)
        for example in (example for check in checks for example in check.examples):
            output.say(example)
    raise typer.Exit(0 if passed else 1)


def _report(dataset: Build, out: Path | None, as_json: bool) -> None:
    for name, split in dataset.splits.items():
        if out:
            output.note(f"Wrote {split.rows:,} {name} problems to {out}")
            if name == "held_out":
                for env_id, levels in split.counts.items():
                    output.note(f"  {env_id}, at level {', '.join(levels)}")
        if too_long := split.left_out.get("too_long"):
            output.note(f"  {too_long:,} were over --max-prompt-tokens, and were replaced.")
        if matched := split.left_out.get("contaminated"):
            output.note(f"  {matched:,} matched a benchmark, and were replaced.")
        if unworked := split.left_out.get("no_demonstration"):
            output.note(f"  {unworked:,} had no demonstration that shows the work, and were replaced.")
        for level in split.used_up:
            output.note(f"  Ran out of {level}. Its other levels made up the rest.")
        for env_id, lengths in split.prompt_tokens.items():
            output.note(f"  Prompt tokens of {env_id}: " + ", ".join(f"{key} {n:,}" for key, n in lengths.items()))
        if split.rows < (pairs := sum(share.split == name for share in dataset.job.shares)):
            output.note(f"Note: {split.rows} problems cannot cover all {pairs} pairs of env and level.")
    if as_json:
        output.print_json({"format_version": 1, "finished": True, "splits": msgspec.to_builtins(dataset.splits)})
