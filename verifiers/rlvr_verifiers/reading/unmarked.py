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
_LEADING_VERB = re.compile(r"\Ais:?\s++")
_PIECE = re.compile(r"\\[a-zA-Z]++|[0-9]++|[^\W\d_]++|\S")
_JOINED = re.compile(r"(?<=[\w\\])")
_FAR_FROM_THE_END = 600


def last_line(text: str) -> str:
    """The last line that is more than markup, without a lead-in such as "the answer is"."""
    lines = _LEAD_IN.split(_ending(text))[-1].splitlines()
    return next((line for line in reversed(lines) if without_markup(line)), "")


def after_lead_in(text: str) -> str | None:
    """What follows the last lead-in, if there is one."""
    *earlier, last = _LEAD_IN.split(_ending(text))
    return last if earlier else None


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
    return _LEADING_VERB.sub("", "\n".join(reversed(taken)))


def closing_words(text: str, is_known: Callable[[str], bool]) -> str:
    """The same, for an answer made of known words, perhaps in a list or table."""

    def belongs(piece: str) -> bool:
        return all(is_known(word) or not word.strip("-+") for word in split_words(piece))

    return closing_run(text, belongs)


def span_of(answer: str, text: str) -> tuple[int, int]:
    """Where an unmarked answer lies in its text, although it may have lost its markup."""
    answer = answer.strip()
    offset = max(0, len(text) - 4 * len(answer) - _FAR_FROM_THE_END)
    # Most answers end the text as written, which spares the walk over the pieces of a long one.
    last = len(text.rstrip()) - len(answer)
    if answer and last >= offset and text.startswith(answer, last) and not _JOINED.match(text, last):
        return last, last + len(answer)
    found = [piece for piece in _PIECE.finditer(text, offset) if piece[0][0] != "\\"]
    wanted = [piece.casefold() for piece in _PIECE.findall(answer) if piece[0] != "\\"]
    wanted = [piece for piece in wanted if piece.isalnum()] or wanted
    places: list[tuple[int, int]] = []
    for piece in reversed(found):
        if len(places) < len(wanted) and piece[0].casefold() == wanted[-1 - len(places)]:
            places.append(piece.span())
    start, end = (places[-1][0], places[0][1]) if places else (len(text), len(text))
    # As written, it may have signs and brackets at its ends.
    exact = text.rfind(answer, 0, end + len(answer))
    if exact >= 0 and (not places or exact <= start < exact + len(answer)):
        return exact, exact + len(answer)
    return start, end


def _ending(text: str) -> str:
    """Long enough that an answer over the limit is still seen to be."""
    return text.rstrip()[-2 * MAX_ANSWER_CHARACTERS :]
