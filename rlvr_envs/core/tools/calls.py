"""Find the tool calls in a reply or an assistant message, in any family's syntax."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from rlvr_envs.core.tools.bodies import JSON, Call, call_of, malformed, python_calls, read_body
from rlvr_envs.core.tools.literals import Unreadable
from rlvr_verifiers.extraction import NoAnswer, final_start, skipping_thought
from rlvr_verifiers.formats.entries import CallSyntax
from rlvr_verifiers.formats.final_text import without_end_tokens, without_framing
from rlvr_verifiers.formats.quoting import Span, fenced_spans, is_quoted
from rlvr_verifiers.formats.table import Table, pattern_of, table
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.reading.fences import code_blocks

MAX_CALLS = 64
"""In one turn."""
REASONING_FIELDS = ("reasoning_content", "reasoning", "thinking")
"""The names under which servers and chat templates keep a message's reasoning."""
_UNMARKED_START = r'\{(?=\s*+"(?:name|type|function)"\s*+:)'
_PYTHON_LIST = re.compile(r"\s*+(?=\[\s*+[\w.]{1,200}\((?:\w{1,200} ?=|\)))")
_DIFF_STARTS = ("diff --git ", "--- ", "```diff")
_GROUP_NAME = re.compile(r"(?<!\\)\(\?P<\w+>")

Action = str | Mapping[str, Any]


class Written(NamedTuple):
    calls: list[Call]
    start: int
    body: int
    end: int
    is_marked: bool


def calls_in(action: Action, thinking: bool) -> list[Call]:
    """Raises `NoAnswer` if the thinking never ended, and `OverLimit`. Calls inside thinking are not found."""
    if isinstance(action, Mapping):
        if given := action.get("tool_calls"):
            listed = given if isinstance(given, list) else [given]
            return [replace(call_of(each), id=_id_of(each)) for each in listed]
        thinking = thinking and not reasoning_of(action)
    text = text_of(action)
    return split_calls(text[final_start(text, thinking, DATA_FINDERS) :])[1]


def split_calls(text: str) -> tuple[str, list[Call]]:
    """Of a text without reasoning: what it says before its calls, and these."""
    marked = list(islice((each for each in _written(text, 0) if each.is_marked), MAX_CALLS + 1))
    if not marked:
        text = without_framing(text)
        calls = list(islice(_unmarked(text), MAX_CALLS + 1))
        return text.partition("```")[0] if "```" in text or not calls else "", calls
    calls = [call for each in marked for call in each.calls][: MAX_CALLS + 1]
    before = text[: marked[0].start]
    if section := _patterns(table()).sections.search(before):
        before = before[: section.start()]
    before = without_framing(without_end_tokens(before))
    # Some families write the tool's name before the mark that starts its call.
    return "" if before.strip() == calls[0].name else before, calls


def has_calls(text: str) -> bool:
    """Whether a text makes a call, or was cut off while it thought of one. A patch that holds one makes none."""
    try:
        text = text[final_start(text, False, DATA_FINDERS) :]
    except NoAnswer:
        pass
    except OverLimit:
        return False
    return not text.lstrip().startswith(_DIFF_STARTS) and bool(split_calls(text)[1])


def text_of(action: Action) -> str:
    content = (action.get("content") or "") if isinstance(action, Mapping) else action
    if isinstance(content, list) and isinstance(action, Mapping):
        parts = (part for part in content if isinstance(part, Mapping) and part.get("type") not in REASONING_FIELDS)
        return "".join(str(part.get("text", "")) for part in parts)
    if not isinstance(action, str | Mapping):
        raise TypeError(f"an action must be text or an assistant message, not {type(action).__name__}")
    return str(content)


def as_reply(action: Action) -> str:
    """The text to look for an answer in. If a message's thinking has been split off, it has ended."""
    return skipping_thought(text_of(action), isinstance(action, Mapping) and bool(reasoning_of(action)))


def reasoning_of(message: Mapping[str, Any]) -> str | None:
    """None if none was split off."""
    given = [str(message[name]) for name in REASONING_FIELDS if message.get(name) is not None]
    return max(given, key=len, default=None)


def _call_spans(text: str, position: int) -> Iterator[Span]:
    """A broken call may be a draft in reasoning, so its body hides no mark."""
    for each in _written(text, position):
        yield each.start, each.body if any(call.fault for call in each.calls) else each.end


DATA_FINDERS = (fenced_spans, _call_spans)
"""A mark of reasoning is data in code, and in a call's arguments."""


class _Patterns(NamedTuple):
    any_start: re.Pattern[str]
    starts: list[tuple[re.Pattern[str], CallSyntax]]
    sections: re.Pattern[str]


@cache
def _patterns(formats: Table) -> _Patterns:
    syntaxes = [syntax for each in formats.formats for syntax in each.calls]
    any_start = "|".join([*(_GROUP_NAME.sub("(?:", syntax.start) for syntax in syntaxes), _UNMARKED_START])
    sections = pattern_of(*(mark for each in formats.formats for mark in each.call_sections))
    return _Patterns(re.compile(any_start), [(re.compile(each.start), each) for each in syntaxes], re.compile(sections))


def _written(text: str, position: int) -> Iterator[Written]:
    """Each call is read before the next is looked for, so that nothing in its arguments is taken for one."""
    patterns, failures = _patterns(table()), 0
    if bare := _python_list(text, position):
        yield bare
        position = bare.end
    # A failure may have read to the end of the text, so their number is bounded.
    while failures <= 2 * MAX_CALLS and (found := patterns.any_start.search(text, position)):
        starts = ((pattern.match(text, found.start()), syntax) for pattern, syntax in patterns.starts)
        start, syntax = next((each for each in starts if each[0]), (None, None))
        if start and syntax:
            calls, position = read_body(syntax, start)
            has_failed = any(call.fault for call in calls)
            if has_failed and is_quoted(text, start.start(), start.end()):
                position = start.end()
            else:
                yield Written(calls, start.start(), start.end(), position, True)
        else:
            position, has_failed = found.end(), True
            with suppress(ValueError, RecursionError):
                position, has_failed = JSON.raw_decode(text, found.start())[1], False
                yield Written([], found.start(), found.start(), position, False)
        failures += has_failed


def _python_list(text: str, position: int) -> Written | None:
    """Llama 3.2 and 4 write calls as a bare list, which is all of the reply."""
    if opening := _PYTHON_LIST.match(text, position):
        with suppress(Unreadable):
            calls, end = python_calls(text, opening.end())
            if not without_end_tokens(text[end:]).strip():
                return Written(calls, opening.end(), opening.end(), end, False)
    return None


def _unmarked(text: str) -> Iterator[Call]:
    if bare := _python_list(text, 0):
        yield from bare.calls
        return
    is_bare = text.lstrip().startswith(("{", "[{"))
    blocks = [] if is_bare else [block.code for block in code_blocks(text) if block.tag in ("", "json", "tool_call")]
    for source in map(str.strip, blocks or [text]):
        if source.startswith(("{", "[")) and '"name"' in source and re.search('"(?:arguments|parameters)"', source):
            yield from _objects(source)


def _objects(source: str) -> Iterator[Call]:
    """Llama parts several calls by semicolons."""
    position = 0
    while position < len(source):
        try:
            value, position = JSON.raw_decode(source, position)
        except (ValueError, RecursionError) as error:
            yield malformed(error)
            return
        yield from map(call_of, value if isinstance(value, list) else [value])
        while position < len(source) and source[position] in "; \t\r\n":
            position += 1


def _id_of(value: Any) -> str:
    return str(value.get("id") or "") if isinstance(value, Mapping) else ""
