import re

from rlvr_verifiers.rules.planning.hamiltonian import HamiltonianChecker
from tests.generators.reading import commas, grab
from tests.generators.solving import Replies, shortcut_for, solves


@solves("HamiltonianPath", "HamiltonianCycle", levels=(0, 1, 2, 3, 5))
def hamiltonian(prompt):
    vertices = range(1, int(grab(r"1 to (\d+)", prompt)) + 1)
    edges = {frozenset(map(int, pair)) for pair in re.findall(r"(\d+)-(\d+)", prompt)}

    def paths(path):
        if len(path) == len(vertices) and ("cycle" not in prompt or {path[0], path[-1]} in edges):
            yield path
        for vertex in vertices:
            if vertex not in path and (not path or {path[-1], vertex} in edges):
                yield from paths([*path, vertex])

    return " -> ".join(map(str, next(paths([]))))


@shortcut_for("HamiltonianPath", "HamiltonianCycle")
def always_the_lowest_neighbour(prompt):
    edges, path = [set(map(int, pair)) for pair in re.findall(r"(\d+)-(\d+)", prompt)], [1]
    while options := [vertex for edge in edges if path[-1] in edge for vertex in edge if vertex not in path]:
        path.append(min(options))
    return commas(path)


REPLIES = [
    Replies(
        HamiltonianChecker(4, [(1, 2), (2, 3), (3, 4), (1, 4), (1, 3)], closed=True),
        accepted=["1 2 3 4", "3-2-1-4-3"],
        rejected={
            "1 2 3": "exactly once",
            "1 2 3 1": "exactly once",
            "1 2 4 3": "No edge",
            "2 1 3 4": "No edge joins 4 and 2",
        },
    )
]
