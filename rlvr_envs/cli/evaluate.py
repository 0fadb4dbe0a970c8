"""`rlvr eval`."""

import os
from contextlib import closing
from dataclasses import asdict
from math import isfinite
from pathlib import Path
from typing import Annotated

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.cli.options import in_panel
from rlvr_envs.cli.playing import play_and_report
from rlvr_envs.core.needs import require, require_for
from rlvr_envs.core.play import PLAY_SETTINGS, Play
from rlvr_envs.core.problem import with_scoring
from rlvr_envs.core.registry import find
from rlvr_envs.data.data_files import DataFile
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.problem_set import ProblemSet
from rlvr_envs.episodes.episode import with_play
from rlvr_envs.evaluation.plan import Plan
from rlvr_envs.evaluation.results import RunFolder
from rlvr_envs.evaluation.suites import find_suite
from rlvr_envs.rollout.engines import choose_engine, local_policy
from rlvr_envs.rollout.policy import Policy, Sampling
from rlvr_envs.sources.selection import parse_levels, select_envs
from rlvr_envs.util.files import new_run_path
from rlvr_verifiers.errors import UsageError

_PROBLEMS_PER_LEVEL = 20


def eval_command(
    context: typer.Context,
    model: Annotated[str, typer.Option("--model", "-m", help="A model's name or folder, or its name on the server.")],
    envs: options.EnvNames = None,
    suite: Annotated[str | None, in_panel("Problems", "Play a frozen set of test problems: quick or full.")] = None,
    data: Annotated[
        list[Path] | None,
        in_panel("Problems", "Play a dataset, stored or your own. IDs and levels filter it. Repeatable."),
    ] = None,
    count: Annotated[
        int | None, in_panel("Problems", "Problems in all. Default: 20 for each env and level.", "--count", "-n", min=1)
    ] = None,
    difficulty: Annotated[
        str | None, in_panel("Problems", f"{options.LEVELS_HELP} Default: 2.", "--difficulty", "-d")
    ] = None,
    split: Annotated[
        str | None, in_panel("Problems", "train, validation or test. Default: test, or all of --data.")
    ] = None,
    seed: options.Seed = 0,
    knob: options.Knobs = None,
    answer_format: options.AnswerFormat = None,
    reward: Annotated[str | None, in_panel("Problems", "binary, or dense for partial credit.")] = None,
    tools: Annotated[
        str | None,
        in_panel("Problems", "native: by the chat template; text: in the prompt. Default: native on a server."),
    ] = None,
    question_column: options.QuestionColumn = None,
    answer_column: options.AnswerColumn = None,
    choices_column: options.ChoicesColumn = None,
    verifier: options.VerifierKind = None,
    verifier_options: options.VerifierOptions = None,
    skip_bad_rows: options.SkipBadRows = False,
    samples: Annotated[int, in_panel("Sampling", "Episodes for each problem.", min=1)] = 1,
    max_tokens: Annotated[int, in_panel("Sampling", "Tokens in each reply.", min=1)] = 1024,
    temperature: Annotated[float | None, in_panel("Sampling", "Default: 0 for one sample, else 1.", min=0)] = None,
    top_p: Annotated[float, in_panel("Sampling", "Nucleus sampling.", min=0, max=1)] = 1.0,
    top_k: Annotated[int | None, in_panel("Sampling", "Default: no limit.", min=1)] = None,
    system_prompt: Annotated[str | None, in_panel("Sampling", "Default: none of ours.")] = None,
    chat_template_kwargs: Annotated[str | None, in_panel("Sampling", "JSON, passed to the chat template.")] = None,
    thinking: Annotated[
        bool | None,
        in_panel("Sampling", "The template opens the reasoning, so a reply must close it. Default: found out."),
    ] = None,
    engine: Annotated[str, in_panel("Local model", "vllm, transformers, or auto for vLLM where it can run.")] = "auto",
    engine_args: Annotated[str | None, in_panel("Local model", "JSON, passed to vLLM's engine.")] = None,
    batch_size: Annotated[
        int | None, in_panel("Local model", "Episodes at once. Default: 256 with vLLM, else 16.", min=1)
    ] = None,
    max_context: Annotated[
        int | None, in_panel("Local model", "Tokens in a whole conversation. Default: the model's limit.", min=2)
    ] = None,
    device: Annotated[str | None, in_panel("Local model", "Default: cuda if there is one, else cpu.")] = None,
    base_url: Annotated[str | None, in_panel("Server", "An OpenAI-compatible server.")] = None,
    api_key_env: Annotated[str, in_panel("Server", "The variable that holds the API key.")] = "OPENAI_API_KEY",
    concurrency: Annotated[int, in_panel("Server", "Requests in flight.", min=1, max=4096)] = 16,
    retries: Annotated[int, in_panel("Server", "Further tries after a passing failure.", min=0)] = 5,
    timeout: Annotated[float, in_panel("Server", "Seconds to wait for a reply.", min=0.01)] = 600.0,
    extra_body: Annotated[str | None, in_panel("Server", "JSON merged into requests; null drops a field.")] = None,
    image_check: Annotated[bool, in_panel("Server", "Stop if an image adds no prompt tokens.")] = True,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="A folder. Default: a new one in runs/.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --out, if there is one.")] = False,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Let a model play whole episodes, and report its accuracy."""
    temperature = float(samples > 1) if temperature is None else temperature
    if not all(map(isfinite, (temperature, top_p, timeout))):
        raise UsageError("--temperature, --top-p and --timeout must be finite numbers")
    template_kwargs = options.parse_json_object("--chat-template-kwargs", chat_template_kwargs)
    sampling = Sampling(max_tokens, temperature, top_p, top_k, seed, template_kwargs)
    if resume and out is None:
        raise UsageError("give --out with --resume")
    out = out or new_run_path("eval")
    folder = context.with_resource(RunFolder.opened(out, overwrite, resume, inputs=data or []))
    env_ids, knobs = select_envs(envs or [], to_score=True), options.parse_knobs(knob)
    levels = None if difficulty is None else parse_levels(difficulty)
    reading = options.data_options(
        question_column, answer_column, choices_column, verifier, verifier_options, skip_bad_rows
    )
    frozen = None if suite is None else find_suite(suite)
    files: list[DataFile] = []
    described = {}
    if frozen:
        if any((envs, data, count, difficulty, split, knobs, answer_format, reward, reading != DataOptions())):
            raise UsageError("--suite fixes the problems, so it takes no envs and no flags that choose or shape them")
        env_ids, split = list(frozen.parts), "test"
        require(find(env_id).task_class().at_level(0) for env_id in env_ids)
        drawn = output.with_progress(map(frozen.problems, env_ids), len(env_ids), "Generating")
        problems = [problem for part in drawn for problem in part]
    else:
        chosen = ProblemSet(
            envs=envs,
            data=data or None,
            count=count,
            difficulty=difficulty,
            split=split,
            seed=seed,
            knobs=knobs,
            answer_format=answer_format,
            default_split="test",
            **reading.reading,
        ).finite(_PROBLEMS_PER_LEVEL)
        chosen.require_playable()
        problems, files, described = list(chosen), chosen.files(), chosen.describe()
    play = {name: knobs[name] for name in PLAY_SETTINGS if name in knobs}
    play |= {"tools": tools or play.get("tools") or ("text" if base_url is None else "native")}
    Play.of({"tools": play["tools"]})
    problems = [with_scoring(with_play(problem, play), reward=reward) for problem in problems]
    require_for(problems)

    policy: Policy
    if base_url is not None:
        from rlvr_envs.rollout.server_policy import Server, ServerPolicy

        body = options.parse_json_object("--extra-body", extra_body)
        api_key = os.environ.get(api_key_env, "").strip()
        server = Server(base_url, api_key, concurrency, retries, timeout, body, image_check, thinking)
        policy = ServerPolicy(model, sampling, server, output.note)
    else:
        vllm_args = options.parse_json_object("--engine-args", engine_args)
        images = any(problem.image for problem in problems)
        engine, reason = choose_engine(engine, device, vllm_args, images)
        policy = local_policy(engine, model, sampling, batch_size, device, max_context, vllm_args, images=images)
        output.note(reason)
    if thinking is None and policy.opens_thinking:
        thinking = True
    # Stored with the problems, so that scoring the transcripts again gives the same verdicts.
    problems = [with_scoring(problem, thinking=thinking) for problem in problems]
    settings = {
        **policy.describe(),
        **asdict(sampling),
        "samples": samples,
        "system_prompt": system_prompt,
        "thinking": thinking,
        "tools": play["tools"] if any(find(env_id).has_tools for env_id in {p.env_id for p in problems}) else None,
        "suite": frozen and {"name": frozen.name, "sha256": frozen.sha256},
        "envs": env_ids,
        "data": files[0].path if len(files) == 1 else [file.path for file in files] or None,
        "data_options": None,
        "rows_skipped": sum(file.rows_skipped for file in files),
        "count": len(problems),
        "difficulty": levels,
        "split": split,
        "knobs": knobs,
        "answer_format": answer_format,
        **described,
        "reward": reward,
    }
    with closing(policy):
        play_and_report(Plan(problems, settings, files), policy, folder, as_json)
