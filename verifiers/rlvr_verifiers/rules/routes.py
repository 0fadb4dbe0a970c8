"""Routes through a graph: the shortest to a goal, or one that visits everything."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.verdict import Wrong, quoted

_FILLERS = frozenset({"to", "then", "and", "vertex"})


def _stops(answer: str) -> list[str]:
    return [part for word in read_words(answer) if word not in _FILLERS for part in word.split("-") if part]


@dataclass(frozen=True)
class ShortestRoute(TextVerifier):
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
        return closing_words(text, lambda word: names.issuperset(_stops(word)))

    def check(self, answer: str) -> bool:
        stops = _stops(answer)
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


@dataclass(frozen=True)
class VisitsAll(TextVerifier):
    kind = "hamiltonian"

    vertices: int
    edges: Sequence[tuple[int, int]]
    closed: bool

    def validate(self) -> None:
        if self.vertices < 3 or not self.edges:
            raise ValueError("there must be three or more vertices, and edges")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: all(map(str.isdigit, _stops(word))))

    def check(self, answer: str) -> bool:
        stops = _stops(answer)
        if self.closed and len(stops) == self.vertices + 1 and stops[0] == stops[-1]:
            del stops[-1]
        if len(stops) != self.vertices or set(stops) != {str(vertex + 1) for vertex in range(self.vertices)}:
            raise Wrong("Visit every vertex exactly once.")
        edges = set(map(frozenset, self.edges))
        for one, other in pairwise(map(int, stops + stops[: self.closed])):
            if {one, other} not in edges:
                raise Wrong(f"No edge joins {one} and {other}.")
        return True
