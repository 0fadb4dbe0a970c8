"""`evaluate`."""

import asyncio
import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rlvr_envs.core.options import build, checked, settings_of
from rlvr_envs.core.problem import with_scoring
from rlvr_envs.data.options import ProblemOptions
from rlvr_envs.episodes.episode import with_play
from rlvr_envs.episodes.scoring import has_tools
from rlvr_envs.evaluation.choosing import Chosen, choose
from rlvr_envs.evaluation.folder import RunFolder
from rlvr_envs.evaluation.options import EvalOptions, OutputOptions, SamplingOptions
from rlvr_envs.evaluation.plan import Plan
from rlvr_envs.evaluation.playing import Recorder, Watcher, play
from rlvr_envs.evaluation.result import EvalResult, caveats
from rlvr_envs.rollout.callable_policy import CallablePolicy, ModelFunction
from rlvr_envs.rollout.engines import local_policy
from rlvr_envs.rollout.options import LocalOptions, ServerOptions
from rlvr_envs.rollout.policy import Policy, Sampling
from rlvr_envs.util.files import PathLike
from rlvr_envs.util.terminal import warn
from rlvr_envs.wrappers.stack import with_wrappers
from rlvr_verifiers.errors import UsageError

OPTIONS = (ProblemOptions, EvalOptions, SamplingOptions, LocalOptions, ServerOptions, OutputOptions)
_MAY_HOLD_OBJECTS = ("envs", "data", "mix")
"""`ProblemSet` checks these itself, since they take rows in memory too."""
_NOT_FOR_A_CALLABLE = settings_of(SamplingOptions, LocalOptions, ServerOptions).keys() - {"concurrency", "timeout"}


def evaluate(
    envs_or_problems: Any = None,
    model: PathLike | ModelFunction | None = None,
    *,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    on_note: Callable[[str], None] = warn,
    **settings: Any,
) -> EvalResult:
    """Let a model play whole episodes, and measure its accuracy, as `rlvr eval` does.

    An episode in which the model raises an exception or gives no reply never counts as wrong. It is left out of the
    figures, reported, and listed in the result's `failed`. If ten calls fail in a row, or if all of them fail, the
    run stops with an error whose cause is the model's exception, and whose `episodes` are those that had ended.

    Examples:
        >>> result = evaluate("sudoku:0-1", lambda messages: "I give up.", count=4)
        >>> result.accuracy
        0.0

    Args:
        envs_or_problems: Env ids, short names or families, with levels if you like, as in "sudoku:2-4". Envs draw
            from their test split. It may also be a dataset's path, a list of problems or rows, a mapping from
            names to weights, or a `ProblemSet`. A set keeps its seed and any split that it names, and otherwise its
            envs draw from their test split too. Leave it out if you give `suite`, `data` or `mix`.
        model: The name or folder of a local model, its name on the server at `base_url`, or a callable. A callable
            gets a copy of the chat messages in OpenAI's form, and returns the reply's text, an assistant message or
            a whole chat completion. With `tools="native"` it also gets the tools' schemas as `tools=`. A plain
            callable is called in this thread, one call at a time, unless you raise `concurrency`. An async one is
            called 16 at a time on an event loop in another thread, and may take `timeout` seconds for each reply.
        on_progress: Is called with the number of episodes that are done, and the number in all.
        on_note: Is called with each remark on the run. By default they are logged as warnings.
        **settings: Every flag of `rlvr eval` under its own name, such as `count`, `difficulty`, `samples`, `seed`,
            `knobs`, `wrappers`, `system_prompt`, `max_tokens` and `base_url`. A callable samples by itself, so it
            takes no setting for sampling, a local model or a server but `concurrency` and `timeout`. Nothing is
            written unless `out` names a folder, which `resume=True`, `rlvr compare` and `rlvr report` then take.

    Returns:
        The figures and the transcripts.
    """
    return _evaluate(envs_or_problems, model, settings, Watcher(on_progress, on_note))


async def evaluate_async(
    envs_or_problems: Any = None,
    model: PathLike | ModelFunction | None = None,
    *,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    on_note: Callable[[str], None] = warn,
    **settings: Any,
) -> EvalResult:
    """`evaluate`, for a model that belongs to the running event loop, as an aiohttp session or an async engine does.

    The model's coroutines run on that loop, and everything else in another thread. Use it too if you go on awaiting
    the same HTTP client straight after a run. Cancelling it stops the run.
    """
    watcher = Watcher(on_progress, on_note, loop=asyncio.get_running_loop())
    try:
        return await asyncio.to_thread(_evaluate, envs_or_problems, model, settings, watcher)
    finally:
        watcher.stop.set()


