"""No turned, mirrored, renamed or reordered copy of a problem is in another split."""

from collections.abc import Hashable, Iterator, Sequence

from rlvr_envs.auditing import lookalikes
from rlvr_envs.auditing.findings import Finding
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.sources.source import Drawn
from rlvr_generators.identity import digest
from rlvr_generators.rng import Rng

Pair = tuple[Drawn, Drawn]

_DISGUISED = 200
_COMPARED = 600
_LONGEST_QUESTION = 2_000
_PAIRS_JUDGED = 60
_LEAST_PAIRS = 8
_AGREEMENT = 0.95
"""A change of the text counts as a symmetry only if it carries the answer along in this share of the pairs."""


def symmetry(sample: Sample, census: Sequence[Drawn]) -> Finding:
    task, rng = sample.source.task, Rng(sample.settings.seed)
    for drawn in sample.drawn[:_DISGUISED]:
        with sample.watchdog.watching("the disguise"):
            identity, copy = drawn.draft.identity, task.disguise(drawn.draft.identity, rng)
        if copy is not identity and digest(task.invariant(copy)) != digest(task.invariant(identity)):
            failure = f"a disguised copy of {drawn.id} has another invariant, so it can be in another split"
            return Finding("symmetry", failure=failure)
    if task.image_size:  # Then the text is not the whole problem.
        return Finding("symmetry")
    short = [drawn for drawn in census if len(drawn.draft.question) <= _LONGEST_QUESTION]
    for change, pairs in _copies(sample, list({drawn.id: drawn for drawn in short}.values())[:_COMPARED]):
        for one, other in pairs:
            if one.split != other.split:
                failure = (
                    f"{other.id} ({other.split}) is {one.id} ({one.split}) {change}; "
                    "give the task an `invariant` that they share"
                )
                return Finding("symmetry", failure=failure)
    return Finding("symmetry")


def _copies(sample: Sample, instances: Sequence[Drawn]) -> Iterator[tuple[str, list[Pair]]]:
    grids = [lookalikes.grid_form(drawn.draft.question, str(drawn.draft.answer)) for drawn in instances]
    yield "turned, mirrored or renamed", [(instances[one], instances[other]) for one, other in _alike(grids)]
    if sample.source.entry.multi_turn or sample.runs_code:  # A game's prompt hides part of the instance.
        return
    statements = lookalikes.statements_of([drawn.draft.question for drawn in instances])
    for reading in lookalikes.READINGS:
        forms = {index: form for index, texts in enumerate(statements) if (form := lookalikes.form_of(texts, reading))}
        pairs = _alike([forms[index].key if index in forms else None for index in range(len(instances))])
        if len(pairs) < _LEAST_PAIRS or all(instances[one].split == instances[other].split for one, other in pairs):
            continue
        judged = pairs[:_PAIRS_JUDGED]
        agreeing = 0
        for one, other in judged:
            answer = lookalikes.translated(str(instances[one].draft.answer), reading, forms[one], forms[other])
            agreeing += sample.answer(sample.source.finish(instances[other]), answer).correct
        if agreeing >= _AGREEMENT * len(judged):
            yield reading.change, [(instances[one], instances[other]) for one, other in pairs]


def _alike(keys: Sequence[Hashable | None]) -> list[tuple[int, int]]:
    """Each place whose key came before, after the place where it came first."""
    first: dict[Hashable, int] = {}
    pairs = [(first.setdefault(key, place), place) for place, key in enumerate(keys) if key is not None]
    return [(one, other) for one, other in pairs if one != other]
