"""`rlvr train`. Its flags are made from the fields of Config."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rlvr_baselines.config import Config
from rlvr_baselines.config_files import SHIPPED
from rlvr_baselines.launch import train
from rlvr_baselines.recipes import RECIPES
from rlvr_envs.cli import options, output
from rlvr_envs.cli.flags import with_flags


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
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
    **settings: Any,
) -> None:
    """Train a model with GRPO or PPO. Flags override the config, which overrides the algorithm's defaults."""
    results = train(config, out=out, resume=resume, overwrite=overwrite, algorithm=algorithm, **settings)
    if as_json and results:
        output.print_json(results)
    elif results:
        accuracy = results["eval_accuracy"]
        validation = "" if accuracy is None else f" Validation accuracy: {accuracy:.1%}."
        output.say(f"Trained {results['steps']:,} steps.{validation} The model is in {results['model']}")
