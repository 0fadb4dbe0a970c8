"""`rlvr serve`."""

import os
import re
import socket
from math import isfinite
from pathlib import Path
from typing import Annotated

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.cli.options import in_panel
from rlvr_envs.client import TOKEN_VARIABLE
from rlvr_envs.core.registry import DATASET, find
from rlvr_envs.data.problem_set import ProblemSet
from rlvr_envs.server.settings import ServerSettings, is_loopback, packages_of
from rlvr_envs.sources.generation import one_source
from rlvr_envs.util.extras import require_extra
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.sandbox.settings import current

_TOKEN = re.compile(r"[\w.~+/=-]{16,}", re.ASCII)
_BACKLOG, _KEEP_ALIVE_SECONDS, _SECONDS_TO_STOP = 4096, 75, 5


def serve_command(
    env: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Played unless a client names another, as in sudoku:3.")
    ] = None,
    host: Annotated[str, typer.Option(help=f"Any but loopback needs a token in {TOKEN_VARIABLE}.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    data: Annotated[list[Path] | None, in_panel("Episodes", "Play a stored dataset, or your own. Repeatable.")] = None,
    difficulty: Annotated[int | None, in_panel("Episodes", "Default: 2.", "--difficulty", "-d")] = None,
    split: Annotated[str | None, in_panel("Episodes", "train, validation or test.")] = None,
    knob: options.Knobs = None,
    wrappers: Annotated[
        str | None, in_panel("Episodes", "Each wrapper's name with its settings, also for scoring.", metavar="JSON")
    ] = None,
    max_body_mb: Annotated[float, in_panel("Limits", "A request or a message.", min=0.001, max=4096)] = 64,
    max_episodes: Annotated[int, in_panel("Limits", "Open at once.", min=1)] = 1024,
    idle_seconds: Annotated[float, in_panel("Limits", "Until a silent client is dropped.", min=0.01)] = 600,
    allow_package: Annotated[
        list[str] | None, in_panel("Limits", "An installed package that a request's repository may import. Repeatable.")
    ] = None,
    allow_tokenizer: Annotated[
        list[str] | None, in_panel("Limits", "A tokenizer that a request's length wrapper may name. Repeatable.")
    ] = None,
) -> None:
    """Score replies over HTTP, and host episodes for OpenEnv clients."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or None
    if not (token or is_loopback(host)):
        raise UsageError(f"specs can run code, so serving on {host!r} needs a token in {TOKEN_VARIABLE}")
    if token and not _TOKEN.fullmatch(token):
        raise UsageError(f"{TOKEN_VARIABLE} needs 16 letters and digits or more; `openssl rand -hex 32` makes one")
    if not (isfinite(idle_seconds) and isfinite(max_body_mb)):
        raise UsageError("--idle-seconds and --max-body-mb must be finite numbers")
    if env and data:
        raise UsageError("give an env or --data, not both")
    if env and ":" in env:
        source = one_source(env, 0, {})
        env, difficulty = source.entry.env_id, source.difficulty
    require_extra("serve", "rlvr serve")
    import uvicorn

    from rlvr_envs.server.app import create_app
    from rlvr_envs.server.session import Session

    stored = list(ProblemSet(data=data, split=split, difficulty=difficulty)) if data else []
    for env_id in {problem.env_id for problem in stored}:
        find(env_id)  # A missing plugin fails now.
    defaults = options.parse_knobs(knob) | ({} if data else {"difficulty": difficulty, "split": split})
    settings = ServerSettings(
        token=token,
        max_body_bytes=int(max_body_mb * 2**20),
        max_episodes=max_episodes,
        idle_seconds=idle_seconds,
        env_id=DATASET if data else env and find(env).env_id,
        defaults={name: value for name, value in defaults.items() if value is not None},
        stored=stored,
        packages=frozenset(allow_package or ()).union(*map(packages_of, stored)),
        wrappers=options.parse_json_object("--wrappers", wrappers),
        tokenizers=frozenset(allow_tokenizer or ()),
    )
    if settings.env_id:
        Session(settings, iter([0])).answer("reset", dict(settings.defaults))  # A bad setting fails now.
    elif knob:
        raise UsageError("--knob needs an env or --data")
    elif settings.wrappers:
        Session(settings, iter([0])).answer("reset", {"env": "arithmetic"})  # Every wrapper goes with this env.
    if current().sandbox == "none":
        output.note("Warning: there is no sandbox, so any client can run any code as you.")
    with _listening(host, port) as listener:
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        output.note(f"Serving on {url}, with the routes listed at {url}/docs")
        config = uvicorn.Config(
            create_app(settings),
            log_level="warning",
            backlog=_BACKLOG,
            ws_max_size=settings.max_body_bytes,
            # A trainer that is busy sampling answers no pings. The idle limit finds the dead ones.
            ws_ping_interval=None,
            ws_per_message_deflate=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_SECONDS_TO_STOP,
        )
        uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UsageError(f"cannot listen on {host}:{port}: {error.strerror or error}") from None
    # Connections inherit it. Without, each small response waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.listen(_BACKLOG)
    return listener
