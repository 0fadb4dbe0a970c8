"""Read one number exactly."""

import re
from fractions import Fraction

from rlvr_verifiers.limits import MAX_DIGITS, MAX_EXPONENT, OverLimit
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.verdict import Wrong, quoted

_GROUP_SEPARATOR = re.compile(r"(?<=[0-9])(?:\{,\}|,\\!|\\,|\u202f)(?=[0-9]{3})")
_DECIMAL = r"(?:(?:[1-9]\d{0,2}(?:,\d{3}(?!\d))++|\d++)(?:\.\d++)?|\.\d++)"
_POWER_OF_TEN = r"(?:[eE]| ?(?:\\times|\\cdot|[×x*]) ?10 ?\^ ?)"
_SCIENTIFIC = re.compile(
    rf"(?P<digits>{_DECIMAL})(?:{_POWER_OF_TEN}(?P<open>[{{(])?(?P<exponent>[+-]?\d++)(?(open)[}})]))?", re.ASCII
)
_FRACTION = re.compile(
    rf"\\[dtc]?frac ?\{{ ?(-?{_DECIMAL}) ?\}} ?\{{ ?(-?{_DECIMAL}) ?\}}|\\[dtc]?frac ?(\d)(\d)"
    rf"|({_DECIMAL}) ?/ ?(-?{_DECIMAL})",
    re.ASCII,
)
_MIXED = re.compile(r"(\d++)(?: ?(?=\\)| )(.++)", re.ASCII)
_IN_PROSE = re.compile(
    # A power is taken whole, and so fails to read, rather than giving up its exponent.
    r"(?:(?:(?<=[=$])|(?<== ))- |(?<![\w.])(?:-\$?)?)"
    rf"(?:(?:\d++ ?)?\\[dt]?frac\{{[^{{}}]*+\}}\{{[^{{}}]*+\}}"
    rf"|(?>{_DECIMAL}(?:{_POWER_OF_TEN}\{{?[+-]?\d++\}}?| ?[/^] ?\{{?-?{_DECIMAL}\}}?)?)(?P<ordinal>st|nd|rd|th)?)",
    re.ASCII,
)


def read_number(answer: str) -> Fraction:
    """The exact value of an integer, decimal, fraction, mixed or scientific number. Raises `Wrong`."""
    return read_number_and_form(answer)[0]


def read_integer(answer: str) -> int:
    """A whole number, however it is written. Raises `Wrong`."""
    value = read_number(answer)
    if value.denominator != 1:
        raise Wrong(f"{quoted(answer)} is not a whole number.")
    return value.numerator


def read_number_and_form(answer: str) -> tuple[Fraction, bool]:
    """The value, and whether it was written as a decimal and so may have been rounded."""
    text = " ".join(without_markup(_GROUP_SEPARATOR.sub(",", answer)).split())
    sign = -1 if text.startswith("-") else 1
    text = text[1:].lstrip() if text.startswith(("-", "+")) else text
    if match := _SCIENTIFIC.fullmatch(text):
        exponent = int(exact_decimal(match["exponent"] or "0"))
        if abs(exponent) > MAX_EXPONENT:
            raise OverLimit("for an exponent", MAX_EXPONENT)
        return sign * exact_decimal(match["digits"]) * Fraction(10) ** exponent, True
    if (fraction := _fraction(text)) is not None:
        return sign * fraction, False
    if (match := _MIXED.fullmatch(text)) and (part := _fraction(match[2])) and 0 < part < 1:
        return sign * (exact_decimal(match[1]) + part), False
    raise Wrong(f"{quoted(answer)} is not a single number.")


def last_number(text: str) -> str:
    """The last number in running text, as written, or ""."""
    last = ""
    for match in _IN_PROSE.finditer(_GROUP_SEPARATOR.sub(",", text).replace("−", "-").replace("–", "-")):
        if not match["ordinal"]:
            last = match[0]
    return last


def exact_decimal(digits: str) -> Fraction:
    if len(digits) > MAX_DIGITS:
        raise OverLimit("digits in a number", MAX_DIGITS)
    whole, _, places = digits.replace(",", "").partition(".")
    return Fraction(int(whole + places), 10 ** len(places))


def _fraction(text: str) -> Fraction | None:
    if not (match := _FRACTION.fullmatch(text)):
        return None
    numerator, denominator = (exact_decimal(part) for part in match.groups() if part)
    if not denominator:
        raise Wrong("The answer divides by zero.")
    return numerator / denominator
