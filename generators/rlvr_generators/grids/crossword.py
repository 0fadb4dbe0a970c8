"""Fill-in crosswords."""

from dataclasses import dataclass
from string import ascii_lowercase

from rlvr_generators.grids.lattice import COORDINATES
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import WORDS
from rlvr_generators.wording import drawn, listed, numbered
from rlvr_verifiers.rules.grids.crossword import CrosswordChecker

Cell = tuple[int, int]
_BANK = [word for word in WORDS if 4 <= len(word) <= 6]
_WITH_LETTER = {letter: [word for word in _BANK if letter in word] for letter in ascii_lowercase}
_WAYS = {"across": (0, 1), "down": (1, 0)}


@dataclass(frozen=True)
class Crossword(Task):
    """Fill a crossing grid from a word bank with spare words. Any filling that fits is accepted."""

    default_format = "tags"
    example = "word, word, ..."
    measure_name = "slots"
    levels = LevelTable(slots=(2, 3, 4, 6, 8, 11, 14, 18, 23, 30), spares=(1, 2, 3, 4, 6, 8, 11, 14, 18, 24))

    slots: int = knob("words in the grid", low=2, high=40)
    spares: int = knob("words in the bank that are not needed", low=0, high=60)

    def generate(self, rng: Rng) -> Draft:
        placed = next(placed for _ in self.attempts() if len(placed := self._placed(rng)) == self.slots)
        top, left = (min(start[axis] for start, _, _ in placed) - 1 for axis in (0, 1))
        placed = sorted(((row - top, column - left), way, word) for (row, column), way, word in placed)
        slots, words = [_cells(*entry) for entry in placed], [word for _, _, word in placed]
        lengths = set(map(len, words))
        bank = sorted(words + rng.sample([w for w in _BANK if len(w) in lengths and w not in words], self.spares))
        used = {cell for slot in slots for cell in slot}
        rows, columns = (range(1, max(cell[axis] for cell in used) + 1) for axis in (0, 1))
        picture = drawn(["_" if (row, column) in used else "#" for column in columns] for row in rows)
        lines = (f"{way} from {start}, {len(word)} letters" for start, way, word in placed)
        return Draft(
            question=(
                "Fill this crossword from the word bank. Each _ takes one letter, so words that cross must agree "
                f"there. No word may be used twice. Any valid filling is accepted. {COORDINATES}\n\n{picture}\n\n"
                f"Slots:\n{numbered(lines)}\n\nWord bank: {listed(bank)}\n\n"
                "Answer with the words in the order of the slots, separated by commas."
            ),
            identity=(slots, bank),
            answer=listed(words),
            verifier=CrosswordChecker(slots, bank),
            measure=self.slots,
        )

    def _placed(self, rng: Rng) -> list[tuple[Cell, str, str]]:
        placed: list[tuple[Cell, str, str]] = []
        letters: dict[Cell, str] = {}
        free: list[tuple[Cell, str]] = []  # Cells that a word may yet cross, and which way.
        entry = ((0, 0), rng.choice(list(_WAYS)), rng.choice(_BANK))
        for _ in range(100 * self.slots):
            if not placed or _fits(entry, letters, free, placed):
                placed.append(entry)
                if len(placed) == self.slots:
                    break
                cells, other_way = _cells(*entry), "down" if entry[1] == "across" else "across"
                free = [spot for spot in free if spot[0] not in cells]
                free += [(cell, other_way) for cell in cells if cell not in letters]
                letters.update(zip(cells, entry[2], strict=True))
            # The nearer to the middle of two, which keeps the grid compact.
            (row, column), way = min(rng.choice(free), rng.choice(free), key=lambda spot: max(map(abs, spot[0])))
            word = rng.choice(_WITH_LETTER[letters[row, column]])
            offset = word.index(letters[row, column])
            entry = ((row - offset * _WAYS[way][0], column - offset * _WAYS[way][1]), way, word)
        return placed


def _cells(start: Cell, way: str, word: str) -> list[Cell]:
    down, right = _WAYS[way]
    return [(start[0] + step * down, start[1] + step * right) for step in range(len(word))]


def _fits(
    entry: tuple[Cell, str, str],
    letters: dict[Cell, str],
    free: list[tuple[Cell, str]],
    placed: list[tuple[Cell, str, str]],
) -> bool:
    (down, right), cells = _WAYS[entry[1]], _cells(*entry)
    if (cells[0][0] - down, cells[0][1] - right) in letters or (cells[-1][0] + down, cells[-1][1] + right) in letters:
        return False
    for (row, column), letter in zip(cells, entry[2], strict=True):
        if (row, column) in letters:
            if letters[row, column] != letter or ((row, column), entry[1]) not in free:
                return False
        elif (row + right, column + down) in letters or (row - right, column - down) in letters:
            return False
    return all(entry[2] != word for _, _, word in placed)
