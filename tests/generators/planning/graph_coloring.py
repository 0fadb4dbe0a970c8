import re

from rlvr_verifiers.rules.planning.graph_coloring import GraphColoringChecker
from tests.generators.reading import integers, lines
from tests.generators.solving import Replies, solves


@solves("GraphColoring", also=[{"colors": 4}])
def graph_coloring(prompt):
    vertices, colors = map(int, re.findall(r"1 to (\d+)", prompt))
    edges = [integers(edge) for edge in re.findall(r"\d+-\d+", prompt)]
    colorings = [()]
    for vertex in range(1, vertices + 1):
        earlier = [min(edge) for edge in edges if max(edge) == vertex]
        colorings = [
            (*old, c) for old in colorings for c in range(1, colors + 1) if all(old[v - 1] != c for v in earlier)
        ]
    return lines([colorings[-1]])


REPLIES = [
    Replies(
        GraphColoringChecker(4, 3, [(1, 2), (2, 3), (1, 3), (3, 4)]),
        accepted=[
            "1 2 3 1",
            "3, 1, 2, 3",
            "[1,2,3,2]",
            "1231",
            '{"4": 1, "1": 1, "2": 2, "3": 3}',
            "Vertex 1: color 1\nVertex 2: color 2\nVertex 3: color 3\nVertex 4: color 1",
        ],
        rejected={
            "1 2 3 3": "Vertices 3 and 4",
            "1 2 3 4": "not a color",
            "1 2 3": "one value for each",
            "1: 2, 3: 1": "one value for each",
        },
        credit={"1 2 3 3": 1 / 4, "1 1 1 1": 0},
    )
]
