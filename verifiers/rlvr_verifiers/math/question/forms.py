"""The forms that a question may ask for.

Each measures how far a value is from the form. An answer may be as far as the gold is, so the gold always passes, and a
word that only looks like a request costs nothing.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from rlvr_verifiers.math.nodes import Node
from rlvr_verifiers.math.question import distances
from rlvr_verifiers.math.question.shapes import Value, shaped, terms
from rlvr_verifiers.math.question.simplicity import is_as_simple
from rlvr_verifiers.math.question.text import Question
from rlvr_verifiers.verdict import Wrong


class Form(NamedTuple):
    name: str
    """Completes "The question asks for"."""
    cues: tuple[str, ...]
    request: re.Pattern[str]
    distance: Callable[[Value], int]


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
        distances.not_a_fraction,
    ),
    _form(
        "a common fraction",
        "fraction",
        r"\b(?:common|improper|reduced|simplified|irreducible) fraction",
        distances.not_a_common_fraction,
    ),
    _form(
        "a single fraction",
        "single",
        r"\bsingle (?:\w+ )?(?:fraction|rational|quotient)",
        lambda value: value.built.kind == "sum",
    ),
    _form("a mixed number", "mixed", r"\bmixed (?:number|fraction|numeral)", distances.not_a_mixed_number),
    _form(
        "a decimal",
        "decimal 小数",
        rf"{_AS}decimals?\b|\bdecimal (?:form|notation|equivalent)|\b(?:what|the) decimal (?:for|is|that)\b"
        "|[化成为]小数",
        distances.not_a_decimal,
    ),
    _form(
        "a rounded decimal",
        "place nearest significant dp d.p s.f",
        r"\bdecimal places?|\bround[^.]{0,30} places\b|\bsignificant (?:fig|dig)|[0-9] ?(?:d\.?p|s\.f)\b"
        r"|\bnearest (?:one.)?(?:ten|hundred|thousand|million|integer|whole|(?:per)?cent\b|penny|\W{0,3}[0-9])",
        lambda value: distances.not_a_decimal(value) or value.written.name == "repeating",
    ),
    _form(
        "a number in digits",
        "integer whole standard decimal ordinary",
        r"\bas an? (?:single |positive )?(?:integer|whole number|ordinary number|decimal)\b"
        r"|\b(?:standard|decimal|ordinary) (?:notation|form)",
        distances.not_in_digits,
    ),
    _form(
        "scientific notation",
        "scientific standard 科学",
        r"\bscientific (?:notation|form)|\bstandard (?:index )?form|科学[记计]数法",
        lambda value: value.written.name != "scientific",
    ),
    _form(
        "a rational denominator",
        "rational radical 有理化",
        r"\brationali[sz]|\brational denominator|\bsimpl\w+ radical|有理化",
        distances.roots_below,
    ),
    _form(
        "the form a + bi",
        "i$ bi ib yi iy rectangular standard",
        r"\b[ax] ?\+ ?(?:[by] ?i|i ?[by])\b|\b(?:rectangular|standard) form",
        distances.not_rectangular,
    ),
    _form(
        "polar form",
        "polar exponential trigonometric",
        r"\b(?:polar|exponential|trigonometric) form",
        distances.not_polar,
    ),
    _form(
        "an expanded form",
        "expan multiply distribut standard 展开",
        rf"{_ORDER}(?:expand|multiply|distribute)\b|\b(?:expanded|standard) form|\bexpansion of|展开",
        distances.unexpanded,
    ),
    _form(
        "descending powers",
        "standard descending",
        r"\bstandard form|\bdescending (?:order|powers)",
        distances.rising_powers,
    ),
    _form("expanded logarithms", "expand sum", r"\bexpand\b|\bas a sum\b", distances.left_in_logarithms),
    _form(
        "a factored form",
        "factor product 因式",
        rf"{_ORDER}factor(?:i[sz]e)?\b|\bfactori[sz]|\bfactored\b|\bas a product\b|因式",
        distances.unfactored,
    ),
    _form(
        "prime factors",
        "prime",
        r"\bprime factori[sz]ation|\bproduct of (?:its )?prime|\binto prime",
        distances.composite_factors,
    ),
    _form("partial fractions", "partial", r"\bpartial fraction", lambda value: -len(terms(value.built))),
    _form("a single logarithm", "single one condense", r"\b(?:single|one) log|\bcondense\b", distances.logarithms),
    _form(
        "a single power",
        "power exponent",
        r"\bas an? (?:single )?power\b|\bsingle (?:power|exponent)",
        lambda value: value.built.name != "power",
    ),
    _form("a power of another base", "power", r"\bas an? power of\b", distances.base_of_power),
    _form(
        "positive exponents",
        "exponent indices",
        r"\b(?:positive|negative) (?:expon|indices)",
        distances.negative_exponents,
    ),
    _form(
        "rational exponents",
        "exponent",
        r"\b(?:rational|fractional) expon|\bexponential (?:form|notation)",
        lambda value: distances.roots(value, spelled_out=True),
    ),
    _form(
        "radicals",
        "radical",
        r"\bradical (?:form|notation)|\bas a radical",
        lambda value: distances.roots(value, spelled_out=False),
    ),
    _form(
        "a completed square",
        "square vertex standard",
        r"\bcomplet\w+ the square|\b(?:vertex|standard) form",
        distances.no_square,
    ),
]
_EXACT = re.compile(
    r"\bexact (?:value|answer|form|solution)|\b(?:radical|surd) form|\bin terms of \W{0,3}(?:pi|π)|\brationali[sz]"
)
_SIMPLIFYING_CUES = ("simpl", "lowest", "reduc", "add", "subtract", "multiply", "divide", "combine", "简")
_SIMPLIFYING = re.compile(
    r"\bsimpl(?:if|est)|\blowest terms|\breduced?\b(?! (?:by|to|from|the price)\b)|\birreducible|化简|最简"
    r"|\A(?:add|subtract|multiply|divide|combine)\b"
)


def check_forms(question: Question, gold: Node, given: Node) -> None:
    """Raises `Wrong`."""
    asked = [form for form in _FORMS if question.says(form.cues, form.request)]
    is_simplifying = question.says(_SIMPLIFYING_CUES, _SIMPLIFYING)
    is_rounded = given.step and not gold.step and (gold.kind, gold.number) != ("number", given.number)
    if is_rounded and gold.kind != "percent" and (is_simplifying or _EXACT.search(question.lower)):
        raise Wrong("The question asks for an exact value.")
    if not asked and not is_simplifying:
        return
    expected, found = shaped(gold), shaped(given)
    for form in asked:
        if form.distance(found) > form.distance(expected):
            raise Wrong(f"The question asks for {form.name}.")
    if is_simplifying and not is_as_simple(found.built, expected.built):
        raise Wrong("The question asks for the simplest form.")
