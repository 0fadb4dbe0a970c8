"""`rlvr train`. Its flags are made from the fields of Config."""

from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
import typer

from rlvr_baselines.config import Config, Files, about
from rlvr_baselines.config_files import SHIPPED
from rlvr_baselines.launch import train
from rlvr_baselines.recipes import RECIPES
from rlvr_envs.cli import options, output

_TABLES = ("chat_template_kwargs", "curriculum_options", "engine_args", "verifier_options", "wrappers")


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
    **flags: Any,
) -> None:
    """Train a model with GRPO or PPO. Flags override the config, which overrides the algorithm's defaults."""
    flags["knobs"] = options.parse_knobs(flags["knobs"])
    for name in _TABLES:
        flags[name] = options.parse_json_object(_flag(name), flags[name])
    # Typer gives an empty list for a repeatable flag that is absent.
    settings = {name: value for name, value in flags.items() if value not in ([], {})}
    results = train(config, out=out, resume=resume, overwrite=overwrite, algorithm=algorithm, **settings)
    if as_json and results:
        output.print_json(results)
    elif results:
        accuracy = results["eval_accuracy"]
        validation = "" if accuracy is None else f" Validation accuracy: {accuracy:.1%}."
        output.say(f"Trained {results['steps']:,} steps.{validation} The model is in {results['model']}")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _parameter(field: msgspec.structs.FieldInfo) -> Parameter:
    kind, facts = get_args(field.type)[0], about(field)
    names, words, metavar = [_flag(field.name)], facts["description"], None
    if field.name == "knobs":
        kind, names, metavar = list[str], ["--knob", "-k"], "NAME=VALUE"
    elif field.name in _TABLES:
        kind, metavar = str, "JSON"
    elif kind == Files:
        kind, words = list[str], f"{words} Repeatable."
    elif get_origin(kind) is Literal:
        kind, words = str, f"{words} One of {', '.join(get_args(kind))}."
    elif get_origin(kind) is list:
        choices = get_args(get_args(kind)[0])
        kind, words = list[str], f"{words} {' or '.join(choices) + '. ' if choices else ''}Repeatable."
    elif kind is bool:
        names = [f"{names[0]}/--no-{names[0][2:]}"]
    names += {"model": ["-m"], "difficulty": ["-d"]}.get(field.name, [])
    if field.default not in (msgspec.NODEFAULT, ""):
        words += f" Default: {field.default}."
    option = typer.Option(*names, help=words, metavar=metavar, rich_help_panel=facts["section"], show_default=False)
    return Parameter(field.name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option])


_parameters = [
    *list(signature(train_command).parameters.values())[:-1],
    *(_parameter(field) for field in msgspec.structs.fields(Config) if field.name != "algorithm"),
]
train_command.__signature__ = signature(train_command).replace(parameters=_parameters)  # type: ignore[attr-defined]
train_command.__annotations__ = {parameter.name: parameter.annotation for parameter in _parameters}
