"""Find other answers that a reply offers beside its last one."""

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.reading.doubts import DOUBT_WORD, NEAR, plain_words
from rlvr_verifiers.reading.marks import Mark, last_mark
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.numbers import read_number_and_form
from rlvr_verifiers.reading.unmarked import last_line
from rlvr_verifiers.verdict import Wrong

Finder = Callable[[str], str]
"""Gives the unmarked answer that a text ends with."""

_MAX_MARKS, _MAX_GAP = 100, 80
_OFFERS = frozenset({"or", "maybe", "perhaps", "possibly", "alternatively", "might", "could", "possibility", "或"})
_SECOND_OFFERS = frozenset({"or", "alternatively", "possibility"})
_FILLERS = _OFFERS | {
    *("it", "it's", "is", "be", "also", "else", "even", "but", "though", "although", "the", "a", "an", "answer"),
    *("option", "choice", "another", "may", "well", "probably", "just", "and", "if", "not", "otherwise"),
    *("simply", "equivalently"),
}
_WORD = re.compile(r"[\w']++")
_TERM = re.compile(r"-?\w++(?:[.,/][0-9]++)*+")
_LINK = re.compile(r"(?:[\s,;&、/]|\\\\|\band\b|\bvs\b\.?)*+(?:[a-z](?:_ ?\w)? *= *)?")
_EXAMPLE = re.compile(r"like this:\s*\Z")
"""How our prompts show the format. A reply may repeat that before its own answer."""
_LABEL = re.compile(r"(?<![\w\\])[a-zA-Z](?:_\{?\w\}?)? ?= ?\Z")
_OFFER = re.compile(rf"\b(?:{'|'.join(sorted(_OFFERS))})\b", re.IGNORECASE)
_OFFER_AHEAD = re.compile(
    rf"[\s$*)\]}}]*+(?:\\[)\]])?(?P<unit> ?%| [a-z]++(?<! or))??(?P<gap>(?:[\s$*,.;(—]|\\[()\[\] ]|\\text\{{|\}}"
    rf"|\b(?:{'|'.join(sorted(_FILLERS, reverse=True))})\b(?!\.|\Z):?){{1,40}}+)(?=[^\s%])",
    re.IGNORECASE,
)
_ALSO_RIGHT = re.compile(
    r"\W{0,8}+(?:(?:but|though|although|and) )?(?P<rival>[^.\n]{1,80}?) (?:is|(?:could|might|would) be) "
    r"(?:also (?:correct|right|possible)|(?:correct|right|possible) too)\b",
    re.IGNORECASE,
)
_STATEMENT_END = re.compile(r"[.?!](?:\s|\Z)|\n\s*\n")
_UNIT = re.compile(r"[\s$*)\]}]*+(%|[a-zA-Z]*+)")
_WORKING = re.compile(
    r"(?:[0-9)}] ?(?:[-+×*/^]|\\times|\\cdot)|(?:[%0-9}]|[Hh]alf|third|quarter|sets|groups)\$? of"
    r"|(?:[0-9][a-z]|\b[a-z] ?[-+^/] ?\w+) ?=)[ $]*\Z"
)
"""Before a number that is no guess, as in "half of 36, or 18" and "2x = 36, or x = 18"."""
_SCALES = frozenset({"%", "percent", "cents", "dozen", "hundred", "thousand", "million", "billion"})
_REMARK_WORD = re.compile(
    r"\b(?:[Tt]h(?:is|at|ese|em)|[Ii]ts?|you|we|h(?:er|is)|not?|so|any|more|use|done|above|reverse|equivalent|similar"
    r"|[a-z]{4,}(?:ed|ly))\b"
)
_SETTLED = re.compile(
    r"\b(?:reject|discard|extraneous|impossible|only the|we (?:take|choose|keep)|(?:is|be) (?:positive|negative))"
)
_REVISION = re.compile(
    r"(?:\bfinal answer|\b(?:wait|actually|correction|(?<!common )mistake|oops|sorry|second thoughts?)\b"
    r"[^$]{0,200}?\banswer)[* ]*+(?:is\b:?|should be\b|:)|\bi meant\b|\bcorrection:(?= ?\S+\s*\Z)"
    r"|\b(?:actually|no|wait|on second thoughts?),? it(?: is|['’]s| should be)\b",
    re.IGNORECASE,
)
SUPPOSED = re.compile(
    r"(?:\A|[.!?\n])\W{0,8}+(?:(?:but|however|note(?: that)?)\W+)?(?:if|had|were|(?:many|some|one)\b[^.\n]{0,20}"
    r"\b(?:think|say|believe|assume))\b[^.!?\n]{0,200}+\Z",
    re.IGNORECASE,
)
"""Before an answer to another question, as in "If the order counted, the answer is 9"."""
_COMMENT = re.compile(
    r"\W*(?:indeed|still|correct|right|valid|fine|consistent|unique|verified|confirmed|unchanged|above|boxed|given"
    r"|shown|the same|as|in|an? (?:integer|whole)|[a-z]+e[dn] (?:to|in|as|by|with))\b",
    re.IGNORECASE,
)


