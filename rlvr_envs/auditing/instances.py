"""The problems themselves: varied, in one split each, harder by level, and quick to make."""

from itertools import islice
from math import ceil
from statistics import median

from rlvr_envs.auditing.findings import Finding, over_one_percent
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.sources.source import Drawn
from rlvr_generators.identity import digest

MIN_INSTANCES = 1_000
_CENSUS_DRAWS = 20_000


def census(sample: Sample) -> list[Drawn]:
    """Instances of every split: enough to count to 1,000 at the low levels, where a task may run short."""
    draws = sample.source.draws(sample.settings.seed + 1, 0)
    too_slow = len(sample.problems) < sample.settings.draws
    if sample.source.difficulty >= 3 or too_slow:
        return list(islice(draws, len(sample.problems) // 3))
    found, ids = [], set()
    for drawn in islice(draws, _CENSUS_DRAWS):
        found.append(drawn)
        ids.add(drawn.id)
        if len(ids) >= MIN_INSTANCES:
            break
    return found


def variety(sample: Sample, drawn: list[Drawn]) -> Finding:
    draws = len(sample.problems)
    repeats = draws - len({problem.id for problem in sample.problems})
    rate, distinct = repeats / draws, len({instance.id for instance in drawn})
    if sample.source.difficulty >= 3 and over_one_percent(repeats, draws):
        return Finding("variety", rate, f"{repeats} of {draws:,} draws repeat an id; the limit is under 1%")
    if len(drawn) == _CENSUS_DRAWS and distinct < MIN_INSTANCES:
        return Finding("variety", rate, f"only {distinct} instances in {len(drawn):,} draws; a level needs 1,000")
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
    middle = median(sample.measures)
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
