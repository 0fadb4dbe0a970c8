"""Start or resume a run: plan its memory, load its model and engine, and only then touch its folder."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext

import torch
import transformers

from rlvr_baselines.actor import Actor
from rlvr_baselines.checkpoints import restore_optimizer
from rlvr_baselines.config import Config
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.folder import Folder
from rlvr_baselines.learner import Learner
from rlvr_baselines.planning.hardware import planned
from rlvr_baselines.planning.shape import read_shape
from rlvr_baselines.problems import Problems
from rlvr_baselines.progress import Progress, read_progress
from rlvr_baselines.ranks import Ranks
from rlvr_baselines.reporter import Reporter
from rlvr_baselines.run import Run
from rlvr_baselines.sampler import Sampler, sampling_of, start_vllm
from rlvr_baselines.tally import Tally
from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.engines import choose_engine


@contextmanager
def open_run(given: Config, problems: Problems, folder: Folder) -> Iterator[Run]:
    """The folder keeps the settings as `given`, so that a run which resumes on other GPUs is planned anew."""
    ranks = Ranks()
    engine, reason = choose_engine(given.engine, ranks.device.type, given.engine_args)
    config, choices = planned(given, read_shape(given.model, problems.has_images), engine, ranks)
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
        _require_on_every_node(folder, ranks, len(set(ranks.gather([checkpoint and checkpoint.name]))) == 1)
        progress = read_progress(checkpoint, config, problems) if checkpoint else Progress()
        if checkpoint and problems.curriculum:
            problems.curriculum.load_state_dict(progress.curriculum or {})
        stack.enter_context(_explaining_a_full_gpu())
        vllm = stack.enter_context(closing(start_vllm(config, chat, ranks))) if engine == "vllm" else None
        with vllm.building_plain_models() if vllm else nullcontext():
            actor = Actor(config, sampling_of(config), ranks, checkpoint, chat.vision)
        tally = Tally(ranks)
        sampler, learner = Sampler(config, problems, chat, actor, tally, vllm), Learner(config, actor, ranks, tally)
        sampler.position = progress.position
        if checkpoint:
            restore_optimizer(learner, checkpoint, progress.optimizer_files)
        learner.move_optimizer("cpu")
        sampler.wake()
        tally.take()  # Loading is no part of the first step.
        reporter = None
        if ranks.is_first:
            folder.begin(given, progress.step)
            reporter = stack.enter_context(closing(Reporter(config, folder, progress.step)))
            reporter.note(f"{reason} Writing to {folder.path}" + f", from step {progress.step}" * bool(checkpoint))
            if choices:
                reporter.note(choices)
            if not actor.network.sharing:
                reporter.note("This model cannot share a forward pass between sequences, so each has its own.")
        ranks.wait()
        _require_on_every_node(folder, ranks, folder.has_begun)
        yield Run(config, folder, sampler, learner, reporter, progress.step)


def _require_on_every_node(folder: Folder, ranks: Ranks, is_here: bool) -> None:
    if not all(ranks.gather([is_here])):
        raise TrainingError(f"every process writes to {folder.path}, so it must be on a disk that all the nodes share")


@contextmanager
def _explaining_a_full_gpu() -> Iterator[None]:
    try:
        yield
    except torch.cuda.OutOfMemoryError as error:
        raise TrainingError(
            "out of GPU memory, which the plan did not foresee; --resume with a lower --gpu-gb than the card has, or "
            "with --gradient-checkpointing. If the episodes are longer than `rlvr train --plan` assumes, start again "
            "with --max-context"
        ) from error


def _check_prompts_fit(config: Config, problems: Problems, chat: Chat) -> None:
    limit = chat.limit(config.max_context) or chat.max_context
    opening = [{"role": "system", "content": config.system_prompt}] if config.system_prompt else []
    prompts = (problems.train(position).prompt for position in range(max(8, problems.kinds)))
    lengths = (len(chat.context([*opening, {"role": "user", "content": prompt}]).ids) for prompt in prompts)
    if limit and all(length >= limit for length in lengths):
        raise TrainingError(f"no prompt fits a context of {limit:,} tokens; raise max_context or lower the level")
