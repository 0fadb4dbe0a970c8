"""The passages and tables that go before a question."""

from collections.abc import Mapping
from typing import Any

from rlvr_envs.data.cells import as_nested, as_text, is_blank, question_text
from rlvr_envs.data.unjudgeable import Unjudgeable

_BODIES = ("sentences", "paragraph_text", "text", "content", "contexts")


def passages_text(cell: Any) -> str:
    """Only titles and bodies are shown, since other keys may tell which passages hold the answer."""
    value = as_nested(cell)
    if isinstance(value, Mapping) and isinstance(bodies := _body(value), list):
        titles = value.get("title")
        value = list(map(list, zip(titles, bodies, strict=False))) if isinstance(titles, list) else bodies
    if not isinstance(value, list):
        return question_text(cell)
    passages = list(map(_passage, value))
    is_printed_list = isinstance(cell, str) and all(isinstance(item, str) for item in value)
    return "\n\n".join(passages) if all(passages) and not is_printed_list else question_text(cell)


def _passage(item: Any) -> str:
    """Empty if it has another shape."""
    match item:
        case str():
            return item.strip()
        case {"role": _}:
            return ""
        case Mapping():
            title, body = item.get("title"), _body(item)
        case [str(title), body]:
            pass
        case _:
            return ""
    sentences = body if isinstance(body, list) else [body]
    if not all(isinstance(sentence, str) for sentence in sentences):
        return ""
    text = " ".join(filter(None, map(str.strip, sentences)))
    return f"{title}: {text}" if title else text


def _body(passage: Mapping[str, Any]) -> Any:
    return next((passage[key] for key in _BODIES if passage.get(key) is not None), None)


def table_text(cell: Any) -> str:
    """Empty for a cell that only names a table."""
    value = as_nested(cell)
    if is_blank(value) or isinstance(value, int | float):
        return ""
    if isinstance(value, str):
        return as_text(value, "table") if "\n" in value or "|" in value or "<t" in value else ""
    if isinstance(value, Mapping) and isinstance(value.get("rows"), list):
        value = [value.get("header") or value.get("columns") or [], *value["rows"]]
    if not (isinstance(value, list) and all(isinstance(line, list) for line in value)):
        raise Unjudgeable("its table is neither a text nor a list of rows, so the question would lose it")
    return "\n".join(" | ".join("" if cell is None else str(cell) for cell in line) for line in value if line)
