"""Routes through a graph: any shortest one to a goal is right."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.rules.planning.stops import read_stops
from rlvr_verifiers.verdict import Wrong, quoted


@dataclass(frozen=True)
class ShortestPathChecker(TextVerifier):
    kind = "route"

    links: Sequence[tuple[str, str, int]]
    """From, to and length. Names are in lower case."""
    two_way: bool
    start: str
    goals: Sequence[str]
    length: int

    @cached_property
    def lengths(self) -> dict[tuple[str, str], int]:
        forwards = {(one, other): length for one, other, length in self.links}
        return forwards | {pair[::-1]: length for pair, length in forwards.items() if self.two_way}

    def validate(self) -> None:
        if not (self.links and self.goals) or self.start in self.goals or self.length < 1:
            raise ValueError("there must be links, and goals at some distance from the start")

    def find_unmarked(self, text: str) -> str:
        names = {name for link in self.links for name in link[:2]}
        return closing_words(text, lambda word: names.issuperset(read_stops(word)))

    def check(self, answer: str) -> bool:
        stops = read_stops(answer)
        if stops[:1] != [self.start]:
            raise Wrong("The route must begin at the start.")
        for one, other in pairwise(stops):
            if (one, other) not in self.lengths:
                raise Wrong(f"No link leads from {quoted(one)} to {quoted(other)}.")
        if stops[-1] not in self.goals:
            raise Wrong("The route does not end at a goal.")
        if sum(self.lengths[pair] for pair in pairwise(stops)) > self.length:
            raise Wrong("There is a shorter route.")
        return True
