"""The one grammar of written numbers, and their exact values.

The patterns are text without capturing groups or bare spaces, so that they fit into any other pattern, a verbose one
too. They expect `ascii_numbers` to have been applied.
"""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from rlvr_verifiers.limits import MAX_DIGITS, MAX_EXPONENT, OverLimit
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.verdict import Wrong, quoted

DECIMAL = r"(?:[0-9]++(?:\.[0-9]++)?|\.[0-9]++)"
"""Unsigned and without digit groups: 12, 12.5 or .5."""
EXPONENT = r"[eE][+-]?[0-9]++"
POWER_OF_TEN = (
    r"[ ]?(?:\\times|\\cdot|[×·⋅x*])[ ]?10[ ]?(?:\^|\*\*)[ ]?"
    r"(?:\{[ ]?[+-]?[0-9]++[ ]?\}|\([+-]?[0-9]++\)|[+-]?[0-9]++)"
)
REPEATING = (
    r"[0-9]*+\.[0-9]*+(?:[ ]?\\(?:overline|bar)[ ]?(?:\{[0-9]++\}|[0-9])|\([0-9]++\)"
    r"|\\dot\{[0-9]\}(?:[0-9]*+\\dot\{[0-9]\})?|(?<=[0-9])[ ]?(?:\.\.\.|\\[lc]?dots))"
)
r"""0.1\overline{6}, 0.1(6), 0.1\dot{6} or 0.1666..."""

_LEADING_GROUP = r"(?<![0-9.^_])(?<![0-9],)(?<!frac[ ])[1-9][0-9]{0,2}"
SPACED_GROUPS = _LEADING_GROUP + r"(?:(?:\{,\}|,\\![ ]?|\\[, ][ ]?|[ ])[0-9]{3}(?![0-9/]))++"
r"""1{,}234, 1,\!234, 1\,234 or 1 234."""
COMMA_GROUPS = _LEADING_GROUP + r"(?:,[0-9]{3})++(?!,?[0-9])"
"""1,234, which in a list may be two numbers."""
DECIMAL_COMMA = r"(?<=[0-9])\{,\}(?=[0-9])"
"""The comma of 3{,}5, once digit groups are joined."""

LITERAL = rf"(?:{REPEATING}|{DECIMAL}(?:{EXPONENT}|{POWER_OF_TEN})?)"
"""What `literal_value` takes."""
_ARGUMENT = rf"[ ]?(?:\{{[ ]?[+-]?[ ]?{LITERAL}[ ]?\}}|[0-9])"
_STACKED = rf"\\[dtc]?frac{_ARGUMENT}{_ARGUMENT}"
FRACTION = rf"(?:{_STACKED}|{LITERAL}[ ]?/[ ]?-?{LITERAL}|\{{-?{DECIMAL}[ ]?\\over[ ]?-?{DECIMAL}\}})"
MIXED = rf"[0-9]++(?:[ ]?{_STACKED}|[ ][0-9]++/[0-9]++(?!\.[0-9]))"
UNSIGNED = rf"(?>{MIXED}|{FRACTION}|{LITERAL})"
NUMBER = rf"(?:[+-][ ]?)?{UNSIGNED}"
"""Any one number, once digit groups are joined."""

_VULGAR_FRACTIONS = {
    symbol: "\\frac{{{}}}{{{}}}".format(*unicodedata.normalize("NFKD", symbol).split("\u2044"))
    for symbol in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"
}
NUMBER_CHARACTERS = (
    _VULGAR_FRACTIONS
    | dict.fromkeys("\u2212\u2013\u2010\u2011\uff0d", "-")
    | dict.fromkeys("\u2044\u2215\uff0f", "/")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
    | {chr(0xFF10 + digit): str(digit) for digit in range(10)}
    | {"\uff0b": "+", "\uff0e": ".", "…": "..."}
)
"""The ASCII or LaTeX for each other character that numbers are written with."""

_TO_ASCII = str.maketrans(NUMBER_CHARACTERS)
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱˣ]+")
_OVERLINED = re.compile("(?:[0-9][\u0304\u0305])+")
_SPACED_GROUPS, _COMMA_GROUPS, _DECIMAL_COMMA = map(re.compile, (SPACED_GROUPS, COMMA_GROUPS, DECIMAL_COMMA))
_THREE_DIGITS, _NOT_DIGIT = re.compile("[0-9]{3}"), re.compile("[^0-9]")
_LITERAL, _FRACTION, _MIXED = map(re.compile, (LITERAL, FRACTION, MIXED))
_LITERAL_PARTS = re.compile(r"([0-9]*+)\.?([0-9]*+)(.*)")
_SCALE = re.compile(rf"{EXPONENT}|{POWER_OF_TEN}")
_LAST_INTEGER = re.compile(r"([+-]?[0-9]++)[ })]*+\Z")
_REPEATED_ENDING = re.compile(r"([0-9])\1\1\Z|([0-9]{2,12}?)\2\Z")
_ARGUMENTS, _SIGNED_LITERAL = re.compile(_ARGUMENT), re.compile(rf"(-?)[ ]?({LITERAL})")


