"""Episodes from the newest weights. The engine is awake only while it samples."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import torch

from rlvr_baselines.actor import Actor, compute_dtype
from rlvr_baselines.config import Config
from rlvr_baselines.drawing import Draw, Drawing, Wanted
from rlvr_baselines.problems import Problems
from rlvr_baselines.ranks import Ranks
from rlvr_baselines.replica import Replica
from rlvr_baselines.tally import Tally
from rlvr_baselines.wrapping import NOT_IN_VALIDATION, Wrappers, wrappers_at
from rlvr_envs.core.problem import Problem, with_scoring
from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.loop import Trajectory, play_as_they_come, rollouts
from rlvr_envs.rollout.policy import Sampling
from rlvr_envs.rollout.transformers_policy import TransformersPolicy
from rlvr_envs.rollout.vllm_policy import VllmPolicy
from rlvr_envs.wrappers.stack import with_wrappers


def sampling_of(config: Config) -> Sampling:
    top_k = config.top_k or None
    return Sampling(
        config.max_tokens, config.temperature, config.top_p, top_k, config.seed, config.chat_template_kwargs
    )


def start_vllm(config: Config, chat: Chat, ranks: Ranks) -> VllmPolicy:
    """Returns it asleep, to leave room for the trainer."""
    arguments: dict[str, Any] = {"dtype": str(compute_dtype(config)).removeprefix("torch."), **config.engine_args}
    batch_size, max_context = config.sampling_batch_size, chat.limit(config.max_context)
    vllm = VllmPolicy(
        chat, sampling_of(config), batch_size, max_context, arguments, colocated=True, launched=ranks.count > 1
    )
    vllm.sleep()
    return vllm


class Sampler:
    def __init__(
        self, config: Config, problems: Problems, chat: Chat, actor: Actor, tally: Tally, vllm: VllmPolicy | None
    ) -> None:
        self.config, self.problems, self.actor, self.tally, self.ranks = config, problems, actor, tally, tally.ranks
        self.sampling = sampling_of(config)
        settings = chat, self.sampling, config.sampling_batch_size
        self.engine: VllmPolicy | Replica | None = vllm
        """What has a copy of the weights, unless the trainer's own model samples."""
        if not vllm and actor.is_sharded:
            self.engine = Replica(*settings, chat.limit(config.max_context), self.ranks.device, actor.dtype)
        self.policy = self.engine or TransformersPolicy(actor.model, *settings, chat.limit(config.max_context))
        self.position = 0
        """Problems drawn so far. With the seed, it fixes all that is random in sampling."""
        self.steps_done = 0
        self.by_engine: list[list[Trajectory]] = []
        """The last step's episodes, for each process."""
        self._awake = False

    @property
    def dtype(self) -> Any:
        """Of the weights that are sampled from."""
        return getattr(torch, self.policy.describe()["dtype"].removeprefix("torch."))

    @property
    def gives_hints(self) -> bool:
        return self.config.hint_retries > 0 and self.steps_done >= self.config.hint_warmup_steps

    def draws(self, wanted: Wanted | None = None) -> list[Draw]:
        """The next step's problems, each played `group_size` times, and as many more as replace unwanted groups."""
        config = self.config
        self.wake()
        self.policy.sampling = self.sampling
        tiers = config.hint_retries if self.gives_hints else 0
        drawing = Drawing(config, self.problems, self.ranks, self.position, self._wrapped, wanted, tiers)
        with self.tally.timing("seconds/playing"), self._precision():
            for episode in play_as_they_come(self.policy, drawing.next_start, config.system_prompt or None):
                drawing.take(episode)
        with self.tally.timing("seconds/waiting"):
            shares = self.ranks.gather([list(drawing.draws.values())])
        self.by_engine = [[episode for draw in share for episode in draw.group] for share in shares]
        draws = sorted((draw for share in shares for draw in share), key=lambda draw: draw.position)
        self.position += len(draws)
        if curriculum := self.problems.curriculum:
            # Every process has every episode, so their curricula stay alike.
            for group in (draw.unaided for draw in draws):
                verdicts = [bool(episode.result and episode.result.right_at_once) for episode in group]
                curriculum.update(group[0].problem, verdicts)
        return draws

    def greedy(self, problems: Sequence[Problem]) -> list[Trajectory]:
        self.wake()
        self.policy.sampling = replace(self.sampling, temperature=0.0)
        own = [self._wrapped(problem, 0, NOT_IN_VALIDATION) for problem in self.ranks.share(problems)]
        with self._precision():
            played = list(rollouts(self.policy, own, system_prompt=self.config.system_prompt or None))
        return self.ranks.gather(sorted(played, key=lambda episode: episode.index))

    def wake(self) -> None:
        if self.engine and not self._awake:
            with self.tally.timing("seconds/weight_sync"):
                self.ranks.wait()
                weights = self.actor.weights if isinstance(self.engine, Replica) else self.actor.checkpoint_weights
                self.engine.load_weights(weights(self.dtype))
        self._awake = True

    def rest(self) -> None:
        """Call before the trainer uses the GPU."""
        if self.engine and self._awake:
            with self.tally.timing("seconds/weight_sync"):
                self.engine.sleep()
        self._awake = False

    def _precision(self) -> Any:
        return nullcontext() if self.engine else self.actor.network.autocast(cache=True)

    def _wrapped(self, problem: Problem, seed: int, changes: Wrappers) -> Problem:
        wrappers = wrappers_at(self.config, self.steps_done) | changes
        return with_wrappers(with_scoring(problem, thinking=self.policy.opens_thinking), wrappers, seed)
