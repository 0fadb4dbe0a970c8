"""Which problems to play: generated, stored or mixed."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import msgspec

from rlvr_envs.core.needs import require, require_for
from rlvr_envs.core.options import build
from rlvr_envs.core.play import split_play
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.registry import find
from rlvr_envs.data.choosing import choose_parts
from rlvr_envs.data.data_files import DataFile, problems_of
from rlvr_envs.data.mix import MixPart, names_data, parts_to_play
from rlvr_envs.data.options import ProblemOptions
from rlvr_envs.data.stored import Stored
from rlvr_envs.data.tables import DataSource, is_path
from rlvr_envs.sources.generation import Generated
from rlvr_envs.sources.parts import counts_before, next_part, turns
from rlvr_envs.sources.selection import DEFAULT_LEVEL, Envs, parse_levels, select_envs
from rlvr_verifiers.errors import UsageError, whole_number


class ProblemSet:
    """A choice of problems: generated from envs, read from stored data, or a mix of both by weight.

    `evaluate` and the adapters take one wherever they take envs. You can also iterate over it. With a `count` it
    holds that many distinct problems. Without one, stored data is played once through, while envs and mixes are
    endless, and a stored part of a mix starts again after its last row.

    Examples:
        >>> len(ProblemSet(["arithmetic:0-1", "sudoku:3"], 100))
        100
        >>> endless = ProblemSet(mix={"sudoku:2-4": 3, "math": 1}, seed=7)

    Args:
        source: Env ids, short names, families or "all", each with levels of its own if you like, as in "sudoku:2-4".
            It may also be stored data, or another `ProblemSet`, whose settings are then replaced by those given.
        count: The number of problems. Stored data gives at most the rows that it has, and a mix whose stored part
            is too small for its share is refused.
        default_split: The split that envs draw from if no `split` is given. Stored data is then read whole, except
            that a mix for training leaves out its test rows.
        **settings: `data` is a file, a folder, a list of them or rows in memory, which `envs` and `difficulty` filter.
            `mix` maps names to weights, or lists parts such as `"sudoku:2-4=3"` and `{"data": path, "weight": 1}`;
            a table takes `envs`, `data`, `difficulty`, `weight` and `knobs`. The other settings are `difficulty`,
            `split`, `seed`, `answer_format`, `reward`, `thinking`, `knobs` and those of `load_problems`. Any further
            name is a knob or a play setting, as in `gym.make`.
    """

    def __init__(
        self,
        source: "Envs | DataSource | Iterable[Problem] | None" = None,
        count: int | None = None,
        *,
        default_split: str = "train",
        **settings: Any,
    ) -> None:
        given: dict[str, Any] = {
            name: value for name, value in (settings | {"count": count}).items() if value is not None
        }
        if source is None and isinstance(given.get("data"), ProblemSet):
            source = given.pop("data")
        if isinstance(source, ProblemSet):
            if not given:
                vars(self).update(vars(source))
                return
            given, default_split = source._given | given, source._default_split
        elif source is not None:
            name, source = _setting_for(source)
            if given.setdefault(name, source) is not source:
                raise UsageError(f"give {name} once: as the first argument, or by name")
        # Kept for making another set, so nothing in it may be used up.
        self._given: dict[str, Any] = {name: _reusable(value) for name, value in given.items()}
        self._default_split: str = default_split
        data, self._mix = self._given.get("data"), parts_to_play(self._given.get("mix", []))
        self.options = _options_in(self._given)
        if self._mix and (self.options.envs or data is not None):
            raise UsageError("a mix names its own envs and data, so give no others beside it")
        self.count = self.options.count
        self._weights = [part.exact_weight for part in self._mix or [MixPart()]]
        self.parts = choose_parts(self.options, data, self._mix, default_split)
        self._require_shares()

    def __repr__(self) -> str:
        names = [
            f"{part} (weight {float(weight):g})" if self._mix else str(part)
            for part, weight in zip(self.parts, self._weights, strict=True)
        ]
        size = "endless" if self.is_endless else f"{len(self):,} problem{'' if len(self) == 1 else 's'}"
        split = self.describe()["split"]
        return f"<ProblemSet: {size}, from {' + '.join(names)}{f', {split} split' if split else ''}>"

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        if stored := self._only_stored:
            return min(len(stored.rows), self.count or len(stored.rows))
        if self.count is None:
            raise UsageError("this ProblemSet is endless; give it a count, or take some with itertools.islice")
        return self.count

    def __iter__(self) -> Iterator[Problem]:
        [part, *_] = self.parts
        if self.is_endless:
            return map(self.at, itertools.count())
        if self._mix:
            return self._mixed(len(self))
        return part.distinct(len(self), set()) if isinstance(part, Generated) else iter(problems_of(self.files()))

    @cached_property
    def problems(self) -> list[Problem]:
        """All the problems of a finite set. They are made when they are first asked for, and then kept."""
        return list(self)

    @property
    def is_endless(self) -> bool:
        """Whether iterating never stops. Such a set has no length."""
        return self.count is None and not self._only_stored

    def at(self, position: int) -> Problem:
        """The problem at a position of the endless stream, whatever the count. It depends on nothing else."""
        counts = counts_before(whole_number("position", position), self._weights)
        part = next_part(counts, self._weights)
        return self.parts[part].at(counts[part])

    def finite(self, per_level: int) -> Self:
        """This set if it is finite, or else one with `per_level` problems for each env and level, and for each file.

        A mix has as many in all, shared out by its weights.
        """
        if not self.is_endless:
            return self
        parts = [part if self._mix or isinstance(part, Stored) else replace(part, by_level=True) for part in self.parts]
        return self._with_parts(parts, per_level * self.kinds)

    def for_training(self, shuffle: bool = False) -> Self:
        """This set without the test rows of its stored data. With `shuffle`, each pass of `at` has a new order."""
        seed = self.options.seed if shuffle else None
        parts = [part.for_training(seed) if isinstance(part, Stored) else part for part in self.parts]
        return self._with_parts(parts, self.count)

    def require_playable(self) -> None:
        """Raise now, and not after a model has loaded, if this machine lacks an env, the sandbox or a toolchain."""
        for part in self.parts:
            if isinstance(part, Generated):
                require(source.task for source in part.sources)
                continue
            for env_id in {row.env_id for row in part.rows}:
                find(env_id)
            require_for(part.rows)

    @property
    def kinds(self) -> int:
        """The number of pairs of env and level. Stored data counts as one."""
        return sum(len(part.sources) if isinstance(part, Generated) else 1 for part in self.parts)

    @property
    def play(self) -> dict[str, Any]:
        """The play settings that were given among the knobs."""
        return split_play(self.options.knobs)[0]

    @property
    def paths(self) -> list[str]:
        """The files and folders that were read."""
        return [file.path for part in self.parts if isinstance(part, Stored) for file in part.files if file.path]

    def files(self) -> list[DataFile]:
        """The problems of a finite set by file, or by part in a mix. Envs alone have none."""
        if not self._mix:
            return stored.first(self.count) if (stored := self._only_stored) else []
        shares: list[list[Problem]] = [[] for _ in self.parts]
        for problem, number in zip(self.problems, turns(self._weights), strict=False):
            shares[number].append(problem)
        return [
            replace(part.files[0], problems=share) if isinstance(part, Stored) else DataFile(str(part), None, share, 0)
            for part, share in zip(self.parts, shares, strict=True)
        ]

    def describe(self) -> dict[str, Any]:
        """The choice as plain data, under the names that an evaluation's results record."""
        options, is_generated = self.options, any(isinstance(part, Generated) for part in self.parts)
        files = [file for part in self.parts if isinstance(part, Stored) for file in part.files]
        default_levels = [DEFAULT_LEVEL] if is_generated else None
        return {
            "envs": list(options.envs),
            "data": files[0].path if len(files) == 1 else [file.path for file in files] or None,
            **({"mix": [part.as_table() for part in self._mix]} if self._mix else {}),
            "data_options": msgspec.structs.asdict(options.for_loading) if files else None,
            "rows_skipped": sum(file.rows_skipped for file in files),
            "count": None if self.is_endless else len(self),
            "difficulty": default_levels if options.difficulty is None else parse_levels(options.difficulty),
            "split": options.split or (self._default_split if is_generated else None),
            "knobs": options.knobs,
            "answer_format": options.answer_format,
            "reward": options.reward,
        }

    @property
    def _only_stored(self) -> Stored | None:
        return self.parts[0] if not self._mix and isinstance(self.parts[0], Stored) else None

    def _require_shares(self) -> None:
        if not (self._mix and (count := self.count)):
            return
        for part, share in zip(self.parts, counts_before(count, self._weights), strict=True):
            if isinstance(part, Stored) and share > len(part.rows):
                raise UsageError(
                    f"{part} has only {len(part.rows):,} problems, but its share of {count:,} is {share:,}; "
                    "lower the count or its weight"
                )

    def _mixed(self, count: int) -> Iterator[Problem]:
        """Nothing is generated that a file holds."""
        seen = {row.id for part in self.parts if isinstance(part, Stored) for row in part.rows}
        streams = [
            map(part.at, range(share)) if isinstance(part, Stored) else part.distinct(share, seen)
            for part, share in zip(self.parts, counts_before(count, self._weights), strict=True)
        ]
        return (next(streams[number]) for number in itertools.islice(turns(self._weights), count))

    def _with_parts(self, parts: Sequence[Generated | Stored], count: int | None) -> Self:
        changed = copy(self)
        vars(changed).pop("problems", None)
        changed.parts, changed.count = list(parts), count
        changed._require_shares()
        return changed


