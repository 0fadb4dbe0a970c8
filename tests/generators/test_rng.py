from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import Rng

seeds = st.integers(0, 2**63)


@given(seeds, st.integers(-(10**30), 10**30), st.integers(0, 10**40))
def test_between_stays_in_range(seed, low, span):
    assert low <= Rng(seed).between(low, low + span) <= low + span


@given(seeds, st.integers(0, 50), st.integers(0, 10**30))
def test_a_sample_has_no_repeats(seed, count, spare):
    drawn = Rng(seed).sample(range(count + spare), count)
    assert len(set(drawn)) == count and all(0 <= item < count + spare for item in drawn)


@pytest.mark.parametrize(
    ("draw", "outcomes"),
    [
        (lambda rng: tuple(rng.shuffled("abc")), 6),
        (lambda rng: tuple(rng.sample("abcd", 2)), 12),
        (lambda rng: rng.below(10**30) % 4, 4),
        (lambda rng: rng.weighted("abc", [2, 0, 2]), 2),
    ],
)
def test_draws_are_even(draw, outcomes):
    rng = Rng(0)
    counts = Counter(draw(rng) for _ in range(2_000 * outcomes))
    assert len(counts) == outcomes and all(1_800 < count < 2_200 for count in counts.values())


def test_what_would_not_be_reproducible_or_possible_is_refused():
    with pytest.raises(TypeError, match="sort it first"):
        Rng(0).shuffled({"a", "b"})
    with pytest.raises(ValueError, match="empty"):
        Rng(0).between(3, 2)