def marks_side_by_side(text: str, last: Mark) -> tuple[list[Mark], bool]:
    """The marks that lead up to the last with nothing but a link between them, and whether a link offers a choice."""
    marks, is_offer = [last], False
    while len(marks) < _MAX_MARKS:
        end = marks[0].start
        near = text[max(0, end - _MAX_GAP) : end]
        if "}" not in near and "</" not in near:
            break
        offset = max(0, end - 2 * len(last.content) - NEAR)
        earlier = last_mark(text[offset:end])
        if not (earlier and earlier.content) or end - offset - earlier.end > _MAX_GAP:
            break
        gap, lead = plain_words(text[offset + earlier.end : end]), plain_words(text[offset : offset + earlier.start])
        if _EXAMPLE.search(lead[-_MAX_GAP:]) or plain_words(earlier.content).rstrip(": ").endswith("answer"):
            break
        if not _LINK.fullmatch(gap):
            if not _offers(gap, lead):
                break
            is_offer = True
        marks.insert(0, Mark(earlier.content, earlier.start + offset, earlier.end + offset))
    if len(marks) == 2 and _is_correction(text, *marks):
        return [last], False
    return marks, is_offer


def _is_correction(text: str, first: Mark, second: Mark) -> bool:
    """A second mark on a line of its own replaces the first, unless they give values for different names."""
    gap = plain_words(text[first.end : second.start])
    return "\n" in gap and not gap.strip() and "=" not in with_label(text, first)


def name_different_things(text: str, marks: list[Mark]) -> bool:
    r"""As a = \boxed{3}, b = \boxed{8} do, of which the first may be a step."""
    return len({with_label(text, mark).rpartition("=")[0].strip() for mark in marks}) == len(marks)


def with_label(text: str, mark: Mark) -> str:
    r"""Of y = \boxed{3}, "y = 3"."""
    label = _LABEL.search(text, max(0, mark.start - 12), mark.start)
    return (label[0] if label and "=" not in mark.content else "") + mark.content.strip()


def rival_before(text: str, start: int, end: int, answer: str, find: Finder) -> str:
    """The 7 of "7, or maybe 8"."""
    before = text[max(0, start - 2 * len(answer) - NEAR) : start]
    for offer in _OFFER.finditer(before, max(0, len(before) - _MAX_GAP)):
        earlier, gap = before[: offer.start()], plain_words(before[offer.start() :])
        statement = _STATEMENT_END.split(_without_last_fillers(earlier))[-1]
        # A lone "maybe" after a finished sentence is no second guess, unless that sentence was a guess too.
        is_second = offer[0].lower() in _SECOND_OFFERS or "also" in gap or _OFFER.search(statement)
        if not (is_second and _offers(gap, plain_words(earlier))):
            continue
        if rival := _second_guess(statement, find, answer, text[end : end + NEAR]):
            return rival
    return ""


def rival_after(text: str, end: int, answer: str, find: Finder) -> str:
    """The 9 of "8, but it could also be 9"."""
    after = text[end : end + 2 * len(answer) + NEAR]
    if also := _ALSO_RIGHT.match(after):
        return find(also["rival"]) if _could_be_answer(also["rival"], answer) else ""
    offer = _OFFER_AHEAD.match(after)
    if not (offer and _OFFER.search(offer["gap"])):
        return ""
    statement = _STATEMENT_END.split(after[offer.end() :])[0].rstrip(") \n")
    return _second_guess(statement, find, answer, after) if _could_be_answer(statement, answer) else ""


