"""A maze that is given only as a picture, as in Ariadne."""

from dataclasses import dataclass, replace

from rlvr_generators.planning.maze import Maze
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.vision.drawing import COLORS, SIDE, Pixels, canvas, draw
from rlvr_verifiers.rules.planning.board import WALL
from rlvr_verifiers.rules.planning.maze import MazeChecker

_MOST_CELLS = 55
"""Along a side. It leaves each cell 8 pixels."""
_GREY = (150, 150, 150)
_MARKS = {"S": ("circle", COLORS["green"]), "G": ("square", COLORS["red"])}
_QUESTION = (
    "The picture shows a maze on a grid. Black cells are walls, and white cells are open floor. Find the shortest "
    "path from the cell with the green circle to the cell with the red square. A move goes one cell up, down, left "
    "or right, and may not enter a wall or leave the grid.\n\nAnswer with every move in order, separated by commas."
)


@dataclass(frozen=True)
class VisualMaze(Maze):
    """Give the shortest path through a maze that is shown as a picture."""

    image_size = (SIDE, SIDE)

    def validate(self) -> None:
        super().validate()
        if self.side > _MOST_CELLS:
            raise ValueError(f"the picture holds at most {_MOST_CELLS} cells a side, and this maze has {self.side}")

    def generate(self, rng: Rng) -> Draft:
        draft = super().generate(rng)
        assert isinstance(draft.verifier, MazeChecker)
        return replace(draft, question=_QUESTION, image=_picture(list(draft.verifier.rows)))


def _picture(rows: list[str]) -> Pixels:
    """Grey shows between the cells, so that they can be counted."""
    pixels, pitch = canvas(_GREY), (SIDE - 4) // len(rows)
    line = max(1, pitch // 16)
    cell, margin = pitch - line, (SIDE - pitch * len(rows) + line) // 2
    inset = cell // 7
    for row, symbols in enumerate(rows):
        for column, symbol in enumerate(symbols):
            top, left = margin + row * pitch, margin + column * pitch
            pixels[top : top + cell, left : left + cell] = 0 if symbol == WALL else 255
            if symbol in _MARKS:
                draw(pixels, *_MARKS[symbol], left + inset, top + inset, cell - 2 * inset)
    return pixels
