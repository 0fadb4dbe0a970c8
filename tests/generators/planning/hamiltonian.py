import re

from rlvr_verifiers.rules.planning.hamiltonian import HamiltonianChecker
from tests.generators.reading import grab
from tests.generators.solving import Replies, solves


@solves("HamiltonianPath", "HamiltonianCycle", levels=(0, 1, 2, 3, 4))
def hamiltonian(prompt):
    vertices = range(1, int(grab(r"1 to (\d+)", prompt)) + 1)
    edges = {frozenset(map(int, pair)) for pair in re.findall(r"(\d+)-(\d+)", prompt)}

    near = {vertex: [other for other in vertices if {vertex, other} in edges] for vertex in vertices}

    def paths(path):
        if len(path) == len(vertices) and ("cycle" not in prompt or {path[0], path[-1]} in edges):
            yield path
        for vertex in near[path[-1]] if path else sorted(vertices, key=lambda vertex: len(near[vertex])):
            if vertex not in path:
                yield from paths([*path, vertex])

    return " -> ".join(map(str, next(paths([]))))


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
