"""Walk through a tree of objects."""

from dataclasses import dataclass
from math import isqrt

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import THINGS
from rlvr_generators.wording import listed, ordinal, wording_rng
from rlvr_verifiers.general.text import Name


@dataclass(frozen=True)
class SpatialTree(Task):
    """Piece a tree of objects together from prose, and walk up, down and across it."""

    example = "thing"
    measure_name = "objects plus moves"
    levels = LevelTable(objects=(7, 12, 24, 27, 30, 34, 40, 48, 62, 85), moves=(2, 3, 4, 5, 7, 10, 14, 19, 26, 36))

    objects: int = knob("objects in the tree", low=4, high=len(THINGS))
    moves: int = knob("moves of the walk", low=1, high=200)

    def generate(self, rng: Rng) -> Draft:
        # Nodes are numbered row by row from the left, which gives each tree one numbering.
        parents, rows = [-1], [[0]]
        while len(parents) < self.objects:
            count = min(
                self.objects - len(parents), rng.between(2, 2 + min(2 * len(rows[-1]), isqrt(self.objects) + 2))
            )
            rows.append(list(range(len(parents), len(parents) + count)))
            parents += sorted(rng.choice(rows[-2]) for _ in range(count))
        children = [[child for child, parent in enumerate(parents) if parent == node] for node in range(self.objects)]
        stops, moves = [rng.below(self.objects)], []
        for _ in range(self.moves):
            row = next(row for row in rows if stops[-1] in row)
            options = [("go up", parents[stops[-1]])] * 2 * bool(stops[-1])
            options += [(f"go down to the {ordinal(n)} from the left", c) for n, c in enumerate(children[stops[-1]], 1)]
            options += [
                (f"go {abs(gap)} {'right' if gap > 0 else 'left'} along the row", stops[-1] + gap)
                for gap in (-3, -2, -1, 1, 2, 3)
                if stops[-1] + gap in row
            ]
            move, stop = rng.choice([option for option in options if option[1] not in stops[-3:]] or options)
            moves.append(move)
            stops.append(stop)
        words = wording_rng(identity := (parents, stops[0], moves))
        names = words.sample(THINGS, self.objects)
        facts = [
            f"Directly under the {names[node]}, from left to right: {listed(names[child] for child in own)}."
            for node, own in enumerate(children)
            if own
        ]
        return Draft(
            question=(
                "Objects hang in a tree, drawn with no crossing branches. A row is all the objects that hang equally "
                "deep, whatever they hang from. Going up leads to the object that yours hangs from, and going down to "
                "one directly under yours.\n\n" + "\n".join(words.shuffled(facts)) + "\n\n"
                f"You start at the {names[stops[0]]}. You {', then '.join(moves)}. Which object are you at now?"
            ),
            identity=identity,
            answer=names[stops[-1]],
            verifier=Name(names[stops[-1]]),
            measure=self.objects + self.moves,
            worked_steps=[f"You {move}, to the {names[stop]}." for move, stop in zip(moves, stops[1:], strict=True)],
        )
