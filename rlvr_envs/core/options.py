"""Settings, declared once. Each field of a frozen msgspec struct is a flag, a config key and a keyword argument."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, reduce
from math import isfinite
from operator import or_
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from rlvr_verifiers.errors import UsageError, require_choice

Options = TypeVar("Options", bound=msgspec.Struct)
Files = str | list[str]
"""Only several files are a list, so a run on one is stored in a form that every release reads."""
_PYTHON_TYPES = {"object": "dict", "array": "list"}
"""msgspec's errors name the types of JSON."""


def paths_in(files: Files | None) -> list[str]:
    return files if isinstance(files, list) else [files] if files else []


@dataclass(frozen=True)
class Setting:
    """What a field's annotation says. `kind` is its type, without None."""

    name: str
    kind: Any
    default: Any
    meta: msgspec.Meta
    section: str
    free: bool
    path: bool
    flag: str | None
    metavar: str | None


def section(name: str, *, free: bool = False) -> Any:
    """Gives the function that annotates the settings which `--help` shows under `name`.

    That function takes a description, msgspec's limits such as `ge=1`, and these:
    `free`, if the setting may change when a run resumes; `path`, if a leading `~` is to be expanded;
    `flag` and `metavar`, where those made from the field's name and type will not do.
    """

    def setting(
        description: str,
        *,
        free: bool = free,
        path: bool = False,
        flag: str | None = None,
        metavar: str | None = None,
        **limits: Any,
    ) -> msgspec.Meta:
        facts = {"section": name, "free": free, "path": path, "flag": flag, "metavar": metavar}
        return msgspec.Meta(description=description, extra=facts, **limits)

    return setting


@cache
def settings_of(*structs: type[msgspec.Struct]) -> Mapping[str, Setting]:
    """The settings by name. If several structs have a name, the first describes it."""
    found: dict[str, Setting] = {}
    for field in (field for struct in structs for field in _own_fields_first(struct)):
        kind, meta = get_args(field.type)
        if get_origin(kind) in (Union, UnionType):
            kind = reduce(or_, [each for each in get_args(kind) if each is not NoneType])
        found.setdefault(field.name, Setting(field.name, kind, field.default, meta, **meta.extra))
    return found


def _own_fields_first(struct: type[msgspec.Struct]) -> list[msgspec.structs.FieldInfo]:
    """So that a command's help does not open with what its struct inherits."""
    return sorted(msgspec.structs.fields(struct), key=lambda field: field.name not in struct.__annotations__)


def checked(given: Mapping[str, Any], *structs: type[msgspec.Struct]) -> dict[str, Any]:
    """The given settings in their declared types. A value of None is left out, since it means the default."""
    known = settings_of(*structs)
    for name in given:
        if name not in known:
            close = get_close_matches(str(name), known, n=1)
            hint = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(known)}."
            if "knobs" in known:
                hint += " A task's own settings go in `knobs`."
            raise UsageError(f"unknown setting {name!r}; {hint}")
    return {name: converted(known[name], value) for name, value in given.items() if value is not None}


def build(struct: type[Options], given: Mapping[str, Any], *others: type[msgspec.Struct]) -> Options:
    """Make `struct` from config keys or keyword arguments. Settings of the `others` may be among them."""
    values = checked(given, struct, *others)
    for field in msgspec.structs.fields(struct):
        if field.required and field.name not in values:
            raise UsageError(f"the setting {field.name} is needed")
    return struct(**{name: value for name, value in values.items() if name in struct.__struct_fields__})


def converted(setting: Setting, given: Any) -> Any:
    name, kind, value = setting.name, setting.kind, _plain(given)
    if name == "difficulty" and kind is str:
        value = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    elif name == "mix" and isinstance(value, dict):
        value = [f"{part}={weight}" for part, weight in value.items()]
    elif get_origin(kind) is list and isinstance(value, str):
        value = [value]
    elif get_origin(kind) is Literal:
        require_choice(name, value, get_args(kind))
    elif kind == Files and isinstance(value, list) and len(value) < 2:
        value = value[0] if value else ""
    if setting.path or kind == Files:
        value = _with_home(value)
    try:
        value = msgspec.convert(value, Annotated[kind, setting.meta])
        json.dumps(value)
    except (msgspec.ValidationError, TypeError) as error:
        reason = re.sub(r"`| - at .*", "", str(error))
        reason = re.sub(r"\b(object|array)\b", lambda word: _PYTHON_TYPES[word[0]], reason)
        raise UsageError(f"{name} cannot be {given!r:.80}: {reason[0].lower()}{reason[1:]}") from None
    if isinstance(value, float) and not isfinite(value):
        raise UsageError(f"{name} must be a finite number, not {value}")
    return value


def _plain(value: Any) -> Any:
    """Paths, tuples, ranges and NumPy's numbers and arrays become what a config file would hold."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _with_home(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_home(item) for item in value]
    # Not through pathlib, since a hub name is not a path.
    return os.path.expanduser(value) if isinstance(value, str) else value  # noqa: PTH111
