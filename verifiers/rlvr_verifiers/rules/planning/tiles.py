"""Puzzles that rearrange a square of tiles: any moves are right that end at the goal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt

from rlvr_verifiers.reading.cells import Place, closing_places, read_places
from rlvr_verifiers.reading.moves import STEPS, closing_moves, read_moves
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.rules.planning.plan import Move, Plan
from rlvr_verifiers.verdict import Wrong, quoted

Tiles = list[int]
Shift = tuple[str, int]
_SHIFT = re.compile(
    r"(up|down|left|right|[udlr]) ?([0-9]{1,3}) ?|(?:row|col(?:umn)?) ([0-9]{1,3}) (up|down|left|right) ?"
)


@dataclass(frozen=True)
class TilesChecker(Plan[Tiles, Move]):
    start: Sequence[int]
    """Along the rows."""
    goal: Sequence[int]

    @property
    def size(self) -> int:
        return isqrt(len(self.start))

    def validate(self) -> None:
        if self.size**2 != len(self.start) or sorted(self.start) != sorted(self.goal) or self.start == self.goal:
            raise ValueError("start and goal must be two different squares of the same tiles")

    def first_state(self) -> Tiles:
        return list(self.start)

    def is_goal(self, state: Tiles) -> bool:
        return state == list(self.goal)


@dataclass(frozen=True)
class SlidingPuzzleChecker(TilesChecker[str]):
    """0 is the gap."""

    kind = "sliding"

    def validate(self) -> None:
        super().validate()
        if self.start.count(0) != 1:
            raise ValueError("there must be exactly one gap")

    def find_unmarked(self, text: str) -> str:
        return closing_moves(text)

    def read(self, answer: str) -> list[str]:
        return read_moves(answer)

    def after(self, state: Tiles, move: str) -> Tiles:
        gap, (down, right) = state.index(0), STEPS[move]
        if not (0 <= gap // self.size + down < self.size and 0 <= gap % self.size + right < self.size):
            raise Wrong(f"({move}) takes the gap off the board.")
        other = gap + down * self.size + right
        state[gap], state[other] = state[other], 0
        return state


@dataclass(frozen=True)
class ShiftPuzzleChecker(TilesChecker[Shift]):
    kind = "shifting"

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: word in STEPS or bool(re.fullmatch("[udlr]?[0-9]*|row|column", word)))

    def read(self, answer: str) -> list[Shift]:
        text, moves, at = " ".join(read_words(answer.replace("_", ""))), [], 0
        while at < len(text):
            if not (found := _SHIFT.match(text, at)):
                raise Wrong(f"{quoted(text[at:])} does not start with a letter and a number, such as L2.")
            way = (found[1] or found[4])[0]
            if found[4] and found[0].startswith("row") != (way in "lr"):
                raise Wrong("A row shifts left or right, and a column up or down.")
            moves.append((way, int(found[2] or found[3])))
            at = found.end()
        return moves

    def after(self, state: Tiles, move: Shift) -> Tiles:
        (way, number), size = move, self.size
        if not 1 <= number <= size:
            raise Wrong(f"names no line from 1 to {size}.")
        line = slice((number - 1) * size, number * size) if way in "lr" else slice(number - 1, None, size)
        cut = 1 if way in "lu" else -1
        state[line] = state[line][cut:] + state[line][:cut]
        return state


@dataclass(frozen=True)
class TwiddleChecker(TilesChecker[Place]):
    kind = "twiddle"

    def find_unmarked(self, text: str) -> str:
        return closing_places(text)

    def read(self, answer: str) -> list[Place]:
        return read_places(answer, self.size, self.size)

    def after(self, state: Tiles, move: Place) -> Tiles:
        if max(move) >= self.size:
            raise Wrong("turns a block that does not fit on the board.")
        top = (move[0] - 1) * self.size + move[1] - 1
        clockwise = (top, top + 1, top + self.size + 1, top + self.size)
        for cell, tile in zip((*clockwise[1:], top), [state[cell] for cell in clockwise], strict=True):
            state[cell] = tile
        return state
