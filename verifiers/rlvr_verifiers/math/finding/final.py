"""Find a reply's final answer: in a box or tags, or failing that in its words."""

import re
from collections.abc import Callable
from itertools import islice

from rlvr_verifiers.math.finding.closing import MATH, closing_answer, values_in
from rlvr_verifiers.math.finding.commitment import is_tentative, refuses_beside
from rlvr_verifiers.math.finding.doubts import ALTERNATIVE, DISOWNED, LINE, MARKUP, NEAR, SECOND_THOUGHT, is_denied
from rlvr_verifiers.math.finding.stated import conclusion, first_sentence, stated_answer, within_sentence
from rlvr_verifiers.reading.choices import read_choice
from rlvr_verifiers.reading.marks import Mark, last_mark
from rlvr_verifiers.reading.markup import without_markup

MAX_BOXES = 50
_MAX_VALUES = 5
_LINKS = re.compile(rf"(?:{MARKUP}|[,;&-]|\\\\|\b(?:and|or)\b)*+(?:[a-zA-Z](?:_\{{?\w\}}?)? ?= ?)?{MARKUP}*+")
_OFFER = re.compile(rf"(?:[^.\n]*?|(?:{MARKUP}|\.)*+)(?:{ALTERNATIVE.pattern}|\bmight\b)(?!.*\. )", re.IGNORECASE)
_NUMBER, _SENTENCE = re.compile(r"[0-9][0-9.,/]*"), re.compile(r"\s*[A-Z][a-z]+ [a-z]{2,} ")
_OTHER_GUESS = re.compile(
    rf"{MARKUP}*+[,(]? ?or (?:maybe |perhaps |possibly |it (?:could|might|may) be )?(?=[$*]*+(?:-?[0-9]|\\[(a-z]))"
)
_DIGITS = re.compile(r"(?<=frac)[0-9]|[0-9]++(?:\.[0-9]*[1-9])?")
_GROUP_MARK = re.compile(r"(?<=[0-9])(?:,|\{,\}|\\,)(?=[0-9]{3})")
_LABEL_BEFORE = re.compile(r"(?<![\w\\^])(?<![-+*/] )(?<![-+*/])[a-zA-Z](?:_\{?\w\}?)? ?= ?\Z")


Reconcile = Callable[[str, str], str | None]
"""Takes a box and an answer stated after it. Gives the answer that they make together, or None if they differ."""


def _same_text(box: str, stated: str) -> str | None:
    """A letter in a box stands, if its option's text follows."""
    is_explained = read_choice(box)[0] and not read_choice(stated)[0] and not stated.startswith("not ")
    return box if is_explained or without_markup(box).lower() == without_markup(stated).lower() else None


def final_answer(
    text: str, unmarked: bool, wants_words: bool = False, reconcile: Reconcile = _same_text, question: str = ""
) -> str | None:
    """With any denial or rival that stands beside it, so that these make it wrong."""
    mark = last_mark(text)
    if mark is None:
        return (stated_answer(text) or closing_answer(text, wants_words, question)) if unmarked else None
    if not mark.content.strip():
        return ""
    after = text[mark.end : mark.end + LINE]
    doubt = SECOND_THOUGHT.search(after)
    if doubt and MATH.search(later := stated_answer(after[doubt.end() :])):
        return later if unmarked else f"{mark.content} or {later}"
    answer = _with_neighbours(text, mark, after)
    if statement := conclusion(text[max(mark.end, len(text) - LINE) :], wants_words):
        return _concluded(answer, statement, reconcile) or (within_sentence(statement) if unmarked else f"not {answer}")
    # Words such as "it cannot be determined" may be the very answer.
    is_refusal = not wants_words and refuses_beside(text, mark.start, mark.end)
    return "" if is_refusal or is_tentative(text, mark.start, mark.end) else answer


def _concluded(box: str, statement: str, reconcile: Reconcile) -> str | None:
    """None if the box was only a step. It stands if the statement names it, as "12 ways to seat 4 people" does 12."""
    values = list(islice(values_in(statement), _MAX_VALUES))
    if f"not {box}" in values:
        return None
    if agreed := reconcile(box, within_sentence(statement)):
        return agreed
    is_prose = len(values) > 1 and not ALTERNATIVE.search(statement) and not statement.startswith("not ")
    return box if is_prose and (numbers := _numbers(box)) and numbers <= _numbers(" ".join(values)) else None


def _numbers(text: str) -> set[str]:
    return set(_DIGITS.findall(_GROUP_MARK.sub("", text)))


def _with_neighbours(text: str, mark: Mark, after: str) -> str:
    """Boxes side by side are one answer: a list of solutions, or of guesses."""
    marks = [mark]
    links: list[str] = []
    while len(marks) < MAX_BOXES:
        before = text[max(0, marks[0].start - 400) : marks[0].start]
        earlier = last_mark(before) if "box" in before or "</" in before else None
        if not earlier or not earlier.content or len(gap := before[earlier.end :]) > NEAR:
            break
        if is_example(before, earlier):
            break
        offered = _OFFER.match(gap) and not SECOND_THOUGHT.search(gap)
        if not (offered or _LINKS.fullmatch(gap)):
            break
        offset = marks[0].start - len(before)
        marks.insert(0, Mark(earlier.content, earlier.start + offset, earlier.end + offset))
        links.insert(0, " or " if offered else ", ")
    answer = mark.content
    if text[mark.start] == "<" and len(_NUMBER.findall(answer)) == 1 and _SENTENCE.match(answer):
        answer = within_sentence(answer.strip())
    if len({each.content.strip() for each in marks}) > 1:
        answer = "".join(labelled(text, each) + link for each, link in zip(marks, [*links, ""], strict=True))
    if len(after) > 3:
        if DISOWNED.match(after):
            return f"not {answer}"
        if guess := _OTHER_GUESS.match(after):
            answer = f"{answer} or {first_sentence(after[guess.end() :]).rstrip(')')}"
    return f"not {answer}" if is_denied(text, marks[0].start) else answer


def is_example(text: str, mark: Mark) -> bool:
    """Whether it only shows the format, in a copy of our closing instruction."""
    return text.endswith("like this: ", 0, mark.start)


def labelled(text: str, mark: Mark) -> str:
    label = _LABEL_BEFORE.search(text, max(0, mark.start - 12), mark.start)
    return (label[0] if label and "=" not in mark.content else "") + mark.content
