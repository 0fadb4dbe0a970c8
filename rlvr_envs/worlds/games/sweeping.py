"""Prove cells of a minefield safe from its open numbers, and say how."""

from collections.abc import Iterator
from itertools import islice, permutations
from typing import NamedTuple

from rlvr_verifiers.reading.cells import Place


class _Clue(NamedTuple):
    """An open number, less what is known around it."""

    place: Place
    cells: frozenset[Place]
    mines: int

    def __str__(self) -> str:
        return f"the number at {self.place} needs {self.mines} more among {_listed(self.cells)}"


class _Finding(NamedTuple):
    reasoning: str
    is_mine: dict[Place, bool]


def safe_cells(size: int, numbers: dict[Place, int], mines: set[Place]) -> tuple[str, list[Place]]:
    """The reasoning, and the cells that it proves safe, if any. It adds to the `mines` that are proved so far."""
    known = dict.fromkeys(mines, True)
    lines = [f"The mines that I have proved so far are {_listed(mines)}."] if mines else []
    while True:
        clues = _clues(size, numbers, known)
        findings = (
            list(_by_one_number(clues))
            or list(islice(_by_two_numbers(clues), 1))
            or list(islice(_by_contradiction(clues), 1))
        )
        for finding in findings:
            if finding.is_mine.keys() - known.keys():
                lines.append(finding.reasoning)
                known |= finding.is_mine
        mines.update(cell for cell, is_mine in known.items() if is_mine)
        safe = sorted(known.keys() - mines)
        if safe or not findings:
            return "\n".join(lines), safe


def _clues(size: int, numbers: dict[Place, int], known: dict[Place, bool]) -> list[_Clue]:
    def near(line: int) -> range:
        return range(max(1, line - 1), min(size, line + 1) + 1)

    clues = []
    for place, number in sorted(numbers.items()):
        around = frozenset((row, column) for row in near(place[0]) for column in near(place[1]))
        clues.append(_Clue(place, around.difference(numbers), number))
    return [clue for clue in _given(clues, known) if clue.cells]


def _given(clues: list[_Clue], known: dict[Place, bool]) -> list[_Clue]:
    return [
        _Clue(place, cells.difference(known), mines - sum(known.get(cell, False) for cell in cells))
        for place, cells, mines in clues
    ]


def _by_one_number(clues: list[_Clue]) -> Iterator[_Finding]:
    for clue in clues:
        if clue.cells and clue.mines in (0, len(clue.cells)):
            is_mine = dict.fromkeys(clue.cells, clue.mines > 0)
            subject = "each" if len(clue.cells) > 1 else "that cell"
            yield _Finding(f"As {clue}, {subject} is {'a mine' if clue.mines else 'safe'}.", is_mine)


def _by_two_numbers(clues: list[_Clue]) -> Iterator[_Finding]:
    for one, other in permutations(clues, 2):
        extra, rest = one.cells - other.cells, other.cells - one.cells
        if one.cells & other.cells and (extra or rest) and one.mines - other.mines == len(extra):
            results = [f"{what}: {_listed(cells)}." for what, cells in (("Mines", extra), ("Safe", rest)) if cells]
            reasoning = f"As {one}, and {other}, the cells that they share hold exactly {other.mines}."
            yield _Finding(" ".join([reasoning, *results]), dict.fromkeys(extra, True) | dict.fromkeys(rest, False))


def _by_contradiction(clues: list[_Clue]) -> Iterator[_Finding]:
    states = {True: "a mine", False: "safe"}
    for cell in sorted({cell for clue in clues for cell in clue.cells}):
        for is_mine in states:
            sentences, supposed = [f"Suppose that {cell} is {states[is_mine]}."], _given(clues, {cell: is_mine})
            while not (broken := [clue for clue in supposed if not 0 <= clue.mines <= len(clue.cells)]):
                if not (finding := next(_by_one_number(supposed), None)):
                    break
                sentences.append(finding.reasoning)
                supposed = _given(supposed, finding.is_mine)
            if broken:
                fault = "too many mines" if broken[0].mines < 0 else "too few cells for its mines"
                sentences.append(
                    f"Then the number at {broken[0].place} has {fault}, so {cell} is {states[not is_mine]}."
                )
                yield _Finding(" ".join(sentences), {cell: not is_mine})


def _listed(cells: frozenset[Place] | set[Place]) -> str:
    return ", ".join(map(str, sorted(cells)))
