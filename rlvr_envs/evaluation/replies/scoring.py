"""Give each reply its verdict, and keep apart what has none."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from rlvr_envs.contamination.texts import TextReader
from rlvr_envs.core.problem import Problem, runs_code, with_scoring
from rlvr_envs.core.registry import find
from rlvr_envs.data.folders import split_folders
from rlvr_envs.data.loading import LoadedProblems, load_some
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.report import places_in
from rlvr_envs.data.tables import read_rows
from rlvr_envs.episodes.openings import with_inferred_openings
from rlvr_envs.episodes.scoring import score
from rlvr_envs.evaluation.replies.matching import DatasetRow, is_key, match
from rlvr_envs.evaluation.replies.records import Turns, labels_of, read_replies
from rlvr_envs.rollout.policy import Reply, RequestFailed
from rlvr_envs.util.files import DataError, PathLike, expanded
from rlvr_envs.util.version import __version__
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.sandbox.settings import in_parallel

FORMAT_VERSION = 1
_Entry = tuple[str, Problem, Reply | Turns]
"""A reply, with its place in the file and its problem."""


@dataclass
class Scored:
    problems: list[Problem] = field(default_factory=list)
    """Of a generated folder, only the splits that have a reply."""
    verdicts: list[dict[str, Any]] = field(default_factory=list)
    """One for each reply, in the file's order."""
    failed: list[dict[str, str]] = field(default_factory=list)
    """Requests that gave no reply. They never count as wrong."""
    rows_skipped: int = 0
    replies_skipped: int = 0
    """They answer rows that were skipped."""


def score_replies(dataset: PathLike, replies: PathLike, options: DataOptions, thinking: bool) -> Scored:
    parts = {part: load_some(part, options) for part in split_folders(dataset) or [Path(dataset)]}
    if not (records := read_replies(replies)):
        raise DataError(f"{replies} holds no replies")
    labels = {name for record in records for name in record.labels}
    rows = [row for part, problems in parts.items() for row in _dataset_rows(part, problems, options, labels)]
    skipped = sum(len(problems.skipped) for problems in parts.values())
    result, waiting = Scored(rows_skipped=skipped), []
    matched = match(records, rows, len(parts) > 1, has_gaps=skipped > sum(not row.problem for row in rows))
    for record, problem in zip(records, matched, strict=True):
        for sample in record.samples:
            if problem is None:
                result.replies_skipped += 1
            elif isinstance(sample, RequestFailed):
                result.failed.append({"id": problem.id, "place": record.place, "reason": sample.reason})
            else:
                waiting.append((record.place, with_scoring(problem, thinking=thinking or None), sample))
    waiting = _with_openings(waiting)
    is_slow = any(runs_code(problem) for _, problem, _ in waiting)
    result.verdicts = list((in_parallel if is_slow else map)(_verdict, waiting))
    # A transcript of `rlvr eval` names its data file, so that each file gets its own figures again.
    files = {
        problem.id: record.labels["file"]
        for record, problem in zip(records, matched, strict=True)
        if problem and record.labels.keys() >= {"file", "format_version", "env_id"}
    }
    for verdict in result.verdicts:
        verdict |= {"file": files[verdict["id"]]} if verdict["id"] in files else {}
    asked = {problem.id for problem in matched if problem}
    used = (problems for problems in parts.values() if any(problem.id in asked for problem in problems))
    result.problems = [with_scoring(problem, thinking=thinking or None) for problems in used for problem in problems]
    return result


def _dataset_rows(
    path: PathLike, problems: LoadedProblems, options: DataOptions, wanted: Collection[str]
) -> Sequence[DatasetRow]:
    """Problems keep neither their rows' other columns nor their positions, so the file is read again for those."""

    def rows() -> Iterator[DatasetRow]:
        remaining, skipped = iter(problems), {place for message in problems.skipped for place in places_in(message)}
        for place, row in read_rows(path, TextReader(options.question_column, "").is_header, has_lists=True):
            labels = {} if isinstance(row, DataError) else labels_of(row)
            labels = {name: value for name, value in labels.items() if name in wanted or is_key(name)}
            yield DatasetRow(labels, None if place in skipped else next(remaining, None))

    is_pipe = not (expanded(path).is_file() or expanded(path).is_dir())
    found = [] if is_pipe else list(rows())
    is_aligned = len(found) - len(problems.skipped) == sum(bool(row.problem) for row in found) == len(problems)
    return found if is_aligned else [DatasetRow({}, problem) for problem in problems]


def _with_openings(entries: list[_Entry]) -> list[_Entry]:
    """A file does not show its prompts, so its replies must tell whether those opened the reasoning."""
    bare = {at: each for at, (_, _, each) in enumerate(entries) if isinstance(each, Reply) and each.whole == each.text}
    texts = with_inferred_openings(
        [each.text for each in bare.values()], [each.cut_off or None for each in bare.values()]
    )
    opened = {at: replace(reply, text=text) for (at, reply), text in zip(bare.items(), texts, strict=True)}
    return [(place, problem, opened.get(at, sample)) for at, (place, problem, sample) in enumerate(entries)]


def _verdict(entry: _Entry) -> dict[str, Any]:
    place, problem, sample = entry
    try:
        verdict = score(problem, sample.whole if isinstance(sample, Reply) else _turns(sample, problem))
    except UsageError as error:
        raise DataError(f"{place}: {error}") from error
    return {
        "format_version": FORMAT_VERSION,
        "rlvr_version": __version__,
        "id": problem.id,
        "env_id": problem.env_id,
        "difficulty": problem.difficulty,
        **asdict(verdict),
        "cut_off": sample.cut_off,
    }


def _turns(episode: Turns, problem: Problem) -> list[Any]:
    if any(isinstance(turn, dict) for turn in episode.turns) and not find(problem.env_id).has_tools:
        raise UsageError("a reply must be text, or a list with one text for each turn")
    return [turn if isinstance(turn, dict) else str(turn) for turn in episode.turns]
