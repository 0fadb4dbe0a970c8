"""Read what follows the start of a tool call, for each kind of body in the table of reply formats."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rlvr_envs.core.tools.literals import Literals, Unreadable
from rlvr_verifiers.formats.entries import CallSyntax
from rlvr_verifiers.formats.final_text import without_end_tokens
from rlvr_verifiers.limits import MAX_NESTING

_OPEN, _CLOSE = "<tool_call>", "</tool_call>"
FORM = _OPEN + '{"name": "...", "arguments": {...}}' + _CLOSE
JSON = json.JSONDecoder(strict=False)  # Models often leave line breaks in strings.
_BEFORE_JSON = re.compile(r"\s*+(?:```\w*\s*)?")
_BETWEEN_OBJECTS = re.compile(r"\s*+;\s*+(?=\{)")
_FUNCTION = re.compile(r"(?:functions\.)?(?P<name>[\w.-]{1,200}?)(?:\.call)?\(")
_KEYWORD = re.compile(r"(?P<key>[\w-]{1,200}+) ?=")
_SPACE = re.compile(r"\s*+")


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Any = field(default_factory=dict)
    id: str = ""
    fault: str = ""
    """Why it cannot be read."""
    values_are_text: bool = False

    def text(self) -> str:
        """In the syntax that our prompts show."""
        return _OPEN + json.dumps({"name": self.name, "arguments": self.arguments}, ensure_ascii=False) + _CLOSE


Read = tuple[list[Call], int]
"""The calls, and where they end."""


def read_body(syntax: CallSyntax, start: re.Match[str]) -> Read:
    try:
        return _READERS[syntax.body](syntax, start)
    except Unreadable as reason:
        return [Call("", fault=f"The call cannot be read: {reason}.")], reason.position
    except (ValueError, RecursionError) as error:
        return [malformed(error)], max(start.end(), getattr(error, "pos", 0))


def call_of(value: Any) -> Call:
    """From JSON, in the form of OpenAI's API or of a chat template."""
    if isinstance(value, Mapping) and isinstance(value.get("function"), Mapping):
        value = value["function"]
    if not (isinstance(value, Mapping) and isinstance(name := value.get("name", value.get("tool_name")), str)):
        return Call("", fault=f"A call must be an object with a name, like {FORM}.")
    arguments = value.get("arguments", value.get("parameters", value.get("args")))
    try:
        arguments = JSON.decode(arguments.strip() or "{}") if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError) as error:
        return replace(malformed(error), name=name, arguments=arguments)
    if not isinstance(arguments, Mapping | None):
        return Call(name, arguments, fault="The arguments must be an object of names and values.")
    return Call(name, arguments or {})


def malformed(error: Exception) -> Call:
    reason = error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deeply nested"
    return Call("", fault=f"The call is not valid JSON ({reason}). Write it like {FORM}.")


def python_calls(text: str, position: int) -> Read:
    """One or more of `name(key=literal)`, in a list or not."""
    cursor, calls = Literals(text, position), []
    is_list = cursor.take("[")
    end = position
    while function := cursor.match(_FUNCTION):
        calls.append(Call(function["name"], {_keyword(cursor): cursor.value() for _ in cursor.items(")")}))
        end = cursor.position
        cursor.take(",")
    if not calls or (is_list and not cursor.take("]")):
        raise Unreadable("expected name(argument=value, ...)", cursor.position)
    return calls, cursor.position if is_list else end


def _keyword(cursor: Literals) -> str:
    if not (keyword := cursor.match(_KEYWORD)):
        raise Unreadable("each argument needs its name, as in name(argument=value)", cursor.position)
    return keyword["key"]


def _json_at(start: re.Match[str]) -> tuple[Any, int]:
    """Read as JSON before any closing mark is looked for, since an argument may hold that mark."""
    return JSON.raw_decode(start.string, _past(_BEFORE_JSON, start.string, start.end()))


