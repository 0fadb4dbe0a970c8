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
_TRAILING_DOTS = re.compile(r"(\.\d++) ?(?:\.\.\.|…|\\[lc]?dots)\Z", re.ASCII)
_IN_PROSE = re.compile(
    rf"(?<![\w.])(?:(?:\d++ ?)?\\[dt]?frac\{{[^{{}}]*+\}}\{{[^{{}}]*+\}}|(?:\d++ (?=\d++/\d))?"
    rf"(?>{_DECIMAL}(?:{_POWER_OF_TEN}\{{?[+-]?\d++\}}?| ?/ ?-?{_DECIMAL})?)(?P<ordinal>st|nd|rd|th)?)",
    re.ASCII,
)
_OPENING_MARKUP = r"(?:[*$]|\\[,;! ]|\\[a-z]+\{)*"
# A dash is a sign if it touches the number and follows no operand, or if it opens a formula.
_SIGN_BEFORE = re.compile(rf"(?:(?<![\w)}}])-|(?:[=$(\[]|\bis)\s*-\s+){_OPENING_MARKUP}\Z")
_OPERATOR_BEFORE = re.compile(r"(?:\\sqrt(?:\[\d+\])?|√|\^|_) ?[{(]?-?\Z")
_CONTEXT = 40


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
    if text[:1] + text[-1:] in ("()", "{}"):
        text = text[1:-1].strip()
    text = _TRAILING_DOTS.sub(r"\1", text)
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
    text = _GROUP_SEPARATOR.sub(",", text).replace("−", "-").replace("–", "-")
    last = None
    for match in _IN_PROSE.finditer(text):
        if not match["ordinal"]:
            last = match
    if last is None:
        return ""
    before = (text, max(0, last.start() - _CONTEXT), last.start())
    # With its operator, a root or an exponent fails to read, rather than passing for the answer.
    if operator := _OPERATOR_BEFORE.search(*before):
        return operator[0] + last[0]
    return f"-{last[0]}" if _SIGN_BEFORE.search(*before) else last[0]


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
