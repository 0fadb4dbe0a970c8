from rlvr_verifiers.rules.planning.shortest_path import ShortestPathChecker
from tests.generators.planning.shared import bellman_ford
from tests.generators.reading import grab, ints
from tests.generators.solving import ANY_LEVEL, Replies, solves


@solves("ShortestPath", levels=ANY_LEVEL)
def shortest_path(prompt):
    start, end = ints(prompt.splitlines()[0])
    return bellman_ford([ints(edge) for edge in grab("Edges: (.*)", prompt).split(", ")], start, [end])


REPLIES = [
    Replies(
        ShortestPathChecker(
            [("1", "2", 1), ("2", "4", 2), ("1", "3", 2), ("3", "4", 1), ("1", "4", 4)], False, "1", ["4"], 3
        ),
        accepted=["1, 2, 4", r"1 \to 3 \to 4", "1-2-4", "1→3→4"],
        rejected={"2 4": "begin", "1 2 1 2 4": "No link", "1 2": "goal", "1 4": "shorter"},
    )
]
