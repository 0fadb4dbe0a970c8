"""Choose a split's rows from the candidates. It runs in one process, so no worker count can change the result."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from rlvr_envs.export.chunks import Candidate
from rlvr_envs.export.feed import Feed
from rlvr_envs.export.plan import Share, apportion
from rlvr_envs.export.recipe import Recipe
from rlvr_envs.sources.source import MAX_DRAWS
from rlvr_generators.task import GenerationError

MAX_FILTERED = 1_000
"""Problems in a row that are left out for one of `_REASONS`, after which a level counts as used up."""
_REASONS = {
    "too_long": "are over --max-prompt-tokens",
    "contaminated": "match a benchmark",
    "no_demonstration": "have no demonstration",
}


@dataclass
class Tally:
    counts: Counter[tuple[str, int]] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    used_up: list[str] = field(default_factory=list)
    tokens: dict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))


class _Stream:
    def __init__(self, share: Share, feed: Feed) -> None:
        self.share, self.wanted, self.made, self.is_used_up = share, share.rows, 0, False
        self.key = share.source.entry.env_id, share.source.difficulty
        self.left_out: Counter[str] = Counter()
        self.origin, self.stride = 0.0, float(1 / share.fraction)
        """Row k is due at `origin + k * stride`, in rows of the whole split."""
        self.candidates = self._candidates(feed)

    def _candidates(self, feed: Feed) -> Iterator[Candidate]:
        position, expected = 0, self.share.rows
        while True:
            # Ask ahead for what the rate so far says will be needed, but never for more than as much again.
            needed = (self.wanted - self.made) * (position + 1) / (self.made + 1)
            for ahead in self.share.chunks(expected, min(position + needed, 2 * max(position, self.wanted))):
                feed.expect([ahead])
                expected = ahead.stop
            chunk = self.share.chunk_at(position)
            position = chunk.stop
            yield from feed.get(chunk)


class Selector:
    def __init__(
        self,
        recipe: Recipe,
        feed: Feed,
        report: Callable[[dict[str, Any]], object],
        on_row: Callable[[], None],
        is_too_long: Callable[[Candidate], bool],
    ) -> None:
        self._recipe, self._feed, self._report, self._on_row = recipe, feed, report, on_row
        self._is_too_long = is_too_long
        self._seen: set[str] = set()

    def lines(self, shares: Sequence[Share], tally: Tally, scratch: Path) -> Iterator[bytes]:
        """The rows of one split, as JSON Lines."""
        rows = self._mixed([_Stream(share, self._feed) for share in shares], tally)
        return (line for _, line in rows) if self._recipe.order == "mixed" else _by_level(rows, scratch)

    def _mixed(self, streams: list[_Stream], tally: Tally) -> Iterator[tuple[int, bytes]]:
        size, done = sum(stream.wanted for stream in streams), 0
        turns = _turns(streams)
        while turns:
            stream = streams[index := turns[0][1]]
            try:
                candidate = self._next(stream)
            except GenerationError as error:
                self._move(stream, streams, error, done, size)
                tally.used_up.append(f"{stream.share.source}, after {stream.made:,} problems")
                turns = _turns(streams)
                continue
            stream.made, done = stream.made + 1, done + 1
            if stream.made < stream.wanted:
                heapq.heapreplace(turns, (stream.origin + (stream.made + 0.5) * stream.stride, index))
            else:
                heapq.heappop(turns)
            if candidate.tokens:
                tally.tokens[stream.key[0]][candidate.tokens] += 1
            self._on_row()
            yield stream.key[1], candidate.line
        for stream in streams:
            tally.counts += Counter({stream.key: stream.made})
            tally.left_out += stream.left_out

    def _next(self, stream: _Stream) -> Candidate:
        draws, filtered = 0, 0
        while filtered < MAX_FILTERED:
            candidate = next(stream.candidates)
            if candidate.error:
                raise GenerationError(candidate.error)
            if (draws := draws + candidate.draws) > MAX_DRAWS:
                raise stream.share.source.used_up()
            if candidate.id in self._seen:
                stream.left_out["repeated"] += 1
                continue
            if not candidate.line:
                stream.left_out["no_demonstration"] += 1
            elif self._is_too_long(candidate):
                stream.left_out["too_long"] += 1
            elif candidate.match:
                self._seen.add(candidate.id)
                stream.left_out["contaminated"] += 1
                place = {"id": candidate.id, "env_id": stream.key[0], "difficulty": stream.key[1]}
                self._report(candidate.match | place | {"split": stream.share.split})
            else:
                self._seen.add(candidate.id)
                return candidate
            filtered += 1
        raise GenerationError(f"{stream.share.source} gave no usable problem in {MAX_FILTERED:,} tries")

    def _move(self, empty: _Stream, streams: list[_Stream], error: GenerationError, done: int, size: int) -> None:
        """Its shortfall goes evenly to the env's other levels, so that each env keeps its weight."""
        empty.is_used_up = True
        others = [stream for stream in streams if stream.key[0] == empty.key[0] and not stream.is_used_up]
        if not (self._recipe.shortfall == "move" and others):
            raise GenerationError(self._why(empty, error, bool(others))) from None
        for stream, extra in zip(
            others, apportion(empty.wanted - empty.made, [Fraction(1)] * len(others)), strict=True
        ):
            if extra:
                stream.wanted += extra
                stream.stride = (size - done) / (stream.wanted - stream.made)
                stream.origin = done - stream.made * stream.stride
        empty.wanted = empty.made

    def _why(self, empty: _Stream, error: GenerationError, can_move: bool) -> str:
        filtered = [f"{empty.left_out[key]:,} {text}" for key, text in _REASONS.items() if empty.left_out[key]]
        if not (empty.made or filtered or can_move):
            return str(error)
        causes = f" ({' and '.join(filtered)})" if filtered else ""
        advice = "pass --shortfall move to take the rest from other levels" if can_move else "add other levels"
        advice = "raise that limit, or leave the level out" if empty.left_out["too_long"] > empty.made else advice
        return (
            f"only {empty.made:,} of {empty.wanted:,} distinct problems found for the {empty.share.split} split: "
            f"{error}{causes}; {'ask for fewer, or ' * bool(empty.made)}{advice}"
        )


def _turns(streams: Sequence[_Stream]) -> list[tuple[float, int]]:
    return sorted(
        (stream.origin + (stream.made + 0.5) * stream.stride, index)
        for index, stream in enumerate(streams)
        if stream.made < stream.wanted
    )


def _by_level(rows: Iterator[tuple[int, bytes]], scratch: Path) -> Iterator[bytes]:
    """Sorted on disk, with a file for each level."""
    with ExitStack() as stack:
        files: dict[int, IO[bytes]] = {}
        for level, line in rows:
            if level not in files:
                files[level] = stack.enter_context(TemporaryFile(dir=scratch))
            files[level].write(line)
        for _, file in sorted(files.items()):
            file.seek(0)
            yield from file
