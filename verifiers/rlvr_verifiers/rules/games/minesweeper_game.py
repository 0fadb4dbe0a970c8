"""Minesweeper, as a game: open every safe cell."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.cells import Place, closing_places, read_places
from rlvr_verifiers.rules.games.mine_proofs import may_be_mined
from rlvr_verifiers.verdict import Wrong

LARGEST_STRICT = 24


@dataclass(frozen=True)
class MinesweeperGameChecker(TextVerifier):
    kind = "minefield"
    is_game = True
    optional_fields = ("question", "strict", "also_open")

    size: int
    mines: Sequence[Place]
    first: Place
    """The cell that is opened before the game starts."""
    max_turns: int
    strict: bool = False
    """Whether naming a safe cell loses too, if nothing proves it safe."""
    also_open: Sequence[Place] = ()
    """Further cells that are opened before the game starts."""

    @cached_property
    def counts(self) -> dict[Place, int]:
        """Of the safe cells."""
        near = Counter(place for mine in self.mines for place in around(mine, self.size))
        mines, span = set(self.mines), range(1, self.size + 1)
        return {place: near[place] for place in product(span, span) if place not in mines}

    def validate(self) -> None:
        if not 1 < self.size <= 100 or self.first not in self.counts or self.max_turns < 1:
            raise ValueError("the size must be 2 to 100, the first cell must be safe, and a turn must be allowed")
        if not all(place in self.counts for place in self.also_open):
            raise ValueError("the cells that start open must be safe cells of the field")
        if self.strict and self.size > LARGEST_STRICT:
            raise ValueError(f"the size of a strict game must be at most {LARGEST_STRICT}")

    def find_unmarked(self, text: str) -> str:
        return closing_places(text)

    def read(self, answer: str) -> list[Place]:
        return read_places(answer, self.size, self.size)

    def opened(self, places: Iterable[Place]) -> set[Place]:
        """With the cells that start open, and everything around each 0."""
        waiting, opened = [self.first, *self.also_open, *places], set()
        for place in waiting:
            if place not in opened and place in self.counts:
                opened.add(place)
                waiting += () if self.counts[place] else around(place, self.size)
        return opened

    def guessed(self, places: Iterable[Place], earlier: Iterable[Place] = ()) -> list[Place]:
        """Of some safe cells, those that stay unproved when the others are opened as each is proved."""
        opened, mines = self.opened(earlier), self._bits(self.mines)
        waiting = sorted(set(places) - opened)
        while waiting:
            hidden = (1 << self.size**2) - 1 & ~self._bits(opened)
            groups = [group for place in sorted(opened) if (group := self._bits_around[place] & hidden)]
            beside_a_number = [place for place in waiting if self._bits_around[place] & ~hidden]
            # Only the total can prove any other cell safe, so those are tried last.
            for tried in (beside_a_number, waiting):
                if proved := [place for place in tried if not may_be_mined(self._bits([place]), mines, groups, hidden)]:
                    break
            if not proved:
                break
            opened = self.opened([*opened, *proved])
            waiting = [place for place in waiting if place not in opened]
        return waiting

    def view(self, opened: Collection[Place]) -> str:
        span = range(1, self.size + 1)
        return "\n".join(" ".join(str(self.counts[r, c]) if (r, c) in opened else "?" for c in span) for r in span)

    def check(self, answer: str) -> bool:
        places = self.read(answer)
        for place in places:
            if place not in self.counts:
                raise Wrong(f"{place} is a mine.")
        if self.strict and (guessed := self.guessed(places)):
            raise Wrong(f"{guessed[0]} was not proved safe.")
        if left := len(self.counts) - len(self.opened(places)):
            raise Wrong("Not every safe cell was opened.", 1 - left / (len(self.counts) - len(self.opened([]))))
        return True

    @cached_property
    def _bits_around(self) -> dict[Place, int]:
        return {place: self._bits(around(place, self.size)) for place in self.counts}

    def _bits(self, places: Iterable[Place]) -> int:
        return sum([1 << (row - 1) * self.size + column - 1 for row, column in places])


@cache
def around(place: Place, size: int) -> list[Place]:
    rows, columns = (range(max(1, at - 1), min(size, at + 1) + 1) for at in place)
    return [other for other in product(rows, columns) if other != place]
