"""Each drives one adapter as its library does, and returns a reward and an accuracy for each case."""

import asyncio
import copy
import importlib.util
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from rlvr_envs import evaluate, save_problems, score_batch
from rlvr_envs.adapters import openrlhf, skyrl, slime, trl, verl
from rlvr_envs.export.recipe import Recipe
from rlvr_envs.export.writing import write_rows
from rlvr_envs.rollout.loop import rollouts
from rlvr_envs.rollout.policy import Policy, Reply
from rlvr_envs.util.files import json_line
from tests.adapters.cases import END, MODEL, SEED, assert_sequence, sampled_after, templated, tokenizer
from tests.adapters.serving import ask, connect
from tests.rollout.model_server import completion, model_server


def together(coroutines):
    async def gather():
        return await asyncio.gather(*coroutines)

    return asyncio.run(gather())


class ScriptedPolicy(Policy):
    """Gives the replies of the case that the system prompt names, and checks all that it is shown."""

    capacity = 8

    def __init__(self, cases):
        self._cases, self._replies = {f"Case {case.number}.": case for case in cases}, []

    def submit(self, key, messages, seed, previous=None, tools=None):
        case, shown = self._cases[messages[0]["content"]], [message["content"] for message in messages[1::2]]
        assert shown == [case.prompt, *case.observations][: len(shown)]
        self._replies.append((key, Reply(case.replies[len(shown) - 1]) if len(shown) <= len(case.replies) else None))

    def collect(self):
        replies, self._replies = self._replies, []
        return replies

    def describe(self):
        return {"dtype": "torch.float32"}

    def load_weights(self, weights):
        pass


def rollout_loop(cases, url):
    for case in cases:
        [episode] = rollouts(ScriptedPolicy(cases), [case.problem], system_prompt=f"Case {case.number}.")
        assert sum(episode.rewards) == pytest.approx(episode.reward)
        assert sum(episode.result.reward_parts.values()) == pytest.approx(episode.reward)
        yield episode.reward, episode.info["correct"]


def evaluation(cases, url):
    for case in cases:

        def model(messages, case=case):
            shown = [message["content"] for message in messages[::2]]
            assert shown == [case.prompt, *case.observations][: len(shown)]
            return case.replies[len(shown) - 1]

        result = evaluate([case.bare], model, wrappers=case.wrappers, seed=SEED)
        yield result.reward, result.accuracy


def batch_of_scores(cases, url):
    verdicts = score_batch([case.row("verl") for case in cases], [case.replies for case in cases])
    return [(verdict.reward, verdict.correct) for verdict in verdicts]


def scripted_sampler(policy, problems, **settings):
    """The trainer's own, up to the model."""
    from rlvr_baselines.problems import Problems
    from rlvr_baselines.ranks import Ranks
    from rlvr_baselines.sampler import Sampler
    from rlvr_baselines.tally import Tally
    from tests.baselines.helpers import config

    save_problems(problems, "rows.jsonl", overwrite=True)
    settings = config(env=[], difficulty="", data="rows.jsonl", problems_per_step=len(problems), **settings)
    actor = SimpleNamespace(checkpoint_weights=lambda dtype: [])
    return Sampler(settings, Problems(settings), None, actor, Tally(Ranks()), policy)


def trainer(cases, url, from_rows=False):
    for case in cases:
        # A run draws its own attempts to verify, and sets the step and the unit of a length.
        is_stored = from_rows or "self_verification" in case.wrappers
        wrappers = {} if is_stored else copy.deepcopy(case.wrappers)
        if "length" in wrappers:
            del wrappers["length"]["training_step"]
            wrappers["length"]["unit"] = "characters"
        policy, spec = ScriptedPolicy(cases), case.bare.verifier
        policy.opens_thinking = spec["thinking"]
        settings = {"wrappers": wrappers, "reward": spec["reward"], "system_prompt": f"Case {case.number}."}
        sampler = scripted_sampler(policy, [case.problem if is_stored else case.bare], group_size=2, **settings)
        [draw] = sampler.draws()
        episode, other = draw.group
        assert episode.reward == other.reward
        yield episode.reward, episode.info["correct"]


def trainer_on_stored_rows(cases, url):
    return trainer(cases, url, from_rows=True)


def server_session(cases, url):
    with connect(url) as connection:
        for case in cases:
            first = ask(connection, "reset", problem=case.bare.to_row(), wrappers=case.wrappers, seed=SEED)
            steps = [ask(connection, "step", reply=reply) for reply in case.replies]
            assert [step["observation"]["text"] for step in (first, *steps)] == [case.prompt, *case.observations]
            yield sum(step["reward"] for step in steps), steps[-1]["observation"]["info"]["correct"]


def trl_reward(cases, url, reward=trl.reward):
    completions = [[{"role": "assistant", "content": reply} for reply in case.replies] for case in cases]
    columns = {"rlvr_problem": [case.row("trl")["rlvr_problem"] for case in cases]}
    logged = []
    rewards = reward(prompts=[], completions=completions, log_metric=lambda *pair: logged.append(pair), **columns)
    return zip(rewards, [value for name, value in logged if name == "rlvr/acc"], strict=True)


