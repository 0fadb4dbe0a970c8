"""The rollout loop: whole episodes, many at a time."""

import threading
from collections.abc import Callable, Container, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import gymnasium as gym

from rlvr_envs.core.images import url_of
from rlvr_envs.core.problem import Problem, peek_spec
from rlvr_envs.envs.spaces import text_in
from rlvr_envs.rollout.policy import Message, Policy, Reply, RequestFailed, Tools, user_message
from rlvr_generators.identity import derive_seed


@dataclass
class Trajectory:
    index: int
    """Its place in the order of problems and samples."""
    problem: Problem
    sample: int
    messages: list[Message] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    """One for each reply."""
    reward: float = 0.0
    info: dict[str, Any] = field(default_factory=dict)
    out_of_context: bool = False
    tools: Tools = None
    failure: str | None = None
    """Why a request got no reply. Such an episode has no verdict."""

    @property
    def cut_off(self) -> bool:
        return self.out_of_context or any(reply.cut_off for reply in self.replies)


def rollouts(
    policy: Policy,
    problems: Iterable[Problem],
    *,
    samples: int = 1,
    seed: int = 0,
    system_prompt: str | None = None,
    wrap: Callable[[gym.Env[Any, Any], int], gym.Env[Any, Any]] = lambda env, index: env,
    skip: Container[int] = (),
) -> Iterator[Trajectory]:
    """Play each problem `samples` times, and yield the episodes as they end.

    `wrap` also gets the episode's index, and `skip` holds the indexes not to play.
    """
    episodes = enumerate((problem, sample) for problem in problems for sample in range(samples))
    waiting = (episode for episode in episodes if episode[0] not in skip)
    running: dict[int, tuple[gym.Env[str, str], Trajectory]] = {}
    stepping: dict[int, Future[bool]] = {}

    def ask(trajectory: Trajectory) -> None:
        turn_seed = derive_seed(seed, trajectory.problem.id, trajectory.sample, len(trajectory.replies))
        previous = trajectory.replies[-1] if trajectory.replies else None
        policy.submit(trajectory.index, list(trajectory.messages), turn_seed, previous, trajectory.tools)

    while True:
        for index, (problem, sample) in islice(waiting, policy.capacity - len(running)):
            env = wrap(gym.make(problem.env_id), index)
            prompt, info = env.reset(options={"problem": problem})
            opening = [{"role": "system", "content": system_prompt}] if system_prompt is not None else []
            image = "" if isinstance(prompt, str) else url_of(prompt["image"])
            trajectory = Trajectory(index, problem, sample, [*opening, user_message(text_in(prompt), image)])
            if peek_spec(problem).get("play", {}).get("tools") == "native":
                trajectory.tools = info["tools"]
            running[index] = env, trajectory
            ask(trajectory)
        if not running:
            return
        if len(stepping) == len(running):
            wait(stepping.values(), return_when=FIRST_COMPLETED)
        else:
            started = {index: _start_turn(*running[index], reply) for index, reply in policy.collect()}
            wait(started.values(), timeout=policy.patience)
            stepping |= started
        for index in [index for index, step in stepping.items() if step.done()]:
            env, trajectory = running[index]
            if stepping.pop(index).result():
                del running[index]
                env.close()
                yield trajectory
            else:
                ask(trajectory)


def _start_turn(env: gym.Env[str, str], trajectory: Trajectory, reply: Reply | RequestFailed | None) -> Future[bool]:
    ended: Future[bool] = Future()

    def work() -> None:
        try:
            ended.set_result(_take_turn(env, trajectory, reply))
        except BaseException as error:
            ended.set_exception(error)

    # Not a pool: slow steps would fill it, and Ctrl-C would wait for them.
    threading.Thread(target=work, daemon=True).start()
    return ended


def _take_turn(env: gym.Env[str, str], trajectory: Trajectory, reply: Reply | RequestFailed | None) -> bool:
    """Says whether the episode has ended."""
    if isinstance(reply, RequestFailed):
        trajectory.failure = reply.reason
        return True
    if reply is None:
        trajectory.out_of_context = True
        step = env.get_wrapper_attr("settle")()
    else:
        trajectory.replies.append(reply)
        trajectory.rewards.append(0.0)
        trajectory.messages.append(reply.message)
        step = env.step(reply.whole)
    observation, reward, terminated, truncated, trajectory.info = step
    trajectory.reward += float(reward)
    if trajectory.rewards:
        trajectory.rewards[-1] += float(reward)
    for turn, credit in enumerate(trajectory.info.get("turn_credit", ())):
        # Paid at the end, but earned in that turn.
        trajectory.rewards[turn] += credit
        trajectory.rewards[-1] -= credit
    if not (terminated or truncated):
        trajectory.messages += _answers(trajectory.info.get("messages"), text_in(observation), trajectory.replies[-1])
    return bool(terminated or truncated)


def _answers(messages: list[Message] | None, observation: str, reply: Reply) -> list[Message]:
    """A server takes tool messages only for the calls that it has split off itself."""
    if messages and reply.tokens:
        return messages
    if messages and [message["role"] for message in messages] == ["tool"] * len(reply.tool_calls):
        return [
            message | {"tool_call_id": call["id"]} for message, call in zip(messages, reply.tool_calls, strict=True)
        ]
    ids = [call["id"] for call in reply.tool_calls]
    return [{"role": "tool", "tool_call_id": each, "content": observation} for each in ids] or [
        {"role": "user", "content": observation}
    ]
