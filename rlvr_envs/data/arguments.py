"""Sort the arguments of a `ProblemSet` into envs, data, options and knobs."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

from msgspec.structs import replace

from rlvr_envs.core.options import build
from rlvr_envs.core.problem import Problem
from rlvr_envs.data.mix import names_data
from rlvr_envs.data.options import ProblemOptions
from rlvr_envs.data.tables import is_path
from rlvr_envs.sources.selection import parse_levels, select_envs
from rlvr_verifiers.errors import UsageError

_NOT_OPTIONS = ("data", "mix", "purpose", "shuffle")
"""The set checks these itself. The first two may hold rows in memory."""


def arguments_of(source: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those that were given, by name. Iterators become lists, since another set may be made from the same ones."""
    given = {name: _reusable(value) for name, value in settings.items() if value is not None}
    if source is None:
        return given
    name, value = _named(_reusable(source))
    if name in given:
        raise UsageError(f"give {name} once: as the first argument, or by name")
    return given | {name: value}


def options_in(arguments: Mapping[str, Any]) -> ProblemOptions:
    """A name that is no option is a knob."""
    given = {name: value for name, value in arguments.items() if name not in _NOT_OPTIONS}
    knobs = {name: given.pop(name) for name in list(given) if name not in ProblemOptions.__struct_fields__}
    given["envs"] = select_envs(given.get("envs", []), to_score=True)
    if "difficulty" in given:
        given["difficulty"] = parse_levels(given["difficulty"])
    options = build(ProblemOptions, given)
    return replace(options, knobs=options.knobs | build(ProblemOptions, {"knobs": knobs}).knobs)


def _reusable(value: Any) -> Any:
    return list(value) if isinstance(value, Iterator) else value


def _named(source: Any) -> tuple[str, Any]:
    """Whether the first argument is `envs`, `data` or `mix`, and its value."""
    if isinstance(source, Problem):
        return "data", [source]
    if isinstance(source, Mapping) and all(isinstance(weight, Real) for weight in source.values()):
        return "mix", source
    if isinstance(source, Mapping) or hasattr(source, "iterrows"):  # These iterate over names that are not envs.
        return "data", source
    items = [source] if is_path(source) else source
    if not isinstance(items, Iterable):
        return "envs", source
    if not is_path(next(iter(items), "")):
        return "data", source
    are_data = {is_path(item) and names_data(item) for item in items}
    if len(are_data) > 1:
        raise UsageError("to play envs and a dataset together, give them as a mix; to filter a dataset, name it `data`")
    return ("data", list(items)) if True in are_data else ("envs", items)
