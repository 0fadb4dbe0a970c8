"""`rlvr list` and `rlvr show`."""

from pathlib import Path
from typing import Annotated

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.core.describe import describe, facts, shown_value
from rlvr_envs.core.images import png_in
from rlvr_envs.core.registry import find, list_envs
from rlvr_envs.sources.generation import one_source
from rlvr_envs.util.files import replacing
from rlvr_generators.knobs import knob_values
from rlvr_verifiers.errors import UsageError


def list_command(
    family: Annotated[str | None, typer.Option(help="Only this family.")] = None,
    multi_turn: Annotated[bool | None, typer.Option("--multi-turn/--single-turn", help="Only these.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """List the envs."""
    envs = [describe(find(env_id)) for env_id in list_envs(family, multi_turn)]
    if as_json:
        output.print_json(envs)
        return
    envs.sort(key=lambda env: env["family"])
    rows = [
        [env["env_id"], env["family"], "many" if env["multi_turn"] else "one", ", ".join(env["needs"]), env["summary"]]
        for env in envs
    ]
    output.print_table(["env", "family", "turns", "needs", "task"], rows, left=5)


def show_command(
    env: options.EnvName,
    difficulty: options.Level = 2,
    split: options.Split = "train",
    seed: options.Seed = 0,
    knob: options.Knobs = None,
    answer_format: options.AnswerFormat = None,
    image: Annotated[Path | None, typer.Option(help="Save the problem's image as this PNG file.")] = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Show an env's knobs and a sample problem."""
    source = one_source(env, difficulty, options.parse_knobs(knob), split=split, answer_format=answer_format)
    description, values, problem = describe(source.entry), knob_values(source.task), source.problem(seed, 0)
    if image:
        if not problem.image:
            raise UsageError(f"{problem.env_id} shows no image, so --image has nothing to save")
        with replacing(image, overwrite) as file:
            file.write(png_in(problem.image))
    if as_json:
        output.print_json(description | {"values": values, "sample": problem.to_row()})
        return
    output.say("\n".join([f"{description['env_id']}: {description['summary']}", *facts(description), ""]))
    output.print_table(
        ["knob", f"level {difficulty}", "allowed", "meaning"],
        [[k["name"], shown_value(values[k["name"]]), k["allowed"], k["description"]] for k in description["knobs"]],
        left=4,
    )
    if problem.image:
        output.say("\n--- image ---\n" + (f"Saved as {image}" if image else "To see it, add --image picture.png"))
    output.say(f"\n--- prompt ---\n{problem.prompt}\n\n--- reference answer ---\n{problem.answer}")
