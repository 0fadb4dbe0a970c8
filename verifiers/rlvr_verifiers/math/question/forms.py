"""The forms that a question may ask for.

Each measures how far a value is from the form. An answer may be as far as the gold is, so the gold always passes, and a
word that only looks like a request costs nothing.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from rlvr_verifiers.math.nodes import Node, is_plain, variables, walk
from rlvr_verifiers.math.question.shapes import (
    MINUS,
    Value,
    content,
    degree,
    denominators,
    exponent_of,
    factors,
    is_numeric,
    shaped,
    terms,
)
from rlvr_verifiers.math.question.simplicity import is_as_simple
from rlvr_verifiers.math.question.text import Question
from rlvr_verifiers.verdict import Wrong


class Form(NamedTuple):
    name: str
    """Completes "The question asks for"."""
    cues: tuple[str, ...]
    request: re.Pattern[str]
    distance: Callable[[Value], int]


def _is_decimal(node: Node) -> bool:
    return node.kind == "number" and node.name not in ("fraction", "mixed")


def _has_decimals(value: Value) -> bool:
    return any(
        part.kind == "percent" or (_is_decimal(part) and part.number.denominator > 1 and part.name != "root")
        for part in walk(value.written)
    )


def _not_a_fraction(value: Value) -> bool:
    return _has_decimals(value) or value.written.kind in ("sum", "ratio")


def _not_a_common_fraction(value: Value) -> bool:
    return _not_a_fraction(value) or value.written.name == "mixed" or value.written.common_factor > 1


def _not_a_mixed_number(value: Value) -> bool:
    return value.written.name != "mixed" or value.written.common_factor > 1


def _not_a_decimal(value: Value) -> bool:
    return not _is_decimal(value.written)


def _not_in_digits(value: Value) -> bool:
    return value.written.kind != "number" or value.written.name not in ("", "repeating")


def _roots_below(value: Value) -> bool:
    below = any(_is_root(part) or part.name == "i" for each in denominators(value.built) for part in walk(each))
    roots = [part for part in walk(value.built) if _is_root(part)]
    return below or _has_decimals(value) or any(root.parts[1].number < 0 or denominators(root) for root in roots)


def _is_root(built: Node) -> bool:
    exponent = exponent_of(built)
    return exponent is not None and exponent.denominator > 1


def _not_rectangular(value: Value) -> bool:
    """Whether it is not a + bi, with one i that is only a factor."""
    units = [part for part in walk(value.built) if part.name == "i"]
    is_buried = any(inner.name == "i" for part in walk(value.built) if part.kind == "function" for inner in walk(part))
    imaginary_root = any(_is_root(part) and MINUS in factors(part.parts[0]) for part in walk(value.built))
    return len(units) > 1 or is_buried or imaginary_root


def _not_polar(value: Value) -> bool:
    return not any(part.name in ("e", "cos", "sin") for part in walk(value.built))


def unexpanded(value: Value) -> int:
    """Brackets that are left to multiply out. One over a number, as in (x + 1)/2, is none."""
    count = 0
    for term in terms(value.built):
        is_over_a_number = sum(not (each.name == "inverse" and is_numeric(each)) for each in factors(term)) == 1
        for factor in factors(term):
            exponent = exponent_of(factor)
            if exponent is not None and exponent.denominator == 1 and exponent > 0:
                count += factor.parts[0].kind == "sum"
            elif factor.kind == "sum":
                count += unexpanded(Value(factor, factor)) if is_over_a_number else 1
    return count


def unfactored(value: Value) -> int:
    """Less for each polynomial factor, and more for each number that is still inside one."""
    distance = 0
    for factor in factors(value.built):
        factor = factor.parts[0] if factor.name == "inverse" and not degree(value.built) else factor
        exponent = exponent_of(factor)
        is_repeated = exponent is not None and exponent.denominator == 1 and exponent > 0
        base, times = (factor.parts[0], int(factor.parts[1].number)) if is_repeated else (factor, 1)
        if variables(base) or base.kind == "sum":
            distance -= times * (base.kind != "sum" or degree(base) is not None)
            distance += base.kind == "sum" and content(base) > 1
    return distance + any(variables(each) for each in denominators(value.built)) * 100


def _composite_factors(value: Value) -> bool:
    bases = [factor.parts[0] if factor.name == "power" else factor for factor in factors(value.built)]
    return any(base.kind != "number" or _has_small_divisor(int(base.number)) for base in bases)


def _has_small_divisor(whole: int) -> bool:
    return any(whole % divisor == 0 for divisor in range(2, min(whole, 2000)))


def _logarithms(value: Value) -> int:
    return sum(part.name in ("ln", "log", "lg") for part in walk(value.built))


def _left_in_logarithms(value: Value) -> bool:
    arguments = [part.parts[0] for part in walk(value.built) if part.name in ("ln", "log", "lg")]
    return any(each.kind == "product" or each.name in ("power", "inverse") for each in arguments)


def _base_of_power(value: Value) -> int:
    return int(value.built.parts[0].number) if value.built.name == "power" else 0


def _negative_exponents(value: Value) -> bool:
    powers = [part.parts[1] for part in walk(value.built) if part.name == "power"]
    return any(exponent.number < 0 or MINUS in factors(exponent) for exponent in powers)


def _no_square(value: Value) -> bool:
    return not any(exponent_of(part) == 2 and part.parts[0].kind == "sum" for part in walk(value.built))


def _roots(value: Value, spelled_out: bool) -> bool:
    return any(_is_root(part) and (part.parts[1].name == "root") == spelled_out for part in walk(value.built))


def _form(name: str, cues: str, request: str, distance: Callable[[Value], int]) -> Form:
    return Form(name, tuple(cues.split()), re.compile(request), distance)


_AS = r"\b(?:as|to|into|in) (?:an? |its |their |the )?(?:[a-z]+ )?"
_ORDER = r"(?:\A|[.:;,!?)\n$] ?|\b(?:and|then|please|completely|fully) )"
"""Before a verb that gives an order."""

_FORMS = [
    _form(
        "a fraction",
        "fraction ratio 分数",
        rf"{_AS}(?:fractions?|ratio of (?:two )?integers)\b|fraction(?:al)? form|[化成为]分数",
        _not_a_fraction,
    ),
    _form(
        "a common fraction",
        "fraction",
        r"\b(?:common|improper|reduced|simplified|irreducible) fraction",
        _not_a_common_fraction,
    ),
    _form(
        "a single fraction",
        "single",
        r"\bsingle (?:\w+ )?(?:fraction|rational|quotient)",
        lambda value: value.built.kind == "sum",
    ),
    _form("a mixed number", "mixed", r"\bmixed (?:number|fraction|numeral)", _not_a_mixed_number),
    _form(
        "a decimal",
        "decimal nearest significant 小数",
        rf"{_AS}decimals?\b|\bdecimal (?:form|places?|notation|equivalent)"
        r"|\b(?:what|the) decimal (?:for|is|that)|\bnearest \w|\bsignificant (?:fig|dig)|[化成为]小数",
        _not_a_decimal,
    ),
    _form(
        "a number in digits",
        "integer whole standard decimal ordinary",
        r"\bas an? (?:single |positive )?(?:integer|whole number|ordinary number|decimal)\b"
        r"|\b(?:standard|decimal|ordinary) (?:notation|form)",
        _not_in_digits,
    ),
    _form(
        "scientific notation",
        "scientific standard 科学",
        r"\bscientific (?:notation|form)|\bstandard (?:index )?form|科学[记计]数法",
        lambda value: value.written.name != "scientific",
    ),
    _form(
        "an exact value",
        "exact radical surd terms",
        r"\bexact (?:value|answer|form|solution)|\b(?:radical|surd) form|\bin terms of \W{0,3}(?:pi|π)",
        _has_decimals,
    ),
    _form(
        "a rational denominator",
        "rational radical 有理化",
        r"\brationali[sz]|\brational denominator|\bsimpl\w+ radical|有理化",
        _roots_below,
    ),
    _form(
        "the form a + bi",
        "i$ bi ib yi iy rectangular standard",
        r"\b[ax] ?\+ ?(?:[by] ?i|i ?[by])\b|\b(?:rectangular|standard) form",
        _not_rectangular,
    ),
    _form("polar form", "polar exponential trigonometric", r"\b(?:polar|exponential|trigonometric) form", _not_polar),
    _form(
        "an expanded form",
        "expan multiply distribut standard 展开",
        rf"{_ORDER}(?:expand|multiply|distribute)\b|\b(?:expanded|standard) form|\bexpansion of|展开",
        unexpanded,
    ),
    _form("expanded logarithms", "expand sum", r"\bexpand\b|\bas a sum\b", _left_in_logarithms),
    _form(
        "a factored form",
        "factor product 因式",
        rf"{_ORDER}factor(?:i[sz]e)?\b|\bfactori[sz]|\bfactored\b|\bas a product\b|因式",
        unfactored,
    ),
    _form(
        "prime factors",
        "prime",
        r"\bprime factori[sz]ation|\bproduct of (?:its )?prime|\binto prime",
        _composite_factors,
    ),
    _form("partial fractions", "partial", r"\bpartial fraction", lambda value: -len(terms(value.built))),
    _form("a single logarithm", "single one condense", r"\b(?:single|one) log|\bcondense\b", _logarithms),
    _form(
        "a single power",
        "power exponent",
        r"\bas an? (?:single )?power\b|\bsingle (?:power|exponent)",
        lambda value: value.built.name != "power",
    ),
    _form("a power of another base", "power", r"\bas an? power of\b", _base_of_power),
    _form("positive exponents", "exponent indices", r"\b(?:positive|negative) (?:expon|indices)", _negative_exponents),
    _form(
        "rational exponents",
        "exponent",
        r"\b(?:rational|fractional) expon|\bexponential (?:form|notation)",
        lambda value: _roots(value, spelled_out=True),
    ),
    _form(
        "radicals",
        "radical",
        r"\bradical (?:form|notation)|\bas a radical",
        lambda value: _roots(value, spelled_out=False),
    ),
    _form(
        "a completed square",
        "square vertex standard",
        r"\bcomplet\w+ the square|\b(?:vertex|standard) form",
        _no_square,
    ),
]
_SIMPLIFYING_CUES = ("simpl", "lowest", "reduc", "add", "subtract", "multiply", "divide", "combine", "简")
_SIMPLIFYING = re.compile(
    r"\bsimpl(?:if|est)|\blowest terms|\breduced?\b(?! (?:by|to|from|the price)\b)|\birreducible|化简|最简"
    r"|\A(?:add|subtract|multiply|divide|combine)\b"
)


def check_forms(question: Question, gold: Node, given: Node) -> None:
    """Raises `Wrong`."""
    asked = [form for form in _FORMS if question.says(form.cues, form.request)]
    is_simplifying = question.says(_SIMPLIFYING_CUES, _SIMPLIFYING)
    if not asked and not is_simplifying:
        return
    expected, found = shaped(gold), shaped(given)
    for form in asked:
        if form.distance(found) > form.distance(expected):
            raise Wrong(f"The question asks for {form.name}.")
    is_rounded = not is_plain(gold) and bool(given.step) and _has_decimals(found) > _has_decimals(expected)
    if is_simplifying and (is_rounded or not is_as_simple(found.built, expected.built)):
        raise Wrong("The question asks for the simplest form.")
