"""Walk through a tree of objects."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt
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

_MOVES_TO_NEED_EVERY_KIND, _TRIES = 5, 40
_MOVES_TRIED = 900
"""A very long walk in a small tree forgets its start however it is drawn, so it gets fewer tries."""


@dataclass(frozen=True)
class SpatialTree(Task):
    """Piece a tree of objects together from prose, and walk up, down and across it."""

    revision = 2
    grows_by = "length"
    example = "thing"
    measure_name = "objects plus moves"
    levels = LevelTable(objects=(8, 12, 24, 27, 30, 34, 40, 48, 62, 85), moves=(2, 3, 5, 6, 8, 10, 14, 19, 26, 36))

    objects: int = knob("objects in the tree", low=4, high=len(THINGS))
    moves: int = knob("moves of the walk", low=1, high=200)

    def generate(self, rng: Rng) -> Draft:
        for attempt in range(min(_TRIES, _MOVES_TRIED // self.moves)):
            tree = self._tree(rng)
            stops, moves, starts = self._walk_back(rng, tree)
            if self.moves < _MOVES_TO_NEED_EVERY_KIND:
                break
            needs_its_start = starts <= self._few_starts + attempt * max(10, self.moves) // 60
            if needs_its_start and stops[-1] not in careless_ends(Walk(tree, stops[0], moves)).values():
                break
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

    @property
    def _few_starts(self) -> int:
        return 4 + self.objects // 60

    def _tree(self, rng: Rng) -> Tree:
        parents, rows = [0], [range(1)]
        while len(parents) < self.objects:
            widest = 2 + min(2 * len(rows[-1]), isqrt(self.objects) + 2)
            count = min(self.objects - len(parents), rng.between(max(2, widest // 2), widest))
            rows.append(range(len(parents), len(parents) + count))
            parents += sorted(rng.choice(rows[-2]) for _ in range(count))
        children: list[list[int]] = [[] for _ in parents]
        for child in range(1, self.objects):
            children[parents[child]].append(child)
        return Tree(parents, children, [row for row in rows for _ in row])

    def _walk_back(self, rng: Rng, tree: Tree) -> tuple[list[int], list[Move], int]:
        """The stops, the moves, and from how many objects those moves lead to the same end.

        They are drawn from the end, so that no object is a likelier end than another. Going up brings walks together,
        so a move is drawn again if the rest would then lead many objects to the end.
        """
        stops, moves = [rng.below(self.objects)], list[Move]()
        arriving = {stops[0]}
        for _ in range(self.moves):
            here = stops[0]
            options = [(child, Move(UP)) for child in tree.children[here]]
            options += [
                (here - gap, Move(ALONG, gap)) for gap in (-3, -2, -1, 1, 2, 3) if here - gap in tree.rows[here]
            ]
            if here:
                options.append((tree.parents[here], Move(DOWN, tree.children[tree.parents[here]].index(here) + 1)))
            options = [option for option in options if option[0] not in stops[:4]] or options
            # A kind is likelier the longer ago it was used.
            kinds = sorted({move.kind for _, move in options})
            recent = [move.kind for move in moves[:2]]
            near = {n for node in arriving for n in (tree.parents[node], *tree.children[node], *tree.rows[node])}
            for _ in range(6):
                kind = rng.weighted(kinds, [1 if each in recent else 4 for each in kinds])
                stop, move = rng.choice([option for option in options if option[1].kind == kind])
                sources = {node for node in near if tree.walked(node, [move]) in arriving}
                if len(sources) <= self._few_starts:
                    break
            arriving = sources
            stops.insert(0, stop)
            moves.insert(0, move)
        return stops, moves, len(arriving)


def _spoken(move: Move) -> str:
    if move.kind == ALONG:
        return f"go {abs(move.amount)} {'right' if move.amount > 0 else 'left'} along the row"
    return "go up" if move.kind == UP else f"go down to the {ordinal(move.amount)} from the left"
