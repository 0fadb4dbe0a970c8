"""Episodes as token sequences, made of the very ids that the sampler saw and drew."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from rlvr_envs.rollout.loop import Trajectory
from rlvr_envs.rollout.policy import Pictures
from rlvr_generators.rng import Rng

Tensor = Any
Group = list[Trajectory]
"""The episodes of one problem."""


@dataclass(frozen=True)
class Sequence:
    ids: list[int]
    mask: NDArray[np.bool_]
    """For each of `ids[1:]`, whether the policy sampled it."""
    start: int
    """The place of its first sampled token among the batch's."""
    pictures: Pictures | None = None


class Batch:
    """Per-token tensors are flat: one entry for each sampled token, in order, and none for prompts or the env."""

    def __init__(self, groups: list[Group], device: Any = "cpu") -> None:
        self.groups, self.device = groups, device
        self.episodes = [episode for group in groups for episode in group]
        self.sequences: list[Sequence] = []
        owners, counts, start = [], [], 0
        for index, episode in enumerate(self.episodes):
            for ids, mask, pictures in _sequences(episode):
                self.sequences.append(Sequence(ids, np.array(mask[1:], dtype=bool), start, pictures))
                owners.append(index)
                counts.append(sum(mask))
                start += counts[-1]
        self.size = start
        self.sequence_of = self._integers(np.repeat(np.arange(len(counts)), counts))
        self.episode_of = self._integers(owners)[self.sequence_of]
        self.lengths = torch.bincount(self.episode_of, minlength=len(self.episodes))
        turns = [reply.tokens for episode in self.episodes for reply in episode.replies if reply.tokens]
        self.sampler_logprobs = self.floats([logprob for turn in turns for logprob in turn.logprobs])
        # A turn's reward falls on the last token of its reply.
        self.token_rewards = torch.zeros(self.size, device=device)
        ends = self._integers([len(turn.sampled) for turn in turns]).cumsum(0) - 1
        self.token_rewards[ends] = self.floats([reward for episode in self.episodes for reward in episode.rewards])

    def floats(self, values: Any) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self.device)

    def sequences_of(self, episodes: Tensor) -> list[Sequence]:
        """`episodes` holds a boolean for each."""
        return [self.sequences[index] for index in self.sequence_of[episodes[self.episode_of]].unique().tolist()]

    def minibatches(self, count: int, epochs: int, seed: int) -> Iterator[Tensor]:
        """For each update, a boolean for each episode. Groups stay whole, so that their prompt is computed once."""
        rng, sizes = Rng(seed), [len(group) for group in self.groups]
        for _ in range(epochs):
            parts = self._integers(np.repeat(rng.shuffled(range(len(sizes))), sizes)) % count
            yield from (parts == part for part in range(min(count, len(sizes))))

    def _integers(self, values: Any) -> Tensor:
        return torch.tensor(values, dtype=torch.long, device=self.device)


def _sequences(episode: Trajectory) -> Iterator[tuple[list[int], list[bool], Pictures | None]]:
    """One for the episode, or more where the chat template rewrote earlier turns."""
    ids: list[int] = []
    mask: list[bool] = []
    pictures = None
    for reply in episode.replies:
        assert reply.tokens is not None
        context, sampled = reply.tokens.context, reply.tokens.sampled
        if context[: len(ids)] != ids:
            yield ids, mask, pictures
            mask = []
        ids, pictures = context + sampled, reply.tokens.pictures
        mask = mask + [False] * (len(context) - len(mask)) + [True] * len(sampled)
    if ids:
        yield ids, mask, pictures
