"""Read the letter of a multiple-choice answer."""

import re

from rlvr_verifiers.reading.markup import without_markup

_CHOICE = re.compile(
    r"(?:(?i:option|choice|answer)(?: is|:)? ++)?"
    r"(?:[(\[] *+(?P<enclosed>[A-Za-z]) *+[)\]][.:]?"
    r"|(?P<bare>[A-Z])(?:\Z|\)|\.(?= )|:(?= [^=]*\Z)| - (?=[A-Za-z]{3})|(?= +\([0-9])))"
    r"(?P<rest>(?: .*+)?)",
    re.DOTALL,
)
_MAY_BE_CHOICE = re.compile(r"[A-Z]|[(\[] ?[a-z] ?[)\]]")
_RIVAL = re.compile(
    r"\([A-J]\)|(?<![\w(])[A-J]\)|\b(?:or|and|maybe|also|option|choice) +\(?[A-J]\b|\A[,/&]? *[A-J]\b(?! [a-z])"
    r"|\b[A-J]: |\b(?:or|and) \([a-j]\)|, +[A-J]\Z|\A(?:or|maybe)\b|\Ais +false\Z"
    r"|\A(?:is +)?(?:wrong|incorrect|not (?:correct|right|the answer))\Z|\A[-+*/^=] "
)


def read_choice(answer: str) -> tuple[str, str]:
    """The capital letter, and any text that follows it. Both are empty unless the answer names exactly one choice."""
    if len(answer) > 2000 or not _MAY_BE_CHOICE.search(answer):
        return "", ""
    found = _CHOICE.fullmatch(without_markup(answer).replace("**", " ").strip())
    if not found or _RIVAL.search(rest := found["rest"].strip()):
        return "", ""
    if (found["enclosed"] or "").islower() and rest and not rest[:3].isalnum():
        return "", ""  # (n) (n + 1) is a product.
    return (found["enclosed"] or found["bare"]).upper(), rest
