"""Wording and display order never reach the split key."""

from collections import Counter, defaultdict
from itertools import islice, permutations

import pytest

from rlvr_envs.registry import find
from rlvr_envs.source import Source
from rlvr_generators.identity import digest, split_of, unlabelled
from rlvr_generators.math.expression import canonical, combine, integer
from tests.generators.prompt_solvers import zebra_puzzle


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


def test_unlabelled_ignores_numbering_but_not_structure():
    def identity(arrows):
        return unlabelled(4, [(arrow, arrow) for arrow in arrows], lambda arrow, n: f"{n[arrow[0]]}>{n[arrow[1]]}")

    chain = [(0, 1), (1, 2), (2, 3)]
    assert all(identity([(new[a], new[b]) for a, b in chain]) == identity(chain) for new in permutations(range(4)))
    assert identity([(0, 1), (1, 2), (3, 2)]) != identity(chain)


def test_a_zebra_with_other_words_keeps_its_id():
    """The smallest puzzles have few structures and countless wordings."""
    prompts = defaultdict(list)
    source = Source(find("Zebra"), knobs={"houses": 2, "attributes": 2})
    for drawn in islice(source.draws(0, 0), 1_500):
        prompts[drawn.id].append(drawn.draft.question)
    assert len(prompts) < 150
    assert all(len({len(zebra_puzzle(prompt)[1]) for prompt in group}) == 1 for group in prompts.values())


def test_knights_with_other_names_keep_their_id():
    source = Source(find("KnightsKnaves"), knobs={"people": 2, "depth": 1})
    drawn = list(islice(source.draws(0, 0), 1_500))
    assert len({one.id for one in drawn}) <= 20 * 21 // 2 < len({one.draft.question for one in drawn})
