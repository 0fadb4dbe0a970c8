"""The constraints by which number grids are filtered agree with brute force, and deep puzzles have one solution."""

from functools import partial
from itertools import islice, permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs.core.registry import find
from rlvr_generators.grids.crossword_layout import word_square
from rlvr_generators.grids.kakurasu import Kakurasu, _is_unique
from rlvr_generators.grids.odds import deep_puzzle
from rlvr_generators.knobs import configure
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids import (
    binario,
    calcudoku,
    futoshiki,
    kakurasu,
    likeliest,
    numbrix,
    skyscraper,
    sudoku,
    sums,
)
from rlvr_generators.strategies.grids.counting import Fillings
from rlvr_generators.strategies.grids.lines import distinct_sum, permutation
from rlvr_generators.strategies.propagation import Network, all_different, mask_of, values_in

MASKS = st.lists(st.integers(1, 31).map(lambda mask: mask << 1), min_size=5, max_size=5)


def assert_exact(constraint, masks, holds):
    rows = [row for row in product(*map(values_in, masks)) if len(set(row)) == len(row) and holds(row)]
    narrowed = constraint.narrow(masks)
    assert narrowed == [mask_of(column) for column in zip(*rows, strict=True)] if rows else not all(narrowed)


@given(MASKS)
def test_a_permutation_keeps_exactly_the_values_that_can_be_used(masks):
    assert_exact(permutation(range(5)), masks, bool)


@given(MASKS, st.integers(5, 13))
def test_a_sum_keeps_exactly_the_values_that_can_be_used(masks, total):
    assert_exact(distinct_sum(range(3), total), masks[:3], lambda row: sum(row) == total)


@given(MASKS, st.lists(st.sampled_from([1, 0, -1]), min_size=4, max_size=4))
def test_a_line_of_inequalities_keeps_exactly_the_values_that_can_be_used(masks, slopes):
    signs = [(cell, cell + 1)[::slope] for cell, slope in enumerate(slopes) if slope]
    first_row = futoshiki.network(futoshiki.Facts(5, [0] * 25, signs)).constraints[0]
    assert_exact(first_row, masks, lambda row: all(row[low] < row[high] for low, high in signs))


@given(MASKS, st.permutations(range(1, 6)), st.sampled_from([len, sum]), st.booleans(), st.booleans())
def test_a_line_of_buildings_keeps_exactly_the_values_that_can_be_used(masks, line, tally, has_front, has_back):
    def clues(row):
        return has_front * tally(skyscraper.visible(row)), has_back * tally(skyscraper.visible(row[::-1]))

    shown = [0] * 20
    shown[0], shown[5] = clues(line)
    first_row = skyscraper.network(skyscraper.Facts(5, [0] * 25, shown, tally)).constraints[0]
    assert_exact(first_row, masks, lambda row: clues(row) == clues(line))


def test_a_search_finds_each_solution_once_and_stops_at_its_limit():
    network = Network([0b1111] * 4, [all_different(range(4))])
    assert sorted(map(tuple, network.solutions(Rng(0)))) == list(permutations(range(4)))
    assert not list(network.solutions(Rng(0), splits=1))
    assert network.odds([0, 1, 2, 3], Rng(0), network.propagated(), enough=100) == 24


def test_a_solution_surprises_only_if_the_likeliest_guess_misses_it():
    network = Network([0b011, 0b111, 0b111], [all_different(range(3))])
    estimate = partial(likeliest.by_other_places, network)
    start, guess = network.propagated(), likeliest.guessed(network, estimate)
    solutions = list(network.solutions(Rng(0)))
    assert guess in solutions
    for solution in solutions:
        odds = likeliest.surprise(network, estimate, start, solution, enough=100)
        assert odds == (1 if solution == guess else pytest.approx(4, rel=0.1))


def test_shares_follow_the_fillings_that_are_left():
    network = Network([0b011, 0b111, 0b111], [permutation(range(3))])
    fillings = Fillings(network)
    assert fillings.shares(network.masks)[1] == {0: 0.25, 1: 0.25, 2: 0.5}
    assert fillings.shares([0b001, 0b110, 0b110]) == {1: {1: 0.5, 2: 0.5}, 2: {1: 0.5, 2: 0.5}}


