from itertools import combinations

from rlvr_verifiers.rules.grids.crossword import CrosswordChecker
from tests.generators.reading import commas, grab, grid_in, ints, items
from tests.generators.searching import different, fillings, when_full
from tests.generators.solving import Replies, solves


@solves("Crossword")
def crossword(prompt):
    bank, slots = grab(r"Word bank: (.*)", prompt).split(", "), []
    for line in items(prompt):
        (row, column, length), down = ints(line), line.startswith("down")
        slots.append(tuple((row + n * down, column + n * (not down)) for n in range(length)))
    assert {cell for slot in slots for cell in slot} == {
        cell for cell, entry in grid_in(prompt).items() if entry == "_"
    }
    rules = [(slots, different)]
    for one, other in combinations(slots, 2):
        for at in [(one.index(cell), other.index(cell)) for cell in set(one) & set(other)]:
            rules.append(([one, other], when_full(lambda v, at=at: v[0][at[0]] == v[1][at[1]])))
    return commas(
        next(fillings({slot: [word for word in bank if len(word) == len(slot)] for slot in slots}, rules)).values()
    )


REPLIES = [
    Replies(
        CrosswordChecker([[(1, 1), (1, 2)], [(1, 1), (2, 1)]], ["ax", "ay", "bz", "ace"]),
        accepted=["ax, ay", "1. AY\n2. AX"],
        rejected={"ax": "each slot", "ax aw": "bank", "ax ax": "twice", "ace ax": "2 letters", "ax bz": "disagree"},
    )
]
