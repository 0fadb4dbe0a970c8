"""What the solvers of the planning family share."""

from tests.generators.reading import commas


def positions(prompt):
    return [prompt.split(f"{name}:\n")[1].split("\n\n")[0] for name in ("Start", "Goal")]


def bellman_ford(links, start, goals):
    best, changed = {start: (0, [start])}, True
    while changed:
        changed = False
        for one, other, cost in links:
            if one in best and best[one][0] + cost < best.get(other, (10**9,))[0]:
                best[other], changed = (best[one][0] + cost, [*best[one][1], other]), True
    return commas(min(best[goal] for goal in goals)[1])
