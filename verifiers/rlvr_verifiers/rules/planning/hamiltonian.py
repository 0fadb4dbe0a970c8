"""Hamiltonian paths and cycles: any route is right that visits every vertex once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.rules.planning.stops import read_stops
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class HamiltonianChecker(TextVerifier):
    kind = "hamiltonian"

    vertices: int
    edges: Sequence[tuple[int, int]]
    closed: bool

    def validate(self) -> None:
        if self.vertices < 3 or not self.edges:
            raise ValueError("there must be three or more vertices, and edges")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: all(map(str.isdigit, read_stops(word))))

    def check(self, answer: str) -> bool:
        stops = read_stops(answer)
        if self.closed and len(stops) == self.vertices + 1 and stops[0] == stops[-1]:
            del stops[-1]
        if len(stops) != self.vertices or set(stops) != {str(vertex + 1) for vertex in range(self.vertices)}:
            raise Wrong("Visit every vertex exactly once.")
        edges = set(map(frozenset, self.edges))
        for one, other in pairwise(map(int, stops + stops[: self.closed])):
            if {one, other} not in edges:
                raise Wrong(f"No edge joins {one} and {other}.")
        return True
