"""Find where an answer starts in a reply that does not mark it."""

import re
from collections.abc import Callable
from itertools import takewhile

from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.words import split_words

_LEAD_IN = re.compile(r"\b(?:answer|result|solution)\b[* ]{0,3}(?:is\b:?|:)(?:\*\*(?=\s))?", re.IGNORECASE)
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*+\n")
_BULLET = re.compile(r"•|[0-9]{1,4}\.")


def last_line(text: str) -> str:
    """The last line that is more than markup, without a lead-in such as "the answer is"."""
    lines = _LEAD_IN.split(_ending(text))[-1].splitlines()
    return next((line for line in reversed(lines) if without_markup(line)), "")


def closing_run(text: str, belongs: Callable[[str], bool], multiline: bool = True) -> str:
    """The space-separated pieces that end the text and could all be part of an answer."""
    paragraphs = map(without_markup, reversed(_PARAGRAPH_BREAK.split(_ending(text))))
    taken: list[str] = []
    for line in reversed(next(filter(None, paragraphs), "").splitlines()):
        pieces = line.split()
        start = len(pieces) - sum(1 for _ in takewhile(belongs, reversed(pieces)))
        if start == 1 and multiline and len(pieces) > 1 and _BULLET.fullmatch(pieces[0]):
            start = 0
        # A sentence above the answer may end in a number. It counts only if it introduces that number.
        if start and taken and not (pieces[start - 1] == "is" or pieces[start - 1].rstrip("*").endswith(":")):
            break
        taken.append(" ".join(pieces[start:]))
        if start or not multiline:
            break
    return "\n".join(reversed(taken))


def closing_words(text: str, is_known: Callable[[str], bool]) -> str:
    """The same, for an answer made of known words, perhaps in a list or table."""

    def belongs(piece: str) -> bool:
        return all(is_known(word) or not word.strip("-+") for word in split_words(piece))

    return closing_run(text, belongs)


def _ending(text: str) -> str:
    """Long enough that an answer over the limit is still seen to be."""
    return text.rstrip()[-2 * MAX_ANSWER_CHARACTERS :]
