"""Estimates and their 95% intervals. The unit is the problem, since the samples of one problem are not independent."""

from collections import Counter
from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlvr_envs.util.rates import wilson_interval

RESAMPLES = 10_000
_TAIL = 0.025

Score = tuple[float, float]
"""One problem's total, and what it is out of."""
Interval = tuple[float, float]
Values = NDArray[np.float64]


def pass_at_k(samples: int, correct: int, k: int) -> float:
    """The chance that `k` of the samples, drawn without replacement, hold a correct one."""
    return 1 - comb(samples - correct, k) / comb(samples, k)


def mean(scores: Sequence[Score]) -> float:
    return sum(total for total, _ in scores) / sum(weight for _, weight in scores)


def interval(scores: Sequence[Score], lowest: float = 0.0) -> Interval:
    """A percentile bootstrap, for values from `lowest` to 1."""
    low, high = _percentiles(_means(scores, _generator()), len(scores), lowest)
    if lowest == 0 and set(scores) == {(0, 1), (1, 1)}:  # On few such scores, the bootstrap is too narrow.
        least, most = wilson_interval(mean(scores), len(scores))
        return min(low, least), max(high, most)
    return low, high


def _generator() -> np.random.RandomState:
    """NumPy keeps the stream of this class fixed, so that results repeat."""
    return np.random.RandomState(0)


def _sums(pairs: Sequence[tuple[float, float]], generator: np.random.RandomState) -> Values:
    """Both sums of each resample. Equal pairs are drawn together, so the cost does not grow with the problems."""
    distinct, counts = zip(*sorted(Counter(pairs).items()), strict=True)
    draws = generator.multinomial(len(pairs), np.array(counts) / len(pairs), RESAMPLES)
    return np.asarray(draws @ np.array(distinct, dtype=float)).T


def _means(scores: Sequence[Score], generator: np.random.RandomState) -> Values:
    totals, weights = _sums(scores, generator)
    return np.asarray(totals / weights)


def _percentiles(values: Values, problems: int, lowest: float = 0.0) -> Interval:
    low, high = np.quantile(values, [_TAIL, 1 - _TAIL]).tolist()
    if high - low > 1e-12:
        return low, high
    # Resampling would claim certainty. This is the largest share of other problems that could have gone unseen.
    unseen = 1 - _TAIL ** (1 / problems)
    return low - unseen * (low - lowest), high + unseen * (1 - high)


def interquartile_mean(values: Any) -> Any:
    """Of the middle half along the first axis. A value that straddles a quartile counts in part."""
    count = len(values)
    weights = np.diff(np.clip(np.arange(count + 1), count / 4, 3 * count / 4))
    return weights @ np.sort(values, axis=0) / weights.sum()


def iqm_across(envs: Sequence[Sequence[Score]]) -> dict[str, Any]:
    """The envs are fixed, and each one's problems are resampled."""
    generator = _generator()
    return {
        "value": float(interquartile_mean([mean(scores) for scores in envs])),
        "interval": _percentiles(
            interquartile_mean([_means(scores, generator) for scores in envs]), sum(map(len, envs))
        ),
    }


def iqm_difference(envs: Sequence[Sequence[tuple[float, float]]]) -> dict[str, Any]:
    """Each problem has two scores, which are resampled together."""
    generator = _generator()
    means = np.array([_sums(pairs, generator) / len(pairs) for pairs in envs])
    first, second = interquartile_mean([np.mean(pairs, axis=0) for pairs in envs]).tolist()
    a, b = (interquartile_mean(means[:, side]) for side in (0, 1))
    return {
        "a": first,
        "b": second,
        "difference": second - first,
        "interval": _percentiles(b - a, sum(map(len, envs)), lowest=-1),
    }
