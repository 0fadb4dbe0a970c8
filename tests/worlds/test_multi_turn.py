import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlvr_envs
from tests.generators.planning.boards import STEPS, board
from tests.helpers import GAMES, tagged


def started(env_id, **settings):
    env = gym.make(env_id, **settings)
    env.reset(seed=0)
    return env


@pytest.mark.parametrize(
    "reply", ["no marks", tagged("nonsense"), tagged("up, up"), "<think>", "x" * 3_000_000], ids=len
)
@pytest.mark.parametrize(
    ("env_id", "advice"), [("rlvr/MazeWalk-v0", "You can go"), ("rlvr/Mastermind-v0", "A guess is 4")]
)
def test_an_invalid_move_gets_help_and_costs_a_turn(env_id, advice, reply):
    env = started(env_id, max_turns=6)
    observation, reward, terminated, truncated, info = env.step(reply)
    assert observation.startswith("Invalid move.") and advice in observation and observation.endswith("left: 5.")
    assert (reward, terminated, truncated, info.pop("valid")) == (0, False, False, False)
    assert set(info) == {"env_id", "problem_id", "difficulty"}


def test_a_wall_stops_the_walker():
    observations = [started("rlvr/MazeWalk-v0").step(tagged(move))[0] for move in STEPS]
    blocked = [move for move, text in zip(STEPS, observations, strict=True) if "is blocked" in text]
    env = started("rlvr/MazeWalk-v0")
    best = env.unwrapped.oracle()
    env.step(tagged(blocked[0]))
    assert env.unwrapped.oracle() == best


@pytest.mark.parametrize("env_id", GAMES)
def test_running_out_of_turns_is_truncation(env_id):
    env = started(env_id, max_turns=5)
    steps = [env.step("pass") for _ in range(5)]
    assert [step[2:4] for step in steps] == [(False, False)] * 4 + [(False, True)]
    assert (steps[-1][4]["correct"], steps[-1][4]["status"]) == (False, "no_answer")


def test_winning_on_the_last_turn_is_not_truncation():
    env = started("rlvr/Mastermind-v0", max_turns=2)
    env.step("pass")
    assert env.step(env.unwrapped.oracle())[1:4] == (1, True, False)


def test_settling_judges_the_state_so_far():
    env = started("rlvr/MazeWalk-v0", reward="dense")
    for _ in range(2):
        assert env.step(env.unwrapped.oracle())[1] == 0
    assert env.unwrapped.settle()[1:4] == (pytest.approx(2 / 5), False, True)


def test_fog_shows_only_what_is_in_sight():
    prompt, _ = gym.make("rlvr/MazeWalk-v0", difficulty=7, fog=True, sight=1).reset(seed=0)
    assert len(board(prompt)) == 9 and "G" not in board(prompt).values()


@given(st.lists(st.sampled_from([*map(tagged, STEPS), "junk"]), min_size=4, max_size=4), st.integers(0, 50))
def test_replaying_replies_gives_the_envs_verdict(replies, seed):
    env = gym.make("rlvr/MazeWalk-v0", difficulty=0, reward="dense")
    env.reset(seed=seed)
    for reply in replies:
        _, reward, terminated, truncated, info = env.step(reply)
        if terminated or truncated:
            break
    verdict = rlvr_envs.score(env.unwrapped.problem.to_row(), replies)
    assert (verdict.reward, verdict.status, verdict.feedback) == (reward, info["status"], info["feedback"])
