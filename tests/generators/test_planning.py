"""The exact methods of the planning family agree with plain search, and screening keeps the hardest draft."""

from itertools import count

import pytest

from rlvr_envs import generate
from rlvr_generators.planning.graphs import shape_of
from rlvr_generators.planning.screening import screened
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.task import Draft
from rlvr_verifiers.rules.planning.knapsack import KnapsackChecker
from tests.generators.planning.blocksworld import blocksworld


def test_blocksworld_allows_exactly_the_moves_of_a_shortest_plan():
    for problem in generate("Blocksworld", 25, blocks=6):
        assert problem.verifier["args"]["most_moves"] == blocksworld(problem.prompt).count(",") + 1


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
