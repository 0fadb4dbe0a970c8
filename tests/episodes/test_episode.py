"""One turn loop serves every kind of problem, and its results say what Gymnasium's `info` says."""

import gymnasium as gym
import pytest

from rlvr_envs import GatedReward, StepResult, generate
from rlvr_envs.core.play import play_of
from rlvr_envs.episodes.episode import begin, with_play

KINDS = [("arithmetic", {}), ("mazewalk", {"reward": "dense"}), ("search", {}), ("search", {"gating": "sum"})]
IDENTITY, VERDICT = {"env_id", "problem_id", "difficulty"}, {"correct", "status", "answer", "feedback"}
ACCOUNT = {"outcome", "reward_parts", "turn_credit", "milestones"}


def episode_of(name, **settings):
    return begin(generate(name, 1, difficulty=1, **settings)[0])


@pytest.mark.parametrize(("name", "settings"), KINDS)
def test_the_steps_add_up_to_the_verdict(name, settings):
    episode, steps = episode_of(name, **settings), []
    while episode.verdict is None:
        steps.append(episode.step(episode.oracle()))
    assert all(isinstance(step, StepResult) and step.valid and step.seat == 0 for step in steps)
    assert all(sum(step.reward_parts.values()) == pytest.approx(step.reward) for step in steps)
    *before, last = steps
    assert not any(step.done or step.verdict is not None for step in before)
    assert last.done and not last.truncated and last.verdict.correct
    assert sum(step.reward for step in steps) == pytest.approx(last.verdict.reward)
    assert episode.settle() is last and episode.turns == len(steps)
    with pytest.raises(gym.error.ResetNeeded):
        episode.step("")


@pytest.mark.parametrize(("name", "settings"), KINDS)
def test_a_reply_that_cannot_be_acted_on_is_not_valid(name, settings):
    assert not episode_of(name, **settings).step("Hm.").valid


def test_a_wrong_answer_is_valid():
    step = episode_of("arithmetic").step(r"\boxed{0.123}")
    assert step.valid and step.verdict.status == "wrong"


@pytest.mark.parametrize(("name", "settings"), KINDS[1:])
def test_a_last_step_pays_as_a_step_and_then_settling_does(name, settings):
    cut, settled = episode_of(name, **settings), episode_of(name, **settings)
    last = cut.step(cut.oracle(), is_last=True)
    step, ending = settled.step(settled.oracle()), settled.settle()
    assert last.done and last.truncated and ending.truncated and last.verdict == ending.verdict
    assert last.reward == pytest.approx(step.reward + ending.reward)


@pytest.mark.parametrize(
    ("env_id", "settings", "each_turn", "at_the_end"),
    [
        ("rlvr/MazeWalk-v0", {}, set(), VERDICT),
        ("rlvr/Search-v0", {}, {"valid_calls"}, VERDICT | ACCOUNT),
        ("rlvr/Search-v0", {"tools": "native"}, {"valid_calls", "messages"}, VERDICT | ACCOUNT),
    ],
)
def test_the_keys_of_info(env_id, settings, each_turn, at_the_end):
    env = gym.make(env_id, difficulty=1, **settings)
    env.reset(seed=0)
    assert env.step("Hm.")[4].keys() == IDENTITY | {"valid"} | each_turn
    assert env.unwrapped.settle()[4].keys() == IDENTITY | {"valid"} | at_the_end


def test_a_gate_pays_for_valid_moves_by_the_field_and_not_by_the_wording():
    reworded = gym.wrappers.TransformObservation(gym.make("rlvr/MazeWalk-v0"), str.upper, None)
    env = GatedReward(reworded, gating="sum")
    env.reset(seed=0)
    assert [env.step(reply)[1] for reply in ("Hm.", env.unwrapped.oracle())] == [0, 0.1]


def test_a_problem_carries_its_play_settings():
    [problem] = generate("search", 1, max_turns=3)
    native = with_play(problem, {"tools": "native"})
    assert (play_of(problem).native, play_of(native).native, play_of(native).max_turns) == (False, True, 3)
    assert with_play(native, {"tools": "text"}).prompt == problem.prompt != native.prompt
