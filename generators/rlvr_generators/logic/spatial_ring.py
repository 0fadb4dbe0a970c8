"""Walk round a ring of objects."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.logic.dealing import dealt
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.spatial_ring import STRATEGIES, Walk
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import THINGS
from rlvr_generators.wording import listed, spaced, wording_rng
from rlvr_verifiers.general.text import Name


@dataclass(frozen=True)
class SpatialRing(Task):
    """Piece a ring of objects together from their offsets, and walk round it."""

    revision = 2
    grows_by = "length"
    example = "thing"
    measure_name = "objects plus moves"
    levels = LevelTable(
        objects=(7, 8, 15, 17, 20, 24, 29, 36, 50, 75),
        moves=(2, 3, 3, 4, 6, 8, 11, 15, 20, 30),
        reach=(1, 1, 2, 2, 3, 4, 5, 7, 9, 12),
    )

    objects: int = knob("objects in the ring", low=4, high=len(THINGS))
    moves: int = knob("moves of the walk", low=1, high=200)
    reach: int = knob("places that one fact spans, at most", low=1, high=20)

    def generate(self, rng: Rng) -> Draft:
        size, facts = self.objects, self._facts(rng)
        end = rng.below(size)  # It is drawn first, so that how often an object is named says nothing.
        routes = _routes(facts, end)
        longest = max(route.facts for route in routes.values())
        start = rng.choice([place for place in range(size) if 5 * routes[place].facts >= 3 * longest])
        moves = self._moves(rng, -routes[start].offset)
        words = wording_rng(identity := (sorted(facts), start, moves))
        names = words.sample(THINGS, size)
        shown = [(names[one], offset, names[other]) for one, offset, other in words.shuffled(identity[0])]
        lines = (f"The {one} is {_places(offset)} from the {other}." for one, offset, other in shown)
        stops = [names[place % size] for place in accumulate(moves, initial=start)]
        return Draft(
            question=(
                f"A ring has {size} places, with one object in each. {spaced(lines)}\n\nYou start at the {stops[0]}. "
                f"You walk {', then '.join(map(_places, moves))}. Which object are you at now?"
            ),
            identity=identity,
            answer=stops[-1],
            verifier=Name(stops[-1]),
            measure=size + self.moves,
            worked_steps=[
                f"Clockwise, the ring is: {listed(names)}.",
                *(f"You reach the {stop}." for stop in stops[1:]),
            ],
            facts=Walk(size, shown, stops[0], moves),
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """Places count from the start, in either direction. The moves may come in any order."""
        facts, start, moves = identity
        size = len(facts) + 1
        return min(
            (
                sorted(sorted([way * (one - start) % size, way * (other - start) % size]) for one, _, other in facts),
                sorted(way * move for move in moves),
            )
            for way in (1, -1)
        )

    def disguise(self, identity: Any, rng: Rng) -> object:
        facts, start, moves = identity
        size, way = len(facts) + 1, rng.choice((1, -1))
        turn = rng.below(size)
        new = [(way * place + turn) % size for place in range(size)]
        reversed_facts = [(new[other], -way * offset, new[one]) for one, offset, other in facts]
        return rng.shuffled(reversed_facts), new[start], rng.shuffled(way * move for move in moves)

    def _facts(self, rng: Rng) -> list[tuple[int, int, int]]:
        """Each object is tied to the latest one that has a free place in reach, which makes long chains."""
        size, reach = self.objects, min(self.reach, self.objects - 1)
        placed, chain, facts = {0}, [0], []
        while len(placed) < size:
            known = chain[-1]
            if not (
                offsets := [offset for offset in range(-reach, reach + 1) if (known + offset) % size not in placed]
            ):
                chain.pop()
                continue
            offset = rng.choice(offsets)
            chain.append(new := (known + offset) % size)
            placed.add(new)
            facts.append((new, offset, known) if rng.chance(0.5) else (known, -offset, new))
        return facts

    def _moves(self, rng: Rng, offset: int) -> list[int]:
        """They lead to the offset, and none is a whole turn.

        From three moves both directions occur. Unless the facts only tie neighbours, the moves add up to the offset
        and some whole turns, so that taking the ring for a line fails.
        """
        size = self.objects
        lengths = [length for length in range(1, size + 4) if length % size]
        while True:
            *ways, last_way = dealt(rng, (1, 1, -1, -1), self.moves)
            moves = [way * rng.choice(lengths) for way in ways]
            if last := last_way * (offset - sum(moves)) % size:
                moves.append(last_way * rng.choice(range(last, size + 4, size)))
                if sum(moves) != offset or self.reach == 1 or self.moves < 3:
                    return rng.shuffled(moves)


class _Route(NamedTuple):
    facts: int
    offset: int
    """What those facts add up to, whole turns included."""


def _routes(facts: Sequence[tuple[int, int, int]], origin: int) -> dict[int, _Route]:
    """From the origin to each place."""
    neighbours: dict[int, list[tuple[int, int]]] = {}
    for one, offset, other in facts:
        neighbours.setdefault(one, []).append((other, -offset))
        neighbours.setdefault(other, []).append((one, offset))
    routes, waiting = {origin: _Route(0, 0)}, [origin]
    for here in waiting:
        for place, offset in neighbours[here]:
            if place not in routes:
                routes[place] = _Route(routes[here].facts + 1, routes[here].offset + offset)
                waiting.append(place)
    return routes


def _places(offset: int) -> str:
    return f"{abs(offset)} place{'s' * (abs(offset) > 1)} {'clockwise' if offset > 0 else 'counterclockwise'}"
