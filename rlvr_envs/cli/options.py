"""Arguments that several commands share."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from rlvr_verifiers.errors import UsageError

EnvName = Annotated[str, typer.Argument(metavar="ID", help="An env id, or a short name such as sudoku.")]
EnvNames = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="ID",
        help="Env ids, short names, families, all, single-turn or multi-turn. With levels: sudoku:2-4.",
        show_default=False,
    ),
]
Level = Annotated[int, typer.Option("--difficulty", "-d", help="The level: 0 to 9, or more where the task scales.")]
Split = Annotated[str, typer.Option(help="train, validation or test.")]
Seed = Annotated[int, typer.Option(min=0, max=2**63 - 1, help="Fixes the problems.")]
Knobs = Annotated[
    list[str] | None,
    typer.Option("--knob", "-k", metavar="NAME=VALUE", help="Override a knob. Repeatable.", show_default=False),
]
AnswerFormat = Annotated[str | None, typer.Option(help="boxed, tags or plain. Default: the task's own.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace existing output.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def in_panel(panel: str, help: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **settings)


def parse_knobs(pairs: Sequence[str] | None) -> dict[str, Any]:
    knobs = {}
    for pair in pairs or ():
        name, equals, text = map(str.strip, pair.partition("="))
        if not (name and equals):
            raise UsageError(f"--knob must look like blanks=40, not {pair!r}")
        try:
            knobs[name] = json.loads(text.lower() if text in ("True", "False") else text)
        except (ValueError, RecursionError):
            knobs[name] = text
    return knobs


def parse_json_object(flag: str, text: str | None) -> dict[str, Any]:
    try:
        value = json.loads(text or "{}")
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        example = '{"python": {}}' if flag == "--wrappers" else '{"name": false}'
        raise UsageError(f"{flag} must be a JSON object, such as '{example}', not {text!r}")
    return value
