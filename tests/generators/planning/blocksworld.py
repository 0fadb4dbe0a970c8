from itertools import permutations

from rlvr_verifiers.rules.planning.blocksworld import BlocksworldChecker
from tests.generators.planning.shared import positions
from tests.generators.reading import commas
from tests.generators.searching import shortest
from tests.generators.solving import Replies, solves


@solves("Blocksworld", levels=(0, 1))
def blocksworld(prompt):
    start, goal = (frozenset(block.replace(" ", "").splitlines()) for block in positions(prompt))

    def moves_from(stacks):
        for one, other in permutations([*sorted(stacks), ""], 2):
            if one:
                yield (
                    f"{one[-1]} on {other[-1:] or 'the table'}",
                    (stacks - {one, other} | {one[:-1], other + one[-1]}) - {""},
                )

    return commas(shortest(start, moves_from, goal.__eq__))


REPLIES = [
    Replies(
        BlocksworldChecker({"a": "table", "b": "a", "c": "table"}, {"a": "c", "b": "table", "c": "table"}, 2),
        accepted=["B on table, A on C", "Move B from A to the table; put A onto C"],
        rejected={
            "A on C": "from under",
            "C on A": "covered",
            "B on Z": "must name",
            "B on C": "goal",
            "B on C, B on table, A on C": "more than 2",
        },
    ),
    Replies(
        BlocksworldChecker({"a": "table", "a2": "a", "b3": "table"}, {"a": "b3", "a2": "table", "b3": "table"}, 2),
        accepted=["A2 on table, A on B3", "Move A2 from A to the table; put A onto B3"],
        rejected={"A2 on table, A on B": "must name"},
    ),
]
