"""Episodes from the newest weights. The engine is awake only while it samples."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

from rlvr_baselines.actor import Actor, compute_dtype
from rlvr_baselines.batch import Group
from rlvr_baselines.config import Config
from rlvr_baselines.problems import Problems
from rlvr_baselines.ranks import Ranks
from rlvr_baselines.wrapping import NOT_IN_VALIDATION, Wrappers, wrappers_at
from rlvr_envs.core.problem import Problem, with_scoring
from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.loop import Trajectory, rollouts
from rlvr_envs.rollout.policy import Sampling
from rlvr_envs.rollout.transformers_policy import TransformersPolicy
from rlvr_envs.rollout.vllm_policy import VllmPolicy
from rlvr_envs.wrappers.base import paid_as_right
from rlvr_envs.wrappers.hints import hint_steps
from rlvr_envs.wrappers.stack import with_wrappers
from rlvr_generators.identity import derive_seed

_GPU_SHARE = 0.4
"""Of the GPU's memory, for vLLM. The trainer's weights and optimiser stay beside it."""


def sampling_of(config: Config) -> Sampling:
    top_k = config.top_k or None
    return Sampling(
        config.max_tokens, config.temperature, config.top_p, top_k, config.seed, config.chat_template_kwargs
    )


def start_vllm(config: Config, chat: Chat, ranks: Ranks) -> VllmPolicy:
    """Returns it asleep, to leave room for the trainer."""
    arguments: dict[str, Any] = {"dtype": str(compute_dtype(config, ranks.device)).removeprefix("torch.")}
    if ranks.device.type == "cuda":
        arguments["gpu_memory_utilization"] = _GPU_SHARE
    batch_size, max_context = config.sampling_batch_size or 1024, chat.limit(config.max_context)
    arguments |= config.engine_args
    vllm = VllmPolicy(
        chat, sampling_of(config), batch_size, max_context, arguments, colocated=True, launched=ranks.count > 1
    )
    vllm.sleep()
    return vllm


class Sampler:
    def __init__(
        self, config: Config, problems: Problems, chat: Chat, actor: Actor, ranks: Ranks, vllm: VllmPolicy | None
    ) -> None:
        self.config, self.problems, self.actor, self.ranks, self.vllm = config, problems, actor, ranks, vllm
        self.sampling = sampling_of(config)
        self.policy = vllm or TransformersPolicy(
            actor.model, chat, self.sampling, config.sampling_batch_size or 32, chat.limit(config.max_context)
        )
        self.position = 0
        """Problems drawn so far. With the seed, it fixes all that is random in sampling."""
        self.steps_done = 0
        self._awake = False

    def groups(self) -> list[Group]:
        """The next step's worth of problems, each played `group_size` times."""
        config, start = self.config, self.position
        self.position += config.problems_per_step
        problems = [self.problems.train(position) for position in self.ranks.share(range(start, self.position))]
        seed = derive_seed(config.seed, start)
        groups = self._grouped(self._play(problems, config.group_size, seed, {}))
        if curriculum := self.problems.curriculum:
            # Every process has every episode, so their curricula stay alike.
            for group in groups:
                verdicts = [bool(episode.result and episode.result.right_at_once) for episode in group]
                curriculum.update(group[0].problem, verdicts)
        return groups

    def with_hints(self, groups: list[Group]) -> tuple[list[Group], int]:
        """Replay all-wrong groups with ever longer hints, and count the replays. One with a right episode is kept."""
        config, groups, replays = self.config, list(groups), 0
        for tier in range(1, config.hint_retries + 1):
            stuck = [
                at
                for at, group in enumerate(groups)
                if _all_wrong(group) and hint_steps(group[0].problem, tier) != hint_steps(group[0].problem, tier - 1)
            ]
            problems = self.ranks.share([groups[at][0].problem for at in stuck])
            seed = derive_seed(config.seed, self.position, "hint", tier)
            episodes = self._play(problems, config.group_size, seed, {"hints": {"tier": tier}})
            for at, group in zip(stuck, self._grouped(episodes), strict=True):
                groups[at] = groups[at] if _all_wrong(group) else group
            replays += len(stuck)
        return groups, replays

    def greedy(self, problems: Sequence[Problem]) -> list[Trajectory]:
        return self._play(self.ranks.share(problems), 1, 0, NOT_IN_VALIDATION, greedy=True)

    def wake(self) -> None:
        if self.vllm and not self._awake:
            self.vllm.load_weights(self.actor.checkpoint_weights())
        self._awake = True

    def rest(self) -> None:
        """Call before the weights change."""
        self._awake = False
        if self.vllm:
            self.vllm.sleep()

    def _grouped(self, episodes: list[Trajectory]) -> list[Group]:
        size = self.config.group_size
        return [episodes[first : first + size] for first in range(0, len(episodes), size)]

    def _play(
        self, problems: Sequence[Problem], samples: int, seed: int, changes: Wrappers, greedy: bool = False
    ) -> list[Trajectory]:
        """`problems` are this process's share, and `changes` are made to the run's wrappers."""
        self.wake()
        self.policy.sampling = replace(self.sampling, temperature=0.0) if greedy else self.sampling
        wrappers, thinking = wrappers_at(self.config, self.steps_done) | changes, self.policy.opens_thinking
        problems = [with_wrappers(with_scoring(problem, thinking=thinking), wrappers, seed) for problem in problems]
        system_prompt = self.config.system_prompt or None
        with torch.no_grad() if self.vllm else self.actor.network.autocast():
            played = list(rollouts(self.policy, problems, samples=samples, seed=seed, system_prompt=system_prompt))
        return self.ranks.gather(sorted(played, key=lambda episode: episode.index))


def _all_wrong(group: Group) -> bool:
    return not any(paid_as_right(episode.info) for episode in group)
