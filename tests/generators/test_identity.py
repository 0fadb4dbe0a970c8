"""Wording and display order never reach the split key."""

from collections import Counter, defaultdict
from itertools import islice

import pytest

from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source
from rlvr_generators.identity import digest, split_of
from rlvr_generators.math.expression import canonical, combine, integer


def test_the_splits_are_80_10_10():
    counts = Counter(split_of(digest(number)) for number in range(50_000))
    assert [counts[name] / 50_000 for name in ("train", "validation", "test")] == pytest.approx(
        [0.8, 0.1, 0.1], abs=0.005
    )


def test_set_and_dict_order_do_not_matter():
    assert digest({"b", "a", "c"}, {"x": 1, "y": 2}) == digest({"c", "a", "b"}, {"y": 2, "x": 1})


def test_reordered_sums_are_one_instance():
    a, b, c = map(integer, (1, 2, 3))
    assert canonical(combine(combine(a, "+", b), "-", c)) == canonical(combine(b, "-", combine(c, "-", a)))
    assert canonical(combine(a, "-", b)) != canonical(combine(b, "-", a))


@pytest.mark.parametrize(
    ("name", "knobs"),
    [
        ("Zebra", {"houses": 2, "attributes": 2}),
        ("KnightsKnaves", {"people": 2, "depth": 1}),
        ("Countdown", {"numbers": 2}),
        ("RandomCalculation", {"operations": 1}),
    ],
)
def test_an_instance_in_another_order_keeps_its_id_and_spec(name, knobs):
    """So datasets made with different seeds can be joined."""
    source, by_id = Source(find(name), knobs=knobs), defaultdict(list)
    for drawn in islice(source.draws(0, 0), 12_000 if name == "RandomCalculation" else 1_500):
        by_id[drawn.id].append(source.finish(drawn))
    assert any(len({problem.prompt for problem in group}) > 1 for group in by_id.values())
    assert all(problem.verifier == group[0].verifier for group in by_id.values() for problem in group)
