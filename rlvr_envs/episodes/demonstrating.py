"""A solved conversation to fine-tune on, in which no thought is empty and no move uses what was not shown."""

from collections.abc import Generator
from typing import TypeVar

from rlvr_envs.core.catalogue import TASKS
from rlvr_envs.core.demonstration import NoDemonstration
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.tools.bodies import Call
from rlvr_envs.episodes.episode import Episode, begin
from rlvr_envs.episodes.referees import MoveReferee, ToolReferee
from rlvr_verifiers.extraction import reply_giving, skipping_thought, with_thought
from rlvr_verifiers.spec import Spec

Message = dict[str, str]
Turn = TypeVar("Turn")

_PLANNED_STEP_BY_STEP = {"CityNavigation-v0", "MeetingSchedule-v0", "ShortestPath-v0"}
_ANSWER_ONLY = {
    f"rlvr/{name}"
    for name in (
        *TASKS["grids"],
        *(TASKS["planning"].keys() - _PLANNED_STEP_BY_STEP),
        *("ChainedProblems-v0", "PolynomialRoots-v0", "SokobanGame-v0", "WordSorting-v0"),
    )
}
"""These have no worked steps, or steps such as "Play U." that only spell the answer out, which serve as hints."""
NO_WIN = "a player that sees only the transcript does not win within the turns"
_NO_REASONING = "no reasoning is known to put inside <think>"


def require_reasoning(env_id: str) -> None:
    """Refuse an env whose problems never come with reasoning. It saves generating them to find out."""
    if env_id in _ANSWER_ONLY:
        raise NoDemonstration(_NO_REASONING)


def demonstration(problem: Problem) -> list[Message]:
    """The messages that follow the prompt. Raises `NoDemonstration`."""
    episode = begin(problem)
    referee, spec = episode.referee, episode.spec
    if spec.thinking:
        require_reasoning(problem.env_id)
    if isinstance(referee, ToolReferee):
        messages = _with_tools(episode, referee)
    elif isinstance(referee, MoveReferee):
        messages = _with_moves(episode, referee)
    else:
        answer = episode.oracle().removeprefix(skipping_thought("", spec.thinking))
        is_set_apart = spec.answer_format != "plain" or problem.verifier["kind"] == "number"
        return [_reply(spec, "\n".join(problem.worked_steps), answer, is_set_apart)]
    if not episode.verdict or episode.settle().truncated:
        raise NoDemonstration(NO_WIN)
    return messages[:-1]


def _with_moves(episode: Episode, referee: MoveReferee) -> list[Message]:
    spec, messages = episode.spec, []
    player = referee.world.demonstrate(episode.problem.prompt)
    turn = next(player, None)
    while turn:
        reasoning, action = turn
        marked = reply_giving(action, spec.verifier, spec.answer_format)
        reply = _reply(spec, reasoning, marked, is_set_apart=spec.answer_format != "plain")
        result = episode.step(reply["content"])
        if not result.valid:
            raise NoDemonstration("the world's demonstration makes an invalid move")
        messages += [reply, {"role": "user", "content": result.observation}]
        turn = None if result.done else _next_turn(player, result.observation)
    return messages


def _with_tools(episode: Episode, referee: ToolReferee) -> list[Message]:
    messages = []
    player = referee.world.demonstrate(episode.problem.prompt)
    turn = next(player, None)
    while turn:
        reasoning, name, arguments = turn
        reply = _reply(episode.spec, reasoning, Call(name, arguments).text(), is_set_apart=True)
        result = episode.step(reply["content"])
        messages += [reply, {"role": "user", "content": result.observation}]
        shown = result.observation.removeprefix("<tool_response>\n").rpartition("\n</tool_response>")[0]
        turn = None if result.done else _next_turn(player, shown)
    return messages


def _next_turn(player: Generator[Turn, str, None], shown: str) -> Turn | None:
    """None if the player gives up."""
    try:
        return player.send(shown)
    except StopIteration:
        return None


def _reply(spec: Spec, reasoning: str, action: str, is_set_apart: bool) -> Message:
    """Unless the action `is_set_apart` by a mark, reasoning outside a thought could be taken for part of it."""
    if spec.thinking:
        if not reasoning.strip():
            raise NoDemonstration(_NO_REASONING)
        text = with_thought(f"\n{reasoning}\n", f"\n\n{action}")
    else:
        text = f"{reasoning}\n\n{action}" if reasoning and is_set_apart else action
    return {"role": "assistant", "content": text}
