"""Run source that a generator has written itself. Replies never come here."""

from collections.abc import Callable
from typing import Any


def function_of(source: str) -> Callable[..., Any]:
    namespace: dict[str, Any] = {}
    exec(source, namespace)  # noqa: S102
    return namespace["f"]  # type: ignore[no-any-return]
