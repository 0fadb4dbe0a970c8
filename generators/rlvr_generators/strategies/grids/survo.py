"""Cheap strategies for Survo puzzles."""

from rlvr_generators.strategies.grids import filling, sums

STRATEGIES = [*sums.strategies(sums.USED_ONCE, *filling.SHARES), sums.WEIGHED_FILLINGS]
