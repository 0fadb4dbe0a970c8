"""Invented operators."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.invented_operators import (
    CONDITIONS,
    MODULUS,
    SYMBOLS,
    TERMS,
    Calculation,
    Definition,
    Formula,
    Tree,
    flattened,
    written,
)
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math import custom_operator
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.general.numbers import Labelled

_STRICT_OPERATIONS = 3
"""From this many, every kind of rule must change the answer."""


@dataclass(frozen=True)
class CustomOperator(Task):
    """Evaluate an expression of invented operators, which have cases and build on each other."""

    revision = 2
    grows_by = "length"
    example = "12345"
    measure_name = "operations written"
    levels = LevelTable(operators=(1, 1, 2, 2, 3, 3, 4, 4, 5, 6), operations=(1, 2, 3, 4, 6, 8, 11, 15, 21, 30))

    operators: int = knob("operators that are defined", low=1, high=len(SYMBOLS))
    operations: int = knob("operations in the expression", low=1, high=100)

    def generate(self, rng: Rng) -> Draft:
        kinds = custom_operator.kinds(self.operators, self._uses_every_case) if self._is_strict else []
        symbols = SYMBOLS[: self.operators]
        for _ in self.attempts(20_000):
            definitions = {symbol: self._definition(rng, symbols[:place]) for place, symbol in enumerate(symbols)}
            calculation = Calculation(definitions, _tree(rng, self._uses(rng, symbols)))
            value = calculation.value()
            if all(custom_operator.misread(calculation, ignored) != value for ignored in kinds):
                break
        steps: list[str] = []
        calculation.value(steps)
        lines = "\n".join(f"a {symbol} b = {definition.written()}" for symbol, definition in definitions.items())
        return Draft(
            question=(
                f"Each operator below works out its formula, and then gives the remainder after division by {MODULUS}."
                f"\n\n{lines}\n\nWhat is {written(calculation.tree)[1:-1]}?"
            ),
            identity=calculation,
            answer=str(value),
            verifier=Labelled(value),
            measure=self.operations,
            worked_steps=steps,
            facts=calculation,
        )

    def strategies(self) -> Sequence[Strategy]:
        return custom_operator.strategies(self.operators, self._uses_every_case)

    def invariant(self, identity: Calculation) -> object:
        """It holds no symbol, no order of a and b, and no case that is never used."""
        return sorted(flattened(identity.tree)[0]), identity.value()

    def disguise(self, identity: Calculation, rng: Rng) -> object:
        names = dict(zip(SYMBOLS, rng.shuffled(SYMBOLS), strict=True))

        def formula(old: Formula) -> Formula:
            return old._replace(term=names.get(old.term, old.term))

        def tree(old: Tree) -> Tree:
            return old if isinstance(old, int) else (tree(old[0]), names[old[1]], tree(old[2]))

        definitions = {
            names[symbol]: Definition(formula(first), condition, formula(second))
            for symbol, (first, condition, second) in identity.definitions.items()
        }
        return Calculation(definitions, tree(identity.tree))

    @property
    def _is_strict(self) -> bool:
        return self.operations >= _STRICT_OPERATIONS

    @property
    def _uses_every_case(self) -> bool:
        """There is room to use each operator twice. The second use of the first may be inside a definition."""
        return self._is_strict and self.operations >= 2 * self.operators - 1

    def _definition(self, rng: Rng, earlier: str) -> Definition:
        """One case of each later operator builds on an earlier one."""
        plain = list(TERMS)
        if self._uses_every_case and not earlier:
            terms = list(custom_operator.PRODUCTS.values())
        else:
            terms = [rng.choice(plain), rng.choice(earlier or plain)]
        formula, otherwise = (
            Formula(rng.between(1, 6), term, rng.between(1, 6), rng.below(10)) for term in rng.shuffled(terms)
        )
        if self.operations == 1:
            return Definition(formula, None, formula)
        return Definition(formula, rng.choice(list(CONDITIONS)), otherwise)

    def _uses(self, rng: Rng, symbols: str) -> list[str]:
        """Every operator is used, if there is room."""
        needed = symbols + symbols[1:] if self._uses_every_case else symbols[-self.operations :]
        return rng.shuffled([*needed, *(rng.choice(symbols) for _ in range(self.operations - len(needed)))])


def _tree(rng: Rng, symbols: list[str]) -> Tree:
    if not symbols:
        return rng.between(1, 12)
    root = rng.below(len(symbols))
    return _tree(rng, symbols[:root]), symbols[root], _tree(rng, symbols[root + 1 :])
