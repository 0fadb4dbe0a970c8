"""Give arguments back the tuples, sets, complex numbers and keys that JSON lost, as a row's own tests show them."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

_NUMBERS = {int, float, complex}


class ArgumentTypes:
    def __init__(self, calls: Sequence[ast.Call]) -> None:
        places: dict[int, list[object]] = {}
        for call in calls:
            for place, argument in enumerate(call.args):
                with suppress(ValueError, TypeError, RecursionError):
                    places.setdefault(place, []).append(ast.literal_eval(argument))
        self._places = {place: _Models(values) for place, values in places.items()}

    def source_of(self, arguments: Sequence[Any]) -> str:
        """Of the list of arguments. It may use `inf` and `nan`."""
        return repr([self._places.get(place, _UNKNOWN).restored(value) for place, value in enumerate(arguments)])


class _Models:
    """The values that the tests have in one place."""

    def __init__(self, values: Sequence[Any]) -> None:
        self._values, self._kinds = values, set(map(type, values))

    @cached_property
    def _items(self) -> "_Models":
        containers = (value for value in self._values if isinstance(value, list | tuple | set | dict))
        return _Models([item for each in containers for item in (each.values() if isinstance(each, dict) else each)])

    @cached_property
    def _keys(self) -> "_Models":
        return _Models([key for value in self._values if isinstance(value, dict) for key in value])

    def restored(self, value: Any) -> Any:
        if not self._kinds:
            return value
        if isinstance(value, str) and self._kinds <= _NUMBERS:
            return _number(value)
        if isinstance(value, dict):
            return {self._keys.restored(key): self._items.restored(item) for key, item in value.items()}
        if not isinstance(value, list):
            return value
        items = [self._items.restored(item) if isinstance(item, str | list | dict) else item for item in value]
        if list not in self._kinds and tuple in self._kinds:
            return tuple(items)
        if list not in self._kinds and set in self._kinds:
            with suppress(TypeError):
                return _WrittenSet(items)
        return items


class _WrittenSet(set[Any]):
    """It prints the same in every process."""

    def __repr__(self) -> str:
        return f"{{{', '.join(sorted(map(repr, self)))}}}" if self else "set()"


def _number(text: str) -> object:
    for kind in (int, float, complex):
        with suppress(ValueError):
            return kind(text)
    return text


_UNKNOWN = _Models([])
