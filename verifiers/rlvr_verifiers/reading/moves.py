"""Read moves on a board, as words or letters."""

import re

from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.verdict import Wrong, quoted

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_BY_LETTER = {name[0]: name for name in STEPS}
_LETTERS = re.compile(r"[udlr]++")
_ARROWS = dict(zip("↑↓←→", STEPS, strict=True)) | {f"\\{name}arrow": name for name in STEPS}
_ARROW = re.compile("|".join(map(re.escape, _ARROWS)))
_FILLERS = frozenset({"move", "go", "then", "and"})


def read_moves(answer: str) -> list[str]:
    if not read_words(_ARROW.sub(" ", answer)):  # Among words, an arrow only separates them.
        return [_ARROWS[arrow] for arrow in _ARROW.findall(answer)]
    moves: list[str] = []
    for word in read_words(answer):
        if word in STEPS:
            moves.append(word)
        elif _LETTERS.fullmatch(word):
            moves.extend(_BY_LETTER[letter] for letter in word)
        elif word not in _FILLERS:
            raise Wrong(f"{quoted(word)} is not up, down, left or right.")
    return moves


def closing_moves(text: str) -> str:
    """The run of moves that a text ends with, or ""."""
    return closing_words(text, lambda word: word in STEPS or word in _FILLERS or bool(_LETTERS.fullmatch(word)))
