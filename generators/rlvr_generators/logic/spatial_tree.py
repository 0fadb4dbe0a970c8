"""Walk through a tree of objects."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.spatial_tree import ALONG, DOWN, STRATEGIES, UP, Move, Tree, Walk, careless_ends
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import THINGS
from rlvr_generators.wording import listed, ordinal, wording_rng
from rlvr_verifiers.general.text import Name

_UP, _ALONG = Move(UP), [Move(ALONG, gap) for gap in (-3, -2, -1, 1, 2, 3)]
_MOVES_TO_NEED_EVERY_KIND, _TRIES = 5, 80
_WIDELY_ALLOWED = {_UP, Move(DOWN, 1), *(move for move in _ALONG if abs(move.amount) < 3)}
_WALKS_IN_A_TREE, _LAST_MOVES = 4, 3
_TRIES_TO_SETTLE = 12
"""After so many tries, one more object may lead to the end."""
_FEW_STARTS = 4
"""At most this many objects should lead to the end, and no larger a share of the start's own row."""
_MOVES_TRIED = 900
"""A very long walk in a small tree forgets its start however it is drawn, so it gets fewer tries."""


@dataclass(frozen=True)
class SpatialTree(Task):
    """Piece a tree of objects together from prose, and walk up, down and across it."""

    revision = 2
    grows_by = "length"
    example = "thing"
    measure_name = "objects plus moves"
    levels = LevelTable(objects=(8, 12, 30, 33, 36, 40, 45, 52, 64, 85), moves=(2, 3, 7, 8, 9, 10, 14, 19, 26, 36))

    objects: int = knob("objects in the tree", low=4, high=len(THINGS))
    moves: int = knob("moves of the walk", low=1, high=200)

    def generate(self, rng: Rng) -> Draft:
        tree, stops, moves = self._tree_and_walk(rng)
        words = wording_rng(identity := (tree.children, stops))
        said = list(map(_spoken, moves))
        names = words.sample(THINGS, self.objects)
        facts = [
            f"Directly under the {names[node]}, from left to right: {listed(names[child] for child in own)}."
            for node, own in enumerate(tree.children)
            if own
        ]
        return Draft(
            question=(
                "Objects hang in a tree, drawn with no crossing branches. A row is all the objects that hang equally "
                "deep, whatever they hang from. Going up leads to the object that yours hangs from, and going down to "
                "one directly under yours.\n\n" + "\n".join(words.shuffled(facts)) + "\n\n"
                f"You start at the {names[stops[0]]}. You {', then '.join(said)}. Which object are you at now?"
            ),
            identity=identity,
            answer=names[stops[-1]],
            verifier=Name(names[stops[-1]]),
            measure=self.objects + self.moves,
            worked_steps=[f"You {move}, to the {names[stop]}." for move, stop in zip(said, stops[1:], strict=True)],
            facts=Walk(tree, stops[0], moves, names),
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """The same for the mirrored tree, and for the walk taken backwards."""
        children, stops = identity
        views = []
        for way in (1, -1):
            order = [0]
            for node in order:
                order += children[node][::way]
            path = [order.index(stop) for stop in stops]
            views.append(([len(children[node]) for node in order], min(path, path[::-1])))
        return min(views)

    def disguise(self, identity: Any, rng: Rng) -> object:
        children, stops = identity
        way = rng.choice((1, -1))
        return [own[::way] for own in children], stops[:: rng.choice((1, -1))]

    def _tree_and_walk(self, rng: Rng) -> tuple[Tree, list[int], list[Move]]:
        """The first in which the start and every kind of move matter, or else the best of a few."""
        found = []
        for attempt in range(min(_TRIES, _MOVES_TRIED // self.moves)):
            if attempt % _WALKS_IN_A_TREE == 0:
                tree = self._tree(rng)
            stops, moves, starts = self._walk_back(rng, tree)
            if self.moves < _MOVES_TO_NEED_EVERY_KIND:
                return tree, stops, moves
            row = tree.rows[stops[0]]
            luck = max(len(starts), len(starts.intersection(row)) * self.objects // len(row))
            lax = list(careless_ends(Walk(tree, stops[0], moves)).values()).count(stops[-1])
            found.append((lax, luck, attempt, tree, stops, moves))
            best_lax, best_luck = min(found)[:2]
            if not best_lax and best_luck <= _FEW_STARTS + attempt // _TRIES_TO_SETTLE:
                break
        return min(found)[3:]

    def _tree(self, rng: Rng) -> Tree:
        parents, rows = [0], [range(1)]
        while len(parents) < self.objects:
            widest = 2 + min(3 * len(rows[-1]), self.objects // 3)
            count = min(self.objects - len(parents), rng.between(max(2, 2 * widest // 3), widest))
            rows.append(range(len(parents), len(parents) + count))
            parents += sorted(rng.choice(rows[-2]) for _ in range(count))
        children: list[list[int]] = [[] for _ in parents]
        for child in range(1, self.objects):
            children[parents[child]].append(child)
        return Tree(parents, children, [row for row in rows for _ in row])

    def _walk_back(self, rng: Rng, tree: Tree) -> tuple[list[int], list[Move], set[int]]:
        """The stops, the moves, and the objects from which those moves lead to the same end.

        They are drawn from the end, and keep to wide rows, so that knowing the row is of little help. Going up brings
        walks together, so a move is drawn again if the rest would then lead many objects to the end.
        """
        widest = self.objects // 3
        narrow = max(self.objects // 8, widest - 10) if self.moves >= _MOVES_TO_NEED_EVERY_KIND else 0
        stops, moves = [rng.weighted(range(self.objects), map(len, tree.rows))], list[Move]()
        arriving = {stops[0]}
        for _ in range(self.moves):
            here, is_near_the_end = stops[0], self.moves >= 3 * _LAST_MOVES and len(moves) < _LAST_MOVES
            options = [(child, _UP) for child in tree.children[here]]
            options += [(here - move.amount, move) for move in _ALONG if here - move.amount in tree.rows[here]]
            siblings = tree.children[tree.parents[here]]
            # Naming an only child says nothing, which is a fault except near the end.
            if here and (is_near_the_end or len(siblings) > 1 or not narrow or not options):
                options.append((tree.parents[here], Move(DOWN, siblings.index(here) + 1)))
            if is_near_the_end:  # A move that few objects allow would give the end away.
                options = [option for option in options if option[1] in _WIDELY_ALLOWED] or options
            options = [option for option in options if len(tree.rows[option[0]]) > narrow] or options
            options = [option for option in options if option[0] not in stops[:4]] or options
            # A kind is likelier the longer ago it was used.
            kinds = sorted({move.kind for _, move in options})
            recent = [move.kind for move in moves[:2]]
            tried = []
            for _ in range(6):
                kind = rng.weighted(kinds, [1 if each in recent else 4 for each in kinds])
                stop, move = rng.choice([option for option in options if option[1].kind == kind])
                sources = tree.leading_to(arriving, move)
                tried.append((len(sources) + 2 * len(sources.intersection(tree.rows[stop])), stop, move, sources))
                if tried[-1][0] <= _FEW_STARTS + 1:
                    break
            _, stop, move, arriving = min(tried, key=lambda each: each[0])
            stops.insert(0, stop)
            moves.insert(0, move)
        return stops, moves, arriving


def _spoken(move: Move) -> str:
    if move.kind == ALONG:
        return f"go {abs(move.amount)} {'right' if move.amount > 0 else 'left'} along the row"
    return "go up" if move.kind == UP else f"go down to the {ordinal(move.amount)} from the left"
