"""What only the real libraries can show. Each test runs in the environment that its mark names."""

import asyncio
import gc
import json
import os
import shlex
import subprocess
import sys
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from rlvr_envs import Curriculum, RlvrError, generate
from rlvr_envs.adapters import openrlhf, verl
from rlvr_envs.core.problem import packed
from rlvr_envs.data.row_layouts import row_in
from rlvr_envs.wrappers import with_wrappers
from tests.adapters import drivers
from tests.adapters.cases import CODE, cases
from tests.adapters.serving import serving
from tests.helpers import ROOT, wait_until

EXAMPLES = ROOT / "examples" / "adapters"
TOKEN = "0123456789abcdef"


def output_of(*command, **environment):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=os.environ | environment)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def launch_arguments(script, **environment):
    """Runs the script, with a `python` that prints the trainer's arguments in place of starting it."""
    stand_in = Path("bin/python").resolve()
    stand_in.parent.mkdir(exist_ok=True)
    stand_in.write_text(f'#!/bin/sh\n[ "$1" = -c ] && exec {shlex.quote(sys.executable)} "$@"\nprintf "%s\\n" "$@"\n')
    stand_in.chmod(0o755)
    path = os.pathsep.join([str(stand_in.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    return output_of(EXAMPLES / script, PATH=path, TRAIN="9", VALIDATION="9", WORKERS="1", **environment).splitlines()


@pytest.mark.verl
def test_verl_takes_the_settings_of_the_launch_scripts(rlvr, monkeypatch):
    from verl.trainer.ppo.reward import get_custom_reward_fn
    from verl.utils.config import validate_config
    from verl.utils.dataset.rl_dataset import RLHFDataset

    monkeypatch.setenv("RLVR_TOKEN", TOKEN)
    for script, environment in (("verl_one_node.sh", {}), ("verl_ray_cluster.sh", {"NODES": "2", "DATA": "data"})):
        config = drivers.verl_config(*launch_arguments(script, **environment)[2:])
        validate_config(config, use_reference_policy=False, use_critic=False)
    assert config.trainer.nnodes == 2 and config.ray_kwargs.ray_init.runtime_env.env_vars.RLVR_TOKEN == TOKEN
    row = RLHFDataset(config.data.val_files, drivers.tokenizer(), config.data)[0]
    truth = row["reward_model"]["ground_truth"]
    reply = f"\\boxed{{{json.loads(truth)['answer']}}}"
    assert (
        get_custom_reward_fn(config)(data_source=row["data_source"], solution_str=reply, ground_truth=truth)["acc"] == 1
    )


@pytest.mark.verl
def test_verls_reward_manager_sees_the_prompt_and_the_special_tokens():
    import numpy as np
    import torch
    from verl import DataProto

    from tests.tiny_model import tiny_tokenizer

    [problem], tokenizer = generate("arithmetic", 1), tiny_tokenizer()
    tokenizer.add_special_tokens({"additional_special_tokens": ["[THINK]", "[/THINK]"]})
    right = f"\\boxed{{{problem.answer}}}."

    async def reward(prompt, reply):
        prompt, reply = [0, *tokenizer.encode(prompt)], [*tokenizer.encode(reply), 1]
        tensors = {"prompts": prompt, "responses": reply, "attention_mask": [0] + [1] * (len(prompt + reply) - 2) + [0]}
        columns = {"data_source": "", "reward_model": {"ground_truth": packed(problem)}}
        data = DataProto.from_dict(
            {name: torch.tensor([row]) for name, row in tensors.items()},
            {name: np.array([value], dtype=object) for name, value in columns.items()},
        )
        return (await verl.RewardManager(None, tokenizer, verl.compute_score).run_single(data))["reward_score"]

    cases = [("Hi", right), ("Hi", f"[THINK]{right}"), ("Hi[THINK]", right), ("Hi[THINK]", f"No.[/THINK]{right}")]
    assert drivers.together(reward(*case) for case in cases) == [1, 0, 0, 1]


@pytest.mark.verl
def test_verl_and_openrlhf_judge_an_episode_that_they_cut_short(rlvr):
    chosen = [number for number, case in enumerate(cases()) if "# Tools" in case.prompt]
    expected = [cases(1)[number].expected[0] for number in chosen]
    output = drivers.verl_worker(
        [cases()[at] for at in chosen], "actor_rollout_ref.rollout.multi_turn.max_assistant_turns=1"
    )
    assert output.batch["rm_scores"].sum(1).tolist() == pytest.approx(expected)
    silent = cases()[chosen[-1]]
    assert drivers.verl_worker([silent], "data.max_response_length=20").batch["rm_scores"].sum().item() == -0.5
    room = len(drivers.tokenizer().encode(drivers.templated(silent.row("trl")["prompt"]))) + 20
    [output] = drivers.openrlhf_outputs(openrlhf.AgentExecutor(), [silent], room)
    assert (output["reward"], len(output["action_ranges"])) == (-0.5, 1)


@pytest.mark.verl
def test_running_out_of_tokens_in_skyrl_avoids_no_penalty():
    from rlvr_envs.adapters import skyrl

    silent = cases()[-1]
    env, whole = (skyrl.Env({}, silent.row("skyrl")) for _ in range(2))
    assert sum(env.step(reply)["reward"] for reply in silent.replies[:2]) == -0.5 == silent.expected[0]
    assert [whole.step(reply)["done"] for reply in silent.replies][-1]
    assert env.get_metrics() | {"unfinished": 0, "turns": 4} == whole.get_metrics()


@pytest.mark.verl
@pytest.mark.parametrize("wrappers", [{"gated": {}}, {"calibration": {}, "format": {}}])
def test_running_out_of_tokens_in_skyrl_avoids_no_penalty_of_a_wrapper(wrappers):
    from rlvr_envs.adapters import skyrl

    row = row_in("skyrl", with_wrappers(generate("arithmetic", 1)[0], wrappers | {"python": {}}))
    unfinished, whole = skyrl.Env({}, row), skyrl.Env({}, row)
    paid = unfinished.step(CODE[0])["reward"]
    assert paid == pytest.approx(sum(whole.step(reply)["reward"] for reply in (CODE[0], "No."))) and paid < 0
    assert (unfinished.get_metrics()["unfinished"], whole.get_metrics()["unfinished"]) == (1, 0)
    unfinished.close()


@pytest.mark.verl
def test_openenv_plays_64_episodes_at_once_behind_a_token():
    from openenv.core import GenericEnvClient

    async def play(url, seed, everyone):
        [problem] = generate("mazewalk", 1, difficulty=1, seed=seed)
        async with GenericEnvClient(url) as env:
            first = await env.reset(seed=seed)
            await everyone.wait()
            steps = [await env.step({"reply": f"\\boxed{{{move}}}"}) for move in problem.answer.split(", ")]
            assert (await env.state())["step_count"] == len(steps)
        assert first.observation["info"]["problem_id"] == problem.id
        return steps[-1].reward

    async def everyone_plays(url):
        everyone = asyncio.Barrier(64)
        return await asyncio.gather(*(play(url, seed // 8, everyone) for seed in range(64)))

    with serving("mazewalk", "-d", 1, "--max-episodes", 64, RLVR_TOKEN=TOKEN) as server:
        url = server.url.replace("//", f"//user:{TOKEN}@")
        assert asyncio.run(everyone_plays(url)) == [1] * 64
        wait_until(lambda: httpx.get(f"{server.url}/health").json()["open_episodes"] == 0)
        assert "'correct':" in output_of(sys.executable, EXAMPLES / "openenv_episode.py", url)
        assert drivers.openrlhf_route(cases(1)[:1], url) == [(1, 1)]
        with pytest.raises(ConnectionError, match="403"):
            asyncio.run(GenericEnvClient(server.url).connect())


@pytest.mark.verl
def test_the_other_examples(rlvr):
    rlvr("generate", "mazewalk", "-n", 1, "--layout", "skyrl", "-o", "row.parquet")
    assert "'acc':" in output_of(sys.executable, EXAMPLES / "skyrl_episode.py", "row.parquet")
    source = (Path(__import__("openrlhf").__file__).parent / "cli" / "train_ppo_ray.py").read_text()
    flags = [word for word in launch_arguments("openrlhf_flags.sh") if word.startswith("--")]
    assert flags and all(f'"{flag}"' in source for flag in flags)
    assert Path(launch_arguments("slime_flags.sh")[4]).exists()


@pytest.mark.verifiers
def test_the_verifiers_example_gives_a_group_one_problem(rlvr):
    [problem] = generate("arithmetic", 1, difficulty=1, split="test")
    with drivers.chat_server(lambda messages: f"\\boxed{{{problem.answer}}}") as environment:
        settings = environment | {"ENVS": '["arithmetic"]', "COUNT": "1"}
        # The library's own single-turn env never calls ours, so the task scores the trace itself.
        other_env = [
            "--env.id",
            "single-agent",
            "--env.agent.harness.id",
            "null",
            "--env.agent.runtime.type",
            "subprocess",
        ]
        output_of(EXAMPLES / "verifiers_eval.sh", "--no-rich", "-r", 2, *other_env, **settings)
    assert [(trace["task"]["data"]["id"], trace["metrics"]["acc"]) for trace in drivers.traces()] == [
        (problem.id, 1)
    ] * 2


@pytest.mark.verifiers
def test_the_verifiers_taskset_is_endless_unless_counted():
    from verifiers.v1.utils.loaders import load_taskset

    from rlvr_envs.adapters import verifiers

    verifiers.register()
    endless, counted = (
        load_taskset(verifiers.RlvrTasksetConfig(id="rlvr-envs", envs=["games"], count=n)) for n in (None, 3)
    )
    assert not endless.bounded and len(list(endless.take(5))) == 5 and len(list(counted)) == 3
    assert all(asyncio.run(task.validate(None)) for task in counted)
    wrappers = {"python": {}, "calibration": {}}
    [task] = load_taskset(verifiers.RlvrTasksetConfig(id="rlvr-envs", envs=["arithmetic"], count=1, wrappers=wrappers))
    problem = with_wrappers(generate("arithmetic", 1)[0], wrappers)
    assert (task.data.prompt, task.data.rlvr_problem) == (problem.prompt, packed(problem))
    assert asyncio.run(task.validate(None))


@pytest.mark.verl
@pytest.mark.parametrize("workers", [0, 2])
def test_verl_follows_a_curriculum_through_a_loader_that_draws_ahead(rlvr, workers):
    from torchdata.stateful_dataloader import StatefulDataLoader
    from verl import DataProto
    from verl.experimental.agent_loop.agent_loop import AgentLoopWorker
    from verl.trainer.ppo.utils import create_rl_dataset, create_rl_sampler
    from verl.utils.dataset.rl_dataset import collate_fn
    from verl.workers.rollout.replica import TokenOutput

    path, tokenizer, answers = Path("curriculum.json").resolve(), drivers.tokenizer(), {}
    start = Curriculum("arithmetic", "adaptive", min_groups=2, top_levels=1)
    start.save(path)
    rlvr("generate", "arithmetic", "-n", 3, "--layout", "verl", "-o", "validation.parquet")
    config = drivers.verl_config(
        *(f"actor_rollout_ref.model.path={drivers.MODEL}", "actor_rollout_ref.rollout.name=vllm"),
        *(f"data.train_files={path}", "data.val_files=validation.parquet", "actor_rollout_ref.rollout.n=2"),
        *("data.custom_cls.path=pkg://rlvr_envs.adapters.verl", "data.custom_cls.name=CurriculumDataset"),
        *("+data.system_prompt=Concentrate", "+data.wrappers={gated:{outcome_rewards:[-2,-1,0,3]},format:{weight:1}}"),
        f"actor_rollout_ref.rollout.agent.agent_loop_config_path={verl.AGENT_CONFIG}",
    )

    def new_loader():
        rows = create_rl_dataset(config.data.train_files, config.data, tokenizer, None)
        sampler = create_rl_sampler(config.data, rows)
        return StatefulDataLoader(rows, 2, sampler=sampler, num_workers=workers, collate_fn=collate_fn)

    async def generate_right(prompt_ids, **_):
        [answer] = (answer for prompt, answer in answers.items() if prompt in tokenizer.decode(prompt_ids))
        return TokenOutput(token_ids=tokenizer.encode(f"\\boxed{{{answer}}}"))

    async def train(loader):
        worker, levels = AgentLoopWorker(config, SimpleNamespace(generate=generate_right), None, None), []
        for batch in islice(loader, 10):
            problems = [json.loads(each["ground_truth"]) for each in batch["reward_model"]]
            assert batch["raw_prompt"][0][0] == {"role": "system", "content": "Concentrate"}
            answers.update((problem["prompt"], problem["answer"]) for problem in problems)
            output = await worker.generate_sequences(DataProto.from_single_dict(batch).repeat(2))
            assert output.batch["rm_scores"].sum() == 4 * (3 + 1)
            levels += [problem["difficulty"] for problem in problems]
        return levels

    levels = asyncio.run(train(loader := new_loader()))
    reached = Curriculum.load(path)
    [[top]] = reached.levels.values()
    assert reached.state_dict()["state"]["groups"] == 20
    assert top > 0 and all(levels.count(level) >= 2 for level in range(top))  # None was skipped.
    assert workers or levels == sorted([*range(10)] * 2)
    saved = loader.state_dict()
    del loader
    gc.collect()  # Its workers would go on drawing.
    start.save(path, overwrite=True)
    resumed = new_loader()
    resumed.load_state_dict(saved)
    assert next(iter(resumed))["extra_info"][0]["difficulty"] >= max(1, min(levels[-4:]))
    validation = create_rl_dataset(config.data.val_files, config.data, tokenizer, None)
    assert len(validation) == 3 and "from_curriculum" not in validation[0]["extra_info"]
    config.data.max_prompt_length = 5
    with pytest.raises(RlvrError, match="max_prompt_length"):
        create_rl_dataset(config.data.train_files, config.data, tokenizer, None)[0]
