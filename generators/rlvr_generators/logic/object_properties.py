"""Edit a collection of objects, then count."""

from collections import Counter
from dataclasses import dataclass
from itertools import product

from rlvr_generators.knobs import knob
from rlvr_generators.levels import TabledTask
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.wording import joined, listed, numbered, spaced
from rlvr_verifiers.general.number import Number

_VALUES = [row.split() for row in ("small medium large", "red green blue white", "glass metal wooden")]
_VALUES.append(["cubes", "balls", "rings", "cones"])
Kind = tuple[str, ...]


@dataclass(frozen=True)
class ObjectProperties(TabledTask):
    """Apply edits to a collection of objects with several properties, and count some of the result."""

    example = "12345"
    measure_name = "groups times edits"
    levels = ((2, 1), (3, 2), (4, 3), (6, 4), (8, 6), (10, 8), (13, 11), (17, 15), (22, 20), (30, 28))

    groups: int = knob("groups of like objects at the start", low=2, high=100)
    edits: int = knob("edits", low=1, high=60)

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            start = {kind: rng.between(2, 30) for kind in sorted(rng.sample(list(product(*_VALUES)), self.groups))}
            stock, edits, steps = Counter(start), [], []
            for _ in range(self.edits):
                text, stock = _edit(rng, stock)
                edits.append(text)
                steps.append(f"Now there are {listed(f'{count} {spaced(kind)}' for kind, count in stock.items())}.")
            name, kinds = _some(rng, stock, rng.between(1, 2))
            total = sum(stock[kind] for kind in kinds)
            if str(total) != self.example and {k: stock[k] for k in kinds} != {k: start.get(k) for k in kinds}:
                break
        return Draft(
            question=(
                f"A box holds {joined(f'{count} {spaced(kind)}' for kind, count in rng.shuffled(start.items()))}. "
                "Each object has one size, color, material and shape. Apply these edits in order. An edit changes "
                f"only what it names.\n\n{numbered(edits)}\n\nHow many {name} are in the box at the end?"
            ),
            identity=(list(start.items()), edits, name),
            answer=str(total),
            verifier=Number(total),
            measure=self.groups * self.edits,
            worked_steps=steps,
        )


def _some(rng: Rng, stock: Counter[Kind], properties: int) -> tuple[str, list[Kind]]:
    """A description that fits something, and the kinds that it fits."""
    model, chosen = rng.choice(list(stock)), sorted(rng.sample(range(len(_VALUES)), properties))
    name = spaced([model[index] for index in chosen] + ["objects"] * (chosen[-1] != len(_VALUES) - 1))
    return name, [kind for kind in stock if all(kind[index] == model[index] for index in chosen)]


def _edit(rng: Rng, stock: Counter[Kind]) -> tuple[str, Counter[Kind]]:
    name, kinds = _some(rng, stock, rng.between(1, 2))
    action, index = rng.weighted(("change", "copy", "remove", "add"), (5, 1, 1, 2)), rng.below(len(_VALUES))
    rest = Counter({kind: count for kind, count in stock.items() if kind not in kinds})
    if action == "remove" and len(rest) > len(kinds):
        return f"Take out all {name}.", rest
    if action in ("add", "remove"):
        kind, count = tuple(map(rng.choice, _VALUES)), rng.between(2, 30)
        return f"Put in {count} {spaced(kind)}.", stock + Counter({kind: count})
    value, changed = rng.choice([each for each in _VALUES[index] if each != kinds[0][index]]), Counter[Kind]()
    for kind in kinds:
        changed[*kind[:index], value, *kind[index + 1 :]] += stock[kind]
    if action == "copy":
        return f"Put in one copy of each of the {name}, but make the copies {value}.", stock + changed
    return f"Make all {name} {value}.", rest + changed
