"""Cheap ways to pick a move. Each gives a shortlist of cells, from which the move is drawn at random."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.planning.line_game import DIRECTIONS, Needs, Position, best_moves, cells_in, not_losing_at_once
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Family, Strategy

Shortlist = Callable[[Position], list[int]]


def fullness(position: Position, own: int = 1, other: int = 1, base: int = 2) -> dict[int, int]:
    """For each free cell, the weight of the open lines through it. Each mark multiplies a line's weight by `base`."""
    weights = dict.fromkeys(position.free(), 0)
    for factor, needs in zip((own, other), position.needs(), strict=True):
        for need in needs:
            for cell in cells_in(need):
                weights[cell] += factor * base ** (position.line - need.bit_count())
    return weights


def _highest(merits: Mapping[int, float], rank: int = 0) -> list[int]:
    merit = sorted(merits.values(), reverse=True)[rank]
    return [cell for cell in merits if merits[cell] == merit]


def _fullest(own: int, other: int, base: int, position: Position, rank: int = 0) -> list[int]:
    return _highest(fullness(position, own, other, base), rank)


def _central(position: Position) -> list[int]:
    place, middle = lattice(position.size).place, (position.size + 1) / 2
    return _highest({cell: -sum((at - middle) ** 2 for at in place(cell)) for cell in position.free()})


def _on_lines_of_two(side: int, position: Position) -> list[int]:
    pairs = [need for need in position.needs()[side] if need.bit_count() == 2]
    return sorted({cell for need in pairs for cell in cells_in(need)}) or position.free()


def _forks(position: Position) -> list[int]:
    """Wins, or else blocks, or else makes two threats at once, or else takes a cell where the opponent could."""
    for missing, least in ((1, 1), (2, 2)):
        for needs in position.needs():
            cells = [cell for need in needs if need.bit_count() == missing for cell in cells_in(need)]
            if found := sorted({cell for cell in cells if cells.count(cell) >= least}):
                return found
    return position.free()


def _safe(position: Position) -> list[int]:
    safe = not_losing_at_once(*position.needs())
    return [cell for cell in position.free() if safe >> cell & 1] or position.free()


def before_a_fork(position: Position) -> list[int]:
    """The threats after whose block the mover can make two at once, or else the safe moves."""
    own, found = position.needs()[0], set()
    for pair in (need for need in own if need.bit_count() == 2):
        for cell in cells_in(pair):
            left = {need & ~pair for need in own if not need & (pair ^ 1 << cell)}
            ends = [end for need in left if need.bit_count() == 2 for end in cells_in(need)]
            if len(set(ends)) < len(ends):
                found.add(cell)
    return sorted(found) or _safe(position)


def _exchanges(position: Position) -> Iterator[tuple[int, list[int], list[int]]]:
    """Each threat, with what the mover and the opponent need once it is blocked."""
    own, other = position.needs()
    for pair in sorted(need for need in own if need.bit_count() == 2):
        for cell in cells_in(pair):
            bit, block = 1 << cell, pair ^ 1 << cell
            left = [need & ~bit for need in own if not need & block]
            yield cell, left, [need & ~block for need in other if not need & bit]


def _calm_threats(position: Position) -> list[int]:
    """Those whose block makes the fewest threats in return, and of these the ones that leave the most to make."""
    merits = {
        cell: sum([need.bit_count() == 2 for need in own]) - 99 * sum([need.bit_count() == 1 for need in other])
        for cell, own, other in _exchanges(position)
    }
    return _highest(merits) if merits else position.free()


def _best_balance(position: Position) -> list[int]:
    def weight(needs: list[int]) -> int:
        return sum([3 ** (position.line - need.bit_count()) for need in needs])

    merits = {cell: weight(own) - weight(other) for cell, own, other in _exchanges(position)}
    return _highest(merits) if merits else position.free()


def keeping_the_lead(position: Position) -> list[int]:
    """The threats whose block makes no threat in return, or one that the mover blocks with a new threat."""
    found = []
    for cell, own, other in _exchanges(position):
        returned = {need for need in other if need.bit_count() == 1}
        if len(returned) < 2 and all(any(need & bit and need.bit_count() == 2 for need in own) for bit in returned):
            found.append(cell)
    return found or position.free()


def needs_without(kind: str, position: Position) -> tuple[Needs, Needs]:
    """What each side needs, if one of the `KINDS_OF_LINES` did not count."""
    own, other = position.needs(kind if kind in DIRECTIONS else "")
    return frozenset() if kind == "mover's lines" else own, frozenset() if kind == "opponent's lines" else other


def _ignoring(kind: str, position: Position) -> list[int]:
    return list(best_moves(*needs_without(kind, position), position.free())) or position.free()


KINDS_OF_LINES = ("opponent's lines", *DIRECTIONS, "mover's lines")
GLANCES: dict[str, Shortlist] = {
    "the fullest lines": partial(_fullest, 1, 1, 4),
    "the mover's fullest lines": partial(_fullest, 1, 0, 3),
    "the opponent's fullest lines": partial(_fullest, 0, 1, 3),
    "the most open lines": partial(_fullest, 1, 1, 1),
    "the middle": _central,
    "any threat": partial(_on_lines_of_two, 0),
    "any cell on a line where the opponent can threaten": partial(_on_lines_of_two, 1),
    "win, block, fork or block a fork": _forks,
    "any move that allows no fork": _safe,
    "a threat that prepares a fork": before_a_fork,
    "the threat that draws no threat in return, and leaves the most": _calm_threats,
    "the threat that leaves the best balance of lines": _best_balance,
    "a threat that keeps the lead for another move": keeping_the_lead,
}
_OMISSIONS: dict[str, Shortlist] = {f"ignore the {kind}": partial(_ignoring, kind) for kind in KINDS_OF_LINES}
_NEIGHBOURS: dict[str, Shortlist] = {
    "the fullest lines, with the mover's counted double": partial(_fullest, 2, 1, 3),
    "the fullest lines, with the opponent's counted double": partial(_fullest, 1, 2, 3),
    "the second fullest lines": partial(_fullest, 1, 1, 3, rank=1),
    "the third fullest lines": partial(_fullest, 1, 1, 3, rank=2),
    "the emptiest lines": partial(_fullest, 1, 1, 3, rank=-1),
    "lines of middling fullness": lambda position: _fullest(1, 1, 3, position, len(position.free()) // 2),
    "any free cell": Position.free,
}


def _strategies(family: Family, shortlists: Mapping[str, Shortlist]) -> list[Strategy]:
    def play(shortlist: Shortlist, position: Position, rng: Rng) -> str:
        return str(lattice(position.size).place(rng.choice(shortlist(position))))

    return [Strategy(name, family, partial(play, shortlist)) for name, shortlist in shortlists.items()]


# The generator edits a position against the glances and omissions. The rest show whether that stops their neighbours.
STRATEGIES = [*_strategies("greedy", GLANCES | _NEIGHBOURS), *_strategies("omission", _OMISSIONS)]
