"""The moves of SpatialTree, and cheap strategies for it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

UP, DOWN, ALONG = "up", "down", "along"


class Move(NamedTuple):
    kind: str
    amount: int = 0
    """Which child, from 1, or how far to the right."""


class Tree(NamedTuple):
    """Its nodes are numbered row by row from the left. The root is its own parent."""

    parents: Sequence[int]
    children: Sequence[Sequence[int]]
    rows: Sequence[Sequence[int]]
    """For each node, the row that it is in."""

    def walked(self, node: int, moves: Iterable[Move]) -> int:
        """A move that does not fit goes as far as it can."""
        for kind, amount in moves:
            if kind == UP:
                node = self.parents[node]
            elif kind == DOWN:
                node = (self.children[node][:amount] or [node])[-1]
            else:
                node = min(max(node + amount, self.rows[node][0]), self.rows[node][-1])
        return node

    def allows(self, node: int, move: Move) -> bool:
        if move.kind == ALONG:
            return node + move.amount in self.rows[node]
        return len(self.children[node]) >= move.amount if move.kind == DOWN else node > 0

    def leading_to(self, ends: set[int], move: Move) -> set[int]:
        """The nodes from which the move leads to one of the ends."""
        (kind, amount), sources = move, set[int]()
        for end in ends:
            if kind == UP:
                sources.update(self.children[end], [] if end else [0])
            elif kind == DOWN:
                if not self.children[end]:
                    sources.add(end)
                if self.children[self.parents[end]][:amount][-1] == end:
                    sources.add(self.parents[end])
            else:
                row, way = self.rows[end], 1 if amount > 0 else -1
                gaps = [amount] if end + way in row else range(0, amount + way, way)
                sources.update([end - gap for gap in gaps if end - gap in row])
        return sources


class Walk(NamedTuple):
    tree: Tree
    start: int
    moves: Sequence[Move]
    names: Sequence[str] = ()


def _with_amounts(moves: Sequence[Move], kind: str, misread: Callable[[int], int]) -> list[Move]:
    return [Move(kind, misread(move.amount)) if move.kind == kind else move for move in moves]


def careless_ends(walk: Walk) -> dict[str, int]:
    """Where the walk ends with each kind of fact ignored."""
    tree, start, moves, _ = walk
    half = len(moves) // 2
    variants = {
        **{f"moves {kind}": [move for move in moves if move.kind != kind] for kind in (UP, DOWN, ALONG)},
        "which child is named": _with_amounts(moves, DOWN, lambda _: 1),
        "which child is named, taking the second": _with_amounts(moves, DOWN, lambda _: 2),
        "which child is named, taking the last": _with_amounts(moves, DOWN, lambda _: len(tree.parents)),
        "left and right": _with_amounts(moves, ALONG, abs),
        "left and right, going left": _with_amounts(moves, ALONG, lambda gap: -abs(gap)),
        "how far along the row": _with_amounts(moves, ALONG, lambda gap: gap // abs(gap)),
        "the order, going along first": sorted(moves, key=lambda move: move.kind != ALONG),
        "the order, going along last": sorted(moves, key=lambda move: move.kind == ALONG),
        "the first move": moves[1:],
        "the first half of the moves": moves[max(1, half) :],
        "the last half of the moves": moves[:half],
    }
    siblings = tree._replace(rows=[[0], *(tree.children[parent] for parent in tree.parents[1:])])
    ends = {kind: tree.walked(start, some) for kind, some in variants.items()}
    return ends | {"that rows go past siblings": siblings.walked(start, moves)}


def _ignoring(walk: Walk, kind: str, _: Rng) -> str:
    return walk.names[careless_ends(walk)[kind]]


def _from_anywhere(count: int, walk: Walk, rng: Rng) -> str:
    return walk.names[walk.tree.walked(rng.below(len(walk.names)), walk.moves[-count:])]


def _from_the_right_row(share: float, walk: Walk, rng: Rng) -> str:
    """Keeps track of the depth alone for this share of the moves, and then guesses a place in the row."""
    tree, skipped = walk.tree, int(share * len(walk.moves))
    guess = rng.choice(tree.rows[tree.walked(walk.start, walk.moves[:skipped])])
    return walk.names[tree.walked(guess, walk.moves[skipped:])]


def _from_where_it_fits(count: int, walk: Walk, rng: Rng) -> str:
    """Keeps track of the depth alone, and then guesses among the places from which the last moves can be made."""
    tree = walk.tree
    places = tree.rows[tree.walked(walk.start, walk.moves[:-count])]
    for move in walk.moves[-count:]:
        places = [tree.walked(place, [move]) for place in places if tree.allows(place, move)]
    return walk.names[rng.choice(places)]


def _biggest_family(walk: Walk, _: Rng) -> str:
    return walk.names[max(range(len(walk.names)), key=lambda node: len(walk.tree.children[node]))]


_KINDS = careless_ends(Walk(Tree([0], [[]], [[0]]), 0, []))
STRATEGIES = (
    *omissions(_ignoring, *_KINDS),
    Strategy("ignore the start", "omission", partial(_from_anywhere, 0)),
    Strategy("ignore the start's place in its row", "omission", partial(_from_the_right_row, 0)),
    *(
        Strategy(f"only the depth for {share:.0%} of the moves", "surface", partial(_from_the_right_row, share))
        for share in (0.5, 0.9, 1)
    ),
    *(
        Strategy(f"the depth, and where the last {n} moves fit", "surface", partial(_from_where_it_fits, n))
        for n in (2, 3)
    ),
    Strategy("the last three moves, from anywhere", "surface", partial(_from_anywhere, 3)),
    Strategy("the object with the most under it", "surface", _biggest_family),
)
