"""Give each reply its verdict, and keep apart what has none."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from rlvr_envs.contamination.texts import TextReader
from rlvr_envs.core.options import section
from rlvr_envs.core.problem import Problem, with_scoring, wrappers_of
from rlvr_envs.data.folders import every_file, split_folders
from rlvr_envs.data.loading import LoadedProblems, load_some
from rlvr_envs.data.options import DataOptions, ReadingOptions
from rlvr_envs.data.report import places_in
from rlvr_envs.data.tables import read_rows
from rlvr_envs.episodes.openings import Openings
from rlvr_envs.episodes.scoring import has_tools
from rlvr_envs.evaluation.replies.matching import DatasetRow, is_key, match
from rlvr_envs.evaluation.replies.records import Turns, labels_of, read_replies
from rlvr_envs.evaluation.summary import played_in, summarize
from rlvr_envs.rollout.policy import Reply, RequestFailed
from rlvr_envs.rollout.scoring import results_of
from rlvr_envs.util.files import DataError, PathLike, check_writable, expanded, write_records
from rlvr_envs.util.formats import header
from rlvr_envs.wrappers.stack import as_answered
from rlvr_verifiers.errors import UsageError

FORMAT_VERSION = 1
_Entry = tuple[str, Problem, Reply | Turns]
"""A reply, with its place in the file and its problem."""
_scoring, _output = section("Scoring"), section("Output")


class ScoreOptions(ReadingOptions, frozen=True, kw_only=True):
    thinking: Annotated[bool, _scoring("A reply must close its reasoning.")] = False
    wrappers: Annotated[
        dict[str, dict[str, Any] | None], _scoring("Each wrapper's name, with a table of its settings.")
    ] = {}  # noqa: RUF012
    out: Annotated[str | None, _output("Write each reply's verdict here.", path=True, metavar="PATH")] = None
    overwrite: Annotated[bool, _output("Replace existing output.")] = False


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

    @cached_property
    def report(self) -> dict[str, Any]:
        """What `rlvr score --json` prints."""
        unanswered = len({problem.id for problem in self.problems} - {verdict["id"] for verdict in self.verdicts})
        counts = {
            "complete": not (unanswered or self.failed),
            "problems_without_reply": unanswered,
            "rows_skipped": self.rows_skipped,
            "failed": self.failed,
        }
        return header(FORMAT_VERSION) | counts | summarize(played_in(self.verdicts, self.problems))

    @property
    def gap(self) -> str:
        """Empty if every problem has a reply."""
        if not (unanswered := self.report["problems_without_reply"]):
            return ""
        total = len({problem.id for problem in self.problems})
        lowest = self.report["overall"]["accuracy"] * (total - unanswered) / total
        return (
            f"Incomplete: {unanswered:,} of the {total:,} problems have no reply, and are left out. "
            f"Over all of them, the accuracy is between {lowest:.1%} and {lowest + unanswered / total:.1%}."
        )

    @property
    def failures(self) -> str:
        """Empty if no request failed."""
        if not self.failed:
            return ""
        place, reason = self.failed[0]["place"], self.failed[0]["reason"]
        return f"{len(self.failed):,} requests failed, and are left out. The first is {place}: {reason}"


def score_file(dataset: PathLike, replies: PathLike, options: ScoreOptions) -> Scored:
    if options.out:
        check_writable(options.out, options.overwrite, inputs=(*every_file(dataset), replies))

    def as_scored(problem: Problem) -> Problem:
        return as_answered(with_scoring(problem, thinking=options.thinking or None), options.wrappers)

    scored = _score_replies(dataset, replies, DataOptions(**options.reading), as_scored)
    if not scored.verdicts:
        raise DataError(f"nothing can be scored: {scored.failures or 'every reply is to a row that was left out'}")
    if options.out:
        write_records(options.out, scored.verdicts, options.overwrite)
    return scored


def _score_replies(
    dataset: PathLike, replies: PathLike, options: DataOptions, as_scored: Callable[[Problem], Problem]
) -> Scored:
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
                waiting.append((record.place, as_scored(problem), sample))
    result.verdicts = list(_verdicts(_with_openings(waiting)))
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
    result.problems = [as_scored(problem) for problems in used for problem in problems]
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
    texts = Openings().as_written(
        [each.text for each in bare.values()], [each.cut_off or None for each in bare.values()]
    )
    opened = {at: replace(reply, text=text) for (at, reply), text in zip(bare.items(), texts, strict=True)}
    return [(place, problem, opened.get(at, sample)) for at, (place, problem, sample) in enumerate(entries)]


def _verdicts(entries: Sequence[_Entry]) -> Iterator[dict[str, Any]]:
    results = results_of([(problem, _written(place, problem, sample)) for place, problem, sample in entries])
    for place, problem, sample in entries:
        try:
            verdict = next(results).verdict
        except UsageError as error:
            raise DataError(f"{place}: {error}") from error
        names = {"id": problem.id, "env_id": problem.env_id, "difficulty": problem.difficulty}
        yield header(FORMAT_VERSION) | names | asdict(verdict) | {"cut_off": sample.cut_off}


def _written(place: str, problem: Problem, sample: Reply | Turns) -> str | list[Any]:
    if isinstance(sample, Reply):
        return sample.whole
    takes_messages = has_tools(problem) or "python" in wrappers_of(problem)
    if any(isinstance(turn, dict) for turn in sample.turns) and not takes_messages:
        raise DataError(f"{place}: a reply must be text, or a list with one text for each turn")
    return [turn if isinstance(turn, dict) else str(turn) for turn in sample.turns]
