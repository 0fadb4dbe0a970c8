"""What both algorithms do around their update: sample, check the sampler, evaluate, record and save."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from math import isfinite
from pathlib import Path
from typing import Any

import torch

from rlvr_baselines import checkpoints, sync_check
from rlvr_baselines.batch import Batch, Group
from rlvr_baselines.config import Config
from rlvr_baselines.drawing import Wanted
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.folder import FORMAT_VERSION, Folder
from rlvr_baselines.learner import Learner
from rlvr_baselines.progress import Progress
from rlvr_baselines.reporter import Reporter, curriculum_metrics, episode_metrics, file_metrics, speed_metrics
from rlvr_baselines.sampler import Sampler
from rlvr_envs.util.files import write_whole
from rlvr_envs.util.formats import header
from rlvr_envs.util.terminal import warn

_STEPS_WITHOUT_SIGNAL = 10


class Run:
    def __init__(
        self, config: Config, folder: Folder, sampler: Sampler, learner: Learner, reporter: Reporter | None, done: int
    ) -> None:
        self.config, self.folder, self.sampler, self.learner = config, folder, sampler, learner
        self.reporter, self.done, self.tally, self.ranks = reporter, done, learner.tally, learner.ranks
        self.validation = sampler.problems.validation() if config.eval_every else []
        self._sampled: list[Group] = []
        self._steps_without_signal = 0
        if reporter and config.eval_every and config.datasets and not self.validation:
            reporter.note("Nothing is evaluated: for that, give --eval-data or --hold-out.")
        elif reporter and config.eval_every and not config.eval_data and len(self.validation) < config.eval_problems:
            reporter.note(f"The validation split has only {len(self.validation):,} distinct problems.")

    def steps(self) -> Iterator[int]:
        """The steps that remain. Each is recorded, and perhaps evaluated and saved, when the next is asked for."""
        config = self.config
        if not self.done and self.validation:
            self._record(0, self._evaluate())
        for step in range(self.done + 1, config.steps + 1):
            self._sampled, self.sampler.steps_done = [], step - 1
            self.learner.begin_step(step)
            yield step
            metrics, last = self._step_metrics(), step == config.steps
            if self.validation and (last or step % config.eval_every == 0):
                metrics |= self._evaluate()
            self._record(step, metrics)
            if last or step % config.save_every == 0:
                with self.tally.timing("seconds/saving"):
                    self._save(step)

    def sample(self, wanted: Wanted | None = None) -> list[Group]:
        """The step's groups, less those that are not `wanted`. The engine sleeps until it next samples."""
        with self.tally.timing("sampling_seconds"):
            draws = self.sampler.draws(wanted)
            self.sampler.rest()
            # The update's own gap is a mean, in which one engine, or the images, could hide.
            if self.ranks.count > 1 or self.sampler.policy.chat.vision:
                self._check_sampler()
        for episode in (episode for draw in draws for episode in draw.group):
            if not isfinite(episode.reward):
                raise TrainingError(f"{episode.problem.env_id} paid {episode.reward} on problem {episode.problem.id}")
        if self.sampler.gives_hints and self.ranks.is_first:
            self.tally.total("hint_replays", sum(draw.replays for draw in draws))
            self.tally.total("groups_rescued", sum(draw.group is not draw.unaided for draw in draws))
        self._sampled += [draw.unaided for draw in draws]
        self._watch_for_signal([draw.group for draw in draws])
        return [draw.group for draw in draws if draw.is_kept]

    @contextmanager
    def learning(self, groups: list[Group]) -> Iterator[Batch]:
        with self.tally.timing("learning_seconds"):
            self.learner.move_optimizer(self.ranks.device)
            yield Batch(groups, self.ranks.device)
            self.learner.move_optimizer("cpu")

    def finish(self) -> dict[str, Any]:
        self.sampler.rest()
        actor = self.learner.actor
        if self.config.lora_rank:
            with self._writing("adapter") as path:
                checkpoints.save_trained(actor, path)
        with self._writing("final") as path:
            checkpoints.save_model(actor, path)
            if self.reporter:
                self.sampler.policy.chat.save(path)
        if self.reporter is None:
            return {}
        results = {
            **header(FORMAT_VERSION),
            "model": str(self.folder.path / "final"),
            "sampler": self.sampler.policy.describe(),
            "revisions": self.sampler.problems.revisions,
            "processes": self.ranks.count,
            "sharding": "fsdp" if actor.is_sharded else "none",
            **self.reporter.summary(),
        }
        self.folder.require_whole()
        write_whole(self.folder.path / "results.json", [json.dumps(results, indent=2), "\n"], overwrite=True)
        return results

    @property
    def _is_fp32(self) -> bool:
        return bool(self.learner.actor.dtype == self.sampler.dtype == torch.float32)

    def _check_sampler(self) -> None:
        self.tally.mean("sync_gap", sync_check.checked_gap(self.learner, self.sampler.by_engine, self._is_fp32))

    def _watch_for_signal(self, groups: list[Group]) -> None:
        config = self.config
        if config.family == "ppo" or config.advantage == "signed":  # These compare no episode with its own group.
            groups = [[episode for group in groups for episode in group]]
        has_signal = any(len({episode.reward for episode in group}) > 1 for group in groups)
        self._steps_without_signal = 0 if has_signal else self._steps_without_signal + 1
        if self.reporter and not has_signal and self._steps_without_signal % _STEPS_WITHOUT_SIGNAL == 0:
            accuracy = episode_metrics([episode for group in groups for episode in group])["accuracy"]
            warn(
                f"The last {self._steps_without_signal} steps have had no signal: no episode earned more than another "
                f"on its problem. Accuracy is {accuracy:.0%}, so try {'harder' if accuracy > 0.5 else 'easier'} "
                f"levels, and read {self.folder.path / 'samples.jsonl'}."
            )

    def _step_metrics(self) -> dict[str, float]:
        if not (self.tally.has("sync_gap") or self.tally.has("sampler_gap")):
            # Nothing was trained on, so the weights are still those that were sampled from.
            with self.tally.timing("sampling_seconds"):
                self._check_sampler()
        metrics, episodes = self.tally.take(), [episode for group in self._sampled for episode in group]
        sync_check.require_same_model(metrics.get("sampler_gap", 0), self.learner.step, self._is_fp32)
        groups = len(self._sampled)
        skipped = groups - round(metrics.pop("groups_trained", 0))
        if curriculum := self.sampler.problems.curriculum:
            metrics |= curriculum_metrics(curriculum)
        metrics = episode_metrics(episodes) | {"groups": groups, "groups_skipped": skipped} | metrics
        return metrics | speed_metrics(metrics)

    def _evaluate(self) -> dict[str, float]:
        with self.tally.timing("seconds"):
            episodes = self.sampler.greedy(self.validation)
        metrics = episode_metrics(episodes) | file_metrics(episodes, self.sampler.problems.validation_files)
        return {f"eval_{name}": value for name, value in (metrics | self.tally.take()).items()}

    def _record(self, step: int, metrics: dict[str, float]) -> None:
        if self.reporter:
            self.reporter.record(step, metrics, self._sampled)

    def _writing(self, name: str) -> AbstractContextManager[Path]:
        return self.folder.writing(name, self.ranks.is_first, self.ranks.wait)

    def _save(self, step: int) -> None:
        self.sampler.rest()  # Shards are gathered in the engine's room.
        problems = self.sampler.problems
        with self._writing(f"checkpoints/step-{step}") as path:
            checkpoints.save_trained(self.learner.actor, path)
            optimizer_files = checkpoints.save_optimizer(self.learner, path)
            if self.reporter:
                self.sampler.policy.chat.save(path)
                Progress(
                    step=step,
                    position=self.sampler.position,
                    data_fingerprint=problems.fingerprint,
                    curriculum=problems.curriculum.state_dict() if problems.curriculum else None,
                    revisions=problems.revisions,
                    optimizer_files=optimizer_files,
                ).write(path)
        if self.reporter:
            self.folder.prune(self.config.keep_checkpoints)
