"""Edit a collection of objects, then count."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import joined, listed, numbered, spaced
from rlvr_verifiers.general.numbers import Labelled

_VALUES = [row.split() for row in ("small medium large", "red green blue white", "glass metal wooden")]
_VALUES.append(["cubes", "balls", "rings", "cones"])
Kind = tuple[str, ...]
Stock = Counter[Kind]


class Edit(NamedTuple):
    text: str
    apply: Callable[[Stock], Stock]
    only_adds: bool = False


@dataclass(frozen=True)
class ObjectProperties(Task):
    """Apply edits to a collection of objects with several properties, and count some of the result."""

    example = "12345"
    measure_name = "groups times edits"
    levels = LevelTable(groups=(2, 3, 4, 6, 8, 10, 13, 17, 22, 30), edits=(1, 2, 3, 4, 6, 8, 11, 15, 20, 28))

    groups: int = knob("groups of like objects at the start", low=2, high=100)
    edits: int = knob("edits", low=1, high=60)

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            start = {kind: rng.between(2, 30) for kind in sorted(rng.sample(list(product(*_VALUES)), self.groups))}
            stock, edits, steps = Counter(start), list[Edit](), []
            for _ in range(self.edits):
                edits.append(_edit(rng, stock))
                stock = edits[-1].apply(stock)
                steps.append(f"Now there are {listed(f'{count} {spaced(kind)}' for kind, count in stock.items())}.")
            name, fits = _some(rng, stock)
            total = _count(stock, [], fits)
            skimmed = [[], edits[-1:], [edit for edit in edits if edit.only_adds]] if self.edits > 2 else [[]]
            if str(total) != self.example and all(_count(Counter(start), some, fits) != total for some in skimmed):
                break
        texts = [edit.text for edit in edits]
        return Draft(
            question=(
                f"A box holds {joined(f'{count} {spaced(kind)}' for kind, count in rng.shuffled(start.items()))}. "
                "Each object has one size, color, material and shape. Apply these edits in order. An edit changes "
                f"only what it names.\n\n{numbered(texts)}\n\nHow many {name} are in the box at the end?"
            ),
            identity=(list(start.items()), texts, name),
            answer=str(total),
            verifier=Labelled(total, words=[*name.split(), "objects"]),
            measure=self.groups * self.edits,
            worked_steps=steps,
        )


def _count(stock: Stock, edits: Iterable[Edit], fits: Callable[[Kind], bool]) -> int:
    for edit in edits:
        stock = edit.apply(stock)
    return sum(count for kind, count in stock.items() if fits(kind))


def _some(rng: Rng, stock: Stock) -> tuple[str, Callable[[Kind], bool]]:
    """A description that fits something, and its test."""
    model, chosen = rng.choice(list(stock)), sorted(rng.sample(range(len(_VALUES)), rng.between(1, 2)))
    values = [model[index] for index in chosen]
    return spaced(values + ["objects"] * (chosen[-1] != len(_VALUES) - 1)), set(values).issubset


def _edit(rng: Rng, stock: Stock) -> Edit:
    name, fits = _some(rng, stock)
    kinds = list(filter(fits, stock))
    action, index = rng.weighted(("change", "copy", "remove", "add"), (5, 1, 1, 2)), rng.below(len(_VALUES))

    def rest(stock: Stock) -> Stock:
        return Counter({kind: count for kind, count in stock.items() if not fits(kind)})

    if action == "remove" and len(stock) > 2 * len(kinds):
        return Edit(f"Take out all {name}.", rest)
    if action in ("add", "remove"):
        kind, count = tuple(map(rng.choice, _VALUES)), rng.between(2, 30)
        return Edit(f"Put in {count} {spaced(kind)}.", lambda stock: stock + Counter({kind: count}), only_adds=True)
    value = rng.choice([each for each in _VALUES[index] if each != kinds[0][index]])

    def changed(stock: Stock) -> Stock:
        result = Stock()
        for kind in filter(fits, stock):
            result[*kind[:index], value, *kind[index + 1 :]] += stock[kind]
        return result

    if action == "copy":
        text = f"Put in one copy of each of the {name}, but make the copies {value}."
        return Edit(text, lambda stock: stock + changed(stock))
    return Edit(f"Make all {name} {value}.", lambda stock: rest(stock) + changed(stock))
