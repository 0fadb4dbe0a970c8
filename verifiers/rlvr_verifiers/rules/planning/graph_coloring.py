"""Graph coloring: any proper coloring is right."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import LINKING_WORDS, read_numbered_values
from rlvr_verifiers.verdict import Wrong, above_chance, quoted

_LABELS = ("vertex", "color", "colour")


@dataclass(frozen=True)
class GraphColoringChecker(TextVerifier):
    kind = "coloring"

    vertices: int
    colors: int
    edges: Sequence[tuple[int, int]]

    def validate(self) -> None:
        if not self.edges or not 2 <= self.colors <= self.vertices:
            raise ValueError("there must be edges, and from 2 colors up to one a vertex")
        last = self.vertices
        for one, other in self.edges:
            if one == other or not (1 <= one <= last and 1 <= other <= last):
                raise ValueError("an edge is a loop or names an unknown vertex")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: word.isdigit() or word in _LABELS or word in LINKING_WORDS)

    def check(self, answer: str) -> bool:
        chosen = read_numbered_values(answer, self.vertices, "vertex", _LABELS)
        palette = {str(color) for color in range(1, self.colors + 1)}
        for color in chosen:
            if color not in palette:
                raise Wrong(f"{quoted(color)} is not a color from 1 to {self.colors}.")
        clashes = [(one, other) for one, other in self.edges if chosen[one - 1] == chosen[other - 1]]
        if clashes:
            credit = above_chance(len(self.edges) - len(clashes), len(self.edges), 1 - 1 / self.colors)
            raise Wrong(f"Vertices {clashes[0][0]} and {clashes[0][1]} are joined but share a color.", credit)
        return True
