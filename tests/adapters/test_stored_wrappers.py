"""Wrappers that a problem carries: their stored form, their noise, and what a server lets a client ask for."""

import json
from dataclasses import replace

import gymnasium as gym
import httpx
import numpy as np
import pytest

from rlvr_envs import Curriculum, Problem, RlvrError, generate, save_problems, score
from rlvr_envs.adapters import trl
from rlvr_envs.core.problem import unwrapped
from rlvr_envs.data.row_layouts import row_in
from rlvr_envs.episodes.episode import with_play
from rlvr_envs.rollout.loop import rollouts
from rlvr_envs.rollout.policy import Reply, RequestFailed
from rlvr_envs.rollout.scoring import result_for
from rlvr_envs.server.session import Session
from rlvr_envs.server.settings import ServerSettings
from rlvr_envs.wrappers import Playthrough, with_wrappers
from rlvr_verifiers import verify
from rlvr_verifiers.sandbox import pool
from tests.adapters.cases import CODE, cases
from tests.adapters.drivers import ScriptedPolicy, scripted_sampler, scripted_trainer
from tests.adapters.serving import ask, connect, serving
from tests.helpers import assert_one_line_error
from tests.tiny_model import tiny_tokenizer

[SUM] = generate("arithmetic", 1)
RIGHT = f"\\boxed{{{SUM.answer}}}"
COIN = {"random": {}}