def trl_remote_reward(cases, url):
    return trl_reward(cases, url, trl.reward_with(url=url))


def scripted_trainer(rows, **settings):
    """A real trainer, whose model is never asked."""
    from trl import GRPOConfig, GRPOTrainer

    from tests.tiny_model import tiny_model

    config = GRPOConfig("out", use_cpu=True, bf16=False, report_to="none", **settings)
    model = tiny_model(vocab_size=len(tokenizer()), eos_token_id=tokenizer().eos_token_id)
    trainer = GRPOTrainer(model, trl.reward, config, rows, processing_class=tokenizer(), rollout_func=trl.rollout)
    trainer._generate_single_turn = lambda prompts, *_: (list(map(sampled_after, prompts)), None, None)
    return trainer


def trl_prompts(cases):
    def dataset(case):
        return trl.dataset(data=[case.bare], wrappers=case.wrappers, seed=SEED, system_prompt=f"Case {case.number}.")

    return [dataset(case)[0]["prompt"] for case in cases]


def trl_rollout(cases, url):
    trainer = scripted_trainer(trl.dataset("maze", 8), max_completion_length=50_000)
    output = trl.rollout(trl_prompts(cases), trainer)
    for parts in zip(cases, output["prompt_ids"], output["completion_ids"], output["env_mask"], strict=True):
        assert_sequence(*parts)
    results = output["rlvr_result"]
    return zip(trl.reward(completions=[], rlvr_result=results), [each["correct"] for each in results], strict=True)


def slime_reward(cases, url):
    rows = [case.row("openrlhf") for case in cases]
    samples = [
        SimpleNamespace(prompt=row["prompt"], label=row["label"], response=case.replies[0] + END)
        for case, row in zip(cases, rows, strict=True)
    ]
    rewards = together(slime.reward(SimpleNamespace(reward_key=None), sample) for sample in samples)
    detailed = asyncio.run(slime.reward(SimpleNamespace(reward_key="score"), samples))
    assert rewards == [each["score"] for each in detailed]
    with httpx.Client() as http:
        assert rewards == [http.post(f"{url}/slime", json=vars(sample)).json() for sample in samples]
    return [(each["score"], each["acc"]) for each in detailed]


def verl_config(*overrides):
    import hydra

    with hydra.initialize_config_module("verl.trainer.config", version_base=None):
        return hydra.compose("ppo_trainer", list(overrides))


def verl_worker(cases, *overrides):
    """verl's own worker, dataset and reward manager, on our Parquet. Only the inference server is scripted."""
    from verl import DataProto
    from verl.experimental.agent_loop.agent_loop import AgentLoopWorker
    from verl.trainer.ppo.reward import load_reward_manager
    from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn
    from verl.workers.rollout.replica import TokenOutput

    config = verl_config(
        *(f"actor_rollout_ref.model.path={MODEL}", "actor_rollout_ref.rollout.name=vllm"),
        *("data.max_prompt_length=3000", "data.max_response_length=3000"),
        "reward.custom_reward_function.path=pkg://rlvr_envs.adapters.verl",
        *("reward.reward_manager.source=importlib", "reward.reward_manager.name=RewardManager"),
        "reward.reward_manager.module.path=pkg://rlvr_envs.adapters.verl",
        f"actor_rollout_ref.rollout.agent.agent_loop_config_path={verl.AGENT_CONFIG}",
        *overrides,
    )
    with Path("rows.parquet").open("wb") as file:
        lines = [json_line(case.row("verl")).encode() for case in cases]
        write_rows(file, lines, Recipe(layout="verl", format="parquet"))
    dataset = RLHFDataset(str(Path("rows.parquet").resolve()), tokenizer(), config.data)

    async def generate(prompt_ids, **_):
        ids = sampled_after(prompt_ids)
        return TokenOutput(token_ids=ids, log_probs=[-0.5] * len(ids))

    async def run():
        rewarder = SimpleNamespace(remote=load_reward_manager(config, tokenizer()).run_single)
        handles = [SimpleNamespace(compute_score=rewarder)]
        worker = AgentLoopWorker(config, SimpleNamespace(generate=generate), None, handles)
        return await worker.generate_sequences(DataProto.from_single_dict(collate_fn(list(dataset))))

    return asyncio.run(run())


def verl_agent_loop(cases, url, *overrides):
    output = verl_worker(cases, *overrides)
    for case, row in zip(cases, output.batch, strict=True):
        prompt, used = row["attention_mask"].bool().split(3000)
        assert_sequence(
            case,
            *(part.tolist() for part in (row["prompts"][prompt], row["responses"][used], row["response_mask"][used])),
        )
        assert (row["rollout_log_probs"] == -0.5 * row["response_mask"]).all()
    return zip(output.batch["rm_scores"].sum(1).tolist(), output.non_tensor_batch["acc"], strict=True)


