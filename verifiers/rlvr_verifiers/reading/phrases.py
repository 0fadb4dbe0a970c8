"""Reduce a short answer to keys that its other spellings share, and different answers do not."""

import re
import unicodedata
from decimal import Decimal

from rlvr_verifiers.math.vocabulary import NUMBERS, TENS
from rlvr_verifiers.reading.dates import date_key
from rlvr_verifiers.reading.numbers import DECIMAL, literal_value
from rlvr_verifiers.reading.typeset import plain_text

_ORDINAL_WORDS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
_ORDINALS = {
    word: value
    for value, word in enumerate(
        f"{_ORDINAL_WORDS} fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth".split(), 1
    )
}
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SMALL_WORDS = "|".join([*NUMBERS, *_ORDINALS])
_UNITS = "|".join(word for word, value in (NUMBERS | _ORDINALS).items() if 0 < value < 10)
_NUMBER_WORD = re.compile(rf"\b(?:(?P<tens>{'|'.join(TENS)})(?:[- ](?P<units>{_UNITS}))?|(?P<small>{_SMALL_WORDS}))\b")
_SCALED = re.compile(rf"(?<![\w.])(?P<amount>a|[0-9]{{1,9}}(?:\.[0-9]{{1,9}})?) (?P<scale>{'|'.join(_SCALES)})\b")
_ORDINAL_ENDING = re.compile(r"(?<=[0-9])(?:st|nd|rd)\b")
_RANGE = re.compile(r"(?:\bfrom )?(?<![0-9])([0-9]++) ?(?:-++|to\b) ?(?=[0-9])|\bbetween ([0-9]++) and (?=[0-9])")
_SHORT_YEARS = re.compile(r"\A([0-9]{2})([0-9]{2})-([0-9]{2})\Z")
_BEFORE_YEAR = re.compile(r"\Ain (?:the year )?(?=[0-9]{3,4}\Z)")
_PERCENT = re.compile(r"\bper ?cent\b")
_PLAIN_NUMBER = re.compile(rf"([+-]?)(?!0[0-9])({DECIMAL})")
"""With a leading zero, digits are a code."""
# "A" is a letter in "A major" and "vitamin A", and "the" is a name in "The The".
_ARTICLE = re.compile(
    r"\bthe (?!the\b)(?=\W?\w)(?<!the the )"
    r"|(?:\A\W?|(?<=\bof )|(?<=\bin )|(?<=\bon )|(?<=\bto )|(?<=\bas )|(?<=\bby )|(?<=\band )|(?<=\bwith ))"
    r"an? (?!(?:major|minor|flat|sharp|natural|positive|negative|plus|minus|and|or|to|an?|the)\b)(?=[^\W\d]{2})"
)
_TOKEN = re.compile(
    r"""[0-9]++(?:[-./:][0-9]++)*+          # Marks within a number count,
      |(?<![^\s(])[-.](?=\.?[0-9])          # as do its sign and a leading point,
      |(?<=\b[a-z])[-*](?![\w*-])|(?<=\bab)-(?!\w)   # and the ending of A- or A*.
      |[^\W\d_]++|(?P<mark>\S)""",
    re.VERBOSE,
)
_JOINING = re.compile(r"(?<=[^\W\d_])[-./](?=[^\W\d_])")
_INITIALS = re.compile(r"(?<=\b[a-z])\. ?(?=[a-z]\b)")
_MEANINGFUL_MARKS = frozenset("#%@‰\u2032")
_LONGEST_NUMBER = 100


def phrase_keys(written: str, reads_numbers: bool = True) -> set[str]:
    """Two texts are one answer if they share a key. Without `reads_numbers`, 3.10 is not 3.1."""
    text = plain_text(written)
    keys = {f"date {date}"} if (date := date_key(text.strip("\"'"))) else set()
    text = _in_digits(text)
    if reads_numbers and len(text) < _LONGEST_NUMBER and (number := _PLAIN_NUMBER.fullmatch(text)):
        value = literal_value(number[2]).value
        keys.add(f"number {-value if number[1] == '-' else value}")
    text = text.replace("&", " and ")
    # Jean-Paul is both Jean Paul and JeanPaul, and an apostrophe is lost or is a space.
    spellings = {text, _JOINING.sub("", text), _INITIALS.sub("", text)}
    spellings |= {spelling.replace("'", "") for spelling in spellings}
    spellings |= {_ARTICLE.sub("", spelling) for spelling in spellings}
    keys |= {f"words {' '.join(tokens)}" for spelling in spellings if (tokens := _tokens(spelling))}
    # A text of nothing but punctuation, such as "?" or "$", is itself.
    return keys or {f"marks {mark}" for mark in (text, "".join(written.split()).replace("\\", "")) if mark}


def _in_digits(text: str) -> str:
    """Number words, ordinals and ranges in one spelling."""
    text = _SCALED.sub(_scaled, _NUMBER_WORD.sub(_number_word, _PERCENT.sub("%", text)))
    text = _RANGE.sub(r"\1\2-", _BEFORE_YEAR.sub("", _ORDINAL_ENDING.sub("th", text)))
    # 1871-76 is a range of years, but 2001-02 may be a month.
    if (years := _SHORT_YEARS.match(text)) and int(years[3]) > max(12, int(years[2])):
        return f"{years[1]}{years[2]}-{years[1]}{years[3]}"
    return text


def _number_word(found: re.Match[str]) -> str:
    last = found["small"] or found["units"]
    value = TENS.get(found["tens"], 0) + NUMBERS.get(last, 0) + _ORDINALS.get(last, 0)
    return f"{value}th" if last in _ORDINALS else str(value)


def _scaled(found: re.Match[str]) -> str:
    amount = Decimal(1 if found["amount"] == "a" else found["amount"])
    return f"{amount.scaleb(_SCALES[found['scale']]).normalize():f}"


def _tokens(text: str) -> list[str]:
    """Words, numbers, and the symbols that tell C from C++ or p from ~p."""
    return [token[0] for token in _TOKEN.finditer(text) if not token["mark"] or _is_meaningful(token[0])]


def _is_meaningful(mark: str) -> bool:
    return mark in _MEANINGFUL_MARKS or unicodedata.category(mark)[0] in "SM"
