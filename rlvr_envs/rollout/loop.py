"""The rollout loop: whole episodes, many at a time."""

import threading
from collections.abc import Callable, Container, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from rlvr_envs.core.problem import Problem
from rlvr_envs.episodes.result import Result
from rlvr_envs.rollout.policy import Message, Policy, Reply, RequestFailed, Tools, user_message
from rlvr_envs.wrappers.playthrough import Playthrough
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
    result: Result | None = None

    @property
    def cut_off(self) -> bool:
        return self.out_of_context or any(reply.cut_off for reply in self.replies)


class Start(NamedTuple):
    """An episode that is yet to be played."""

    key: int
    """It becomes the trajectory's `index`, and no other episode in flight may have it."""
    problem: Problem
    sample: int
    seed: int | None


def rollouts(
    policy: Policy,
    problems: Iterable[Problem],
    *,
    samples: int = 1,
    seed: int | None = 0,
    system_prompt: str | None = None,
    skip: Container[int] = (),
) -> Iterator[Trajectory]:
    """Play each problem `samples` times, under the wrappers that it carries, and yield the episodes as they end.

    The seed, the problem and the sample fix an episode's sampling and its wrappers' noise. With no seed, each episode's
    noise is new. `skip` holds the indexes not to play.
    """
    episodes = enumerate((problem, sample) for problem in problems for sample in range(samples))
    waiting = (Start(index, problem, sample, seed) for index, (problem, sample) in episodes if index not in skip)
    yield from play_as_they_come(policy, lambda: next(waiting, None), system_prompt)


def play_as_they_come(
    policy: Policy, next_start: Callable[[], Start | None], system_prompt: str | None = None
) -> Iterator[Trajectory]:
    """`next_start` is asked whenever there is room, even after it gave None, so an ended episode may lead to more."""
    running: dict[int, tuple[Playthrough, Trajectory]] = {}
    stepping: dict[int, Future[bool]] = {}
    seeds: dict[int, int | None] = {}

    def ask(trajectory: Trajectory) -> None:
        seed = seeds[trajectory.index]
        turn_seed = derive_seed(seed, trajectory.problem.id, trajectory.sample, len(trajectory.replies))
        previous = trajectory.replies[-1] if trajectory.replies else None
        policy.submit(trajectory.index, list(trajectory.messages), turn_seed, previous, trajectory.tools)

    try:
        while True:
            for index, problem, sample, seed in islice(iter(next_start, None), policy.capacity - len(running)):
                play = Playthrough(problem, None if seed is None else derive_seed(seed, problem.id, sample, "noise"))
                opening = [{"role": "system", "content": system_prompt}] if system_prompt is not None else []
                trajectory = Trajectory(index, problem, sample, [*opening, user_message(problem.prompt, problem.image)])
                trajectory.tools = play.native_tools
                running[index], seeds[index] = (play, trajectory), seed
                ask(trajectory)
            if not running:
                return
            if len(stepping) == len(running):
                wait(stepping.values(), return_when=FIRST_COMPLETED)
            else:
                started = {index: _start_turn(*running[index], reply) for index, reply in policy.collect()}
                stepping |= started
                wait(started.values(), timeout=policy.patience)
            for index in [index for index, step in stepping.items() if step.done()]:
                if stepping.pop(index).result():
                    del seeds[index]
                    yield running.pop(index)[1]
                else:
                    ask(running[index][1])
    finally:
        for index, (play, _) in running.items():
            _close_after(stepping.get(index), play)


def _close_after(step: Future[bool] | None, play: Playthrough) -> None:
    """Another thread may still be running the episode's code."""
    if step is None:
        play.close()
    else:
        step.add_done_callback(lambda _: play.close())


def _start_turn(play: Playthrough, trajectory: Trajectory, reply: Reply | RequestFailed | None) -> Future[bool]:
    ended: Future[bool] = Future()

    def work() -> None:
        try:
            ended.set_result(_take_turn(play, trajectory, reply))
        except BaseException as error:
            ended.set_exception(error)

    # Not a pool: slow steps would fill it, and Ctrl-C would wait for them.
    threading.Thread(target=work, daemon=True).start()
    return ended


def _take_turn(play: Playthrough, trajectory: Trajectory, reply: Reply | RequestFailed | None) -> bool:
    """Says whether the episode has ended."""
    if isinstance(reply, RequestFailed):
        trajectory.failure = reply.reason
        play.close()
        return True
    if reply is None:
        trajectory.out_of_context = True
        step = play.settle()
    else:
        trajectory.replies.append(reply)
        trajectory.rewards.append(0.0)
        trajectory.messages.append(reply.message)
        step = play.step(reply.whole)
    trajectory.info = play.info
    trajectory.reward += step.reward
    if trajectory.rewards:
        trajectory.rewards[-1] += step.reward
    for turn, credit in enumerate(step.account.turn_credit if step.account else ()):
        # Paid at the end, but earned in that turn.
        trajectory.rewards[turn] += credit
        trajectory.rewards[-1] -= credit
    if step.done:
        trajectory.result = play.result()
    else:
        trajectory.messages += _answers(step.messages, step.observation, trajectory.replies[-1])
    return step.done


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
