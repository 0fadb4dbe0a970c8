"""Answers that are words or letters, and so have no value to compare."""

import re
from itertools import groupby

from rlvr_verifiers.math import vocabulary as known
from rlvr_verifiers.math.tokens import WORD, is_number
from rlvr_verifiers.reading.markup import without_markup

_LONGEST = 300
_VERDICT = re.compile(
    r"(?:(?:it|this|that|the \w+) is )?(yes|no|true|false)(?:\Z|(?:\s*+[,.;:!(\u2014-]\s*+| (?=it |they ))(.*))",
    re.DOTALL,
)
_BARE_VERDICT_TAIL = re.compile(r"(?:(?:it|they|there|he|she|we|you) [a-z'’]+(?: not)?)?\W*")
_UNDECIDED = re.compile(
    r"\b(?:maybe|perhaps|possibly|probably|might|unless|depends|but|however|wait|actually|if)\b|\?|\Aor\b"
)
_LONE_VERDICT = re.compile(r"\b(yes|true|false|no(?! [a-z]))\b")
_SHORT_REPLY = re.compile(
    r"(?:it|they|there|he|she|we|you) (?:is|are|does|do|can|will|has|have|was)(n['’]t| ?not|['’]t)?\W*"
)
_LETTERS = re.compile(r"(?:(?:[Oo]ptions?|[Cc]hoices?) )?((?:[A-J]|[\s,;&()、]|and\b|\\[&{}])++)")
_PUNCTUATION = {".", ",", ";", "'"}


def verdict(text: str, alone: bool = False) -> bool | None:
    """Yes or no, perhaps with a remark that keeps to it. If it must be `alone`, the remark may add nothing."""
    found = _VERDICT.fullmatch(without_markup(text).lower()) if len(text) < _LONGEST else None
    if not found:
        return None
    said, remark = known.VERDICTS[found[1]], found[2] or ""
    if _UNDECIDED.search(remark) or (alone and not _BARE_VERDICT_TAIL.fullmatch(remark)):
        return None
    if _LONE_VERDICT.match(remark) or any(known.VERDICTS[word] != said for word in _LONE_VERDICT.findall(remark)):
        return None
    short_reply = _SHORT_REPLY.fullmatch(remark)
    return None if short_reply and bool(short_reply[1]) == said else said


def chosen_letters(text: str) -> str:
    """ACD, from "ACD" or "A, C and D". Empty unless the text is only several different letters of choices."""
    found = _LETTERS.fullmatch(without_markup(text)) if len(text) < _LONGEST else None
    letters = "".join(filter(str.isupper, found[1])) if found else ""
    return letters if 1 < len(letters) == len(set(letters)) else ""


def wording(tokens: list[str]) -> str:
    """A sentence without its case, spaces and punctuation, which is the same inside and outside \\text{}."""
    has_numbers = any(map(is_number, tokens))
    kept = (token for token in tokens if has_numbers or token not in _PUNCTUATION)
    runs = (
        "".join(run) if is_letters else "".join(map(_spelled, run)) for is_letters, run in groupby(kept, str.isalpha)
    )
    return "".join(run.lower() if run.isupper() else run for run in runs)


def _spelled(token: str) -> str:
    return f" {token} " if is_number(token) else token.lstrip(WORD + "\\")
