"""Every route to a reward treats the families alike."""

import asyncio
from types import SimpleNamespace

import gymnasium as gym
import pytest

from rlvr_envs import generate
from rlvr_envs.adapters import _rewards, openrlhf, slime, trl, verl
from rlvr_envs.core.problem import packed
from rlvr_envs.episodes.openings import Openings
from rlvr_envs.rollout.policy import Reply
from rlvr_envs.wrappers import Calibration, FormatReward, LengthReward, SelfVerification
from tests.tiny_model import CHATML, tiny_tokenizer
from tests.verifiers.test_reply_formats import each_family

[PROBLEM] = generate("arithmetic", 1)
RIGHT = f"\\boxed{{{PROBLEM.answer}}}"
CLOSED, CUT_OFF, FINISHED = f"Hmm.</think>{RIGHT}", f"Maybe {RIGHT}, but let me", f"It is {RIGHT}."


@pytest.fixture(autouse=True)
def a_new_process(monkeypatch):
    monkeypatch.setattr(_rewards, "_openings", Openings())


def paid(env, reply, **options):
    env.reset(options={"problem": PROBLEM} | options)
    return env.step(reply)[1]


def sums(**settings):
    return gym.make(PROBLEM.env_id, **settings)


@each_family
def test_wrappers(opens, closes, ends):
    thought = f"{opens}Maybe \\boxed{{0.5}} <confidence>0</confidence>{closes}"
    assert paid(FormatReward(sums(), think=True), thought + RIGHT + ends) == 1.1
    assert paid(FormatReward(sums(), think=True), RIGHT + ends) == 1
    assert paid(Calibration(sums()), f"{thought}{RIGHT} <confidence>0.5</confidence>{ends}") == 0.75
    assert paid(Calibration(sums()), thought + RIGHT + ends) == 0
    judge = SelfVerification(sums())
    assert paid(judge, "\\boxed{correct}", attempt=thought + RIGHT + ends) == 1
    assert f"at it:\n\n{RIGHT}\n\nIs its" in judge.problem.prompt
    assert paid(judge, "\\boxed{incorrect}", attempt=f"{opens}So {RIGHT}") == 1


def test_the_mark_that_a_prompt_wrote_is_not_part_of_the_length():
    reply, env = Reply(CLOSED, opened="<think>\n"), LengthReward(sums(thinking=True), 100)
    env.reset(options={"problem": PROBLEM})
    assert env.step(reply.whole)[4]["length"] == len(CLOSED)


def test_a_cut_off_reply_of_a_server_earns_nothing_whatever_its_reasoning_holds():
    assert paid(sums(), Reply("", cut_off=True, reasoning=CLOSED).whole) == 0


@pytest.mark.parametrize(("opens", "closes"), [("<think>\n", "</think>"), ("<seed:think>", "</seed:think>")])
def test_adapters_that_see_the_prompt_demand_its_own_closing_mark(opens, closes):
    prompt, label = f"<|im_start|>assistant\n{opens}", packed(PROBLEM)
    replies = [f"Hmm.{closes}{RIGHT}", FINISHED, f"Hmm.[/THINK]{RIGHT}"]
    queries = [prompt + reply for reply in replies]
    assert openrlhf.reward_func(queries, [prompt] * 3, [label] * 3)["rewards"].tolist() == [1, 0, 0]
    samples = [SimpleNamespace(prompt=prompt, response=reply, label=label) for reply in replies]
    assert asyncio.run(slime.reward(None, samples)) == [1, 0, 0]
    assert trl.reward(replies, prompts=[prompt] * 3, rlvr_problem=[label] * 3) == [1, 0, 0]


class Trainer:
    def __init__(self, tokenizer):
        self.processing_class, self.chat_template_kwargs = tokenizer, {}

    def log_metric(self, name, value):
        pass


@pytest.mark.parametrize("in_prompt", [False, True])
def test_trl_reward_reads_the_ids_through_the_trainer(in_prompt):
    tokenizer = tiny_tokenizer(CHATML + "[THINK]" * in_prompt)
    tokenizer.add_special_tokens({"additional_special_tokens": ["[THINK]", "[/THINK]"]})
    texts = ["[THINK]" * (not in_prompt) + text for text in (FINISHED, f"{RIGHT}[/THINK]No.", f"No.[/THINK]{RIGHT}")]
    ids = list(map(tokenizer.encode, texts))
    columns = {"completion_ids": ids, "rlvr_problem": [PROBLEM] * 3, "log_metric": Trainer(tokenizer).log_metric}
    columns["prompts"] = [[{"role": "user", "content": PROBLEM.prompt}]] * 3
    stripped = [[{"role": "assistant", "content": tokenizer.decode(each, skip_special_tokens=True)}] for each in ids]
    assert trl.reward(stripped, **columns) == [0, 0, 1]
    assert trl.reward([f"[/THINK]{RIGHT} as a wrapper rewrote it"] * 3, **columns) == [1, 1, 1]


def test_where_no_prompt_is_seen_the_replies_show_that_it_opened_reasoning():
    assert trl.reward([CUT_OFF], rlvr_problem=[PROBLEM]) == [1]
    assert trl.reward([CUT_OFF, CLOSED], rlvr_problem=[PROBLEM] * 2) == [0, 1]
    assert verl.compute_score("", CUT_OFF, packed(PROBLEM))["score"] == 0
    assert verl.compute_score("", CUT_OFF, packed(PROBLEM), thinking=False)["score"] == 1


@pytest.mark.parametrize("finished", [FINISHED, "Answer: B", "The answer is 18", "18", "3 + 4 = 7", "a<|im_end|>"])
def test_a_stray_mark_costs_no_finished_reply(finished):
    assert Openings().as_written([CLOSED] * 7 + [finished])[-1] == finished
    assert Openings().as_written([CLOSED, finished] * 100)[-1] == finished


def test_what_the_inference_takes_for_reasoning():
    def last(replies, cut_off=None):
        return Openings().as_written(replies, cut_off)[-1]

    assert last([FINISHED] * 9 + [CLOSED, CUT_OFF]) == CUT_OFF
    assert last([CUT_OFF] * 99 + [CLOSED, CUT_OFF]) == f"<think>{CUT_OFF}"
    assert last(["a</seed:think>b", FINISHED], [False, True]) == f"<seed:think>{FINISHED}"
    assert last([CLOSED, CUT_OFF], [False, False]) == CUT_OFF
    assert last([CLOSED] * 32 + [FINISHED]) == f"<think>{FINISHED}"
    assert last([f"<think>{CLOSED}"] * 99 + [CUT_OFF]) == CUT_OFF
