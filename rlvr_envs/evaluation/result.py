"""What `evaluate` returns."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rlvr_envs.core.problem import Problem, wrappers_among
from rlvr_envs.evaluation.tables import iqm_line, shown_range, table_of
from rlvr_envs.util.display import as_html
from rlvr_envs.util.terminal import printable


@dataclass(frozen=True, repr=False)
class EvalResult:
    """The figures and transcripts of an evaluation. A notebook shows it as a table.

    `episodes`, `by_env`, `by_level` and `by_file` are lists of plain records, which `pandas.DataFrame` takes.
    """

    _results: dict[str, Any]
    episodes: list[dict[str, Any]]
    """Each episode that was scored, in order, as `transcripts.jsonl` holds it: its verdict, replies and messages."""
    problems: Sequence[Problem]
    """The problems as they were played."""
    out: Path | None
    """The folder that holds the run, if one was given."""

    @property
    def accuracy(self) -> float:
        """The share of episodes that are correct, which is avg@k with k samples. No wrapper's reward enters it."""
        return float(self.overall["accuracy"])

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the accuracy."""
        low, high = self.overall["interval"]
        return low, high

    @property
    def reward(self) -> float:
        """The mean reward of an episode, with that of any wrappers."""
        return float(self.overall["reward"])

    @property
    def pass_at_k(self) -> dict[int, float]:
        """pass@k by k, for each power of two below the number of samples, and for that number itself."""
        return {each["k"]: each["value"] for each in self.overall["pass_at_k"]}

    @property
    def majority_vote(self) -> float | None:
        """maj@k, the accuracy of the most common answer. It is None with one sample, and for multi-turn problems."""
        vote = self.overall["majority_vote"]
        return vote["value"] if vote else None

    @property
    def overall(self) -> dict[str, Any]:
        """Every figure of the whole run, such as `guessing` and the count of episodes that were `cut_off`."""
        return dict(self._results["overall"])

    @property
    def by_env(self) -> list[dict[str, Any]]:
        """The same figures for each `env_id`."""
        return list(self._results["by_env"])

    @property
    def by_level(self) -> list[dict[str, Any]]:
        """The same figures for each `env_id` and `difficulty`."""
        return list(self._results["by_level"])

    @property
    def by_file(self) -> list[dict[str, Any]]:
        """The same figures for each data `file`."""
        return list(self._results["by_file"])

    @property
    def failed(self) -> list[dict[str, Any]]:
        """The episodes in which the model gave no reply, each with its `error`. They are left out of every figure."""
        return list(self._results["failed"])

    @property
    def settings(self) -> dict[str, Any]:
        """The model, and the settings that the run recorded."""
        return dict(self._results["settings"])

    def to_dict(self) -> dict[str, Any]:
        """What `results.json` holds, and `rlvr eval --json` prints."""
        return deepcopy(self._results)

    def __repr__(self) -> str:
        return f"<EvalResult: {printable(' '.join(filter(None, [self._headline(), bounds_line(self)])))}>"

    def _repr_html_(self) -> str:
        notes = [*caveats(self), bounds_line(self), iqm_line(self._results)]
        return as_html(self._headline(), table_of(self._results), [note for note in notes if note])

    def _headline(self) -> str:
        model, interval = self.settings["model"], shown_range(self.interval)
        return (
            f"{model}: accuracy {self.accuracy:.1%} (95% interval {interval}), "
            f"mean reward {self.reward:.3f}, episodes {len(self.episodes):,}."
        )


def bounds_line(result: EvalResult) -> str:
    """Empty if every episode was scored."""
    if not result.failed:
        return ""
    total = len(result.episodes) + len(result.failed)
    lowest, unknown = result.overall["correct"] / total, len(result.failed) / total
    return f"Incomplete: over all episodes, the accuracy is between {lowest:.1%} and {lowest + unknown:.1%}."


def caveats(result: EvalResult) -> list[str]:
    """What the figures leave out, or may hide."""
    notes = [
        f"Note: {file['rows_skipped']:,} of the rows of {file['file']} were left out when it was loaded."
        for file in result._results["data_files"] or ()
        if file["rows_skipped"]
    ]
    if carried := [name for name in wrappers_among(result.problems) if name not in (result.settings["wrappers"] or ())]:
        notes.append(f"Note: the problems were played under the wrappers that they carry: {', '.join(carried)}.")
    if not result.settings.get("split") and (trained := sum(each.split == "train" for each in result.problems)):
        notes.append(
            f"Note: {trained:,} of the problems are from the train split, so a trained model may have seen them. "
            "Name the envs themselves, or make the problems in the test split."
        )
    if overflows := sum(episode["out_of_context"] for episode in result.episodes):
        notes.append(f"Note: {overflows:,} of the episodes overflowed the context, and count as cut off.")
    if failed := result.failed:
        notes.append(
            f"{len(failed):,} of {len(failed) + len(result.episodes):,} episodes are left out of the scores, "
            f"because a request failed. The first: {failed[0]['error']}"
        )
    return notes
