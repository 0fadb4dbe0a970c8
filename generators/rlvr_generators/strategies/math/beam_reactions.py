"""The reactions of a beam, worked out with one kind of fact left out."""

from rlvr_generators.math.beams import Beam, Force, Spread
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions


def _answer(beam: Beam) -> str:
    return "A = {}, B = {}".format(*beam.reactions())


def _cut(spread: Spread, beam: Beam) -> Spread:
    start, end = (min(max(x, beam.pin), beam.roller) for x in (spread.start, spread.end))
    return spread._replace(start=start, end=end)


def _ignoring(beam: Beam, kind: str, rng: Rng) -> str:
    forces, spreads, couples = beam.forces, beam.spreads, beam.couples
    between = [force for force in forces if beam.pin < force.at < beam.roller]
    simpler = {
        "where the pin stands": beam._replace(pin=0),
        "where the roller stands": beam._replace(roller=beam.length),
        "the forces on the overhangs": beam._replace(forces=between),
        "the forces between the supports": beam._replace(forces=[force for force in forces if force not in between]),
        "which side of the pin a force is on": beam._replace(
            forces=[Force(size, beam.pin + abs(at - beam.pin)) for size, at in forces]
        ),
        "one force": beam._replace(forces=rng.sample(forces, len(forces) - 1)),
        "the spread loads": beam._replace(spreads=[]),
        "the spread loads beyond the supports": beam._replace(spreads=[_cut(spread, beam) for spread in spreads]),
        "how a load varies": beam._replace(spreads=[spread._replace(last=spread.first) for spread in spreads]),
        "the couples": beam._replace(couples=[]),
        "which way a couple turns": beam._replace(couples=[abs(size) for size in couples]),
    }
    return _answer(simpler[kind])


def _share_equally(beam: Beam, rng: Rng) -> str:
    half = beam.totals()[0] / 2
    return f"A = {half}, B = {half}"


def strategies(overhang: bool, spread_loads: int, couples: int) -> list[Strategy]:
    kinds = ["one force"]
    if overhang:
        kinds += ["where the pin stands", "where the roller stands"]
        kinds += [
            "the forces on the overhangs",
            "the forces between the supports",
            "which side of the pin a force is on",
        ]
    if spread_loads:
        kinds.append("the spread loads")
    if spread_loads and overhang:
        kinds.append("the spread loads beyond the supports")
    if spread_loads > 1:
        kinds.append("how a load varies")
    if couples:
        kinds += ["the couples", "which way a couple turns"]
    return [*omissions(_ignoring, *kinds), Strategy("half of the weight on each support", "surface", _share_equally)]
