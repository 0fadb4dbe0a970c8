"""The one table of reply formats, with users' own, compiled for searching."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from heapq import merge
from typing import Generic, NamedTuple, TypeVar

from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.formats.entries import ReplyFormat
from rlvr_verifiers.formats.families import FAMILIES
from rlvr_verifiers.plugins import import_general_plugins

Meaning = TypeVar("Meaning")
LONGEST_MARK = 100
_WILDCARD = r"\w{0,40}"
# An end token of a family that is not in the table is nearly always spelled in one of these two ways.
_SPECIAL_TOKEN = r"<\|[\w-]{1,40}\|>|<\uff5c[^<>]{1,40}\uff5c>"
_SPECIAL_TOKEN_BACKWARDS = r">\|[\w-]{1,40}\|<|>\uff5c[^<>]{1,40}\uff5c<"
_registered: dict[str, ReplyFormat] = {}


def register_reply_format(reply_format: ReplyFormat) -> None:
    """Read one more family's replies. A format replaces the one that was registered under its name."""
    if not isinstance(reply_format, ReplyFormat):
        raise UsageError(f"expected a ReplyFormat, not {type(reply_format).__name__}")
    reply_format.validate()
    _registered[reply_format.name] = reply_format
    table.cache_clear()


def reply_formats() -> tuple[ReplyFormat, ...]:
    """Return every format that is read: first the registered ones, and then the built-in ones."""
    return table().formats


def pattern_of(*marks: str) -> str:
    """Longer marks come first, since one may begin another."""
    ordered = sorted(marks, key=len, reverse=True)
    return "|".join(_WILDCARD.join(map(re.escape, mark.split("*"))) for mark in ordered) if marks else "(?!)"


class Found(NamedTuple, Generic[Meaning]):
    start: int
    end: int
    meaning: Meaning


class Marks(Generic[Meaning]):
    """Finds any of many marks. One search for each first character is far quicker than one for them all."""

    def __init__(self, marks: Iterable[tuple[str, Meaning]]) -> None:
        groups: dict[str, list[tuple[str, Meaning]]] = {}
        for mark, meaning in sorted(marks, key=lambda each: len(each[0]), reverse=True):
            groups.setdefault(mark[0], []).append((mark, meaning))
        self._searches = [
            (first, _after_first_character(first, [mark for mark, _ in group]), [meaning for _, meaning in group])
            for first, group in groups.items()
        ]

    def any_in(self, text: str, position: int = 0) -> bool:
        for first, pattern, _ in self._searches:  # noqa: SIM110 (a generator would double the cost)
            if first in text and pattern.search(text, position):
                return True
        return False

    def all_in(self, text: str, position: int = 0) -> Iterator[Found[Meaning]]:
        """In the order in which they stand."""
        streams = [
            _found(pattern.finditer(text, start), meanings)
            for first, pattern, meanings in self._searches
            if (start := text.find(first, position)) >= 0
        ]
        return streams[0] if len(streams) == 1 else merge(*streams, key=lambda found: found.start)


def _after_first_character(first: str, marks: Sequence[str]) -> re.Pattern[str]:
    """An empty group after each mark tells which one matched."""
    return re.compile(f"{re.escape(first)}(?:{'|'.join(f'{pattern_of(mark[1:])}()' for mark in marks)})")


def _found(matches: Iterator[re.Match[str]], meanings: Sequence[Meaning]) -> Iterator[Found[Meaning]]:
    return (Found(match.start(), match.end(), meanings[(match.lastindex or 0) - 1]) for match in matches)


class Role(NamedTuple):
    reply_format: ReplyFormat
    opens: bool


class Table:
    def __init__(self, formats: Sequence[ReplyFormat]) -> None:
        self.formats = tuple(formats)
        self.reasoners = [each for each in formats if each.closes]
        self.boxes = Marks((mark, at == 0) for each in formats for at, mark in enumerate(each.box or ()))
        """Each with whether it opens the box."""
        self.reasoning = Marks(
            (mark, Role(each, mark in each.opens)) for each in formats for mark in (*each.opens, *_lone_closers(each))
        )
        """The marks that count wherever they stand."""
        self.end_tokens = [token for each in formats for token in each.end_tokens]
        self.last_characters = tuple({">", *(token[-1] for token in self.end_tokens)})
        headers = "|".join(header for each in formats for header in each.headers)
        openers = "|".join(f"(?:{'|'.join([pattern_of(*each.opens), *each.opens_reply])})()" for each in self.reasoners)
        self.headers = re.compile(rf"(?:\s*+(?:{headers})){{1,8}}+")
        self.opening = re.compile(rf"(?:\s*+(?:{headers})){{0,8}}?\s*+(?:{openers})")
        """Matches where a reply opens with reasoning. Its last group counts through `reasoners`."""
        self._closers: dict[int, re.Pattern[str]] = {}
        leading = "|".join(pattern for each in formats for pattern in (*each.headers, *each.opens_reply))
        self._leading = re.compile(rf"\s*+(?:{leading})")
        marks = (mark for each in formats for mark in (*each.opens, *(each.box or ()), *_lone_closers(each)))
        self._anywhere = Marks((mark, None) for mark in marks)

    def is_plain(self, reply: str) -> bool:
        """A quick test for the usual reply, which has no family's marks at all."""
        return not (
            self._anywhere.any_in(reply) or self._leading.match(reply) or reply.rstrip().endswith(self.last_characters)
        )

    def closers_of(self, reply_format: ReplyFormat) -> re.Pattern[str]:
        if id(reply_format) not in self._closers:
            self._closers[id(reply_format)] = re.compile(pattern_of(*reply_format.closes))
        return self._closers[id(reply_format)]

    @cached_property
    def known_end_token(self) -> re.Pattern[str]:
        """With the spaces before it."""
        return re.compile(rf"\s*+(?:{pattern_of(*self.end_tokens)})")

    @cached_property
    def end_token(self) -> re.Pattern[str]:
        return re.compile(f"{pattern_of(*self.end_tokens)}|{_SPECIAL_TOKEN}")

    @cached_property
    def end_token_backwards(self) -> re.Pattern[str]:
        """Matches a text that is turned around. Some marks are spelled like end tokens, and are none."""
        marks = {mark for each in self.formats for mark in (*each.opens, *each.closes, *(each.box or ()))}
        others = pattern_of(*(mark[::-1] for mark in marks.difference(self.end_tokens)))
        tokens = pattern_of(*(token[::-1] for token in self.end_tokens))
        return re.compile(f"(?!{others})(?:{tokens}|{_SPECIAL_TOKEN_BACKWARDS})")


def _lone_closers(reply_format: ReplyFormat) -> list[str]:
    """An end token, or words such as "Here is my response:", close only reasoning that the reply itself has opened."""
    return [mark for mark in reply_format.closes if reply_format.opens and mark not in reply_format.end_tokens]


@cache
def table() -> Table:
    import_general_plugins()
    return Table([*_registered.values(), *FAMILIES])
