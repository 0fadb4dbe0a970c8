"""The problems themselves: varied, in one split each, harder by level, and quick to make."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import ceil, comb
from statistics import median

from rlvr_envs.auditing.findings import Finding, over_one_percent
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.sources.source import Drawn
from rlvr_generators.identity import digest

MIN_INSTANCES = 1_000
MIN_CLASSES, MIN_EASY_CLASSES = 1_000, 100
_CENSUS_DRAWS = 20_000


def census(sample: Sample) -> list[Drawn]:
    """Instances of every split: enough to count to the limits of variety, wherever a task may run short."""
    draws = _watched(sample, sample.source.draws(sample.settings.seed + 1, 0))
    too_slow = len(sample.problems) < sample.settings.draws
    if too_slow or (sample.source.difficulty >= 3 and not _may_lack_classes(sample)):
        return list(islice(draws, len(sample.problems) // 3))
    found, ids, classes = [], set(), set()
    for drawn in islice(draws, _CENSUS_DRAWS):
        found.append(drawn)
        ids.add(drawn.id)
        classes.add(drawn.split_key)
        if len(ids) >= MIN_INSTANCES and len(classes) >= _classes_needed(sample):
            break
    return found


def _watched(sample: Sample, draws: Iterator[Drawn]) -> Iterator[Drawn]:
    while True:
        with sample.watchdog.watching("the generator"):
            drawn = next(draws)
        yield drawn


def _may_lack_classes(sample: Sample) -> bool:
    """Two draws from N equally likely classes meet with a chance of 1 in N, and more often if they are unequal."""
    meetings = sum(comb(count, 2) for count in Counter(drawn.split_key for drawn in sample.drawn).values())
    return meetings > max(1, comb(len(sample.drawn), 2) / (2 * MIN_CLASSES))


def _classes_needed(sample: Sample) -> int:
    return MIN_CLASSES if sample.source.difficulty >= 2 else MIN_EASY_CLASSES


def variety(sample: Sample, drawn: list[Drawn]) -> Finding:
    draws = len(sample.problems)
    repeats = draws - len({problem.id for problem in sample.problems})
    rate, distinct = repeats / draws, len({instance.id for instance in drawn})
    classes, needed = len({instance.split_key for instance in drawn}), _classes_needed(sample)
    if sample.source.difficulty >= 3 and over_one_percent(repeats, draws):
        return Finding("variety", rate, f"{repeats} of {draws:,} draws repeat an id; the limit is under 1%")
    if len(drawn) == _CENSUS_DRAWS and distinct < MIN_INSTANCES:
        return Finding("variety", rate, f"only {distinct} instances in {len(drawn):,} draws; a level needs 1,000")
    if len(drawn) == _CENSUS_DRAWS and classes < needed:
        failure = f"only {classes} classes up to symmetry in {len(drawn):,} draws; this level needs {needed:,}"
        return Finding("variety", rate, failure)
    return Finding("variety", rate)


def splits(sample: Sample, drawn: list[Drawn], seen: dict[bytes, tuple[str, str]]) -> Finding:
    """`seen` carries over from level to level."""
    for problem in (*sample.problems, *map(sample.source.finish, drawn)):
        content = digest(problem.prompt, problem.image, problem.verifier)
        known_id, known_split = seen.setdefault(content, (problem.id, problem.split))
        if known_id != problem.id:
            return Finding(
                "splits",
                failure=f"one problem has the ids {known_id} ({known_split}) and {problem.id} ({problem.split}), "
                "so it can be in two splits; the identity must hold nothing but the instance",
            )
    return Finding("splits")


def measure(sample: Sample, level_below: float | None) -> Finding:
    drafts = (drawn.draft for drawn in sample.drawn)
    middle = median(len(draft.question) if draft.measure is None else draft.measure for draft in drafts)
    if level_below is not None and middle <= level_below:
        name = sample.source.task.measure_name
        return Finding("measure", middle, f"the median of {name!r} does not rise: {level_below:g}, then {middle:g}")
    return Finding("measure", middle)


def speed(sample: Sample) -> Finding:
    limit, seconds = sample.settings.max_seconds, sorted(sample.seconds)
    percentile = seconds[ceil(0.99 * len(seconds)) - 1]
    slow = sum(taken > limit for taken in seconds)
    if percentile > limit and over_one_percent(slow, len(seconds)):
        return Finding("speed", percentile, f"{slow} of {len(seconds):,} problems take over {limit:g} s")
    return Finding("speed", percentile)
