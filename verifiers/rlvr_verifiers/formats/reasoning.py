"""Find where a reply's reasoning ends, whichever family's marks it has, in time linear in its length."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rlvr_verifiers.formats.entries import ReplyFormat
from rlvr_verifiers.formats.families import DEFAULT
from rlvr_verifiers.formats.quoting import Span, fenced_spans, is_quoted
from rlvr_verifiers.formats.table import Table, table

SpanFinder = Callable[[str, int], Iterable[Span]]
"""Gives the stretches of a text, from a position on and in order, in which marks are data."""
_PROMPT_TAIL = 400
_ASSISTANT_HEADER = re.compile(r"(?:assistant|model)\W{0,4}(?:<\|\w+\|>)?\s{0,4}\Z", re.IGNORECASE)


class Split(NamedTuple):
    thoughts: Sequence[Span]
    """Where the reasoning is, without its marks."""
    final: int | None
    """Where the text after all reasoning starts. None if the reasoning never ended."""
    opens_itself: bool = False
    """The reply starts with a mark that opens reasoning."""
    missing_opener: str = ""
    """The mark that the prompt must have written, since the reply closes reasoning that it never opened."""


_NO_REASONING = Split((), 0)


def split(reply: str, thinking: bool = False, finders: Sequence[SpanFinder] = (fenced_spans,)) -> Split:
    """With `thinking`, the prompt has opened reasoning, in a family that the reply has to show."""
    formats = table()
    if opening := formats.opening.match(reply):
        family = formats.reasoners[(opening.lastindex or 0) - 1]
        if not (closer := _closer(formats, family, reply, opening.end())):
            return Split([(opening.end(), len(reply))], None, True)
        first = Split([(opening.end(), closer.start())], closer.end(), True)
        return _through_later_marks(reply, first, family, False, finders)
    # Before this mark, other families' marks are taken for part of reasoning that the prompt opened.
    closer = _closer(formats, DEFAULT, reply, 0)
    if closer and (thinking or _is_alone(reply, closer) or not _Data(reply, 0, finders).holds(closer.start())):
        opener = reply.rfind(DEFAULT.opens[0], 0, reply.rfind("<", 0, closer.start()) + len(DEFAULT.opens[0]))
        is_unopened = opener < 0 or is_quoted(reply, opener, opener + len(DEFAULT.opens[0]))
        first = Split([(0, closer.start())], closer.end(), False, DEFAULT.opens[0] if is_unopened else "")
        return _through_later_marks(reply, first, DEFAULT, False, finders)
    return _through_later_marks(reply, _NO_REASONING, None, thinking, finders)


def _through_later_marks(
    reply: str, first: Split, own: ReplyFormat | None, is_open: bool, finders: Sequence[SpanFinder]
) -> Split:
    """`own` is the reply's family, if it has shown one. With `is_open`, the prompt's reasoning has yet to end."""
    formats, position = table(), first.final or 0
    if not is_open and not formats.reasoning.any_in(reply, position):
        return first
    thoughts, missing_opener, data = list(first.thoughts), first.missing_opener, _Data(reply, position, finders)
    for start, end, (family, opens) in formats.reasoning.all_in(reply, position):
        if start < position or is_quoted(reply, start, end, touching=not (opens or own)):
            continue
        if (opens or not is_open) and data.holds(start, position):
            continue
        if opens and (closer := _closer(formats, family, reply, end)):
            thoughts.append((end, closer.start()))
            position = closer.end()
        elif opens:
            return Split([*thoughts, (end, len(reply))], None, first.opens_itself, missing_opener)
        elif own is None or family is own or family is DEFAULT:
            if not (formats.headers.match(reply, start) and _is_blank(formats, reply[position:start])):
                missing_opener = missing_opener if thoughts else family.opens[0].replace("*", "")
                thoughts.append((position, start))
            position, is_open = end, False
    if is_open:
        return Split([(0, len(reply))], None)
    return Split(thoughts, position, first.opens_itself, missing_opener)


def opened_by(prompt: object) -> str:
    """The mark with which a rendered prompt leaves reasoning open, if it does, and the spaces after it."""
    if not isinstance(prompt, str):
        return ""
    tail = prompt[-_PROMPT_TAIL:]
    marks = list(table().reasoning.all_in(tail))
    if not (marks and marks[-1].meaning.opens):
        return ""
    start, end, _ = marks[-1]
    if not tail[end:].strip():
        return tail[start:]
    # Some prompts go on with the first words of the reasoning. A question may name the mark too, but not at this place.
    is_begun = _ASSISTANT_HEADER.search(tail, 0, start) and not table().end_token.search(tail, end)
    return tail[start:end] if is_begun else ""


def _closer(formats: Table, family: ReplyFormat, reply: str, position: int) -> re.Match[str] | None:
    if len(family.closes) == 1:
        # One character is found far faster than a word.
        position = reply.find(family.closes[0][0], position)
    closers = formats.closers_of(family).finditer(reply, position) if position >= 0 else ()
    for closer in closers:
        if not is_quoted(reply, closer.start(), closer.end()):
            return closer
    return None


def _is_alone(reply: str, mark: re.Match[str]) -> bool:
    return reply[mark.start() - 1 : mark.start()] in "\n" and reply[mark.end() : mark.end() + 1] in "\r\n"


def _is_blank(formats: Table, text: str) -> bool:
    return not text.strip() or bool(formats.headers.fullmatch(text.rstrip()))


class _Data:
    """The stretches of a reply that are code or tool calls. They are looked for only once a mark needs it."""

    def __init__(self, reply: str, position: int, finders: Sequence[SpanFinder]) -> None:
        self._reply, self._position, self._finders = reply, position, finders
        self._spans: list[list[Span]] | None = None

    def holds(self, index: int, since: int = 0) -> bool:
        """A stretch that starts before `since` began in reasoning, and so is none."""
        if self._spans is None:
            self._spans = [list(finder(self._reply, self._position)) for finder in self._finders]
        last_ones = (spans[count - 1] for spans in self._spans if (count := bisect(spans, (index, 0))))
        return any(since <= start and index < end for start, end in last_ones)
