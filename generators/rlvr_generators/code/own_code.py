"""Run source that a generator has written itself. Replies never come here."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from types import CodeType
from typing import Any


def names_of(source: str, known: Mapping[str, Any]) -> dict[str, Any]:
    namespace = dict(known)
    exec(_compiled(source), namespace)  # noqa: S102
    return namespace


def function_of(source: str) -> Callable[..., Any]:
    return names_of(source, {})["f"]  # type: ignore[no-any-return]


@lru_cache(maxsize=1024)
def _compiled(source: str) -> CodeType:
    return compile(source, "<string>", "exec")
