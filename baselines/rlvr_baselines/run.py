"""What both algorithms do around their update: sample, evaluate, record, save and resume."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from math import isfinite
from pathlib import Path
from typing import Any

import msgspec
import torch
import transformers

from rlvr_baselines.actor import Actor
from rlvr_baselines.batch import Batch, Group
from rlvr_baselines.config import Config
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.folder import FORMAT_VERSION, Folder
from rlvr_baselines.learner import Learner
from rlvr_baselines.problems import Problems
from rlvr_baselines.ranks import Ranks
from rlvr_baselines.reporter import Reporter, curriculum_metrics, episode_metrics, file_metrics
from rlvr_baselines.sampler import Sampler, sampling_of, start_vllm
from rlvr_baselines.tally import Tally
from rlvr_envs.core.revisions import SPLITS_MOVE, changes
from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.engines import choose_engine
from rlvr_envs.util.files import DataError, write_whole
from rlvr_envs.util.formats import header, require_version
from rlvr_envs.util.terminal import warn

_LARGEST_GAP_IN_FP32, _LARGEST_GAP = 0.02, 0.3
"""Between sampler and trainer, in mean log-probability. Rounding to bf16 gives a few hundredths."""


class Progress(msgspec.Struct):
    """With the seed, these fix everything random that is still to come."""

    format_version: int = FORMAT_VERSION
    step: int = 0
    position: int = 0
    data_fingerprint: str = ""
    curriculum: dict[str, Any] | None = None
    revisions: dict[str, int] = {}
    """By env. An env that is not here had revision 1."""


class Run:
    def __init__(
        self, config: Config, folder: Folder, sampler: Sampler, learner: Learner, reporter: Reporter | None, done: int
    ) -> None:
        self.config, self.folder, self.sampler, self.learner = config, folder, sampler, learner
        self.reporter, self.done, self.tally = reporter, done, learner.tally
        self.validation = sampler.problems.validation() if config.eval_every else []
        self._sampled: list[Group] = []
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
            metrics, last = self._step_metrics(step), step == config.steps
            if self.validation and (last or step % config.eval_every == 0):
                metrics |= self._evaluate()
            self._record(step, metrics)
            if last or step % config.save_every == 0:
                self._save(step)

    def sample(self) -> list[Group]:
        with self.tally.timing("sampling_seconds"):
            groups = unaided = self.sampler.groups()
            if self.config.hint_retries and self.sampler.steps_done >= self.config.hint_warmup_steps:
                groups, replays = self.sampler.with_hints(unaided)
                rescued = sum(group is not first for group, first in zip(groups, unaided, strict=True))
                if self.learner.ranks.is_first:
                    self.tally.total("hint_replays", replays)
                    self.tally.total("groups_rescued", rescued)
        for episode in (episode for group in groups for episode in group):
            if not isfinite(episode.reward):
                raise TrainingError(f"{episode.problem.env_id} paid {episode.reward} on problem {episode.problem.id}")
        self._sampled += unaided
        return groups

    @contextmanager
    def learning(self, groups: list[Group]) -> Iterator[Batch]:
        """The engine sleeps, and gets the new weights when it next samples."""
        with self.tally.timing("learning_seconds"):
            self.sampler.rest()
            yield Batch(groups, self.learner.ranks.device)

    def finish(self) -> dict[str, Any]:
        if self.reporter is None:
            return {}
        self.sampler.rest()
        actor = self.learner.actor
        if self.config.lora_rank:
            with self.folder.writing("adapter") as path:
                actor.save(path)
        with self.folder.writing("final") as path:
            actor.save_merged(path)
            self.sampler.policy.chat.save(path)
        results = {
            **header(FORMAT_VERSION),
            "model": str(self.folder.path / "final"),
            "sampler": self.sampler.policy.describe(),
            "revisions": self.sampler.problems.revisions,
            "processes": self.learner.ranks.count,
            **self.reporter.summary(),
        }
        self.folder.require_whole()
        write_whole(self.folder.path / "results.json", [json.dumps(results, indent=2), "\n"], overwrite=True)
        return results

    def _step_metrics(self, step: int) -> dict[str, float]:
        metrics, episodes = self.tally.take(), [episode for group in self._sampled for episode in group]
        exact = str(self.learner.actor.network.dtype) == self.sampler.policy.describe()["dtype"] == "torch.float32"
        if metrics.get("sampler_gap", 0) > (_LARGEST_GAP_IN_FP32 if exact else _LARGEST_GAP):
            raise TrainingError(
                f"at step {step}, the sampler's log-probabilities differ from the trainer's by "
                f"{metrics['sampler_gap']:.2f} on average, so they are not the same model; try --engine transformers"
            )
        groups = len(self._sampled)
        skipped = groups - round(metrics.pop("groups_trained", 0))
        if curriculum := self.sampler.problems.curriculum:
            metrics |= curriculum_metrics(curriculum)
        return episode_metrics(episodes) | {"groups": groups, "groups_skipped": skipped} | metrics

    def _evaluate(self) -> dict[str, float]:
        with self.tally.timing("seconds"):
            episodes = self.sampler.greedy(self.validation)
        metrics = episode_metrics(episodes) | file_metrics(episodes, self.sampler.problems.validation_files)
        return {f"eval_{name}": value for name, value in (metrics | self.tally.take()).items()}

    def _record(self, step: int, metrics: dict[str, float]) -> None:
        if self.reporter:
            self.reporter.record(step, metrics, self._sampled)

    def _save(self, step: int) -> None:
        if self.reporter:
            with self.folder.writing(f"checkpoints/step-{step}") as path:
                self.learner.save(path)
                self.sampler.policy.chat.save(path)
                problems = self.sampler.problems
                curriculum = problems.curriculum.state_dict() if problems.curriculum else None
                progress = Progress(
                    FORMAT_VERSION, step, self.sampler.position, problems.fingerprint, curriculum, problems.revisions
                )
                (path / "progress.json").write_bytes(msgspec.json.encode(progress))
            self.folder.prune(self.config.keep_checkpoints)
        self.learner.ranks.wait()


@contextmanager
def open_run(config: Config, problems: Problems, folder: Folder) -> Iterator[Run]:
    """Nothing in the folder changes until the model has loaded and the engine has taken its weights."""
    ranks = Ranks()
    engine, reason = choose_engine(config.engine, ranks.device.type, config.engine_args)
    chat = Chat.load(config.model, config.chat_template_kwargs, problems.has_images)
    _check_prompts_fit(config, problems, chat)
    with ExitStack() as stack:
        if transformers.logging.is_progress_bar_enabled():
            transformers.logging.disable_progress_bar()
            stack.callback(transformers.logging.enable_progress_bar)
        if ranks.is_first:
            stack.enter_context(folder.locked())
            folder.check(config)
        checkpoint = folder.last_checkpoint()
        progress = _read_progress(checkpoint, config, problems) if checkpoint else Progress()
        if checkpoint and problems.curriculum:
            problems.curriculum.load_state_dict(progress.curriculum or {})
        vllm = stack.enter_context(closing(start_vllm(config, chat, ranks))) if engine == "vllm" else None
        with vllm.building_plain_models() if vllm else nullcontext():
            actor = Actor(config, sampling_of(config), ranks.device, checkpoint, chat.vision)
        sampler, learner = (
            Sampler(config, problems, chat, actor, ranks, vllm),
            Learner(config, actor, ranks, Tally(ranks)),
        )
        sampler.position = progress.position
        if checkpoint:
            learner.restore(checkpoint)
        sampler.wake()
        ranks.wait()
        reporter = None
        if ranks.is_first:
            folder.begin(config, progress.step)
            reporter = stack.enter_context(closing(Reporter(config, folder, progress.step)))
            reporter.note(f"{reason} Writing to {folder.path}" + f", from step {progress.step}" * bool(checkpoint))
            if not actor.longest_shared:
                reporter.note("This model cannot share a forward pass between sequences, so each has its own.")
        try:
            yield Run(config, folder, sampler, learner, reporter, progress.step)
        except torch.cuda.OutOfMemoryError as error:
            raise TrainingError(
                "out of GPU memory; --resume with --gradient-checkpointing, a lower --micro-batch-tokens, "
                "or a lower gpu_memory_utilization in --engine-args"
            ) from error


def _check_prompts_fit(config: Config, problems: Problems, chat: Chat) -> None:
    limit = chat.limit(config.max_context) or chat.max_context
    opening = [{"role": "system", "content": config.system_prompt}] if config.system_prompt else []
    prompts = (problems.train(position).prompt for position in range(max(8, problems.kinds)))
    lengths = (len(chat.context([*opening, {"role": "user", "content": prompt}]).ids) for prompt in prompts)
    if limit and all(length >= limit for length in lengths):
        raise TrainingError(f"no prompt fits a context of {limit:,} tokens; raise max_context or lower the level")


def _read_progress(checkpoint: Path, config: Config, problems: Problems) -> Progress:
    try:
        progress = msgspec.json.decode((checkpoint / "progress.json").read_bytes(), type=Progress)
    except (OSError, msgspec.DecodeError) as error:
        raise DataError(f"cannot read {checkpoint}: {error}") from error
    require_version(progress.format_version, FORMAT_VERSION, checkpoint)
    if progress.data_fingerprint != problems.fingerprint:
        raise DataError(
            f"{' + '.join(config.datasets)} has changed since this run began; start a new run with --model {checkpoint}"
        )
    if progress.step > config.steps:
        raise TrainingError(f"this run has done {progress.step:,} steps, so steps cannot be {config.steps:,}")
    earlier = dict.fromkeys(problems.revisions, 1) | progress.revisions
    if changed := changes(earlier, problems.revisions, f"up to step {progress.step:,}", "from here on"):
        warn(
            f"{changed}. {SPLITS_MOVE}, so this model may have trained on problems that are now for validation or "
            "test, and the two parts of its curve cannot be compared."
        )
    return progress
