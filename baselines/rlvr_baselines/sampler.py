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
from rlvr_envs.evaluation.chat import Chat
from rlvr_envs.evaluation.policy import Sampling
from rlvr_envs.evaluation.rollout import Trajectory, rollouts
from rlvr_envs.evaluation.transformers_policy import TransformersPolicy
from rlvr_envs.evaluation.vllm_policy import VllmPolicy
from rlvr_envs.problem import Problem, with_scoring
from rlvr_generators.identity import derive_seed
from rlvr_generators.rng import Rng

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
        self._awake = False

    def groups(self) -> list[Group]:
        """The next step's worth of problems, each played `group_size` times."""
        config, start = self.config, self.position
        self.position += config.problems_per_step
        problems = [self.problems.train(position) for position in self.ranks.share(range(start, self.position))]
        episodes = self._play(problems, config.group_size, self.sampling, derive_seed(config.seed, start))
        if config.reward == "random":
            coin = Rng(derive_seed(config.seed, start, "random rewards"))
            for episode in episodes:
                episode.reward = float(coin.chance(0.5))
                episode.rewards = [0.0] * (len(episode.replies) - 1) + [episode.reward] * bool(episode.replies)
        return [episodes[first : first + config.group_size] for first in range(0, len(episodes), config.group_size)]

    def greedy(self, problems: Sequence[Problem]) -> list[Trajectory]:
        return self._play(self.ranks.share(problems), 1, replace(self.sampling, temperature=0.0), 0)

    def wake(self) -> None:
        if self.vllm and not self._awake:
            self.vllm.load_weights(self.actor.checkpoint_weights())
        self._awake = True

    def rest(self) -> None:
        """Call before the weights change."""
        self._awake = False
        if self.vllm:
            self.vllm.sleep()

    def _play(self, problems: Sequence[Problem], samples: int, sampling: Sampling, seed: int) -> list[Trajectory]:
        self.wake()
        self.policy.sampling = sampling
        problems = [with_scoring(problem, thinking=self.policy.opens_thinking) for problem in problems]
        system_prompt = self.config.system_prompt or None
        with torch.no_grad() if self.vllm else self.actor.network.autocast():
            played = list(rollouts(self.policy, problems, samples=samples, seed=seed, system_prompt=system_prompt))
        return self.ranks.gather(sorted(played, key=lambda episode: episode.index))
