"""Flags made from option structs."""

from collections.abc import Callable, Collection
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
import typer

from rlvr_envs.cli.options import parse_json_object, parse_knobs
from rlvr_envs.core.options import Files, Setting, converted, settings_of
from rlvr_verifiers.errors import UsageError

Command = Callable[..., None]
_SHORT_FLAGS = {"count": "-n", "difficulty": "-d", "knobs": "-k", "model": "-m", "out": "-o"}


def with_flags(*structs: type[msgspec.Struct], without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command a flag for each setting of `structs`. Its `**settings` gets only those that were given.

    A setting gets no flag if it is in `without`, or if the command has a parameter of that name itself.
    """

    def decorate(command: Command) -> Command:
        own = {name: each for name, each in signature(command).parameters.items() if each.kind is not each.VAR_KEYWORD}
        flagged = {name: each for name, each in settings_of(*structs).items() if name not in {*own, *without}}

        @wraps(command)
        def run(**arguments: Any) -> None:
            flags = {name: arguments.pop(name) for name in flagged}
            given = {name: _parsed(flagged[name], value) for name, value in flags.items() if value not in (None, [])}
            command(**arguments, **given)

        parameters = [*own.values(), *map(_parameter, flagged.values())]
        run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _flag(setting: Setting) -> str:
    return "--knob" if setting.name == "knobs" else setting.flag or "--" + setting.name.replace("_", "-")


def _parsed(setting: Setting, value: Any) -> Any:
    if setting.name == "knobs":
        value = parse_knobs(value)
    elif get_origin(setting.kind) is dict:
        value = parse_json_object(_flag(setting), value)
    elif get_origin(setting.kind) is list:
        return value  # Its items may be texts that the command has yet to read, as the parts of a mix are.
    try:
        return converted(setting, value)
    except UsageError as error:
        raise UsageError(_flag(setting) + str(error).removeprefix(setting.name)) from None


def _parameter(setting: Setting) -> Parameter:
    kind, flag, words, metavar = setting.kind, _flag(setting), setting.meta.description, setting.metavar
    if setting.name == "knobs":
        kind, words, metavar = list[str], f"{words} Repeatable.", "NAME=VALUE"
    elif get_origin(kind) is dict:
        kind, metavar = str, "JSON"
    elif kind == Files:
        kind, words, metavar = list[str], f"{words} Repeatable.", metavar or "PATH"
    elif get_origin(kind) is Literal:
        kind, metavar = str, "|".join(get_args(kind))
    elif get_origin(kind) is list:
        choices = [choice for choice in get_args(get_args(kind)[0]) if isinstance(choice, str)]
        kind, words, metavar = list[str], f"{words} Repeatable.", metavar or "|".join(choices) or "NAME"
    elif kind is bool:
        flag = f"{flag}/--no-{flag[2:]}"
    if setting.default is True:
        words = f"{words} On by default."
    elif setting.default not in (msgspec.NODEFAULT, None, "", "default") and kind is not bool:
        words = f"{words} Default: {setting.default}."
    names = [flag, _SHORT_FLAGS[setting.name]] if setting.name in _SHORT_FLAGS else [flag]
    option = typer.Option(*names, help=words, metavar=metavar, rich_help_panel=setting.section, show_default=False)
    return Parameter(setting.name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option])
