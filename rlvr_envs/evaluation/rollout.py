"""The rollout loop: whole episodes, many at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import gymnasium as gym

from rlvr_envs.evaluation.policy import Message, Policy, Reply
from rlvr_envs.problem import Problem
from rlvr_generators.identity import derive_seed


@dataclass
class Trajectory:
    index: int
    """Its place in the order of problems and samples."""
    problem: Problem
    sample: int
    messages: list[Message] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    reward: float = 0.0
    info: dict[str, Any] = field(default_factory=dict)
    out_of_context: bool = False

    @property
    def cut_off(self) -> bool:
        return self.out_of_context or any(reply.cut_off for reply in self.replies)


def rollouts(
    policy: Policy, problems: Iterable[Problem], *, samples: int = 1, seed: int = 0, system_prompt: str | None = None
) -> Iterator[Trajectory]:
    """Play each problem `samples` times, and yield the episodes as they end."""
    waiting = enumerate((problem, sample) for problem in problems for sample in range(samples))
    running: dict[int, tuple[gym.Env[str, str], Trajectory]] = {}

    def ask(trajectory: Trajectory) -> None:
        turn_seed = derive_seed(seed, trajectory.problem.id, trajectory.sample, len(trajectory.replies))
        policy.submit(trajectory.index, list(trajectory.messages), turn_seed)

    while True:
        for index, (problem, sample) in islice(waiting, policy.capacity - len(running)):
            env = gym.make(problem.env_id)
            prompt, _ = env.reset(options={"problem": problem})
            opening = [{"role": "system", "content": system_prompt}] if system_prompt is not None else []
            trajectory = Trajectory(index, problem, sample, [*opening, {"role": "user", "content": prompt}])
            running[index] = env, trajectory
            ask(trajectory)
        if not running:
            return
        for index, reply in policy.collect():
            env, trajectory = running[index]
            if _advance(env, trajectory, reply):
                del running[index]
                env.close()
                yield trajectory
            else:
                ask(trajectory)


def _advance(env: gym.Env[str, str], trajectory: Trajectory, reply: Reply | None) -> bool:
    """Take one turn, and say whether the episode has ended."""
    if reply is None:
        trajectory.out_of_context = True
        step = env.get_wrapper_attr("settle")()
    else:
        trajectory.replies.append(reply)
        trajectory.messages.append({"role": "assistant", "content": reply.text})
        step = env.step(reply.whole)
    observation, reward, terminated, truncated, trajectory.info = step
    trajectory.reward += float(reward)
    if not (terminated or truncated):
        trajectory.messages.append({"role": "user", "content": observation})
    return bool(terminated or truncated)