def _json(_: CallSyntax, start: re.Match[str]) -> Read:
    value, end = _json_at(start)
    if name := start.groupdict().get("name"):
        return [call_of({"name": name, "arguments": value})], end
    values = value if isinstance(value, list) and value else [value]
    while between := _BETWEEN_OBJECTS.match(start.string, end):
        value, end = JSON.raw_decode(start.string, between.end())
        values.append(value)
    return list(map(call_of, values)), end


def _named(_: CallSyntax, start: re.Match[str]) -> Read:
    value, end = _json_at(start)
    if not (isinstance(value, list) and value and all(isinstance(each, dict) and len(each) == 1 for each in value)):
        raise Unreadable("expected a list of objects, each with a tool's name as its one key", end)
    return [call_of({"name": name, "arguments": each[name]}) for each in value for name in each], end


def _tags(syntax: CallSyntax, start: re.Match[str]) -> Read:
    text, position, arguments = start.string, start.end(), dict[str, Any]()
    opening, ending = re.compile(syntax.argument), re.compile(syntax.end)
    # A value may hold its own closing tag, so that counts only before another argument or the call's end.
    closing = re.compile(rf"(?:{syntax.argument_end})(?=\s*+(?:{syntax.argument}|{syntax.end}))")
    while argument := opening.match(text, _past(_SPACE, text, position)):
        if not (close := closing.search(text, argument.end())):
            raise Unreadable(f"the argument {argument['key'].strip()[:99]}, or the call, is never closed", len(text))
        value, position = text[argument.end() : close.start()], close.end()
        arguments[argument["key"].strip()] = _decoded(value) if argument.groupdict().get("json") else value
    if not (end := ending.match(text, _past(_SPACE, text, position))):
        raise Unreadable("it is never closed, or holds text that is in no argument", position)
    return [Call(start["name"].strip(), arguments, values_are_text=True)], end.end()


def _decoded(value: str) -> Any:
    """What is not JSON after all stays text, and the tool then says what it expected."""
    try:
        return JSON.decode(value)
    except (ValueError, RecursionError):
        return value


def _elements(syntax: CallSyntax, start: re.Match[str]) -> Read:
    """Arguments are tags that bear their names and nest. The entries of a list are named `item`."""
    text = start.string
    opening, closing = re.compile(syntax.argument), re.compile(syntax.argument_end)

    def children(position: int, depth: int) -> tuple[list[tuple[str, Any]], int]:
        found = []
        while element := opening.match(text, _past(_SPACE, text, position)):
            if depth > MAX_NESTING:
                raise Unreadable("it is too deeply nested", position)
            inner, position = children(element.end(), depth + 1)
            if not (close := closing.search(text, position)):
                raise Unreadable("an argument is never closed", len(text))
            is_list = all(key == "item" for key, _ in inner)
            nested = [value for _, value in inner] if is_list else dict(inner)
            found.append((element["key"], nested if inner else text[element.end() : close.start()]))
            position = close.end()
        return found, position

    arguments, position = children(start.end(), 0)
    if not (end := re.compile(syntax.end).match(text, _past(_SPACE, text, position))):
        raise Unreadable("it is never closed", position)
    return [Call(start["name"], dict(arguments), values_are_text=True)], end.end()


def _keys(syntax: CallSyntax, start: re.Match[str]) -> Read:
    cursor = Literals(start.string, start.end(), syntax.quote)
    return [call_of({"name": start["name"], "arguments": cursor.value()})], cursor.position


def _code(syntax: CallSyntax, start: re.Match[str]) -> Read:
    """A model's built-in interpreter takes bare code, as our `python` tool does."""
    close = re.compile(syntax.end).search(start.string, start.end()) if syntax.end else None
    end = close.start() if close else len(start.string)
    code = without_end_tokens(start.string[start.end() : end])
    if code.lstrip().startswith('{"code"'):
        return [call_of({"name": "python", "arguments": code})], end
    return [Call("python", {"code": code})], end


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


_READERS: dict[str, Callable[[CallSyntax, re.Match[str]], Read]] = {
    "json": _json,
    "named": _named,
    "tags": _tags,
    "elements": _elements,
    "python": lambda _, start: python_calls(start.string, start.end()),
    "keys": _keys,
    "code": _code,
}
