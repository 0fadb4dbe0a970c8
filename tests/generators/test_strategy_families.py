"""The shared families of strategies, and the pieces that invariants are made of."""

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.greedy import greedy_rules
from rlvr_generators.strategies.propagation import Network, all_different, count_of, mask_of, one_of, values_in
from rlvr_generators.symmetry import least_turn, refined, renamed, turns

MASKS = st.lists(st.integers(1, 15), min_size=4, max_size=4)


def exact(masks, holds):
    """The values that some solution gives each variable."""
    solutions = [values for values in product(*map(values_in, masks)) if holds(values)]
    return [mask_of(column) for column in zip(*solutions, strict=True)]


@given(MASKS, st.sets(st.tuples(*[st.integers(0, 3)] * 4), max_size=30))
def test_a_table_keeps_just_the_values_that_a_row_allows(masks, rows):
    assert Network(masks, [one_of(range(4), rows)]).propagated() == (exact(masks, rows.__contains__) or masks)


@given(MASKS, st.integers(0, 4), st.integers(0, 2))
def test_a_count_keeps_just_the_values_that_fit(masks, low, more):
    narrowed = Network(masks, [count_of(range(4), low, low + more)]).propagated()
    assert narrowed == (exact(masks, lambda values: low <= values.count(1) <= low + more) or masks)


@given(MASKS)
def test_singles_never_lose_a_solution(masks):
    narrowed = Network(masks, [all_different(range(4))]).propagated()
    needed = exact(masks, lambda values: len(set(values)) == 4)
    assert all(mask & need == need for mask, need in zip(narrowed, needed, strict=False))


def test_a_guess_is_propagated_and_never_undone():
    pairs = [all_different(pair) for pair in ((0, 1), (1, 2), (0, 2))]
    path, triangle = Network([3] * 3, pairs[:2]), Network([3] * 3, pairs)
    assert path.propagated() == [3] * 3
    assert {tuple(path.guessed(Rng(seed))) for seed in range(20)} == {(0, 1, 0), (1, 0, 1)}
    assert set(triangle.guessed(Rng(0))) == {0, 1}


def test_the_greedy_family_has_each_rule_and_its_opposite_with_random_ties():
    options = {"a": (1, 9), "b": (5, 5), "c": (9, 1), "d": (9, 0)}
    rules = greedy_rules(lambda facts, choose: choose(facts), "value", "lightness")
    picks = {rule.name: {rule.play(options, Rng(seed)) for seed in range(40)} for rule in rules}
    assert picks["the highest value"] == {"c", "d"} and picks["the lowest lightness"] == {"d"}
    assert (
        picks["a random choice at each step"] == set(options) and "d" not in picks["a random mix of the greedy rules"]
    )


def test_a_grid_has_eight_images_with_one_least():
    images = turns(["abc", "def"])
    assert len(set(images)) == 8 and len(set(map(least_turn, images))) == 1


def test_renaming_spares_what_is_kept():
    assert renamed("x_yx", "_") == renamed("a_ba", "_") != renamed("_ab_", "_")


@given(st.permutations(range(5)), st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4))))
def test_refining_ignores_numbering_and_order(new, arrows):
    copy = [("to", (new[a], new[b])) for a, b in sorted(arrows, reverse=True)]
    assert refined([0] * 5, [("to", arrow) for arrow in arrows]) == refined([0] * 5, copy)


def test_refining_tells_a_path_from_a_star():
    path, star = [(0, 1), (1, 2), (2, 3)], [(0, 1), (0, 2), (0, 3)]
    assert refined([0] * 4, [(0, edge) for edge in path]) != refined([0] * 4, [(0, edge) for edge in star])
