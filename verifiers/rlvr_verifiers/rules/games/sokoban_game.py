"""Sokoban, played in turns."""

from dataclasses import dataclass

from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.rules.planning.board import WALL
from rlvr_verifiers.rules.planning.sokoban import BOX, EMPTY, PLAYER, Position, SokobanChecker


@dataclass(frozen=True)
class SokobanGameChecker(SokobanChecker):
    kind = "sokoban_game"
    is_game = True

    max_turns: int

    def validate(self) -> None:
        super().validate()
        if self.max_turns < 1:
            raise ValueError("a turn must be allowed")

    def find_unmarked(self, text: str) -> str:
        _, restart, rest = text.lower().rpartition("restart")
        moves = super().find_unmarked(rest)
        starts_again = restart and read_words(rest) == read_words(moves)
        return f"restart {moves}" if starts_again else moves

    def view(self, position: Position) -> str:
        pieces = dict.fromkeys(position[1], BOX) | {position[0]: PLAYER}
        cells = ([(row, column) for column in range(len(line))] for row, line in enumerate(self.rows))
        return "\n".join(
            " ".join(pieces.get(cell, EMPTY)[cell in self.targets] if cell in self.floor else WALL for cell in line)
            for line in cells
        )
