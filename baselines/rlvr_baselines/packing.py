"""Micro-batches with no padding, in which a shared beginning is computed once.

Sorted sequences form a tree of tokens. A micro-batch lays the tree out in one row, depth first, and each token
attends only to its ancestors.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from rlvr_baselines.batch import Sequence, Tensor
from rlvr_envs.rollout.policy import Pictures


@dataclass(frozen=True)
class MicroBatch:
    ids: Tensor
    positions: Tensor
    last_descendant: Tensor
    forked: bool
    rows: Tensor
    """With `targets`, the distinct predictions: the token in the row that predicts, and the id that was sampled."""
    targets: Tensor
    prediction_of: Tensor
    """For each sampled token, its index in `rows`."""
    places: Tensor
    """For each sampled token, its place among the batch's."""
    pictures: Pictures | None

    def attention_mask(self, dtype: Any) -> Tensor | None:
        """None for a single chain, which can use the faster causal kernel."""
        if not self.forked:
            return None
        index = torch.arange(len(self.ids), device=self.ids.device)
        hidden = (index[:, None] < index) | (index[:, None] > self.last_descendant)
        mask = torch.zeros(hidden.shape, dtype=dtype, device=self.ids.device)
        return mask.masked_fill_(hidden, torch.finfo(dtype).min)[None, None]


def micro_batches(
    sequences: list[Sequence], budget: int, longest_shared: float, device: Any, rank: int = 0, ranks: int = 1
) -> Iterator[MicroBatch]:
    """This rank's share. A sequence over `budget` or `longest_shared` tokens goes alone.

    So does one with an image: equal ids may stand for different pixels, and models number their positions themselves.
    """
    ordered = sorted(sequences, key=lambda sequence: sequence.ids[:-1])
    inputs = [np.array(sequence.ids[:-1]) for sequence in ordered]  # The last token predicts nothing.
    shared = [_common_length(*pair) for pair in pairwise([np.empty(0), *inputs])]
    shared = [0 if sequence.pictures else common for sequence, common in zip(ordered, shared, strict=True)]
    costs = np.array([len(ids) - common for ids, common in zip(inputs, shared, strict=True)], dtype=int)
    owners = (costs.cumsum() - costs // 2 - 1) * ranks // max(1, costs.sum())
    members: list[tuple[Sequence, int]] = []
    size = 0
    for index in np.flatnonzero(owners == rank):
        sequence = ordered[index]
        pair = (sequence, members[-1][0]) if members else ()
        apart = any(each.pictures or len(each.ids) > longest_shared for each in pair)
        if members and (apart or size + costs[index] > budget):
            yield _laid_out(members, device)
            members, size = [], 0
        common = shared[index] if members else 0
        members.append((sequence, common))
        size += len(inputs[index]) - common
    if members:
        yield _laid_out(members, device)


def _common_length(first: Any, second: Any) -> int:
    length = min(len(first), len(second))
    differences = np.flatnonzero(first[:length] != second[:length])
    return int(differences[0]) if len(differences) else length


def _laid_out(members: list[tuple[Sequence, int]], device: Any) -> MicroBatch:
    """Each member comes with the number of tokens that it shares with the one before."""
    size = sum(len(sequence.ids) - 1 - common for sequence, common in members)
    ids, positions, last_descendant = np.empty((3, size), dtype=np.int64)
    path, filled = np.empty(0, dtype=np.int64), 0
    predictions, places = [], []
    for sequence, common in members:
        new = np.arange(filled, filled := filled + len(sequence.ids) - 1 - common)
        path = np.concatenate([path[:common], new])
        ids[path], positions[path], last_descendant[path] = sequence.ids[:-1], np.arange(len(path)), filled - 1
        predictions.append(np.stack([path, np.array(sequence.ids[1:])])[:, sequence.mask])
        places.append(sequence.start + np.arange(sequence.mask.sum()))
    (rows, targets), prediction_of = np.unique(np.concatenate(predictions, axis=1), axis=1, return_inverse=True)

    def tensor(values: Any) -> Tensor:
        return torch.tensor(values.reshape(-1), dtype=torch.long, device=device)

    return MicroBatch(
        ids=tensor(ids),
        positions=tensor(positions),
        last_descendant=tensor(last_descendant),
        forked=len(path) < size,
        rows=tensor(rows),
        targets=tensor(targets),
        prediction_of=tensor(prediction_of),
        places=tensor(np.concatenate(places)),
        pictures=members[0][0].pictures,
    )
