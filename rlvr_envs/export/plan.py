"""Share each split's rows out over envs and levels, and cut the work into chunks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from rlvr_envs.core.play import Play
from rlvr_envs.data.row_layouts import no_place_for_images, row_in
from rlvr_envs.export.recipe import Recipe
from rlvr_envs.export.salt import Salt
from rlvr_envs.sources.generation import Generated
from rlvr_envs.sources.parts import Part
from rlvr_envs.sources.source import Source
from rlvr_envs.util.grouping import grouped
from rlvr_envs.wrappers.stack import with_wrappers
from rlvr_verifiers.errors import UsageError

_CHUNKS_IN_A_RUN, _MAX_CHUNK_ROWS, _ROWS_IN_MEMORY = 256, 500, 16_384


class Chunk(NamedTuple):
    """A stretch of positions in one share's stream."""

    share: int
    start: int
    stop: int


@dataclass(frozen=True)
class Share:
    """What one env at one level gives to one split."""

    number: int
    split: str
    source: Source
    seed: int
    rows: int
    fraction: Fraction
    chunk_rows: int = 1
    most_chunk_rows: int = 1

    def chunk_at(self, start: int) -> Chunk:
        """Past its rows, a share makes up for those left out, in chunks that start small."""
        if start < self.rows:
            return Chunk(self.number, start, min(start + self.chunk_rows, self.rows))
        return Chunk(self.number, start, start + max(1, min((start - self.rows) // 2, self.most_chunk_rows)))

    def chunks(self, start: int, stop: float) -> Iterator[Chunk]:
        while start < stop:
            yield (chunk := self.chunk_at(start))
            start = chunk.stop


def shares_of(recipe: Recipe, salt: Salt | None) -> list[Share]:
    if salt and not recipe.splits.keys() & {"test", "held_out"}:
        raise UsageError("--salt hides only the test and held_out splits, and there is neither")
    held_out = [_sources(recipe, part) for part in recipe.held_out]
    taken = {_place(source) for source in chain(*held_out)}
    mix = [[source for source in _sources(recipe, part) if _place(source) not in taken] for part in recipe.mix]
    _check_held_out(list(chain(*held_out)), list(chain(*mix)))
    shares: list[Share] = []
    for split, size in recipe.splits.items():
        parts, sources = (recipe.held_out, held_out) if split == "held_out" else (recipe.mix, mix)
        drawn_from = "test" if split == "held_out" else split
        seed = salt.seed_for(recipe.seed) if salt and drawn_from == "test" else recipe.seed
        if not any(sources):
            raise UsageError(f"everything is held out, which leaves nothing for the {split} split")
        for source, rows, fraction in _portions(size, parts, sources):
            shares.append(Share(len(shares), split, replace(source, split=drawn_from), seed, rows, fraction))
    most = max(1, min(_MAX_CHUNK_ROWS, _ROWS_IN_MEMORY // len(shares)))
    usual = max(1, min(most, sum(recipe.splits.values()) // _CHUNKS_IN_A_RUN))
    return [replace(share, chunk_rows=usual, most_chunk_rows=most) for share in shares]


def planned_chunks(shares: Sequence[Share]) -> list[Chunk]:
    """Enough if no row is left out, in the order of use."""
    splits = list(dict.fromkeys(share.split for share in shares))

    def when(chunk: Chunk) -> tuple[int, float]:
        return splits.index(shares[chunk.share].split), chunk.start / shares[chunk.share].rows

    return sorted((chunk for share in shares for chunk in share.chunks(0, share.rows)), key=when)


def apportion(total: int, weights: Sequence[Fraction]) -> list[int]:
    """By largest remainder. Ties go to the first."""
    whole = sum(weights)
    exact = [total * weight / whole for weight in weights]
    counts = list(map(int, exact))
    for index in sorted(range(len(exact)), key=lambda at: counts[at] - exact[at])[: total - sum(counts)]:
        counts[index] += 1
    return counts


def _sources(recipe: Recipe, part: Part) -> list[Source]:
    sources = recipe.sources_of(part)
    if recipe.layout != "rlvr" and any(Play.of(source.play).native for source in sources):
        raise UsageError(f'the {recipe.layout} layout has no place for tool schemas, so it needs tools="text"')
    for env_id in (source.entry.env_id for source in sources if source.task.image_size):
        if recipe.layout != "rlvr":
            raise no_place_for_images(env_id, f"the {recipe.layout} layout")
        if recipe.tokenizer:
            raise UsageError(f"--tokenizer counts only text, so it cannot measure {env_id}, which shows an image")
    for example in Generated(sources, recipe.seed).examples() if recipe.wrappers else ():
        row_in(recipe.layout, with_wrappers(example, recipe.wrappers))  # A bad wrapper fails before any work is done.
    return sources


def _place(source: Source) -> tuple[str, int]:
    return source.entry.env_id, source.difficulty


def _check_held_out(held_out: Sequence[Source], mix: Sequence[Source]) -> None:
    for held in held_out:
        if twin := next((each for each in mix if each.entry == held.entry and each.task == held.task), None):
            raise UsageError(f"{held} is held out, but its knobs are those of level {twin.difficulty}, which is not")


def _portions(
    size: int, parts: Sequence[Part], sources: Sequence[Sequence[Source]]
) -> Iterator[tuple[Source, int, Fraction]]:
    """A part's rows go evenly to its envs, and an env's evenly to its levels."""
    weights = [part.exact_weight * bool(own) for part, own in zip(parts, sources, strict=True)]
    for own, weight, rows in zip(sources, weights, apportion(size, weights), strict=True):
        envs = grouped(own, lambda source: source.entry.env_id)
        for source in own:
            levels, turn = envs[source.entry.env_id], list(envs).index(source.entry.env_id)
            count = len(range(levels.index(source), len(range(turn, rows, len(envs))), len(levels)))
            yield source, count, weight / sum(weights) / len(envs) / len(levels)