class Literal(NamedTuple):
    value: Fraction
    step: Fraction
    """The worth of the last digit, if the number may have been rounded there. For a repeating decimal, 0."""


def ascii_numbers(text: str) -> str:
    """Rewrites Unicode signs, digits, fractions, powers and overlines."""
    if text.isascii():
        return text
    text = _RAISED.sub(lambda run: f"^{{{unicodedata.normalize('NFKC', run[0])}}}", text).translate(_TO_ASCII)
    return _OVERLINED.sub(lambda run: f"\\overline{{{run[0][::2]}}}", text)


def join_spaced_groups(text: str) -> str:
    """Joins digit groups of every spelling but the bare comma, and makes a decimal comma a point."""
    if _THREE_DIGITS.search(text):
        text = _SPACED_GROUPS.sub(group_digits, text)
    return _DECIMAL_COMMA.sub(".", text) if "{,}" in text else text


def join_comma_groups(text: str) -> str:
    return _COMMA_GROUPS.sub(group_digits, text) if "," in text else text


def group_digits(groups: re.Match[str]) -> str:
    return _NOT_DIGIT.sub("", groups[0])


def number_text(answer: str) -> str:
    """An answer as `NUMBER` expects it: in ASCII, on one line, without markup and with digit groups joined."""
    return " ".join(without_markup(join_comma_groups(join_spaced_groups(ascii_numbers(answer)))).split())


def exact_integer(digits: str) -> int:
    # Python may refuse to convert long text to an int, but never a Decimal.
    return int(digits) if len(digits) < 600 else int(Decimal(digits))


def repeating_period(places: str, ending: str) -> str:
    """The digits that repeat after these decimal places. Dots after digits that do not repeat only say "and so on"."""
    if period := _NOT_DIGIT.sub("", ending):
        return period
    repeat = _REPEATED_ENDING.search(places[-40:])
    return repeat[1] or repeat[2] if repeat else ""


def literal_value(literal: str) -> Literal:
    """The exact value of a match of `LITERAL`. Raises `OverLimit` for too great an exponent."""
    whole, places, ending = _LITERAL_PARTS.findall(literal)[0]
    step = Fraction(1, 10 ** len(places))
    value = exact_integer(whole + places or "0") * step
    if _SCALE.fullmatch(ending):
        exponent = exact_integer(_LAST_INTEGER.findall(ending)[0])
        if abs(exponent) > MAX_EXPONENT:
            raise OverLimit("for an exponent", MAX_EXPONENT)
        scale = Fraction(10) ** exponent
        return Literal(value * scale, step * scale)
    if ending and (period := repeating_period(places, ending)):
        return Literal(value + Fraction(exact_integer(period), 10 ** len(period) - 1) * step, Fraction(0))
    return Literal(value, step)


def read_number(answer: str) -> Fraction:
    """Read the exact value of an integer, decimal, fraction, mixed or scientific number, or raise `Wrong`."""
    return read_number_and_form(answer)[0]


def read_integer(answer: str) -> int:
    """Read a whole number, however it is written, or raise `Wrong` if the answer is not one."""
    value = read_number(answer)
    if value.denominator != 1:
        raise Wrong(f"{quoted(answer)} is not a whole number.")
    return value.numerator


def read_number_and_form(answer: str) -> tuple[Fraction, bool]:
    """The value, and whether it was written as a decimal and so may have been rounded."""
    text = number_text(answer)
    if text[:1] + text[-1:] in ("()", "{}") and "\\over" not in text.replace("\\overline", ""):
        text = text[1:-1].strip()
    sign = -1 if text.startswith("-") else 1
    text = text[1:].lstrip() if text.startswith(("-", "+")) else text
    if _LITERAL.fullmatch(text):
        return sign * _bounded_value(text), True
    if _FRACTION.fullmatch(text):
        return sign * _fraction_value(text), False
    if _MIXED.fullmatch(text):
        fraction = text.lstrip("0123456789")
        if 0 < (part := _fraction_value(fraction.strip())) < 1:
            return sign * (_bounded_value(text.removesuffix(fraction)) + part), False
    raise Wrong(f"{quoted(answer)} is not a single number.")


def _bounded_value(literal: str) -> Fraction:
    if len(literal) > MAX_DIGITS:
        raise OverLimit("digits in a number", MAX_DIGITS)
    return literal_value(literal).value


def _fraction_value(fraction: str) -> Fraction:
    sides = _ARGUMENTS.findall(fraction) if fraction.startswith("\\") else [fraction]
    literals = [literal for side in sides for literal in _SIGNED_LITERAL.findall(side)]
    numerator, denominator = (
        -_bounded_value(digits) if minus else _bounded_value(digits) for minus, digits in literals
    )
    if not denominator:
        raise Wrong("The answer divides by zero.")
    return numerator / denominator
