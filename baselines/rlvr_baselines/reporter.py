"""Show and store how a run is going. Only the first process has one."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

from rlvr_baselines.batch import Group
from rlvr_baselines.config import Config
from rlvr_baselines.curve import draw_curve
from rlvr_baselines.folder import METRICS, SAMPLES, Folder
from rlvr_baselines.trackers import TRACKERS
from rlvr_envs.curricula.curriculum import Curriculum
from rlvr_envs.data.data_files import DataFile
from rlvr_envs.evaluation.playing import transcript
from rlvr_envs.rollout.loop import Trajectory
from rlvr_envs.util.grouping import grouped
from rlvr_envs.util.terminal import printable

_BY_FILE = "accuracy/file/"


def episode_metrics(episodes: list[Trajectory]) -> dict[str, float]:
    tokens = sum(len(reply.tokens.sampled) for episode in episodes for reply in episode.replies if reply.tokens)
    metrics = {
        "episodes": len(episodes),
        "accuracy": fmean(episode.info["correct"] for episode in episodes),
        "reward": fmean(episode.reward for episode in episodes),
        "turns": fmean(len(episode.replies) for episode in episodes),
        "sampled_tokens": tokens / len(episodes),
        "cut_off": sum(episode.cut_off for episode in episodes),
        "out_of_context": sum(episode.out_of_context for episode in episodes),
    }
    for name in ("well_formed", "length_budget", "brier", "confidence"):  # From wrappers.
        if values := [episode.info[name] for episode in episodes if name in episode.info]:
            metrics[name] = fmean(values)
    levels = grouped(episodes, lambda episode: f"accuracy/{episode.problem.env_id}/{episode.problem.difficulty}")
    by_level = {name: fmean(episode.info["correct"] for episode in group) for name, group in levels.items()}
    return metrics | by_level if len(levels) > 1 else metrics


def speed_metrics(metrics: dict[str, float]) -> dict[str, float]:
    """Over all the processes."""
    speeds = {
        "sampled_tokens_per_second": metrics["sampled_tokens"] * metrics["episodes"] / metrics["sampling_seconds"]
    }
    if "computed_tokens" in metrics:
        speeds["trained_tokens_per_second"] = metrics["computed_tokens"] / metrics["learning_seconds"]
    return speeds


def file_metrics(episodes: list[Trajectory], files: Sequence[DataFile]) -> dict[str, float]:
    """The accuracy on each file, if there are several."""
    correct = {episode.problem.id: episode.info["correct"] for episode in episodes}
    return {
        f"{_BY_FILE}{file.name}": fmean(correct[problem.id] for problem in file.problems)
        for file in files
        if len(files) > 1
    }


def _accuracy_by_file(metrics: dict[str, float]) -> dict[str, float]:
    prefix = f"eval_{_BY_FILE}"
    return {name.removeprefix(prefix): value for name, value in metrics.items() if name.startswith(prefix)}


def curriculum_metrics(curriculum: Curriculum) -> dict[str, float]:
    """As they stand for the next step."""
    tops = {f"top_level/{env_id}": levels[-1] for env_id, levels in curriculum.levels.items()}
    weights = {f"weight/{env_id}": weight for env_id, weight in curriculum.weights.items() if len(tops) > 1}
    return {"top_level": fmean(tops.values()), **tops, **weights}


class Reporter:
    def __init__(self, config: Config, folder: Folder, done: int) -> None:
        self.config, self.folder, self.rows = config, folder, folder.rows(METRICS)
        self.trackers = [TRACKERS[name](config, folder.path, done) for name in dict.fromkeys(config.log_to)]
        self.console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("{task.fields[status]}"))
        self.bar = Progress(
            *columns, console=self.console, transient=True, redirect_stdout=False, speed_estimate_period=3600
        )
        self.task = self.bar.add_task("Training", total=config.steps, completed=done, status="")
        if self.console.is_terminal:
            self.bar.start()

    def note(self, text: str) -> None:
        self.console.print(printable(text))

    def record(self, step: int, metrics: dict[str, float], groups: list[Group]) -> None:
        self.rows.append({"step": step} | metrics)
        self.folder.append(METRICS, self.rows[-1])
        for tracker in self.trackers:
            tracker.log(step, metrics)
        if groups:
            ranked = sorted(groups[0], key=lambda episode: episode.reward)
            for episode in ranked[:: max(1, len(ranked) - 1)]:  # The worst and the best.
                self.folder.append(SAMPLES, {"step": step} | transcript(episode))
            status = f"accuracy {metrics['accuracy']:.1%}, reward {metrics['reward']:.3f}"
            status += f", top level {metrics['top_level']:.3g}" if "top_level" in metrics else ""
            seconds = metrics["sampling_seconds"], metrics.get("learning_seconds", 0)
            status += f"; sampling {seconds[0]:.1f} s, learning {seconds[1]:.1f} s, {metrics['peak_memory_gb']:.1f} GB"
            self.bar.update(self.task, completed=step, status=status)
            if not self.console.is_terminal:
                self.note(f"Step {step}/{self.config.steps}: {status}")
        if "eval_accuracy" in metrics:
            by_file = "".join(f", {name} {value:.1%}" for name, value in _accuracy_by_file(metrics).items())
            self.note(f"Step {step}: validation accuracy {metrics['eval_accuracy']:.1%}{by_file}")
        if step and ("eval_accuracy" in metrics or step % self.config.save_every == 0 or step == self.config.steps):
            names = "a mix" if self.config.mix else ", ".join(self.config.env) or " + ".join(self.config.datasets)
            title = f"{self.config.algorithm} on {names}"
            draw_curve(self.rows, title, self.folder.path / "curve.png")

    def summary(self) -> dict[str, Any]:
        def total(name: str) -> Any:
            return sum(row.get(name, 0) for row in self.rows)

        return {
            "steps": self.config.steps,
            "eval_accuracy": self.rows[-1].get("eval_accuracy") if self.rows else None,
            "eval_accuracy_by_file": _accuracy_by_file(self.rows[-1]) if self.rows else {},
            **{name: total(name) for name in ("episodes", "cut_off", "out_of_context", "groups", "groups_skipped")},
            **{name: total(name) for name in ("sampling_seconds", "learning_seconds", "eval_seconds")},
        }

    def close(self) -> None:
        if self.console.is_terminal:
            self.bar.stop()
        for tracker in self.trackers:
            tracker.close()
