"""Functions of x as trees, and the rules that differentiate them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rlvr_generators.math import polynomials

# Each rule is a function of u and v, and its derivative. Every function is smooth on the whole line.
RULES = {
    "sine": ("\\sin(<u>)", "\\cos(<u>) (<du>)"),
    "cosine": ("\\cos(<u>)", "-\\sin(<u>) (<du>)"),
    "arctangent": ("\\arctan(<u>)", "\\frac{<du>}{1 + (<u>)^{2}}"),
    "logarithm": ("\\ln((<u>)^{2} + <c>)", "\\frac{2 (<u>) (<du>)}{(<u>)^{2} + <c>}"),
    "root": ("\\sqrt{(<u>)^{2} + <c>}", "\\frac{(<u>) (<du>)}{\\sqrt{(<u>)^{2} + <c>}}"),
    "exponential": ("e^{<u>}", "e^{<u>} (<du>)"),
    "cube": ("(<u>)^{3}", "3 (<u>)^{2} (<du>)"),
    "sum": ("<u> + <c> (<v>)", "<du> + <c> (<dv>)"),
    "product": ("(<u>) (<v>)", "(<du>) (<v>) + (<u>) (<dv>)"),
    "quotient": (
        "\\frac{<u>}{(<v>)^{2} + <c>}",
        "\\frac{(<du>) ((<v>)^{2} + <c>) - 2 (<u>) (<v>) (<dv>)}{((<v>)^{2} + <c>)^{2}}",
    ),
}
JOINS = ("sum", "product", "quotient")


class Function(NamedTuple):
    rule: str
    """One of `RULES`, or "polynomial"."""
    numbers: list[int]
    """A polynomial's coefficients, or the constant of a rule that has one."""
    parts: tuple["Function", ...] = ()

    def walk(self) -> Iterator["Function"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def differentiated(function: Function, wrong_rules: Mapping[str, str]) -> list[tuple[str, str]]:
    """The text of each part and of its derivative, innermost first, so that the last pair is the function's own."""
    if not function.parts:
        return [(polynomials.written(function.numbers), polynomials.written(polynomials.derivative(function.numbers)))]
    steps, texts = [], dict(zip("c", map(str, function.numbers), strict=False))
    for name, part in zip("uv", function.parts, strict=False):
        steps += differentiated(part, wrong_rules)
        texts[name], texts[f"d{name}"] = steps[-1]
    shown, rule = RULES[function.rule]
    text, derivative = (
        re.sub(r"<(\w+)>", lambda name: texts[name[1]], form) for form in (shown, wrong_rules.get(function.rule, rule))
    )
    return [*steps, (text, derivative.replace("+ -", "- "))]
