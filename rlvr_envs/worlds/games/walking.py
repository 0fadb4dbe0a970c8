"""Walk a maze by what has been shown of it: the whole map, or in fog the views so far."""

from collections.abc import Iterator

from rlvr_envs.core.demonstration import GamePlayer
from rlvr_verifiers.reading.moves import STEPS
from rlvr_verifiers.rules.planning.board import WALL, Cell, neighbour

Routes = dict[Cell, list[str]]


def walk(prompt: str) -> GamePlayer:
    known = _drawing_in(prompt)
    is_foggy = "@" in known.values()
    here = _place_of("@" if is_foggy else "S", known)
    lines = ["I name cells as (row, column), with (0, 0) at the top left of the first drawing."]
    route: list[str] = []
    while True:
        if route and not is_foggy:
            lines.append(f"I am at {here}. The rest of my way to G is {', '.join(route)}.")
        else:
            route = _plan(known, here, lines, shows_search=not is_foggy)
        move = route.pop(0)
        observation = yield "\n".join(lines), move
        here, lines = neighbour(here, move), []
        view = _drawing_in(observation)
        row, column = _place_of("@", view)
        known |= {(here[0] + down - row, here[1] + right - column): seen for (down, right), seen in view.items()}


def _plan(known: dict[Cell, str], here: Cell, lines: list[str], shows_search: bool) -> list[str]:
    """The way to the goal if one is known, or else to the nearest unseen ground. It adds its reasoning to `lines`."""
    lines.append(f"I am at {here}.")
    routes: Routes = {}
    for distance, ring in enumerate(_rings(known, here), 1):
        routes |= ring
        if shows_search:
            lines.append(f"At distance {distance}: {', '.join(map(str, ring))}.")
        if goal := next((cell for cell in ring if known[cell] == "G"), None):
            lines.append(f"G is at {goal}, and the shortest way that I know to it is {', '.join(ring[goal])}.")
            return ring[goal]
    edge = next(cell for cell in routes if any(neighbour(cell, move) not in known for move in STEPS))
    lines.append(f"I have seen no way to G yet. The nearest open cell beside ground that I have not seen is {edge}.")
    lines.append(f"The way there is {', '.join(routes[edge])}.")
    return routes[edge]


def _rings(known: dict[Cell, str], start: Cell) -> Iterator[Routes]:
    """Breadth first: the known open cells at each distance, with the moves that lead to them."""
    reached = {start}
    ring: Routes = {start: []}
    while True:
        further: Routes = {}
        for cell, route in ring.items():
            for move in STEPS:
                if (beside := neighbour(cell, move)) not in reached and known.get(beside, WALL) != WALL:
                    reached.add(beside)
                    further[beside] = [*route, move]
        if not (ring := further):
            return
        yield ring


def _drawing_in(text: str) -> dict[Cell, str]:
    rows = [line.replace(" ", "") for line in text.splitlines() if line.strip() and set(line) <= set("#.SG@ ")]
    return {(row, column): symbol for row, line in enumerate(rows) for column, symbol in enumerate(line)}


def _place_of(symbol: str, drawing: dict[Cell, str]) -> Cell:
    return next(cell for cell, seen in drawing.items() if seen == symbol)