def _evaluate(source: Any, model: Any, given: Mapping[str, Any], watcher: Watcher) -> EvalResult:
    objects = {name: given[name] for name in _MAY_HOLD_OBJECTS if given.get(name) is not None}
    settings = checked({name: value for name, value in given.items() if name not in objects}, *OPTIONS)
    options, output = build(EvalOptions, settings, *OPTIONS), build(OutputOptions, settings, *OPTIONS)
    _check_model(model, settings, watcher.on_note)
    for_problems = {name: value for name, value in settings.items() if name in settings_of(ProblemOptions)}
    with _recorder(output, watcher) as recorder:
        chosen = choose(source, options.suite, for_problems | objects)
        recorder.spare(chosen.files)
        tools = options.tools or chosen.tools or ("native" if "base_url" in settings else "text")
        problems = [with_play(problem, {"tools": tools}) for problem in chosen.problems]
        for example in {problem.env_id: problem for problem in problems}.values():
            with_wrappers(example, options.wrappers, chosen.seed)  # So that a mistake shows before the model loads.
        sampling = build(SamplingOptions, settings, *OPTIONS).resolved(options.samples, chosen.seed)
        with closing(_policy(model, settings, sampling, chosen, watcher)) as policy:
            thinking = True if chosen.thinking is None and policy.opens_thinking else chosen.thinking
            # Stored with the problems, so that scoring the transcripts again gives the same verdicts.
            problems = [with_scoring(problem, thinking=thinking) for problem in problems]
            problems = [with_wrappers(problem, options.wrappers, chosen.seed) for problem in problems]
            recorded = {
                **policy.describe(),
                **({"seed": chosen.seed} if isinstance(policy, CallablePolicy) else asdict(sampling)),
                "samples": options.samples,
                "system_prompt": options.system_prompt,
                "thinking": thinking,
                "tools": tools if any(map(has_tools, problems)) else None,
                "wrappers": options.wrappers or None,
                "suite": None,
                **chosen.settings,
            }
            result = play(recorder.begin(Plan(problems, recorded, chosen.files)), policy, recorder, watcher)
        for note in caveats(result):
            watcher.on_note(note)
    return result


def _check_model(model: Any, settings: Mapping[str, Any], on_note: Callable[[str], None]) -> None:
    if hasattr(model, "generate") and hasattr(model, "state_dict"):
        raise UsageError("model is a network, which takes no messages; give its folder, or a function that calls it")
    if callable(model):
        if unused := sorted(settings.keys() & _NOT_FOR_A_CALLABLE):
            raise UsageError(f"{unused[0]} has no effect when the model is a callable; set it in the callable itself")
    elif not (model and isinstance(model, str | os.PathLike)):
        raise UsageError(f"model must be a name, a folder or a callable that takes chat messages, not {model!r:.60}")
    else:
        where, others = ("on a server", LocalOptions) if "base_url" in settings else ("local", ServerOptions)
        for name in sorted(settings.keys() & settings_of(others).keys()):
            on_note(f"Note: {name} has no effect when the model is {where}.")


def _recorder(output: OutputOptions, watcher: Watcher) -> AbstractContextManager[Recorder]:
    if output.out:
        return RunFolder.opened(Path(output.out), output.overwrite, output.resume, watcher.on_note)
    if output.resume:
        raise UsageError("give --out with --resume")
    return nullcontext(Recorder())


def _policy(model: Any, settings: Mapping[str, Any], sampling: Sampling, chosen: Chosen, watcher: Watcher) -> Policy:
    server = build(ServerOptions, settings, *OPTIONS)
    if callable(model):
        return CallablePolicy(model, server.concurrency, server.timeout, watcher.loop)
    if server.base_url is not None:
        from rlvr_envs.rollout.server_policy import ServerPolicy

        return ServerPolicy(os.fspath(model), sampling, server, chosen.thinking, watcher.on_note)
    images = any(problem.image for problem in chosen.problems)
    local = build(LocalOptions, settings, *OPTIONS)
    return local_policy(os.fspath(model), sampling, local, watcher.on_note, images=images)
