"""A linear model that learns to pick one of several candidates from their features."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

Candidates = Mapping[str, Sequence[Hashable]]
"""Each candidate's text, and the features that it has."""

_STEPS = 40
_STEP_SIZE = 0.5
_DECAY = 1.0


class Ranker:
    """A softmax over each example's candidates, fitted by AdaGrad. It draws nothing at random."""

    def __init__(self, examples: Sequence[tuple[Candidates, str]]) -> None:
        """Each example has candidates, and the one among them that is right."""
        # A feature that a right candidate has shown only once could only be learnt by heart.
        seen = Counter(feature for candidates, right in examples for feature in candidates[right])
        numbers = {feature: number for number, feature in enumerate(each for each in seen if seen[each] > 1)}
        owners: list[int] = []
        features: list[int] = []
        groups: list[int] = []
        is_right: list[bool] = []
        for group, (candidates, right) in enumerate(examples):
            for text, own in candidates.items():
                known = [numbers[feature] for feature in own if feature in numbers]
                features += known
                owners += [len(groups)] * len(known)
                groups.append(group)
                is_right.append(text == right)
        owner_of, feature_of, group_of = (np.array(each, dtype=np.int64) for each in (owners, features, groups))
        targets = np.array(is_right)
        weights, squares = np.zeros(len(numbers)), np.full(len(numbers), 1e-8)
        for _ in range(_STEPS):
            odds = np.exp(np.bincount(owner_of, weights[feature_of], len(groups)).clip(-50, 50))
            errors = odds / np.bincount(group_of, odds)[group_of] - targets
            gradient = np.bincount(feature_of, errors[owner_of], len(numbers)) + _DECAY * weights
            squares += gradient**2
            weights -= _STEP_SIZE * gradient / np.sqrt(squares)
        self._weights: dict[Hashable, float] = dict(zip(numbers, weights.tolist(), strict=True))

    def pick(self, candidates: Candidates) -> str:
        def score(text: str) -> float:
            return sum(self._weights.get(feature, 0.0) for feature in candidates[text])

        return max(candidates, key=score, default="")
