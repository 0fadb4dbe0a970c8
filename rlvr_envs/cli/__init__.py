"""The `rlvr` command."""

import io
import os
import sys
from importlib.metadata import entry_points
from typing import Annotated, Any, NoReturn

import typer

from rlvr_envs.cli import audit, browse, contamination, doctor, evaluate, generate, play, results, score, serve, swe
from rlvr_envs.cli.arguments import refuse_lost_values, with_each_value_flagged
from rlvr_envs.cli.help import GroupedHelp
from rlvr_envs.core import registry
from rlvr_envs.util.terminal import printable
from rlvr_envs.util.version import __version__
from rlvr_verifiers.errors import RlvrError, require_choice
from rlvr_verifiers.sandbox.settings import SANDBOXES

_COMMANDS = {
    "list": browse.list_command,
    "show": browse.show_command,
    "play": play.play_command,
    "generate": generate.generate_command,
    "check": generate.check_command,
    "decontaminate": contamination.decontaminate_command,
    "probe": contamination.probe_command,
    "score": score.score_command,
    "eval": evaluate.eval_command,
    "compare": results.compare_command,
    "report": results.report_command,
    "audit": audit.audit_command,
    "swe-build": swe.swe_build_command,
    "serve": serve.serve_command,
    "doctor": doctor.doctor_command,
    # The trainers sit above this package, so they add their command through an entry point.
    **{entry.name: entry.load() for entry in entry_points(group="rlvr_envs.commands")},
}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _name, _command in _COMMANDS.items():
    # Given in full, since the list of commands would cut it to one line.
    app.command(_name, cls=GroupedHelp, short_help=_command.__doc__)(_command)


def _print_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
    sandbox: Annotated[
        str | None, typer.Option(help="What confines code: auto, bubblewrap, landlock or none. Sets RLVR_SANDBOX.")
    ] = None,
) -> None:
    """Verifiable tasks for reinforcement learning on language models."""
    if sandbox is not None:
        require_choice("--sandbox", sandbox, SANDBOXES)
        os.environ["RLVR_SANDBOX"] = sandbox  # So that it reaches the command's own processes.


def main(arguments: list[str] | None = None) -> NoReturn:
    if registry.failed_plugins:
        sys.exit(1)  # The import has said why.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(with_each_value_flagged(arguments or sys.argv[1:] or ["--help"]))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(130)
    except (RlvrError, OSError) as error:
        _fail(str(error), 1)
    except Exception as error:
        # Typer's usage errors have a different base class in each of its versions.
        if not hasattr(error, "format_message"):
            raise
        _fail(error.format_message(), 2)
    sys.exit(status or 0)


def _run(arguments: list[str]) -> Any:
    root: Any = typer.main.get_command(app)
    for place, word in enumerate(arguments):
        if word in root.commands:
            refuse_lost_values(arguments[place + 1 :], root.commands[word].params)
            break
    return root(arguments, prog_name="rlvr", standalone_mode=False)


def _fail(message: str, status: int) -> NoReturn:
    print(f"rlvr: {printable(' '.join(message.split()))}", file=sys.stderr)
    sys.exit(status)
