"""Import things on first use, so that importing a package stays cheap."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def load(path: str) -> Any:
    """The object at `module:name`. The path must come from code, never from a row."""
    module, _, name = path.partition(":")
    return getattr(import_module(module), name)


def lazy_exports(
    namespace: dict[str, Any], names_by_module: dict[str, list[str]]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`."""
    paths = {name: f"{module}:{name}" for module, names in names_by_module.items() for name in names}

    def attribute(name: str) -> Any:
        if name not in paths:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        namespace[name] = load(paths[name])
        return namespace[name]

    return attribute, lambda: sorted({*namespace, *paths})
