"""`rlvr eval`."""

from typing import Annotated, Any

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.cli.flags import with_flags
from rlvr_envs.evaluation.result import bounds_line
from rlvr_envs.evaluation.run import OPTIONS, evaluate
from rlvr_envs.rollout.policy import PolicyError
from rlvr_envs.util.files import new_run_path


@with_flags(*OPTIONS)
def eval_command(
    model: Annotated[str, typer.Option("--model", "-m", help="A model's name or folder, or its name on the server.")],
    envs: options.EnvNames = None,
    as_json: options.AsJson = False,
    **settings: Any,
) -> None:
    """Let a model play whole episodes, and report its accuracy."""
    if not (settings.get("out") or settings.get("resume")):
        settings["out"] = new_run_path("eval")
    with output.progress("Playing") as on_progress:
        result = evaluate(envs or None, model, on_progress=on_progress, on_note=output.note, **settings)
    (output.print_json if as_json else output.print_summary)(result.to_dict())
    if result.failed and not as_json:
        output.say(bounds_line(result))
    output.note(f"Transcripts and results are in {result.out}")
    if result.failed:
        raise PolicyError(f"the figures are incomplete, because {len(result.failed):,} of the episodes failed")
