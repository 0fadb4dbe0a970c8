from itertools import permutations

from rlvr_verifiers.rules.planning.hanoi import HanoiChecker
from tests.generators.planning.shared import positions
from tests.generators.reading import commas, ints
from tests.generators.searching import shortest
from tests.generators.solving import Replies, solves


@solves("Hanoi")
def hanoi(prompt):
    start, goal = (tuple(tuple(ints(line)) for line in block.splitlines()) for block in positions(prompt))

    def moves_from(pegs):
        for one, other in permutations(range(3), 2):
            if pegs[one] and (not pegs[other] or pegs[other][-1] > pegs[one][-1]):
                moved = {one: pegs[one][:-1], other: (*pegs[other], pegs[one][-1])}
                yield f"{'ABC'[one]} -> {'ABC'[other]}", tuple(moved.get(n, pegs[n]) for n in range(3))

    return commas(shortest(start, moves_from, goal.__eq__))


REPLIES = [
    Replies(
        HanoiChecker("aa", "cc"),
        accepted=["A to B, A to C, B to C", "ab ac bc", r"A \to B, A→C, B->C", "Move disk 1 from A to B\nA-C\n(B, C)"],
        rejected={"A to B": "goal", "B to C": "no disk", "AB AB": "smaller", "A to D": "pegs are", "A": "two pegs"},
    )
]