def _reusable(value: Any) -> Any:
    return list(value) if isinstance(value, Iterator) else value


def _setting_for(source: Any) -> tuple[str, Any]:
    """Whether the first argument is `envs` or `data`, and its value."""
    if isinstance(source, Mapping) or hasattr(source, "iterrows"):  # These iterate over names that are not envs.
        return "data", source
    items = _reusable(source) if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    if not is_path(next(iter(items), "")):
        return ("data", items) if isinstance(source, Iterable) else ("envs", source)
    are_data = {is_path(item) and names_data(item) for item in items}
    if len(are_data) > 1:
        raise UsageError(
            "to play envs and a dataset together, give them as a mix; to filter a dataset, give it as data"
        )
    return ("data" if True in are_data else "envs"), list(items)


def _options_in(given: Mapping[str, Any]) -> ProblemOptions:
    """Without `data` and `mix`, which may hold rows in memory. A name that is no setting is a knob."""
    own = {name: given[name] for name in ProblemOptions.__struct_fields__ if name in given}
    knobs = {name: value for name, value in given.items() if name not in own}
    own |= {"data": None, "mix": None, "envs": select_envs(own.get("envs", []), to_score=True)}
    if "difficulty" in own:
        own["difficulty"] = parse_levels(own["difficulty"])
    options = build(ProblemOptions, own)
    return msgspec.structs.replace(options, knobs=options.knobs | build(ProblemOptions, {"knobs": knobs}).knobs)
