"""Differentiation."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.differentiation import JOINS, RULES, Function, differentiated
from rlvr_generators.math.polynomials import mirrored, random_polynomial
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.derivative import STRATEGIES
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.math.calculus import FunctionOfX

_CHAINS = ("sine", "cosine", "arctangent", "logarithm", "root")
_STEEP_CHAINS = ("exponential", "cube")
"""Only of a polynomial, which keeps values small enough to compare."""


@dataclass(frozen=True)
class Derivative(Task):
    """Differentiate a function built by sums, products, quotients and chains. Any equal form is accepted."""

    revision = 2
    measure_name = "rules to apply, beyond the power rule"
    grows_by = "length"
    levels = LevelTable(rules=(0, 1, 3, 4, 5, 6, 7, 8, 9, 11), degree=(3, 1, 2, 2, 2, 2, 2, 2, 2, 2))

    rules: int = knob("sums, products, quotients and chains; from 3, each of the last three is there", low=0, high=12)
    degree: int = knob("of the polynomials inside, at most", low=1, high=3)

    def generate(self, rng: Rng) -> Draft:
        function = self._built(rng, self.rules, self._joins(rng))
        *steps, (text, derivative) = differentiated(function, {})
        return Draft(
            question=f"Differentiate with respect to x. The result need not be simplified.\n\n$${text}$$",
            identity=function,
            answer=derivative,
            verifier=FunctionOfX(derivative),
            measure=self.rules,
            worked_steps=[f"The derivative of {part} is {result}." for part, result in steps],
            facts=function,
        )

    def _joins(self, rng: Rng) -> list[str]:
        """The rules with two parts. The others are chains, of which many would make the derivative too long."""
        if self.rules < 3:
            return [rng.choice(JOINS) for _ in range(self.rules) if rng.chance(0.35)]
        count = rng.between(max(2, self.rules // 2), max(2, 2 * self.rules // 3))
        return rng.shuffled(["product", "quotient", *(rng.choice(JOINS) for _ in range(count - 2))])

    def _built(self, rng: Rng, rules: int, joins: list[str]) -> Function:
        """A function of that many rules, among which are all the `joins`."""
        if not rules:
            degree = rng.between(1 if self.rules else 2, max(2, self.degree))
            return Function("polynomial", random_polynomial(rng, degree))
        parts: tuple[Function, ...]
        if joins and (rules > 3 or rng.below(rules) < len(joins)):
            rule, *others = joins
            on_left = rng.between((rules - 1) // 3, (rules - 1) // 2)
            cut = sum(place < on_left for place in rng.sample(range(rules - 1), len(others)))
            parts = self._built(rng, on_left, others[:cut]), self._built(rng, rules - 1 - on_left, others[cut:])
        else:
            rule = rng.choice((*_CHAINS, *_STEEP_CHAINS) if rules == 1 else _CHAINS)
            parts = (self._built(rng, rules - 1, joins),)
        return Function(rule, [rng.between(2, 9)] if "<c>" in RULES[rule][0] else [], parts)

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Function) -> object:
        """Without the order of the parts, their signs, or constant terms, which do not matter in a sum."""
        return sorted(
            (part.rule, list(map(abs, part.numbers if part.parts else part.numbers[1:]))) for part in identity.walk()
        )

    def disguise(self, identity: Function, rng: Rng) -> Function:
        """With -x for x, and the factors of each product in a random order."""
        if not identity.parts:
            return identity._replace(numbers=mirrored(identity.numbers))
        parts = rng.shuffled(identity.parts) if identity.rule == "product" else identity.parts
        return identity._replace(parts=tuple(self.disguise(part, rng) for part in parts))
