"""Read a text that is one date, and nothing else."""

import re

from rlvr_verifiers.math.vocabulary import MONTHS

_MONTH_NUMBERS = {name[:end]: number for number, name in enumerate(MONTHS, 1) for end in (3, None)} | {"sept": 9}
_OPENING = r"(?:(?:on|in) )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,? )?(?:the )?"
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[0-9]{3,4})"
_FORMS = [
    re.compile(_OPENING + form)
    for form in (
        rf"{_MONTH} (?:the )?{_DAY}(?:(?: ?, ?| ){_YEAR})?",
        rf"{_DAY}(?: of |[ -]){_MONTH}(?:(?: ?, ?|[ -]){_YEAR})?",
        rf"{_MONTH}(?: of | ?, ?| ){_YEAR}",
        rf"{_YEAR},? {_MONTH}(?: {_DAY})?",
        r"(?P<year>[0-9]{4})([-/.])(?P<month>[0-9]{1,2})\2(?P<day>[0-9]{1,2})",
        r"(?P<year>[0-9]{4})年(?P<month>[0-9]{1,2})月(?:(?P<day>[0-9]{1,2})日)?",
    )
]
_YEAR_LAST = re.compile(_OPENING + r"([0-9]{1,2})([-/.])([0-9]{1,2})\2([0-9]{4})")
_LONGEST = 50


def date_key(text: str) -> str:
    """The same for each spelling of a date in lower case. Empty for any other text, and for 03/05/2001."""
    if len(text) > _LONGEST:
        return ""
    if found := _YEAR_LAST.fullmatch(text):
        month, day = sorted((int(found[1]), int(found[3])))
        return f"{found[4]}-{month}-{day}" if day > 12 >= month or day == month else ""
    for form in _FORMS:
        if found := form.fullmatch(text):
            parts = found.groupdict()
            month = _MONTH_NUMBERS.get(parts["month"]) or int(parts["month"])
            return f"{parts['year'] or ''}-{month}-{int(parts.get('day') or 0)}"
    return ""