def verl_remote_score(cases, url):
    rows = [case.row("verl") for case in cases]
    scores = [
        verl.compute_score(row["data_source"], case.replies[0], row["reward_model"]["ground_truth"], {}, url=url)
        for case, row in zip(cases, rows, strict=True)
    ]
    assert len({tuple(each) for each in scores}) == 1
    return [(each["score"], each["acc"]) for each in scores]


def skyrl_env(cases, url, max_turns=99):
    import skyrl_gym

    skyrl.register()
    for case in cases:
        extras = case.row("skyrl") | {"max_turns": max_turns}
        env = skyrl_gym.make(extras.pop("env_class"), env_config={}, extras=extras)
        assert env.init(extras["prompt"])[0] == extras["prompt"]
        *earlier, last = steps = [env.step(reply) for reply in case.replies]
        assert last["done"] and not any(step["done"] for step in earlier)
        assert [step["observations"][0]["content"] for step in earlier] == case.observations[: len(earlier)]
        yield sum(step["reward"] for step in steps), env.get_metrics()["acc"]


def skyrl_env_of_one_turn(cases, url):
    return skyrl_env(cases, url, max_turns=1)


def openenv_client(cases, url):
    from openenv.core import GenericEnvClient

    async def play(case):
        async with GenericEnvClient(url) as env:
            assert (await env.reset(problem=case.problem.to_row())).observation["text"] == case.prompt
            steps = [await env.step({"reply": reply}) for reply in case.replies]
        assert [step.observation["text"] for step in steps] == case.observations and steps[-1].done
        return sum(step.reward for step in steps), steps[-1].observation["info"]["correct"]

    return together(map(play, cases))


def openrlhf_outputs(executor, cases, max_length=9000):
    async def generate(ids, sampling_params, **_):
        sampled = sampled_after(ids)[: sampling_params.max_tokens]
        text = tokenizer().decode(sampled).removesuffix(END)
        return SimpleNamespace(outputs=[SimpleNamespace(token_ids=sampled, text=text, finish_reason="stop")])

    def execute(row):
        sampling, engine = SimpleNamespace(max_tokens=None, logprobs=None), SimpleNamespace(generate=generate)
        return executor.execute(templated(row["prompt"]), row["label"], sampling, max_length, tokenizer(), engine)

    return together(execute(case.row("openrlhf")) for case in cases)


def openrlhf_reward(cases, url, endpoint=openrlhf.PATH):
    from openrlhf.utils.agent import SingleTurnAgentExecutor

    outputs = openrlhf_outputs(SingleTurnAgentExecutor(endpoint), cases)
    return [(float(output["reward"][0]), float(output["extra_logs"]["acc"][0])) for output in outputs]


def openrlhf_route(cases, url):
    return openrlhf_reward(cases, url, f"{url}/openrlhf")


def openrlhf_agent(cases, url):
    spec = importlib.util.spec_from_file_location("agent_module", openrlhf.PATH)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    for case, output in zip(cases, openrlhf_outputs(module.AgentExecutor(), cases), strict=True):
        ids, spans = output["observation_tokens"], output["action_ranges"]
        mask = [any(start <= at < end for start, end in spans) for at in range(len(ids))]
        assert_sequence(case, [], ids, mask)
        yield output["reward"], output["extra_logs"]["acc"]


@contextmanager
def chat_server(reply_to):
    """Gives the environment for vf-eval, which needs uv on its PATH."""

    with model_server(lambda body: completion(reply_to(body["messages"]), role="assistant")) as server:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        yield os.environ | {"BASE_URL": server.url, "MODEL": "m", "OPENAI_API_KEY": "none", "PATH": path}


def traces():
    [path] = Path("outputs").glob("*/traces.jsonl")
    return [trace for line in path.read_text().splitlines() for trace in json.loads(line)["traces"]]


def verifiers_eval(cases, url):
    from dataclasses import replace

    named = [replace(case.problem, id=str(at), prompt=f"{at}: {case.problem.prompt}") for at, case in enumerate(cases)]
    save_problems(named, "problems.jsonl")

    def reply_to(messages):
        asked = [message["content"] for message in messages if message["role"] == "user"]
        case = cases[int(asked[0].partition(":")[0])]
        assert asked[1:] == case.observations[: len(asked) - 1]
        return case.replies[len(asked) - 1]

    with chat_server(reply_to) as environment:
        client = ["--client.base-url", environment["BASE_URL"], "--client.api-key-var", "OPENAI_API_KEY"]
        command = ["vf-eval", "rlvr-envs", "--no-push", "--no-rich", "-m", "m", "-c", "4", *client]
        subprocess.run([*command, "--env.taskset.data", "problems.jsonl"], env=environment, check=True)
    by_case = sorted(traces(), key=lambda trace: int(trace["task"]["data"]["id"]))
    return [(trace["rewards"]["reward"]["score"], trace["metrics"]["acc"]) for trace in by_case]