@pytest.mark.parametrize("name", ["Skyscraper", "SumSkyscraper"])
def test_counting_the_fillings_of_buildings_agrees_with_listing_them(name):
    facts = configure(find(name).task_class(), 0, {"size": 5}).generate(Rng(0)).facts
    facts = facts._replace(cells=[0] * 25, clues=[clue * (view % 3 == 0) for view, clue in enumerate(facts.clues)])
    network = skyscraper.network(facts)
    masks = network.propagated()
    assert skyscraper.by_fillings(facts)(masks) == Fillings(network).shares(masks) != {}


@pytest.mark.parametrize(("odds", "coins", "floor"), [(1, 1, 0), (4, 3, 0.6), (32, 4, 0.6)])
def test_the_first_puzzle_that_reaches_the_odds_is_taken_or_else_the_deepest(odds, coins, floor):
    puzzles = iter([(count, [1] * count) for count in (1, 3, 4, 2, 9)])
    found = deep_puzzle(lambda _: next(puzzles), lambda count: Network([0b11] * count, []), odds, 4, Rng(0))
    assert found == (coins, [1] * coins, pytest.approx(floor))


@pytest.mark.parametrize(
    ("name", "roomy", "cramped"),
    [
        ("Sudoku", {"size": 9}, {"blanks": 30}),
        ("Futoshiki", {"signs": 40}, {"size": 5}),
        ("Calcudoku", {"size": 7}, {"lean": False}),
        ("Skyscraper", {"size": 8}, {"given_percent": 50}),
        ("Survo", {"columns": 4}, {"blank_percent": 30}),
        ("Kakurasu", {"rows": 7}, {"rows": 10}),
        ("Binario", {"size": 12}, {"size": 6}),
        ("Numbrix", {"size": 8}, {"gap": 3}),
        ("Crossword", {"slots": 18}, {"spares": 0}),
    ],
)
def test_a_knob_keeps_the_odds_of_the_level_unless_it_puts_them_out_of_reach(name, roomy, cramped):
    task = find(name).task_class()
    assert configure(task, 5, roomy).odds == task.at_level(5).odds > 1
    assert configure(task, 5, cramped).odds == 1


@pytest.mark.parametrize(("rows", "columns"), [(3, 10), (5, 5), (7, 4)])
def test_a_kakurasu_is_judged_unique_exactly_if_a_search_finds_one_solution(rows, columns):
    verdicts = set()
    for seed in range(60):
        _, totals = Kakurasu(rows, columns, ambiguous=True)._shading(Rng(seed))
        found = list(islice(kakurasu.network(kakurasu.Facts(rows, columns, totals)).solutions(Rng(0)), 2))
        assert _is_unique(totals[:rows], totals[rows:]) == (len(found) == 1)
        verdicts.add(len(found))
    assert verdicts == {1, 2}


def test_a_crossword_of_two_words_gets_its_spares():
    task = configure(find("Crossword").task_class(), 2, {"slots": 2})
    for seed in range(12):
        assert len(task.generate(Rng(seed)).facts.bank) == 2 + task.spares


def test_a_word_square_reads_the_same_across_and_down():
    squares = list(filter(None, (word_square(Rng(seed), "plant") for seed in range(10))))
    assert squares
    for words in squares:
        blocks = permutations([tuple(word[::2]) for word in words])
        assert any(block == tuple(zip(*block, strict=True)) for block in blocks)


@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("Sudoku", sudoku),
        ("Futoshiki", futoshiki),
        ("Calcudoku", calcudoku),
        ("Skyscraper", skyscraper),
        ("SumSkyscraper", skyscraper),
        ("Survo", sums),
        ("Kakurasu", kakurasu),
        ("Binario", binario),
        ("Numbrix", numbrix),
    ],
)
def test_a_deep_puzzle_stalls_propagation_and_has_one_solution(name, module):
    draft = find(name).task_class().at_level(5).generate(Rng(0))
    network = module.network(draft.facts)
    assert any(mask.bit_count() > 1 for mask in network.propagated())
    assert len(list(islice(network.solutions(Rng(0)), 2))) == 1
    assert 0 < draft.credit_floor < 1
