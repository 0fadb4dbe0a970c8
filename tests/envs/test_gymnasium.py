"""One suite over the whole registry."""

import pickle
from functools import cache
from itertools import product

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import rlvr_envs
from rlvr_envs.core.problem import spec_of
from rlvr_envs.core.registry import find
from rlvr_envs.envs.spaces import AnyText, text_in
from tests.helpers import AGENTS, ALL, VISION, one_of_each_kind

# Gymnasium warns of a worker's exception before raising it, so that warning would hide the cause.
pytestmark = pytest.mark.filterwarnings("error", "ignore:.*fork.*:DeprecationWarning", "default:.*ERROR:UserWarning")
MODES = {
    "bare": {},
    "sync": {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": "SameStep"}},
    "async": {"vectorization_mode": "async", "vector_kwargs": {"autoreset_mode": "SameStep", "shared_memory": False}},
}


@cache
def best_reward(env_id):
    """With the step credit, where there are milestones."""
    if not find(env_id).has_tools:
        return 1
    [problem] = rlvr_envs.generate(env_id, 1, difficulty=0)
    return 1.1 if find(env_id).world_class()(spec_of(problem).verifier).milestones else 1


def win(env):
    while True:
        step = env.step(env.unwrapped.oracle())
        if step[2] or step[3]:
            return step


@pytest.mark.parametrize("env_id", ALL)
class TestEveryEnv:
    def test_passes_check_env(self, env_id):
        check_env(gym.make(env_id, difficulty=0).unwrapped)  # It resets many times.

    def test_the_oracle_wins(self, env_id):
        env = gym.wrappers.RecordEpisodeStatistics(gym.make(env_id))
        prompt, info = env.reset(seed=1)
        problem = env.unwrapped.problem
        assert bool(info.pop("tools", None)) == (env_id in AGENTS)
        assert (text_in(prompt), info) == (
            problem.prompt,
            {"env_id": env_id, "problem_id": problem.id, "difficulty": 2},
        )
        _, reward, terminated, truncated, info = win(env)
        assert (reward, terminated, truncated) == (best_reward(env_id), True, False)
        assert (info["correct"], info["status"], info["episode"]["r"]) == (True, "correct", reward)

    def test_pickles_in_mid_episode(self, env_id):
        env = gym.make(env_id)
        env.reset(seed=3)
        if env_id in rlvr_envs.list_envs(multi_turn=True):
            env.step("a wasted turn")
        twin = pickle.loads(pickle.dumps(env))
        assert data_equivalence(win(twin), win(env), exact=True)
        assert data_equivalence(twin.reset(), env.reset(), exact=True)

    def test_renders_as_text(self, env_id):
        env = gym.make(env_id, difficulty=0, render_mode="ansi")
        prompt, _ = env.reset(seed=0)
        observation = env.step("my reply")[0]
        assert env.render() == f"{text_in(prompt)}\n\n> my reply\n\n{text_in(observation)}"

    def test_plays_a_stored_row(self, env_id):
        [problem] = rlvr_envs.generate(env_id, 1, difficulty=1, split="test")
        env = gym.make(env_id)
        prompt, info = env.reset(options={"problem": problem.to_row()})
        assert (text_in(prompt), info["difficulty"], env.unwrapped.problem) == (problem.prompt, 1, problem)
        assert win(env)[1] == best_reward(env_id)


@pytest.mark.parametrize("env_id", one_of_each_kind())
def test_the_oracle_wins_in_every_format(env_id):
    for answer_format, thinking in product(("boxed", "tags", "plain"), (False, True)):
        env = gym.make(env_id, answer_format=answer_format, thinking=thinking)
        env.reset(seed=1)
        _, reward, terminated, _, info = win(env)
        assert (reward, terminated, info["correct"]) == (best_reward(env_id), True, True), (answer_format, thinking)


# The explicit modes are Gymnasium's own, and they fork, which is slow. So they get one env of each family.
ONE_OF_EACH_FAMILY = {find(env_id).family: env_id for env_id in ALL}.values()


@pytest.mark.parametrize(
    ("env_id", "mode"), [(each, mode) for each in ALL for mode in MODES if mode == "bare" or each in ONE_OF_EACH_FAMILY]
)
def test_vectorizes_with_no_wasted_step(env_id, mode):
    envs = gym.wrappers.vector.RecordEpisodeStatistics(gym.make_vec(env_id, 2, difficulty=1, **MODES[mode]))
    prompts, _ = envs.reset(seed=0)
    prompts = prompts["text"] if env_id in VISION else prompts
    assert prompts == tuple(problem.prompt for problem in envs.unwrapped.get_attr("problem"))
    for _ in range(14 if env_id in AGENTS else 6):
        _, rewards, terminated, _, info = envs.step(envs.unwrapped.call("oracle"))
        assert list(rewards) == [best_reward(env_id) * ended for ended in terminated]
        assert not terminated.any() or list(info["final_info"]["correct"]) == list(terminated)
    assert envs.episode_count >= 4 and set(envs.return_queue) == {best_reward(env_id)}
    envs.close()


def test_neighbouring_vector_seeds_share_nothing():
    envs = gym.make_vec("rlvr/Sudoku-v0", 8)
    assert len({*envs.reset(seed=0)[0], *envs.reset(seed=1)[0]}) == 16
    assert envs.reset(seed=0)[0] == envs.reset(seed=0)[0]


def test_async_workers_may_be_spawned():
    vector_kwargs = MODES["async"]["vector_kwargs"] | {"context": "spawn"}
    envs = gym.make_vec("rlvr/Zebra-v0", 2, vectorization_mode="async", vector_kwargs=vector_kwargs)
    envs.reset(seed=0)
    assert list(envs.step(envs.call("oracle"))[1]) == [1, 1]
    envs.close()


def test_resets_follow_the_same_stream_as_generate():
    env = gym.make("rlvr/Maze-v0", split="test")
    prompts = [env.reset(seed=7)[0], env.reset()[0], env.reset()[0]]
    assert prompts == [problem.prompt for problem in rlvr_envs.generate("Maze", 3, split="test", seed=7)]


def test_unseeded_envs_differ():
    assert gym.make("rlvr/Sudoku-v0").reset()[0] != gym.make("rlvr/Sudoku-v0").reset()[0]


def test_a_difficulty_option_lasts_one_episode():
    env = gym.make("rlvr/SAT-v0")
    assert env.reset(seed=0, options={"difficulty": np.int64(5)}) == gym.make("rlvr/SAT-v0", difficulty=5).reset(seed=0)
    assert env.reset()[1]["difficulty"] == 2


def test_env_arguments_override_a_rows_own_only_when_given():
    [problem] = rlvr_envs.generate("Maze", 1, reward="dense")
    for settings, paid in (({}, 0.2), ({"reward": "binary"}, 0), ({"thinking": True}, 0)):
        env = gym.make("rlvr/Maze-v0", **settings)
        env.reset(options={"problem": problem})
        assert env.step(f"\\boxed{{{problem.answer.split(',')[0]}}}")[1] == paid


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"blank": 4}, "unknown argument 'blank'; the knobs are size, blanks, hard"),
        ({"difficulty": 10}, "difficulty must be 0 to 9"),
        ({"difficulty": -1}, "difficulty must be 0 to 9"),
        ({"difficulty": 2.5}, "difficulty must be 0 to 9"),
        ({"difficulty": True}, "difficulty must be 0 to 9"),
        ({"size": 5}, "4, 6, 9, 12, 16"),
        ({"blanks": "many"}, "blanks must be 1 to 156"),
        ({"size": 4, "blanks": 13}, "at most 12 for size 4"),
        ({"split": "dev"}, "'train', 'validation', 'test'"),
        ({"reward": "shaped"}, "'binary', 'dense'"),
        ({"answer_format": "json"}, "'boxed', 'tags', 'plain'"),
        ({"thinking": "yes"}, "True, False"),
    ],
    ids=str,
)
def test_bad_arguments_raise_with_the_valid_choices(arguments, message):
    with pytest.raises(ValueError, match=message):
        gym.make("rlvr/Sudoku-v0", **arguments)


def test_misuse_is_refused():
    env = gym.make("rlvr/Sudoku-v0")
    with pytest.raises(ValueError, match="reset option"):
        env.reset(options={"level": 1})
    with pytest.raises(ValueError, match="belongs to rlvr/Maze-v0"):
        env.reset(options={"problem": rlvr_envs.generate("Maze", 1)[0]})
    env.reset()
    env.step("wrong")
    with pytest.raises(gym.error.ResetNeeded):
        env.step(env.unwrapped.oracle())


def test_the_space_holds_any_text_and_samples_by_seed():
    assert "π\n\x00🙂" * 10**5 in AnyText() and b"bytes" not in AnyText()
    assert AnyText(seed=1).sample() == AnyText(seed=1).sample() != AnyText(seed=2).sample()