def is_settled(text: str, start: int, end: int) -> bool:
    r"""Whether the other root is ruled out, as in "x = -3 (rejected) or x = \boxed{8}"."""
    return bool(_SETTLED.search(text, max(0, start - _MAX_GAP // 2), end + _MAX_GAP))


def revision_after(text: str, end: int, answer: str, find: Finder) -> str:
    """What the reply states after a mark, as its final answer or on second thoughts."""
    after = text[max(end, len(text) - 2 * len(answer) - 4 * NEAR) :]
    starts = [found.end() for found in _REVISION.finditer(after)]
    if not starts or _COMMENT.match(after, starts[-1]) or SUPPOSED.search(after, 0, starts[-1]):
        return ""
    statement = _STATEMENT_END.split(after[starts[-1] :].strip())[0]
    revision = find(statement)
    # "Final answer: 18 dollars for 9 eggs" ends on another number, and only repeats the 18.
    if _holds(statement, answer) and not _holds(revision, answer) and not DOUBT_WORD.search(statement):
        return ""
    return revision if _could_be_answer(revision, answer) else ""


def _holds(statement: str, answer: str) -> bool:
    return f" {' '.join(_TERM.findall(answer))} " in f" {' '.join(_TERM.findall(statement))} "


def _could_be_answer(statement: str, answer: str) -> bool:
    """As against a remark: it is hardly longer than the answer and, unless short, is made of the same stuff."""
    words, known = (_WORD.findall(without_markup(text).lower()) for text in (statement, answer))
    if not 0 < len(words) <= len(known) + 2:
        return False
    familiar = set(known)
    alike = sum(word in familiar or len(word) < 2 or not word.isalpha() for word in words)
    is_in_words = any(len(word) > 1 and word.isalpha() for word in known) or answer.strip().isalpha()
    is_remark = _REMARK_WORD.search(statement.partition(",")[0]) if is_in_words else not alike
    return (len(words) <= 4 and not is_remark) or 2 * alike > len(words)


def _offers(gap: str, earlier: str) -> bool:
    """Whether the words between two answers do no more than offer a choice, perhaps repeating a label."""
    offer = _OFFER.search(gap)
    if not offer or gap.startswith("or not", offer.start()) or _STATEMENT_END.search(gap, offer.end()):
        return False
    labels = {word for word in _WORD.findall(earlier[-_MAX_GAP:]) if not word.isdigit()}
    return set(_WORD.findall(gap)) <= _FILLERS | labels


def _without_last_fillers(text: str) -> str:
    """Of "It is 7. But it", "It is 7"."""
    end = len(text)
    for word in reversed(list(_WORD.finditer(text, max(0, end - _MAX_GAP)))):
        if word[0].lower() not in _FILLERS or word[0] == "A":
            break
        end = word.start()
    return text[:end].rstrip(" \n,.;?(—")


def _second_guess(statement: str, find: Finder, answer: str, after_answer: str) -> str:
    """The answer that the statement ends with, unless it puts the same amount in another form or unit."""
    rival = find(statement).strip()
    if (amount := _amount(answer)) is None:
        return rival or last_line(statement)
    before_rival, _, after_rival = statement.rpartition(rival) if rival and rival in statement else ("", "", "")
    if _WORKING.search(before_rival[-20:]) or _is_in_other_unit(after_rival, after_answer):
        return ""
    if (other := _amount(rival)) is None:
        return "" if any(map(str.isdigit, rival)) else rival
    is_rounded = other[1] != amount[1] and abs(other[0] - amount[0]) <= abs(amount[0]) / 100
    return "" if is_rounded else rival


def _amount(text: str) -> tuple[Fraction, bool] | None:
    with suppress(Wrong, OverLimit):
        return read_number_and_form(text)
    return None


def _is_in_other_unit(after_one: str, after_other: str) -> bool:
    """As in "15 minutes, or 0.25 hours"."""
    one, other = (_UNIT.findall(text)[0].lower() for text in (after_one, after_other))
    units = {one, other}
    return len(units) == 2 and bool(units & _SCALES or (all(units) and not units & _FILLERS))
