"""Lay out crossing words, loosely or on a lattice where many of them close loops."""

from collections import defaultdict
from functools import cache
from itertools import product
from string import ascii_lowercase

from rlvr_generators.rng import Rng
from rlvr_generators.vocabulary import WORDS

Cell = tuple[int, int]
Entry = tuple[Cell, str, str]
"""Where a word starts, which way it runs, and the word."""
BANK = [word for word in WORDS if 4 <= len(word) <= 6]
_WITH_LETTER = {letter: [word for word in BANK if letter in word] for letter in ascii_lowercase}
_WAYS = {"across": (0, 1), "down": (1, 0)}


def cells_of(start: Cell, way: str, word: str) -> list[Cell]:
    down, right = _WAYS[way]
    return [(start[0] + step * down, start[1] + step * right) for step in range(len(word))]


def interlocked(rng: Rng, slots: int) -> list[Entry]:
    """Five-letter words that cross at their first, middle and last letters, as often as the vocabulary allows."""
    placed: list[Entry] = []
    letters: dict[Cell, str] = {}
    spots: dict[tuple[Cell, str], list[Cell]] = {((0, 0), "across"): [(0, 0), (0, 2), (0, 4)]}
    covered: set[tuple[Cell, str]] = set()
    unused = set(BANK)
    while len(placed) < slots:
        options = []
        for (start, way), nodes in spots.items():
            pattern = "".join([letters.get(node, "_") for node in nodes])
            if not unused.isdisjoint(matching().get(pattern, ())):
                remoteness = abs(nodes[1][0] - 2) + abs(nodes[1][1] - 2) + 3 * rng.random()
                options.append((pattern.count("_"), remoteness, start, way, pattern))
        if not options:
            break
        *_, start, way, pattern = min(options)
        word = rng.choice([word for word in matching()[pattern] if word in unused])
        unused.remove(word)
        placed.append((start, way, word))
        nodes, other_way = spots[start, way], "down" if way == "across" else "across"
        letters.update(zip(nodes, word[::2], strict=True))
        covered.update((node, way) for node in nodes)
        down, right = _WAYS[other_way]
        for (row, column), back in product(nodes, (0, 2, 4)):
            run = [(row + (step - back) * down, column + (step - back) * right) for step in (0, 2, 4)]
            spots[run[0], other_way] = run
        spots = {spot: run for spot, run in spots.items() if not any((node, spot[1]) in covered for node in run)}
    return placed


def word_square(rng: Rng, word: str) -> list[str]:
    """Three words, this one first, that would fill a block the same across as down. Empty if the try fails."""
    row, *other_rows = rng.shuffled(range(3))
    letters, words = [["_"] * 3 for _ in range(3)], [word]
    for following in other_rows:
        for column, letter in enumerate(words[-1][::2]):
            letters[column][row] = letter
        if not (fitting := matching().get("".join(letters[following]))):
            return []
        words.append(rng.choice(fitting))
        row = following
    return words


@cache
def matching() -> dict[str, list[str]]:
    """The five-letter words by their first, middle and last letters, of which any may be left open as _."""
    words = defaultdict(list)
    for word in BANK:
        if len(word) == 5:
            for pattern in product(*[(letter, "_") for letter in word[::2]]):
                words["".join(pattern)].append(word)
    return dict(words)


def loose(rng: Rng, slots: int) -> list[Entry]:
    """Words of several lengths, each hung on an earlier one. There may be fewer than were asked for."""
    placed: list[Entry] = []
    letters: dict[Cell, str] = {}
    free: list[tuple[Cell, str]] = []  # Cells that a word may yet cross, and which way.
    entry = ((0, 0), rng.choice(list(_WAYS)), rng.choice(BANK))
    for _ in range(100 * slots):
        if not placed or _fits(entry, letters, free, placed):
            placed.append(entry)
            if len(placed) == slots:
                break
            cells, other_way = cells_of(*entry), "down" if entry[1] == "across" else "across"
            free = [spot for spot in free if spot[0] not in cells]
            free += [(cell, other_way) for cell in cells if cell not in letters]
            letters.update(zip(cells, entry[2], strict=True))
        # The nearer to the middle of two, which keeps the grid compact.
        (row, column), way = min(rng.choice(free), rng.choice(free), key=lambda spot: max(map(abs, spot[0])))
        word = rng.choice(_WITH_LETTER[letters[row, column]])
        offset = word.index(letters[row, column])
        entry = ((row - offset * _WAYS[way][0], column - offset * _WAYS[way][1]), way, word)
    return placed


def _fits(
    entry: Entry,
    letters: dict[Cell, str],
    free: list[tuple[Cell, str]],
    placed: list[Entry],
) -> bool:
    (down, right), cells = _WAYS[entry[1]], cells_of(*entry)
    if (cells[0][0] - down, cells[0][1] - right) in letters or (cells[-1][0] + down, cells[-1][1] + right) in letters:
        return False
    for (row, column), letter in zip(cells, entry[2], strict=True):
        if (row, column) in letters:
            if letters[row, column] != letter or ((row, column), entry[1]) not in free:
                return False
        elif (row + right, column + down) in letters or (row - right, column - down) in letters:
            return False
    return all(entry[2] != word for _, _, word in placed)
