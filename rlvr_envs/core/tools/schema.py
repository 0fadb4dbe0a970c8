"""Typed Python functions as tools."""

import ast
import inspect
import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, get_type_hints

import msgspec

from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.verdict import Wrong, quoted

Function = TypeVar("Function", bound=Callable[..., Any])
REQUIRED = inspect.Parameter.empty
_LONGEST_LITERAL = 10_000


def tool(function: Function) -> Function:
    """Marks a method of a `ToolWorld`. Its docstring describes it, and lines such as `name: ...` its parameters."""
    function.is_tool = True  # type: ignore[attr-defined]
    return function


class Parameter(NamedTuple):
    name: str
    type: Any
    description: str = ""
    default: Any = REQUIRED


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Sequence[Parameter]
    function: Callable[..., object]

    @classmethod
    def of(cls, function: Callable[..., object]) -> "Tool":
        if not (callable(function) and getattr(function, "__name__", "").isidentifier()):
            raise UsageError(f"a tool must be a named function, not {function!r}")
        if inspect.iscoroutinefunction(function):
            raise UsageError(f"the tool {function.__name__} is async; wrap it in a plain function")
        description, parameters = _read(getattr(function, "__func__", function), inspect.ismethod(function))
        return cls(function.__name__, description, parameters, function)

    def schema(self) -> dict[str, Any]:
        """In OpenAI's form."""
        properties = {
            each.name: deepcopy(_schema(each.type))
            | ({"description": each.description} if each.description else {})
            | ({} if each.default is REQUIRED else {"default": msgspec.to_builtins(each.default)})
            for each in self.parameters
        }
        required = [each.name for each in self.parameters if each.default is REQUIRED]
        parameters = {"type": "object", "properties": properties, "required": required}
        return {
            "type": "function",
            "function": {"name": self.name, "description": self.description, "parameters": parameters},
        }

    def bind(self, arguments: Mapping[str, Any], are_text: bool) -> dict[str, Any]:
        """Raises `Wrong`, saying what to fix. With `are_text`, a value may be JSON that is still to be read."""
        names = [each.name for each in self.parameters]
        if unknown := [name for name in arguments if name not in names]:
            takes = f"its arguments are {', '.join(names)}" if names else "it takes none"
            raise Wrong(f"{self.name} has no argument {quoted(str(unknown[0]))}; {takes}.")
        bound = {}
        for name, kind, _, default in self.parameters:
            # Servers in strict mode send null for what is left out.
            if name not in arguments or (arguments[name] is None and default is not REQUIRED):
                if default is REQUIRED:
                    raise Wrong(f"{self.name} needs the argument {name}.")
                continue
            try:
                bound[name] = _converted(arguments[name], kind, are_text)
            except (msgspec.MsgspecError, ValueError, RecursionError) as error:
                choices = _schema(kind).get("enum")
                fault = (
                    f"must be one of {', '.join(map(repr, choices))}" if choices else f"is wrong: {str(error)[:200]}"
                )
                raise Wrong(f"The argument {name} of {self.name} {fault}.") from None
        return bound


def _converted(value: Any, kind: Any, is_text: bool) -> Any:
    if kind is str and type(value) in (int, float):
        return str(value)
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError:
        if not (is_text and isinstance(value, str)):
            raise
        return msgspec.convert(_literal(value), kind, strict=False)


def _literal(text: str) -> Any:
    """JSON, or what Python prints, which some chat templates teach."""
    with suppress(ValueError):
        return json.loads(text)
    try:
        return ast.literal_eval(text.strip() if len(text) <= _LONGEST_LITERAL else "")
    except (SyntaxError, TypeError, ValueError, MemoryError):
        return text


@lru_cache(maxsize=1024)
def _read(function: Callable[..., object], is_method: bool) -> tuple[str, list[Parameter]]:
    doc, hints = inspect.getdoc(function) or "", get_type_hints(function, include_extras=True)
    parameters = []
    for each in list(inspect.signature(function).parameters.values())[is_method:]:
        if each.name not in hints or each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            raise UsageError(f"the parameter {each.name} of the tool {function.__name__} needs a name and a type")
        try:
            _schema(hints[each.name])
        except (TypeError, RecursionError) as error:
            raise UsageError(f"the parameter {each.name} of {function.__name__} is not JSON data: {error}") from None
        line = re.search(rf"^( *){each.name}(?: \(.*?\))?: (.*(?:\n\1 +\S.*)*)", doc, re.MULTILINE)
        parameters.append(
            Parameter(each.name, hints[each.name], " ".join(line[2].split()) if line else "", each.default)
        )
        doc = doc.replace(line[0], "") if line else doc
    return " ".join(re.sub(r"(?m)^Args:$", "", doc).split()), parameters


@lru_cache(maxsize=1024)
def _schema(kind: Any) -> dict[str, Any]:
    """Without references, which chat templates do not follow."""
    schema = msgspec.json.schema(kind)
    definitions = schema.pop("$defs", {})

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(inlined, node))
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inlined(definitions[node["$ref"].rpartition("/")[2]])
        is_choice_of_texts = "enum" in node and all(isinstance(choice, str) for choice in node["enum"])
        return ({"type": "string"} if is_choice_of_texts else {}) | {key: inlined(value) for key, value in node.items()}

    return inlined(schema)  # type: ignore[no-any-return]
