"""Gymnasium's `max_episode_steps`."""

import gymnasium as gym
import pytest

from rlvr_envs import generate, save_problems
from tests.helpers import GAMES, tagged


def played(env, **reset):
    """The oracle's steps, without their observations."""
    env.reset(seed=0, **reset)
    steps = [env.step(env.unwrapped.oracle())[1:]]
    while not any(steps[-1][1:3]):
        steps.append(env.step(env.unwrapped.oracle())[1:])
    return steps


@pytest.mark.parametrize("env_id", GAMES)
def test_the_last_allowed_step_has_a_verdict(env_id):
    env = gym.make(env_id, max_episode_steps=2)
    for seed in (0, 1):
        env.reset(seed=seed)
        assert "correct" not in env.step("?")[4]
        _, reward, terminated, truncated, info = env.step("?")
        assert (reward, terminated, truncated, info["correct"], info["answer"]) == (0, False, True, False, None)


@pytest.mark.parametrize("settings", [{}, {"reward": "dense"}, {"gating": "sum"}])
@pytest.mark.parametrize("limit", [1, 2])
def test_an_agent_is_paid_as_under_max_turns(settings, limit):
    by_steps, by_turns = (
        played(gym.make("rlvr/StoreOps-v0", **settings, **{name: limit})) for name in ("max_episode_steps", "max_turns")
    )
    assert by_steps == by_turns and by_steps[-1][2]


def test_the_limit_holds_in_specs_vectors_mixtures_and_datasets(tmp_path):
    save_problems(generate("mazewalk", 1), tmp_path / "rows.jsonl")
    for env in (
        gym.make(gym.make("rlvr/MazeWalk-v0", max_episode_steps=1).spec),
        gym.make("rlvr/Mixture-v0", envs=["mazewalk"], max_episode_steps=1),
        gym.make("rlvr/Dataset-v0", path=tmp_path / "rows.jsonl", max_episode_steps=1),
    ):
        [(_, _, truncated, info)] = played(env)
        assert truncated and info["status"] == "wrong"
    envs = gym.make_vec("rlvr/MazeWalk-v0", 2, max_episode_steps=1)
    envs.reset(seed=0)
    assert list(envs.step(envs.call("oracle"))[4]["final_info"]["status"]) == ["wrong"] * 2


def test_a_win_on_the_last_step_and_no_limit_change_nothing():
    whole = played(gym.make("rlvr/MazeWalk-v0"))
    assert played(gym.make("rlvr/MazeWalk-v0", max_episode_steps=-1)) == whole
    reward, terminated, _, info = played(gym.make("rlvr/MazeWalk-v0", max_episode_steps=len(whole)))[-1]
    assert (reward, terminated, info) == (1, True, whole[-1][3])


def test_the_last_info_has_the_answer_that_was_read():
    env = gym.make("rlvr/Arithmetic-v0")
    env.reset(seed=0)
    assert env.step(f"I get {tagged(' 0.5 ')}.")[4]["answer"] == "0.5"
