from itertools import combinations

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import GatedReward, RlvrError, generate, score
from rlvr_envs.core.gate import OUTCOMES, Gate, Ledger
from tests.worlds.agents.helpers import call, finish, started

QUIT = call("submit", answer="")
IDLE = call("search", query="the")
MOVES = st.lists(
    st.sampled_from(["oracle", "oracle", "again", IDLE, call("read", document_id=1), "?", call("nope")]), max_size=9
)
ENDINGS = st.sampled_from(["oracle", QUIT, call("submit", answer="Nobody"), "settle"])
SEARCH = gym.make("rlvr/Search-v0", difficulty=1, max_turns=12)
[PROBLEM] = generate("Search", 1, difficulty=1)


def play(moves, ending, env=SEARCH):
    env.reset(options={"problem": PROBLEM})
    total, reply = 0, "?"
    for move in [*moves, *[ending] * 12]:
        reply = env.unwrapped.oracle() if move == "oracle" else reply if move == "again" else move
        _, reward, terminated, truncated, info = (
            env.get_wrapper_attr("settle")() if move == "settle" else env.step(reply)
        )
        total += reward
        if terminated or truncated:
            return total, info
    raise AssertionError


@given(st.lists(st.tuples(MOVES, ENDINGS), min_size=2, max_size=4))
def test_no_actions_lift_a_worse_outcome_above_a_better_one(episodes):
    ranked = sorted((OUTCOMES.index(info["outcome"]), total) for total, info in (play(*each) for each in episodes))
    assert all(worse[1] < better[1] for worse, better in combinations(ranked, 2) if worse[0] < better[0])


@given(MOVES, ENDINGS)
def test_only_a_new_milestone_pays(moves, ending):
    total, info = play(moves, ending)
    turns = {each["turn"] for each in info["milestones"]} if info["outcome"] in OUTCOMES[2:] else set()
    assert {turn for turn, credit in enumerate(info["turn_credit"]) if credit} == turns - {None}
    assert total == pytest.approx(sum(info["reward_parts"].values())) and sum(info["turn_credit"]) <= 0.1


@given(st.lists(st.sampled_from([IDLE, "?", call("nope")]), max_size=6))
def test_stalling_and_repeating_add_nothing(padding):
    wrong = call("submit", answer="Nobody")
    assert (
        play([*padding, "oracle", "oracle", "again", "again"], wrong)[0] == play(["oracle", "oracle"], wrong)[0] == 0.05
    )


NUMBERS = st.floats(-2, 2).map(lambda number: round(number, 2))


@given(st.lists(NUMBERS, min_size=4, max_size=4).map(sorted), NUMBERS, st.floats(0, 0.5), st.floats(0, 1))
def test_any_accepted_settings_keep_the_order(values, threshold, credit, partial):
    try:
        gate = Gate(outcome_rewards=values, threshold=threshold, step_credit=round(credit, 3))
    except RlvrError:
        return
    busy, idle = Ledger(gate, "abc"), Ledger(gate, "abc")
    busy.record_turn(3, "abc")
    for worse, better in combinations(OUTCOMES, 2):
        assert busy.close(worse, partial).held_back <= idle.close(better).held_back + 1e-12


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"step_credit": 1}, "lifting failing"),
        ({"threshold": -1, "step_credit": 0.25}, "lifting unsubmitted"),
        ({"outcome_rewards": [0, 0, 0.5, 1]}, "must rise"),
        ({"outcome_rewards": [0, 1]}, "four numbers"),
        ({"step_credit": float("nan")}, "step_credit cannot be nan"),
        ({"gating": "on"}, "gating must be one of"),
        ({"max_turns": 0}, "max_turns cannot be 0"),
        ({"tools": "xml"}, "tools must be one of"),
    ],
)
def test_settings_that_could_reorder_outcomes_raise(settings, message):
    with pytest.raises(RlvrError, match=message):
        gym.make("rlvr/Search-v0", **settings)


@pytest.mark.parametrize(
    ("gating", "rewards"), [("gated", [0, 0, 0, 0, 1.1]), ("outcome", [0, 0, 0, 0, 1]), ("sum", [0.1] * 4 + [1.1])]
)
def test_the_three_modes_and_their_replay(gating, rewards):
    env = started("Search", difficulty=1, gating=gating)
    assert finish(env)[0] == pytest.approx(rewards)
    replies = [text[2:] for text in env.render().split("\n\n") if text.startswith("> ")]
    assert score(env.unwrapped.problem.to_row(), replies).reward == pytest.approx(sum(rewards))
    wrapped = GatedReward(started("Search", difficulty=1), gating=gating)
    wrapped.reset(seed=0)
    assert finish(wrapped)[0] == pytest.approx(rewards)


def test_the_four_outcomes():
    endings = [([], "settle"), ([IDLE], "settle"), ([], QUIT), ([], call("submit", answer="x")), ([], "oracle")]
    assert [play(*each)[0] for each in endings] == [-0.5, -0.25, -0.25, 0, 1.1]


@pytest.mark.parametrize(("on_truncation", "reward"), [("grade", 1.1), ("unsubmitted", -0.5)])
def test_running_out_of_turns_or_tokens_grades_the_state(on_truncation, reward):
    assert finish(started("BugFix", difficulty=0, max_turns=3, on_truncation=on_truncation))[1][1:4] == (
        reward,
        False,
        True,
    )
    env = started("BugFix", difficulty=0, on_truncation=on_truncation)
    for _ in range(3):
        env.step(env.unwrapped.oracle())
    assert env.unwrapped.settle()[1:4] == (reward, False, True)


def test_dense_credit_stays_below_a_pass():
    ledger = Ledger(Gate(), ["a"])
    ledger.record_turn(1, ["a"])
    assert ledger.close("failing", 0.5).held_back == 0.6 and ledger.close("failing", 0.99).held_back < 1


def test_the_wrapper_fits_other_multi_turn_envs():
    moved = {"moved": lambda observation, *_: not observation.startswith("Invalid")}
    env = GatedReward(gym.make("rlvr/MazeWalk-v0"), moved)
    env.reset(seed=0)
    rewards, last = finish(env)
    assert rewards[-1] == sum(rewards) == 1.1 and last[4]["turn_credit"][0] == 0.1
    env.reset(seed=0)
    assert sum(finish(env, "?")[0]) == -0.5
    lake = GatedReward(gym.make("FrozenLake-v1", is_slippery=False), {"row 2": lambda state, *_: state >= 8})
    lake.reset(seed=0)
    assert [lake.step(action)[1] for action in (1, 1, 2, 2, 1, 2)] == [0, 0, 0, 0, 0, 1.1]
