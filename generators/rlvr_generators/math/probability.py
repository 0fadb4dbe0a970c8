"""Probability."""

from dataclasses import dataclass
from fractions import Fraction

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.chances import Bayes, Dice, Events, Urn, Walk
from rlvr_generators.math.forms import form_knob
from rlvr_generators.math.instances import Draw, InstancesTask, forms_of
from rlvr_generators.rng import Rng

_STRICT_SIZE = 3


def _chance(rng: Rng, size: int) -> Fraction:
    parts = rng.between(2, 6 + size)
    return Fraction(rng.between(1, parts - 1), parts)


def _dice(rng: Rng, size: int) -> Dice:
    sides = sorted(rng.between(3, 10 + size) for _ in range(2 + size // 3))
    low, high = sorted(rng.sample(range(len(sides) + 1, sum(sides)), 2))
    return Dice(sides, low, high)


def _urn(rng: Rng, size: int) -> Urn | None:
    counts = [rng.between(2, 9 + size) for _ in range(2 + size // 3)]
    draws = rng.between(2 + size // 3, 3 + size)
    urn = Urn(counts, draws, rng.between(1, min(counts[0], draws)), rng.below(min(counts[1], draws)))
    return urn if 0 < urn.solved()[0] < 1 else None


def _events(rng: Rng, size: int) -> Events:
    chances = sorted(_chance(rng, size) for _ in range(2 + size // 2 + size // 4))
    return Events(chances, rng.choice(("exactly", "at least", "at most")), rng.between(1, len(chances) - 1))


def _bayes(rng: Rng, size: int) -> Bayes:
    coins = sorted((rng.between(1, 6), _chance(rng, size)) for _ in range(2 + size // 4))
    most_tails = size // 2 + (size >= _STRICT_SIZE)
    return Bayes(coins, rng.between(1, 1 + size // 2), rng.between(0, most_tails), rng.below(len(coins)))


def _walk(rng: Rng, size: int) -> Walk:
    ups = [_chance(rng, size) for _ in range(2 + size // 2)]
    return Walk(ups, rng.between(1, len(ups)))


_DRAWS: dict[str, Draw] = {"dice": _dice, "urn": _urn, "events": _events, "bayes": _bayes, "walk": _walk}


@dataclass(frozen=True)
class Probability(InstancesTask):
    """Exact probabilities for dice, urns, independent events, Bayes' rule and random walks."""

    revision = 2
    grows_by = "length"
    example = "7/3"
    measure_name = "size, which sets the dice, draws and events"
    levels = LevelTable(size=(1, 2, 3, 4, 5, 6, 8, 10, 12, 15))
    forms = forms_of(_DRAWS, _STRICT_SIZE)
    request = " Give the exact value, as a fraction."

    size: int = knob("grows the number of dice, draws and events", low=1, high=24)
    form: str = form_knob(_DRAWS)
