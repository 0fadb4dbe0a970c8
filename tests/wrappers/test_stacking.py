"""How the wrappers fit together."""

from itertools import permutations

import gymnasium as gym
import pytest

from rlvr_envs import GatedReward, PythonTool, RlvrError
from rlvr_envs.wrappers import FormatReward, Retry, SelfVerification, wrap
from rlvr_envs.wrappers.stack import WRAPPERS

CALL = '<tool_call>{"name": "python", "arguments": {"code": "1 + 1"}}</tool_call>'


@pytest.mark.parametrize("stack", [lambda env: Retry(PythonTool(env)), lambda env: PythonTool(Retry(env))])
def test_retries_and_the_format_reward_go_with_the_python_tool(stack):
    env = FormatReward(stack(gym.make("rlvr/Arithmetic-v0")))
    env.reset(seed=0)
    assert not any(env.step(reply)[2] for reply in (CALL, r"\boxed{0.5}", CALL))
    assert env.step(env.unwrapped.oracle())[1:3] == (0.5 + 0.1, True)
    env.close()


SETTINGS = {"length": {"budget": 9999}, "noisy": {"false_negatives": 0}, "random": {"chance": 1}}
ADDED = {"format": 0.1, "length": 0.5}
CONTROLS = ("noisy", "random", "inverted")
REFUSED = {
    ("python", "self_verification"),
    *((inner, "python") for inner in ADDED),
    ("gated", "self_verification"),
    *((inner, "gated") for inner in ("retry", *CONTROLS, "calibration", *ADDED)),
}
"""Pairs of an inner and an outer wrapper."""


@pytest.mark.parametrize(
    "pair", [pair for pair in permutations(WRAPPERS, 2) if {"python", "gated"} & {*pair}], ids="-".join
)
def test_the_python_tool_and_the_gate_pay_rightly_beside_every_wrapper_or_say_where_they_go(pair):
    inner, outer = ({name: SETTINGS.get(name, {})} for name in pair)
    env = wrap(gym.make("rlvr/Arithmetic-v0"), inner)
    if pair in REFUSED:
        with pytest.raises(RlvrError, match="must go inside"):
            wrap(env, outer)
        env = wrap(env.unwrapped, inner | outer)
    else:
        env = wrap(env, outer)
    with env:
        env.reset(seed=0)
        if "python" in pair:
            assert env.step("```python\n6 * 7\n```")[:3] == ("```output\n42\n```\n\nTurns left: 9.", 0, False)
        _, reward, terminated, _, info = env.step(env.get_wrapper_attr("oracle")())
        assert terminated and info["correct"] and info["valid"]
        assert reward == ("inverted" not in pair) + sum(ADDED.get(name, 0) for name in pair)
        env.reset(seed=0)
        _, reward, _, truncated, info = env.get_wrapper_attr("settle")()
        assert truncated and not info["correct"]
        if "gated" in pair and not {*CONTROLS, "calibration"} & {*pair}:
            assert reward == -0.5 - 0.1 * ("format" in pair)


@pytest.mark.parametrize("outcome_rewards", [(-0.5, -0.25, 0, 1), (-4, -3, -2, -1), (0.3, 0.4, 0.5, 1)])
def test_retries_keep_the_order_of_a_gates_outcomes(outcome_rewards):
    env = Retry(GatedReward(gym.make("rlvr/Arithmetic-v0"), outcome_rewards=outcome_rewards, step_credit=0))

    def paid(*replies):
        env.reset(seed=0)
        steps = [env.step(reply or env.unwrapped.oracle()) for reply in replies] or [env.settle()]
        return sum(step[1] for step in steps)

    wrong = r"\boxed{0.5}"
    assert paid(None) >= paid(wrong, wrong, None) > paid(wrong, wrong, wrong) > paid("Hm.", "Hm.", "Hm.") == paid()


def test_a_retry_says_whether_the_attempt_was_valid_and_reports_no_undiscounted_parts():
    env = Retry(GatedReward(gym.make("rlvr/Arithmetic-v0")))
    env.reset(seed=0)
    assert [env.step(reply)[4]["valid"] for reply in ("Hm.", r"\boxed{0.5}")] == [False, True]
    _, reward, *_, info = env.step(env.unwrapped.oracle())
    assert reward == 0.25 and not {"reward_parts", "turn_credit"} & info.keys()


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"milestones": ["a"]}, "function"), ({"outcome": "passing"}, "function"), ({"gatin": "sum"}, "gating")],
)
def test_a_gate_from_a_config_names_a_bad_setting(settings, message):
    with pytest.raises(RlvrError, match=message):
        wrap(gym.make("rlvr/MazeWalk-v0"), {"gated": settings})


@pytest.mark.parametrize(
    ("reply", "reward"), [("Verdict: incorrect", 1), ("It is not correct.", 1), ("It is correct.", 0)]
)
def test_a_plain_verdict_may_stand_in_a_sentence(reply, reward):
    env = SelfVerification(gym.make("rlvr/Arithmetic-v0", answer_format="plain"))
    env.reset(seed=0, options={"attempt": "0.5"})
    assert env.step(reply)[1] == reward
