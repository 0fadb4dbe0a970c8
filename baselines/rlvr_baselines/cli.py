"""`rlvr train`. Its flags are made from the fields of Config."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rlvr_baselines.config import Config
from rlvr_baselines.config_files import SHIPPED
from rlvr_baselines.launch import plan, train
from rlvr_baselines.recipes import RECIPES
from rlvr_envs.cli import options, output
from rlvr_envs.cli.flags import with_flags
from rlvr_verifiers.errors import UsageError


@with_flags(Config)
def train_command(
    algorithm: Annotated[
        str | None, typer.Argument(help=f"{', '.join(RECIPES)}. Default: the config's, or grpo.", show_default=False)
    ] = None,
    config: Annotated[
        str | None, typer.Option("--config", "-c", help=f"A TOML file, or one of: {', '.join(SHIPPED)}.")
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="A folder. Default: a new one in runs/.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the last checkpoint, if there is one.")] = False,
    show_plan: Annotated[bool, typer.Option("--plan", help="Print the memory plan, and do not train.")] = False,
    gpus: Annotated[
        int | None, typer.Option(min=1, max=10**5, help="With --plan: how many GPUs. Default: this machine's, or 1.")
    ] = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
    **settings: Any,
) -> None:
    """Train a model with GRPO or PPO. Flags override the config, which overrides the algorithm's defaults."""
    if show_plan:
        _print_plan(plan(config, gpus, algorithm=algorithm, **settings), as_json)
        return
    if gpus:
        raise UsageError(
            f"--gpus goes with --plan; to train, run `torchrun --nproc-per-node {gpus} -m rlvr_envs train`"
        )
    results = train(config, out=out, resume=resume, overwrite=overwrite, algorithm=algorithm, **settings)
    if as_json and results:
        output.print_json(results)
    elif results:
        accuracy = results["eval_accuracy"]
        validation = "" if accuracy is None else f" Validation accuracy: {accuracy:.1%}."
        output.say(f"Trained {results['steps']:,} steps.{validation} The model is in {results['model']}")


def _print_plan(record: dict[str, Any], as_json: bool) -> None:
    from rlvr_baselines.planning.report import choices, verdict

    if as_json:
        output.print_json(record)
        return
    phases = record["learning_gb"], record["sampling_gb"]
    parts = sorted(phases[0] | phases[1], key=lambda part: (part == "total", part == "reserve"))
    rows = [[part.replace("_", " "), *(f"{phase.get(part, 0):.1f}" for phase in phases)] for part in parts]
    output.print_table(["GB on each GPU", "learning", "sampling"], rows)
    output.say(f"\n{choices(record)}\n{verdict(record)}.")
