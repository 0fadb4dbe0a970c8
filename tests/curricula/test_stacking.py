"""The wrappers beside PythonTool and GatedReward."""

import gymnasium as gym
import pytest

from rlvr_envs import GatedReward, PythonTool, RlvrError
from rlvr_envs.wrappers import FormatReward, Retry, SelfVerification

CALL = '<tool_call>{"name": "python", "arguments": {"code": "1 + 1"}}</tool_call>'


@pytest.mark.parametrize("stack", [lambda env: Retry(PythonTool(env)), lambda env: PythonTool(Retry(env))])
def test_retries_and_the_format_reward_go_with_the_python_tool(stack):
    env = FormatReward(stack(gym.make("rlvr/Arithmetic-v0")))
    env.reset(seed=0)
    assert not any(env.step(reply)[2] for reply in (CALL, r"\boxed{0.5}", CALL))
    assert env.step(env.unwrapped.oracle())[1:3] == (0.5 + 0.1, True)
    env.close()


def test_a_gate_outside_a_reward_wrapper_is_refused():
    with pytest.raises(RlvrError, match="must go inside"):
        GatedReward(FormatReward(gym.make("rlvr/Arithmetic-v0")))


@pytest.mark.parametrize(
    ("reply", "reward"), [("Verdict: incorrect", 1), ("It is not correct.", 1), ("It is correct.", 0)]
)
def test_a_plain_verdict_may_stand_in_a_sentence(reply, reward):
    env = SelfVerification(gym.make("rlvr/Arithmetic-v0", answer_format="plain"))
    env.reset(seed=0, options={"attempt": "0.5"})
    assert env.step(reply)[1] == reward
