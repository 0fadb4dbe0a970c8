"""The requests that ask for scores, and how each becomes attempts."""

import json
from typing import Any, TypeVar

import msgspec

from rlvr_envs.adapters import openrlhf, slime
from rlvr_envs.adapters._rewards import Attempt
from rlvr_envs.core.problem import as_problem
from rlvr_envs.episodes.result import Result
from rlvr_envs.server.settings import FORMAT_VERSION, Refusal
from rlvr_envs.util.version import __version__
from rlvr_verifiers.errors import RlvrError

MAX_ITEMS = 10_000
Body = TypeVar("Body")


class Item(msgspec.Struct, forbid_unknown_fields=True):
    """A row of any layout, or the JSON text that it holds; and a reply, or a list with one for each turn."""

    problem: dict[str, Any] | str
    reply: str | list[str | dict[str, Any]] | None


class Batch(msgspec.Struct, forbid_unknown_fields=True):
    items: list[Item]

    def attempts(self) -> list[Attempt]:
        _require_few(len(self.items))
        attempts: list[Any] = []
        for index, item in enumerate(self.items):
            try:
                attempts.append((as_problem(item.problem), "" if item.reply is None else item.reply))
            except (RlvrError, UnicodeError) as error:
                raise Refusal(422, f"item {index}: {error}") from None
        return attempts


class Scored(msgspec.Struct):
    """One result for each item, in order."""

    results: list[Result]
    format_version: int = FORMAT_VERSION
    rlvr_version: str = __version__


class OpenRlhfBatch(msgspec.Struct):
    query: list[str]
    prompts: list[str]
    labels: list[dict[str, Any] | str]

    def attempts(self) -> list[Attempt]:
        _require_few(len(self.query))
        return openrlhf.attempts_in(self.query, self.prompts, self.labels)  # type: ignore[arg-type]


class SlimeSample(msgspec.Struct):
    response: str
    label: dict[str, Any] | str
    prompt: Any = None

    def attempts(self) -> list[Attempt]:
        return [slime.attempt_in(self.prompt, self.response, self.label)]


def loaded(data: bytes | str) -> Any:
    """By the standard library, which lets a reply hold any text, even a lone surrogate."""
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"not valid JSON: {error}") from None


def converted(value: Any, kind: type[Body]) -> Body:
    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, RecursionError, UnicodeError) as error:
        raise Refusal(422, f"not a valid request: {error}") from None


def _require_few(count: int) -> None:
    if count > MAX_ITEMS:
        raise Refusal(413, f"a request may hold {MAX_ITEMS:,} replies, not {count:,}")
