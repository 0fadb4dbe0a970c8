"""Conversions that misread the definitions or the unit."""

from math import prod
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

_SI = ("m", "kg", "s")


class Definition(NamedTuple):
    """One of the `unit` is `factor` of the `other`."""

    unit: str
    factor: str
    other: str


class Conversion(NamedTuple):
    definitions: list[Definition]
    amount: str
    powers: dict[str, int]
    """Of each given unit."""


def _paths(definitions: list[Definition]) -> dict[str, list[tuple[float, int]]]:
    """For each unit, the factors that lead to it from an SI unit, each with 1 to multiply or -1 to divide."""
    paths: dict[str, list[tuple[float, int]]] = {unit: [] for unit in _SI}
    for _ in definitions:
        for unit, factor, other in definitions:
            if other in paths and unit not in paths:
                paths[unit] = [*paths[other], (float(factor), 1)]
            elif unit in paths and other not in paths:
                paths[other] = [*paths[unit], (float(factor), -1)]
    return paths


def _ignoring(conversion: Conversion, kind: str, rng: Rng) -> str:
    paths, value = _paths(conversion.definitions), float(conversion.amount)
    for unit, power in conversion.powers.items():
        path = paths[unit]
        paths_misread = {
            "the directions, and multiply": [(factor, 1) for factor, _ in path],
            "the directions, and divide": [path[0], *((factor, -1) for factor, _ in path[1:])],
            "the directions, and guess": [path[0], *((factor, rng.choice((1, -1))) for factor, _ in path[1:])],
            "the directions, and alternate": [
                path[0],
                *((factor, (-1) ** place) for place, (factor, _) in enumerate(path[1:])),
            ],
            "the invented units": path[:1],
            "the real units": path[1:],
        }
        powers_misread = {"the exponents": power // abs(power), "the division": abs(power)}
        worth = prod(factor**way for factor, way in paths_misread.get(kind, path))
        value *= worth ** powers_misread.get(kind, power)
    return f"{value:.6g}"


def _use_every_definition(conversion: Conversion, rng: Rng) -> str:
    paths = _paths(conversion.definitions)
    worth = prod(path[-1][0] ** path[-1][1] for path in paths.values() if path)
    return f"{float(conversion.amount) * worth ** next(iter(conversion.powers.values())):.6g}"


def strategies(has_division: bool) -> list[Strategy]:
    kinds = [f"the directions, and {way}" for way in ("multiply", "divide", "guess", "alternate")]
    kinds += ["the invented units", "the real units", "the exponents", *(["the division"] if has_division else [])]
    return [*omissions(_ignoring, *kinds), Strategy("use every definition", "surface", _use_every_definition)]
