"""Which problems to play: generated, stored or mixed."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import msgspec

from rlvr_envs.core.needs import require, require_for
from rlvr_envs.core.play import split_play
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.registry import find
from rlvr_envs.core.revisions import SPLITS_MOVE, changes, revisions_of
from rlvr_envs.data.arguments import arguments_of, options_in
from rlvr_envs.data.choosing import choose_parts
from rlvr_envs.data.data_files import DataFile, problems_of
from rlvr_envs.data.mix import MixPart, parts_to_play
from rlvr_envs.data.stored import Stored
from rlvr_envs.data.tables import DataSource
from rlvr_envs.sources.generation import Generated
from rlvr_envs.sources.parts import counts_before, next_part, turns
from rlvr_envs.sources.selection import DEFAULT_LEVEL, Envs, parse_levels
from rlvr_envs.util.terminal import warn
from rlvr_verifiers.errors import UsageError, require_choice, whole_number

_EVALUATED_PER_LEVEL = 20


class ProblemSet:
    """A choice of problems: generated from envs, read from stored data, or a mix of both by weight.

    `evaluate` and the adapters take one wherever they take envs. You can also iterate over it. With a `count` it
    holds that many distinct problems, and can be indexed. Without one, stored data is played once through, while envs
    and mixes are endless, and a stored part of a mix starts again after its last row.

    Unless you name a `split`, envs give test problems in `evaluate`, and train problems everywhere else.

    Examples:
        >>> len(ProblemSet(["arithmetic:0-1", "sudoku:3"], 100))
        100
        >>> endless = ProblemSet(mix={"sudoku:2-4": 3, "math": 1}, seed=7)

    Args:
        source: Env ids, short names, families or "all", each with levels of its own if you like, as in "sudoku:2-4".
            It may also be stored data, a mapping from names to weights as for `mix`, or another `ProblemSet`, whose
            settings are then replaced by those given.
        count: The number of problems. Stored data gives at most the rows that it has, and a mix whose stored part
            is too small for its share is refused.
        purpose: With "evaluation", envs draw from their test split unless `split` says otherwise, and a set without
            a count has 20 problems for each env and level. `evaluate` sets it. With "training", the test rows of
            stored data are left out. Without one, envs draw from their train split, and only a mix leaves those out.
        shuffle: Whether stored rows come in an order that `seed` fixes, with a new one for each pass.
        **settings: `data` is a file, a folder, a list of them or rows in memory, which `envs` and `difficulty` filter.
            `mix` maps names to weights, or lists parts such as `"sudoku:2-4=3"` and `{"data": path, "weight": 1}`;
            a table takes `envs`, `data`, `difficulty`, `weight` and `knobs`. The other settings are `difficulty`,
            `split`, `seed`, `answer_format`, `reward`, `thinking`, `knobs` and those of `load_problems`. Any further
            name is a knob or a play setting, as in `gym.make`.
    """

    def __init__(
        self,
        source: "Envs | DataSource | Problem | Iterable[Problem] | None" = None,
        count: int | None = None,
        *,
        purpose: Literal["training", "evaluation"] | None = None,
        shuffle: bool | None = None,
        **settings: Any,
    ) -> None:
        require_choice("purpose", purpose, ("training", "evaluation", None))
        require_choice("shuffle", shuffle, (True, False, None))
        if source is None and isinstance(settings.get("data"), ProblemSet):
            source = settings.pop("data")
        settings |= {"count": count, "purpose": purpose, "shuffle": shuffle}
        given = arguments_of(None if isinstance(source, ProblemSet) else source, settings)
        if isinstance(source, ProblemSet):
            if not given or (source._only_stored and list(given) == ["purpose"] and purpose == "evaluation"):
                vars(self).update(vars(source))  # Nothing would change, so no file is read again.
                return
            given = source._given | given
        self._given: dict[str, Any] = given
        self._default_split = "test" if given.get("purpose") == "evaluation" else "train"
        data, self._mix = given.get("data"), parts_to_play(given.get("mix", []))
        self.options = options_in(given)
        if self._mix and (self.options.envs or data is not None):
            raise UsageError("a mix names its own envs and data, so give no others beside it")
        self._weights = [part.exact_weight for part in self._mix or [MixPart()]]
        self.parts = list(map(self._fitted, choose_parts(self.options, data, self._mix, self._default_split)))
        self.count = self.options.count
        if self.is_endless and given.get("purpose") == "evaluation":
            self.count = _EVALUATED_PER_LEVEL * self.kinds
        self._require_shares()
        self._warn_of_revisions()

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

    def __getitem__(self, index: int) -> Problem:
        return self.problems[index]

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
        # A mix records its levels part by part, and a name with levels keeps them.
        default_levels = [DEFAULT_LEVEL] if is_generated and any(":" not in name for name in options.envs) else None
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

    def _warn_of_revisions(self) -> None:
        places = [(f"in {part}", part.revisions()) for part in self.parts]
        for part in self.parts:
            if isinstance(part, Stored):  # Its files may have been made by different releases.
                places.append((f"in some rows of {part}", revisions_of(part.rows, oldest=True)))
        for (one, first), (other, second) in itertools.combinations(places, 2):
            if changed := changes(first, second, one, other):
                warn(f"{changed}. {SPLITS_MOVE}, so the train problems of one may be test problems of the other.")
                return

    def _mixed(self, count: int) -> Iterator[Problem]:
        """Nothing is generated that a file holds."""
        seen = {row.id for part in self.parts if isinstance(part, Stored) for row in part.rows}
        streams = [
            map(part.at, range(share)) if isinstance(part, Stored) else part.distinct(share, seen)
            for part, share in zip(self.parts, counts_before(count, self._weights), strict=True)
        ]
        return (next(streams[number]) for number in itertools.islice(turns(self._weights), count))

    def _fitted(self, part: Generated | Stored) -> Generated | Stored:
        """The part as the purpose and `shuffle` want it."""
        purpose = self._given.get("purpose")
        if isinstance(part, Generated):
            return replace(part, by_level=purpose == "evaluation" and not (self._mix or self.options.count))
        if purpose == "training" or (self._mix and (self.options.split or self._default_split) == "train"):
            part = part.without_tests()
        return replace(part, shuffle_seed=self.options.seed) if self._given.get("shuffle") else part
