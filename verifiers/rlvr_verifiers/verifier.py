"""The base class of checkers, and the look-up of a kind."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from importlib import import_module
from itertools import chain
from typing import Any, ClassVar, Self

import msgspec

from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.kinds import BUILT_IN_MODULES
from rlvr_verifiers.plugins import import_all_plugins
from rlvr_verifiers.reading.marks import last_mark
from rlvr_verifiers.reading.unmarked import last_line

_kinds: dict[str, type["Verifier"]] = {}
_PLAIN: frozenset[type] = frozenset({str, int, bool, type(None)})
"""Values of these types come back from JSON as they went in."""
_LISTS: frozenset[type] = frozenset({list, tuple})
_encode = json.JSONEncoder(allow_nan=False).encode


class Verifier(ABC):
    """Judges answers by the rules. Subclass it as a frozen dataclass whose fields are plain JSON data."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    kind: ClassVar[str]
    """The name stored in specs. Setting it registers the class."""
    version: ClassVar[int] = 1
    reads_whole_reply: ClassVar[bool] = False
    """Whether, in the plain format, all of the reply is the answer."""
    optional_fields: ClassVar[tuple[str, ...]] = ()
    """Fields that a spec leaves out while they are empty, so that adding one moves no stored spec."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" not in vars(cls):
            return
        known = _kinds.get(cls.kind)
        outsider = cls.kind in BUILT_IN_MODULES and not cls.__module__.startswith("rlvr_verifiers.")
        # The same class may be defined twice: in a notebook, or as a script and as a module.
        if outsider or (known and known.__qualname__ != cls.__qualname__):
            raise SpecError(f"the verifier kind {cls.kind!r} is taken; try a prefix, as in 'acme.{cls.kind}'")
        _kinds[cls.kind] = cls

    @abstractmethod
    def check(self, answer: str) -> bool:
        """Return whether the extracted answer is right, or raise `Wrong` to say why it is not."""

    def validate(self) -> None:  # noqa: B027
        """Raise `ValueError` if the fields make no sense. Runs whenever a spec is read."""

    @property
    def many_answers(self) -> bool:
        """Whether answers that differ from the reference in content can be right."""
        return True

    def find_answer(self, text: str, unmarked: bool) -> str | None:
        """The answer in what follows the thinking: the last marked one or, if allowed, an `unmarked` one."""
        if mark := last_mark(text):
            return mark.content
        return self.find_unmarked(text) if unmarked else None

    def find_unmarked(self, text: str) -> str:
        """The answer in a reply that marks none, for the plain format."""
        return last_line(text)

    def to_args(self) -> dict[str, Any]:
        args, nested = {}, {}
        for name in _field_names(self.__class__):
            args[name] = value = getattr(self, name)
            if type(value) in _PLAIN:
                continue
            if type(value) in _LISTS and _are(_PLAIN, value):
                args[name] = list(value)
            elif type(value) in _LISTS and _are(_LISTS, value) and _are(_PLAIN, chain.from_iterable(value)):
                args[name] = list(map(list, value))
            else:
                nested[name] = value
        if nested:
            try:
                args |= json.loads(_encode(nested))
            except (TypeError, ValueError) as error:
                raise SpecError(f"the fields of {type(self).__name__} must be JSON data: {error}") from error
        for name in self.optional_fields:
            if not args.get(name, True):
                del args[name]
        return args

    @classmethod
    def from_args(cls, args: dict[str, Any], version: int) -> Self:
        """Rebuild from a stored spec. Override this to migrate the args of an older `version`."""
        if unknown := args.keys() - {field.name for field in fields(cls)}:
            raise ValueError(f"unknown args {sorted(unknown)}")
        return msgspec.convert(args, cls)


def _are(types: frozenset[type], values: Iterable[object]) -> bool:
    return types.issuperset(map(type, values))


@cache
def _field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]


def verifier_class(kind: str) -> type[Verifier]:
    if kind not in _kinds:
        if kind in BUILT_IN_MODULES:
            import_module(f"rlvr_verifiers.{BUILT_IN_MODULES[kind]}")
        else:
            import_all_plugins()
    if kind not in _kinds:
        raise SpecError(
            f"unknown verifier kind {kind!r}: install the package that defines it, or name its module in RLVR_PLUGINS"
        )
    return _kinds[kind]