class Saying(ScriptedPolicy):
    """Gives the same replies in every episode."""

    def __init__(self, *replies):
        super().__init__([])
        self._script = replies

    def submit(self, key, messages, seed, previous=None, tools=None):
        reply = self._script[len(messages) // 2]
        self._replies.append((key, Reply(reply) if isinstance(reply, str) else reply))


def running_interpreters():
    return sum(len(each._jobs) for each in pool._pools.values())


def test_wrappers_are_added_once_and_can_be_changed_or_taken_off():
    wrappers = {"length": {"budget": np.int64(50)}, "calibration": {}}
    wrapped = with_wrappers(SUM, wrappers)
    assert with_wrappers(SUM, {}) is SUM and with_wrappers(wrapped, wrappers) == wrapped
    assert Problem.from_row(row_in("verl", wrapped)) == wrapped and wrapped.question == SUM.question
    longer = with_wrappers(wrapped, {"length": {"budget": 70}})
    assert longer.prompt == wrapped.prompt.replace("50 characters", "70 characters") != wrapped.prompt
    assert with_wrappers(longer, {"length": None, "calibration": None}) == unwrapped(longer) == SUM


def test_the_settings_of_tools_can_change_under_wrappers():
    [problem], wrappers, play = generate("toolchain", 1), {"length": {"budget": 9}}, {"tools": "native", "max_turns": 2}
    assert with_play(with_wrappers(problem, wrappers), play) == with_wrappers(with_play(problem, play), wrappers)


@pytest.mark.parametrize(
    ("name", "agent"), [("python", "rlvr_agent"), ("retry", "rlvr_agent"), ("format", "single_turn_agent")]
)
def test_a_wrapper_that_adds_turns_is_routed_to_the_agent_loop(name, agent):
    assert row_in("verl", with_wrappers(SUM, {name: {}}))["agent_name"] == agent


def test_nothing_plays_a_row_without_its_wrappers(rlvr):
    wrapped = with_wrappers(SUM, {"inverted": {}})
    save_problems([wrapped], "rows.jsonl")
    for ignoring in (
        lambda: verify(wrapped.verifier, RIGHT),
        lambda: gym.make(SUM.env_id).reset(options={"problem": wrapped}),
        lambda: row_in("sft", wrapped),
    ):
        with pytest.raises(RlvrError, match="wrappers"):
            ignoring()
    by_hand = replace(SUM, verifier=SUM.verifier | {"wrappers": {"calibration": {}}})
    with pytest.raises(RlvrError, match="with_wrappers"):
        result_for(by_hand, RIGHT)


@pytest.mark.parametrize(
    ("wrappers", "message"),
    [
        (["format"], "map names to settings"),
        ({"lenght": {}}, "'length'"),
        ({"format": True}, "table of settings"),
        ({"format": {"weight": float("nan")}}, "plain data"),
        ({"length": {"budget": 9, "count_tokens": len}}, "plain data"),
        ({"length": {"budget": 9, "unit": "tokens"}}, "needs a tokenizer"),
        ({"length": {"budget": 9, "final_budget": 3, "shrink_steps": 5}}, "training_step"),
        ({"noisy": {"seed": 1}}, "same coin"),
        ({"python": {"sandbox": "none"}}, "RLVR_SANDBOX"),
        ({"python": {"tools": "native"}}, 'tools="text"'),
    ],
)
def test_a_bad_table_fails_before_an_endless_dataset_is_read(wrappers, message):
    with pytest.raises(RlvrError, match=message):
        trl.dataset("arithmetic", wrappers=wrappers)


def test_a_row_keeps_the_attempt_that_it_shows():
    shown = [with_wrappers(SUM, {"self_verification": {}}, seed) for seed in range(12)]
    assert all(result_for(row, "\\boxed{correct}").correct == (RIGHT in row.prompt) for row in shown)
    assert len({RIGHT in row.prompt for row in shown}) == 2
    own = with_wrappers(SUM, {"self_verification": {"attempt": "It is \\boxed{0.5}."}})
    assert "\\boxed{0.5}" in own.prompt and result_for(own, "\\boxed{incorrect}").reward == 1
    with pytest.raises(RlvrError, match="lost the attempt"):
        Playthrough(replace(own, verifier=own.verifier | {"wrappers": {"self_verification": {}}}))


def test_scoring_never_draws_another_attempt_than_the_one_that_was_shown():
    wrappers = {"self_verification": {}}
    for row in generate("arithmetic", 12, seed=3, wrappers=wrappers):
        assert score(row, Playthrough(row).oracle(), wrappers=wrappers).correct
    with pytest.raises(RlvrError, match="no attempt to verify"):
        score(SUM, "\\boxed{correct}", wrappers=wrappers)
    assert score(SUM, "\\boxed{correct}", wrappers={"self_verification": {"attempt": RIGHT}}).correct


def test_each_episode_of_a_group_tosses_its_own_coin(url):
    problem = with_wrappers(SUM, COIN)

    def in_the_loop(seed):
        episodes = rollouts(Saying(RIGHT), [problem], samples=40, seed=seed)
        return [episode.reward for episode in sorted(episodes, key=lambda episode: episode.index)]

    assert in_the_loop(1) == in_the_loop(1) != in_the_loop(2) and set(in_the_loop(1)) == {0, 1}
    assert set(trl.reward(completions=[RIGHT] * 40, rlvr_problem=[problem.to_row()] * 40)) == {0, 1}
    with connect(url) as connection:
        rewards = set()
        for _ in range(40):
            assert (
                ask(connection, "reset", env="arithmetic:1", seed=1, wrappers=COIN)["observation"]["info"]["difficulty"]
                == 1
            )
            rewards.add(ask(connection, "step", reply=RIGHT)["reward"])
    assert rewards == {0, 1}


@pytest.mark.model
@pytest.mark.filterwarnings("ignore:You are using 'rollout_func'")
def test_the_copies_of_a_prompt_in_trl_toss_their_own_coins(rlvr):
    case = next(case for case in cases() if not case.wrappers)
    rows = trl.dataset(data=[case.bare], wrappers=COIN, system_prompt=f"Case {case.number}.")
    output = trl.rollout([rows[0]["prompt"]] * 40, scripted_trainer(rows))
    assert {result["reward"] for result in output["rlvr_result"]} == {0, 1}


def test_a_curriculum_in_trl_draws_wrapped_rows_and_goes_by_first_attempts():
    curriculum = Curriculum("arithmetic", "adaptive", min_groups=1)
    parts = trl.with_curriculum(curriculum, wrappers={"retry": {}})
    [row], [reward] = parts["train_dataset"].take(1), parts["reward_funcs"]
    turns = [{"role": "assistant", "content": reply} for reply in ("No.", f"\\boxed{{{row['answer']}}}")]
    columns = {name: [value] * 2 for name, value in row.items()}
    assert reward([turns] * 2, **columns) == [0.5, 0.5] and curriculum.levels[SUM.env_id] == [0]
    assert reward([turns[1:]] * 2, **columns) == [1, 1] and curriculum.state_dict()["state"]["groups"] == 2


def test_no_ending_pays_less_than_the_lowest_reward():
    """SkyRL pays it to an episode that runs out of tokens."""
    for case in cases():
        with Playthrough(case.problem) as play:
            assert play.lowest_reward <= case.rewards[-1]
    stack = {"python": {}, "calibration": {}, "format": {}, "length": {"budget": 1, "on_wrong": True}}
    play = Playthrough(with_wrappers(SUM, stack))
    assert play.lowest_reward == pytest.approx(play.step("I give up.").reward) == -1.6


def test_a_length_in_tokens_is_the_same_in_the_trainer_and_in_a_row(rlvr, tiny):
    length = {"budget": 100, "kind": "shorter"}
    [draw] = scripted_sampler(Saying(RIGHT), [SUM], model=tiny, group_size=2, wrappers={"length": length}).draws()
    episode = draw.group[0]
    row = with_wrappers(SUM, {"length": length | {"tokenizer": tiny}})
    assert episode.messages[0]["content"] == row.prompt and "100 tokens" in row.prompt
    expected = 1.5 - 0.005 * len(tiny_tokenizer().encode(RIGHT))
    assert episode.reward == result_for(row, RIGHT).reward == pytest.approx(expected)


def test_validation_keeps_python_and_drops_the_help_and_noise_that_rows_carry(rlvr):
    row = with_wrappers(SUM, {"retry": {}, "inverted": {}})
    sampler = scripted_sampler(Saying(*CODE, RIGHT), [row], wrappers={"python": {}})
    [episode] = sampler.greedy([row])
    assert "42" in episode.messages[-2]["content"] and episode.reward == 1
    assert {episode.reward for episode in sampler.draws()[0].group} == {0}


def test_an_interpreter_is_closed_however_its_episode_ends():
    problem, before = with_wrappers(SUM, {"python": {}}), running_interpreters()
    assert result_for(problem, CODE).status == "no_answer" and running_interpreters() == before
    [failed] = rollouts(Saying(CODE[0], RequestFailed("No.")), [problem])
    assert failed.failure and running_interpreters() == before
    with pytest.raises(IndexError) as kept:  # Its traceback keeps the episodes from being collected.
        list(rollouts(Saying(CODE[0]), [problem]))
    assert kept and running_interpreters() == before
    session = Session(ServerSettings(), iter([0]))
    for _ in range(2):
        session.answer("reset", {"problem": problem.to_row()})
        session.answer("step", {"reply": CODE[0]})
        assert running_interpreters() == before + 1
    session.close()
    assert running_interpreters() == before


def test_a_server_applies_its_own_wrappers_and_keeps_its_limits(rlvr):
    def carrying(wrappers):
        spec = SUM.verifier | {"wrappers": wrappers, "unwrapped_prompt": SUM.prompt}
        return replace(SUM, verifier=spec).to_row()

    own = {"python": {"seconds": 2}, "format": {"weight": 0.5}}
    with serving("--wrappers", json.dumps(own)) as server, connect(server.url) as connection, httpx.Client() as http:

        def scored(row):
            return http.post(f"{server.url}/score", json={"items": [{"problem": row, "reply": RIGHT}]}).json()

        assert scored(SUM.to_row())["results"][0]["reward"] == 1.5
        assert scored(carrying({"format": {"weight": 2}}))["results"][0]["reward"] == 3
        assert ask(connection, "reset", problem=SUM.to_row())["observation"]["text"] == with_wrappers(SUM, own).prompt
        for wrappers, message in (
            ({"python": {}}, "at most seconds=2"),
            ({"python": {"seconds": 1, "memory_mb": 2048}}, "at most memory_mb=1024"),
            ({"python": {"seconds": 1, "sandbox": "none"}}, "sandbox"),
            ({"python": {"seconds": "many"}}, "not valid"),
            ({"length": {"budget": 9, "tokenizer": "./folder"}}, "--allow-tokenizer"),
            ({"gated": {"outcome": "passing"}}, "function"),
            ({"format": 3}, "Expected `object"),
        ):
            assert message in scored(carrying(wrappers))["error"]
            assert message in ask(connection, "reset", problem=carrying(wrappers))["message"]
            assert message in ask(connection, "reset", env="arithmetic", wrappers=wrappers)["message"]
        assert ask(connection, "step", reply=RIGHT)["reward"] == 1.5  # The refusals left the episode running.
    assert_one_line_error(rlvr("serve", "--wrappers", '{"retry": {"atempts": 2}}'), "attempts")
