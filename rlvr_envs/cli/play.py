"""`rlvr play`."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.core.images import png_in
from rlvr_envs.core.needs import require
from rlvr_envs.episodes.episode import begin
from rlvr_envs.sources.generation import one_source
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.errors import UsageError


def play_command(
    env: options.EnvName,
    difficulty: options.Level = 2,
    split: options.Split = "train",
    seed: Annotated[int | None, typer.Option(min=0, help="Fixes the problem. Default: a random one.")] = None,
    knob: options.Knobs = None,
) -> None:
    """Play one problem yourself."""
    seed = secrets.randbelow(10**6) if seed is None else seed
    source = one_source(env, difficulty, options.parse_knobs(knob), split=split, answer_format="plain")
    episode = begin(source.problem(seed, 0))
    require([source.task])
    is_code = not source.entry.multi_turn and isinstance(episode.spec.verifier, CodeVerifier)
    multiline = not source.entry.multi_turn and "\n" in episode.problem.answer
    hint = (
        "End your code with a closing fence or Ctrl-D. "
        if is_code
        else "End your answer with an empty line. " * multiline
    )
    output.note(f"{source}, seed {seed}. {hint}Ctrl-D quits.\n")
    with _on_show(episode.problem.image):
        output.say(episode.problem.prompt)
        while episode.verdict is None:
            output.say(episode.step(_read_reply(multiline, is_code)).observation)
    if not episode.verdict:
        output.say(f"One right answer:\n{episode.problem.answer}")
    output.say(f"Reward: {episode.verdict.reward:g}")


@contextmanager
def _on_show(image: str) -> Iterator[None]:
    if not image:
        yield
        return
    with TemporaryDirectory(prefix="rlvr-") as folder:
        (path := Path(folder, "picture.png")).write_bytes(png_in(image))
        output.say(f"Open the picture: {path.as_uri()}\n")
        yield


def _read_reply(multiline: bool, is_code: bool) -> str:
    lines: list[str] = []
    try:
        lines.append(input("\n> "))
        while (len(lines) == 1 or lines[-1].strip() != "```") if is_code else multiline and lines[-1].strip():
            lines.append(input("> "))
    except EOFError:
        if not lines:
            output.say()
            raise UsageError("the input ended before the episode did") from None
    except UnicodeDecodeError:
        raise UsageError("the input is not UTF-8 text") from None
    return "\n".join(lines)
