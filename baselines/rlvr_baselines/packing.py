"""Micro-batches with no padding, in which a shared beginning is computed once.

Sorted sequences form a tree of tokens. A micro-batch lays the tree out in one row, depth first, and each token
attends only to its ancestors. A branch is the tokens that a sequence adds to the one before it.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from rlvr_baselines.batch import Sequence, Tensor
from rlvr_envs.rollout.policy import Pictures

KEYS_PER_TOKEN = 4
"""Each branch takes a copy of its ancestors' keys. A micro-batch has at most this many for each token of its budget."""

Members = list[tuple[Sequence, int]]
"""A micro-batch's sequences, each with the number of tokens that it shares with the one before."""


@dataclass(frozen=True)
class MicroBatch:
    ids: Tensor
    positions: Tensor
    branch_sizes: list[int]
    path_sizes: list[int]
    paths: Tensor
    """For one branch after another, the indexes of its ancestors and of its own tokens."""
    rows: Tensor
    """With `targets`, the distinct predictions: the token in the row that predicts, and the id that was sampled."""
    targets: Tensor
    prediction_of: Tensor
    """For each sampled token, its index in `rows`."""
    places: Tensor
    """For each sampled token, its place among the batch's."""
    pictures: Pictures | None


def packed(sequences: list[Sequence], budget: int, sharing: bool, ranks: int = 1) -> list[list[Members]]:
    """Each rank's micro-batches. Without `sharing` every sequence goes alone, as one over `budget` tokens does.

    So does one with an image: equal ids may stand for different pixels, and models number their positions themselves.
    """
    ordered = sorted(sequences, key=lambda sequence: sequence.ids[:-1])
    inputs = [np.array(sequence.ids[:-1]) for sequence in ordered]  # The last token predicts nothing.
    alone = [bool(sequence.pictures) or not sharing for sequence in ordered]
    shared = [_common_length(*pair) for pair in pairwise([np.empty(0), *inputs])]
    costs = np.array([len(ids) - (0 if alone[at] else shared[at]) for at, ids in enumerate(inputs)], dtype=int)
    owners = (costs.cumsum() - costs // 2 - 1) * ranks // max(1, costs.sum())
    shares: list[list[Members]] = [[] for _ in range(ranks)]
    size = keys = 0
    for at, sequence in enumerate(ordered):
        share, length = shares[owners[at]], len(inputs[at])
        size, keys = size + costs[at], keys + (length if costs[at] else 0)
        if share and not (alone[at] or alone[at - 1]) and size <= budget and keys <= KEYS_PER_TOKEN * budget:
            share[-1].append((sequence, shared[at]))
        else:
            share.append([(sequence, 0)])
            size = keys = length
    return shares


def _common_length(first: Any, second: Any) -> int:
    length = min(len(first), len(second))
    differences = np.flatnonzero(first[:length] != second[:length])
    return int(differences[0]) if len(differences) else length


def laid_out(members: Members, device: Any) -> MicroBatch:
    size = sum(len(sequence.ids) - 1 - common for sequence, common in members)
    ids, positions = np.empty((2, size), dtype=np.int64)
    path, filled = np.empty(0, dtype=np.int64), 0
    branch_sizes, paths, predictions, places = [], [], [], []
    for sequence, common in members:
        added = len(sequence.ids) - 1 - common
        path = np.concatenate([path[:common], np.arange(filled, filled + added)])
        filled += added
        ids[path], positions[path] = sequence.ids[:-1], np.arange(len(path))
        if added:
            branch_sizes.append(added)
            paths.append(path)
        predictions.append(np.stack([path, np.array(sequence.ids[1:])])[:, sequence.mask])
        places.append(sequence.start + np.arange(sequence.mask.sum()))
    (rows, targets), prediction_of = np.unique(np.concatenate(predictions, axis=1), axis=1, return_inverse=True)

    def tensor(values: Any) -> Tensor:
        return torch.tensor(values.reshape(-1), dtype=torch.long, device=device)

    return MicroBatch(
        ids=tensor(ids),
        positions=tensor(positions),
        branch_sizes=branch_sizes,
        path_sizes=[len(path) for path in paths],
        paths=tensor(np.concatenate(paths)),
        rows=tensor(rows),
        targets=tensor(targets),
        prediction_of=tensor(prediction_of),
        places=tensor(np.concatenate(places)),
        pictures=members[0][0].pictures,
    )


def made_up(*rows: list[int], device: Any) -> MicroBatch:
    """A micro-batch of a few tokens that belong to no episode."""
    sequences = [Sequence(ids, np.ones(len(ids) - 1, dtype=bool), 0) for ids in rows]
    [[members]] = packed(sequences, sum(map(len, rows)), sharing=True)
    return laid_out(members, device)
