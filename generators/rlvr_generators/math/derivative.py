"""Differentiation."""

import re
from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math import polynomials
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.math.calculus import FunctionOfX

# Each rule is a function of u and v, and its derivative. Every function is smooth on the whole line.
_CHAINS = (
    ("\\sin(<u>)", "\\cos(<u>) (<du>)"),
    ("\\cos(<u>)", "-\\sin(<u>) (<du>)"),
    ("\\arctan(<u>)", "\\frac{<du>}{1 + (<u>)^{2}}"),
    ("\\ln((<u>)^{2} + <c>)", "\\frac{2 (<u>) (<du>)}{(<u>)^{2} + <c>}"),
    ("\\sqrt{(<u>)^{2} + <c>}", "\\frac{(<u>) (<du>)}{\\sqrt{(<u>)^{2} + <c>}}"),
)
# Only of a polynomial, which keeps values small enough to compare.
_STEEP = (("e^{<u>}", "e^{<u>} (<du>)"), ("(<u>)^{3}", "3 (<u>)^{2} (<du>)"))
_JOINS = (
    ("<u> + <c> (<v>)", "<du> + <c> (<dv>)"),
    ("(<u>) (<v>)", "(<du>) (<v>) + (<u>) (<dv>)"),
    ("\\frac{<u>}{(<v>)^{2} + <c>}", "\\frac{(<du>) ((<v>)^{2} + <c>) - 2 (<u>) (<v>) (<dv>)}{((<v>)^{2} + <c>)^{2}}"),
)


@dataclass(frozen=True)
class Derivative(Task):
    """Differentiate a function built by sums, products, quotients and chains. Any equal form is accepted."""

    measure_name = "rules to apply, beyond the power rule"
    levels = LevelTable(rules=(0, 1, 2, 3, 4, 5, 6, 7, 9, 11), degree=(3, 1, 2, 2, 2, 2, 2, 2, 2, 2))

    rules: int = knob("sums, products, quotients and chains", low=0, high=12)
    degree: int = knob("of the polynomials inside, at most", low=1, high=3)

    def generate(self, rng: Rng) -> Draft:
        steps: list[str] = []
        function, derivative = self._built(rng, self.rules, steps)
        return Draft(
            question=f"Differentiate with respect to x. The result need not be simplified.\n\n$${function}$$",
            identity=function,
            answer=derivative,
            verifier=FunctionOfX(derivative),
            measure=self.rules,
            worked_steps=steps[:-1],
        )

    def _built(self, rng: Rng, rules: int, steps: list[str]) -> tuple[str, str]:
        if not rules:
            inner = polynomials.random_polynomial(rng, rng.between(1 if self.rules else 2, max(2, self.degree)), 9)
            pair = polynomials.written(inner), polynomials.written(polynomials.derivative(inner))
        else:
            # Long chains would give derivatives too long to write down.
            joins = rules > 3 or rng.chance(0.35)
            on_left = rng.between((rules - 1) // 3, (rules - 1) // 2) if joins else rules - 1
            parts = dict(zip(("u", "du"), self._built(rng, on_left, steps), strict=True), c=str(rng.between(2, 9)))
            if joins:
                parts |= zip(("v", "dv"), self._built(rng, rules - 1 - on_left, steps), strict=True)
            rule = rng.choice(_JOINS if joins else (*_CHAINS, *_STEEP * (rules == 1)))
            function, derivative = (re.sub(r"<(\w+)>", lambda name: parts[name[1]], form) for form in rule)
            pair = function, derivative.replace("+ -", "- ")
        steps.append(f"The derivative of {pair[0]} is {pair[1]}.")
        return pair
