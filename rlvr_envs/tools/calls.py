"""Find the tool calls in a reply or an assistant message."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from rlvr_verifiers.extraction import after_thinking
from rlvr_verifiers.reading.fences import code_blocks

MAX_CALLS = 64
"""In one turn."""
FORM = '<tool_call>{"name": "...", "arguments": {...}}</tool_call>'
_OPEN, _CLOSE = "<tool_call>", "</tool_call>"
_START = re.compile(r"\s*(?:```\w*\s*)?")
_FUNCTION = re.compile(r"<function=([^>\n]{0,200})>")
_JSON = json.JSONDecoder(strict=False)  # Models often leave line breaks in strings.

Action = str | Mapping[str, Any]


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Any = field(default_factory=dict)
    id: str = ""
    fault: str = ""
    """Why it cannot be read."""
    values_are_text: bool = False

    def text(self) -> str:
        written = json.dumps({"name": self.name, "arguments": self.arguments}, ensure_ascii=False)
        return _OPEN + re.sub(r"<(?=/?think>)", r"\\u003c", written) + _CLOSE


def calls_in(action: Action, thinking: bool) -> list[Call]:
    """Raises `NoAnswer` if the thinking never ended, and `OverLimit`. Calls inside thinking are not found."""
    if isinstance(action, Mapping):
        if given := action.get("tool_calls"):
            return [replace(_call(each), id=_id_of(each)) for each in (given if isinstance(given, list) else [given])]
        thinking = thinking and not (action.get("reasoning_content") or action.get("reasoning"))
    text = after_thinking(text_of(action), thinking)
    return list(islice(_tagged(text) if _OPEN in text else _fenced(text), MAX_CALLS + 1))


def text_of(action: Action) -> str:
    content = (action.get("content") or "") if isinstance(action, Mapping) else action
    if isinstance(content, list) and isinstance(action, Mapping):
        return "".join(str(part.get("text", "")) for part in content if isinstance(part, Mapping))
    if not isinstance(action, str | Mapping):
        raise TypeError(f"an action must be text or an assistant message, not {type(action).__name__}")
    return str(content)


def _tagged(text: str) -> Iterator[Call]:
    position = 0
    while (start := text.find(_OPEN, position)) >= 0:
        opening = _START.match(text, start + len(_OPEN))
        assert opening
        position = opening.end()
        if function := _FUNCTION.match(text, position):
            body, closed, _ = text[function.end() :].partition("</function>")
            position = function.end() + len(body)
            yield _from_tags(function[1], body) if closed else Call("", fault="The call has no </function>.")
            continue
        try:
            # Read as JSON first, since an argument may hold the closing tag.
            value, position = _JSON.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            yield _malformed(error)
        else:
            yield from map(_call, value) if isinstance(value, list) and value else [_call(value)]


def _from_tags(name: str, body: str) -> Call:
    """The syntax of Qwen3-Coder and later."""
    pieces = (piece.partition(">") for piece in body.split("<parameter=")[1:])
    values = {key: rest.rpartition("</parameter>")[0] if "</parameter>" in rest else rest for key, _, rest in pieces}
    arguments = {key.strip(): value.removeprefix("\n").removesuffix("\n") for key, value in values.items()}
    return Call(name.strip(), arguments, values_are_text=True)


def _fenced(text: str) -> Iterator[Call]:
    blocks = [block.code for block in code_blocks(text) if block.tag in ("", "json", "tool_call")] or [text]
    for source in map(str.strip, blocks):
        if source.startswith(("{", "[")) and '"name"' in source and re.search('"(?:arguments|parameters)"', source):
            try:
                value = _JSON.decode(source)
            except (ValueError, RecursionError) as error:
                yield _malformed(error)
            else:
                yield from map(_call, value if isinstance(value, list) else [value])


def _call(value: Any) -> Call:
    if isinstance(value, Mapping) and isinstance(value.get("function"), Mapping):
        value = value["function"]
    if not (isinstance(value, Mapping) and isinstance(name := value.get("name"), str)):
        return Call("", fault=f"A call must be an object with a name, like {FORM}.")
    arguments = value.get("arguments", value.get("parameters"))
    try:
        arguments = _JSON.decode(arguments.strip() or "{}") if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError) as error:
        return replace(_malformed(error), name=name, arguments=arguments)
    if not isinstance(arguments, Mapping | None):
        return Call(name, arguments, fault="The arguments must be an object of names and values.")
    return Call(name, arguments or {})


def _id_of(value: Any) -> str:
    return str(value.get("id") or "") if isinstance(value, Mapping) else ""


def _malformed(error: Exception) -> Call:
    reason = error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deeply nested"
    return Call("", fault=f"The call is not valid JSON ({reason}). Write it like {FORM}.")
