"""The exact methods of the planning family agree with plain search, and screening keeps the hardest draft."""

from itertools import combinations, count, pairwise, permutations

import pytest

from rlvr_envs import generate
from rlvr_generators.planning.graphs import shape_of
from rlvr_generators.planning.packing import Item, best_load, most_awkward, value_of
from rlvr_generators.planning.paint_order import best_order
from rlvr_generators.planning.restacking import Yard
from rlvr_generators.planning.screening import screened
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.task import Draft
from rlvr_verifiers.rules.planning.knapsack import KnapsackChecker
from tests.generators.planning.blocksworld import blocksworld


def test_blocksworld_allows_exactly_the_moves_of_a_shortest_plan():
    for problem in generate("Blocksworld", 25, blocks=6):
        assert problem.verifier["args"]["most_moves"] == blocksworld(problem.prompt).count(",") + 1


@pytest.mark.parametrize("asked", [("b", "bd"), ("bd", "b")])
def test_a_yard_knows_a_shortest_plan_whatever_it_was_asked_before(asked):
    yard = Yard(["ab", "cd"], ["ad", "cb"])
    assert {aside: yard.is_shortest(aside) for aside in asked} == {"b": True, "bd": False}
    assert len(yard.shortest_plan()) == 3


@pytest.mark.parametrize("reach", [0, 1, 2, 4])
def test_the_best_order_of_cars_is_the_best_of_all_orders(reach):
    rng = Rng(reach)
    orders = [order for order in permutations(range(1, 7)) if all(abs(a - b) <= reach for a, b in enumerate(order, 1))]
    for _ in range(10):
        colors = [rng.below(3) for _ in range(6)]
        changes = {order: sum(colors[a - 1] != colors[b - 1] for a, b in pairwise(order)) for order in orders}
        fewest, order = best_order(colors, reach)
        assert fewest == changes[tuple(order)] == min(changes.values())


def test_the_best_load_fills_the_most_awkward_capacity():
    rng = Rng(0)
    for _ in range(10):
        items = [Item(number, rng.between(5, 40), rng.between(5, 60)) for number in range(8)]
        total = sum(item.weight for item in items)
        capacity = most_awkward(items, total // 3, 2 * total // 3)
        loads = [load for size in range(9) for load in combinations(items, size)]
        best = best_load(items, capacity)
        assert value_of(best) == max(value_of(load) for load in loads if sum(item.weight for item in load) <= capacity)
        assert sum(item.weight for item in best) == capacity


def test_the_shape_of_a_graph_tells_regular_graphs_apart():
    ring = [(1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (1, 6)]
    assert shape_of(6, [*ring, (1, 4), (2, 5), (3, 6)], 3) != shape_of(6, [*ring, (1, 4), (2, 6), (3, 5)], 3)


@pytest.mark.parametrize(("candidates", "kept"), [(1, 1), (2, 2), (9, 3)])
def test_screening_stops_at_a_draft_that_no_rule_wins_or_keeps_the_hardest(candidates, kept):
    numbers = count(1)

    def draw(rng):
        best = next(numbers)
        return Draft("", best, str(best), KnapsackChecker([(1, 1 + (item == best)) for item in (1, 2, 3)], 1, 2))

    rules = [Strategy(item, "surface", lambda facts, rng, item=item: item) for item in "12"]
    assert screened(draw, rules, candidates, Rng(0)).identity == kept
