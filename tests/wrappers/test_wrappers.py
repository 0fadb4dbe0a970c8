"""What each wrapper pays, and what a policy cannot get out of it."""

from dataclasses import replace
from itertools import product
from statistics import fmean

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlvr_envs import GatedReward, RlvrError, ToolEnv, generate, score
from rlvr_envs.wrappers import (
    Calibration,
    FormatReward,
    Hints,
    InvertedReward,
    LengthReward,
    NoisyReward,
    RandomReward,
    Retry,
    SelfVerification,
    wrap,
)
from rlvr_envs.wrappers.hints import hint_steps
from rlvr_envs.wrappers.stack import with_wrappers
from rlvr_verifiers import ListOf, Number
from rlvr_verifiers.spec import Spec
from tests.helpers import PUZZLES, tagged

SUMS = "rlvr/Arithmetic-v0"
[SUM] = generate(SUMS, 1, difficulty=5)
RIGHT, WRONG = f"\\boxed{{{SUM.answer}}}", "\\boxed{0.123}"


def sums(**settings):
    return gym.make(SUMS, **settings)


def paid(env, *replies, **options):
    """The total reward and the last info. An episode that outlasts its replies is settled."""
    env.reset(options={"problem": SUM} | options)
    steps = [env.step(reply) for reply in replies]
    if not (steps and any(steps[-1][2:4])):
        steps.append(env.get_wrapper_attr("settle")())
    assert steps[-1][2] != steps[-1][3]
    return pytest.approx(sum(step[1] for step in steps)), steps[-1][4]


def played_by(env, reply_to):
    """`reply_to` gets the oracle's reply and the turn. None settles."""
    total, turn, info = 0.0, 0, env.reset(seed=0)[1]
    while "correct" not in info:
        reply = reply_to(env.get_wrapper_attr("oracle")(), turn)
        _, reward, _, _, info = env.get_wrapper_attr("settle")() if reply is None else env.step(reply)
        total, turn = total + reward, turn + 1
    return total, info


class WithImage(gym.ObservationWrapper):
    def observation(self, text):
        return {"text": text, "image": np.ones((2, 2, 3), np.uint8)}


STACKS = [
    {"hints": {"tier": 3}, "retry": {}, "format": {"think": True}, "length": {"budget": 9999}},
    {"noisy": {"false_negatives": 0}, "calibration": {}, "format": {}, "length": {"budget": 9999}},
]


@pytest.mark.parametrize("name", ["Sudoku", "MazeWalk", "ToolChain", "CodeInduction"])
@pytest.mark.parametrize("stack", STACKS)
@pytest.mark.parametrize("thinking", [False, True])
def test_the_oracle_earns_everything_in_every_kind_of_env(name, stack, thinking):
    env = gym.make(f"rlvr/{name}-v0", difficulty=1, thinking=thinking)
    total, info = played_by(wrap(env, stack), lambda reply, _: reply)
    credit = 0.1 * (name == "ToolChain" and "retry" in stack)
    assert info["correct"] and info["well_formed"] and total == pytest.approx(1.6 + credit)
    assert sum(info.get("reward_parts", {"all": total}).values()) == pytest.approx(total)


@pytest.mark.parametrize("stack", [*STACKS, {"self_verification": {}, "inverted": {}}])
def test_an_image_stays_beside_the_text(stack):
    plain, pictured = wrap(sums(difficulty=5), stack), wrap(WithImage(sums(difficulty=5)), stack)
    for act in (lambda env: env.reset(seed=0), lambda env: env.step(WRONG)):
        (text, *rest), (observation, *same) = act(plain), act(pictured)
        assert observation["text"] == text and observation["image"].shape == (2, 2, 3) and rest == same


def test_wrappers_fit_an_env_of_ones_own_tools_and_its_messages():
    env = wrap(ToolEnv("Say 3.", [], lambda _, answer: answer == "3"), STACKS[0] | {"length": {"budget": 50}})
    env.reset()
    call = {"function": {"name": "submit", "arguments": '{"answer": "3"}'}}
    _, reward, _, _, info = env.step({"reasoning_content": "x" * 100, "tool_calls": [call]})
    assert reward == pytest.approx(1.1) and info["length"] > 150


def test_a_wrapped_env_can_be_made_again_from_its_spec():
    env = wrap(sums(difficulty=5), STACKS[0])
    assert gym.make(env.spec).reset(seed=1) == env.reset(seed=1)


def test_hints_grow_by_tier_and_go_before_the_instruction():
    env = Hints(sums(), tier=2)
    counts = [env.reset(options={"problem": SUM, "hint": tier})[1]["hint_steps"] for tier in range(4)]
    assert counts == sorted(set(counts)) and counts[0] == 0 and counts[3] == len(SUM.worked_steps) // 2
    prompt, info = env.reset(options={"problem": SUM})
    assert "\n".join(SUM.worked_steps[: counts[2]]) + "\n\nPut your" in prompt and info["hint_steps"] == counts[2]
    [bare] = generate("orderstatistic", 1)
    bare = replace(bare, worked_steps=())
    assert Hints(gym.make(bare.env_id)).reset(options={"problem": bare})[0] == bare.prompt


@pytest.mark.parametrize(
    ("answer", "verifier", "steps", "shown"),
    [
        ("42", Number(42), ["6 + 1 = 7", "6 * 7 = 42", "Check it.", "Done."], 1),
        ("1200", Number(1200), ["There are 1,200 in all.", "Done."], 0),
        ("1/2", Number(0.5), ["The share is 0.5.", "Done."], 0),
        ("42", Number(42), ["420 + 3 = 423", "Done."], 1),
        ("up, up, left", ListOf(["up", "up", "left"]), ["Go 2 up.", "Go 1 left.", "Check it.", "Done."], 1),
        ("up", ListOf(["up"]), ["Look around."], 0),
    ],
)
def test_a_hint_stops_before_the_answer_in_any_spelling(answer, verifier, steps, shown):
    problem = replace(SUM, answer=answer, verifier=Spec(verifier).to_dict(), worked_steps=tuple(steps))
    assert hint_steps(problem, 3) == tuple(steps[:shown])
    assert hint_steps(with_wrappers(problem, {"python": {}}), 3) == tuple(steps[:shown])


@pytest.mark.parametrize("env_id", PUZZLES)
def test_copying_a_hint_never_wins_and_near_misses_are_wrong(env_id):
    env = SelfVerification(gym.make(env_id), seed=0)
    for problem in generate(env_id, 2, difficulty=1, answer_format="plain"):
        steps = hint_steps(problem, 3)
        assert not any(score(problem, text) for text in (*steps, "\n".join(steps)))
        env.reset(options={"problem": problem})
        attempt = env.problem.prompt.partition("attempt at it:\n\n")[2].rpartition("\n\nIs its final")[0]
        _, reward, _, _, info = env.step("correct")
        assert attempt and reward == info["attempt_correct"] == score(problem, attempt).correct


def test_a_retry_follows_the_feedback_and_pays_less():
    env = Retry(sums())
    env.reset(options={"problem": SUM})
    observation, *step, info = env.step("Hm.")
    assert observation == f"{score(SUM, 'Hm.').feedback}\n\nTry again. Attempts left: 2."
    assert step == [0, False, False] and "correct" not in info
    assert [paid(env, *[WRONG] * misses, RIGHT)[0] for misses in range(3)] == [1, 0.5, 0.25]
    for replies, status in (([WRONG] * 3, "wrong"), ([WRONG], "wrong"), ([], "no_answer")):
        reward, info = paid(env, *replies)
        assert (reward, info["status"], info["attempts"]) == (0, status, len(replies) or 1)
        with pytest.raises(gym.error.ResetNeeded):
            env.step(RIGHT)


def test_retries_leave_the_stream_of_problems_as_it_is():
    env, bare = Retry(sums()), sums()
    assert env.reset(seed=3) == bare.reset(seed=3)
    env.step(WRONG)
    assert env.reset() == bare.reset()


def test_a_verification_is_paid_against_the_verifier():
    env = SelfVerification(sums())
    for (attempt, truth), said in product([(RIGHT, True), (WRONG, False), (f"<think>{RIGHT}", False)], [True, False]):
        reward, info = paid(env, tagged("Correct" if said else "incorrect"), attempt=attempt)
        assert reward == float(said == truth) and (info["correct"], info["attempt_correct"]) == (said == truth, truth)
    assert [paid(env, reply, attempt=RIGHT)[0] for reply in (RIGHT, tagged("correct or incorrect"))] == [0, 0]
    assert paid(env)[1]["status"] == "no_answer"
    assert paid(SelfVerification(sums(), lambda problem: tagged(problem.answer)), tagged("correct"))[0] == 1
    with pytest.raises(RlvrError, match="several turns"):
        SelfVerification(gym.make("rlvr/MazeWalk-v0")).reset()


def test_a_constant_verdict_wins_half_and_a_group_sees_one_attempt():
    env, rewards = SelfVerification(gym.make("rlvr/OrderStatistic-v0", difficulty=1)), []
    for seed in range(200):
        prompt, info = env.reset(seed=seed)
        assert env.reset(options={"problem": env.unwrapped.problem}) == (prompt, info) and len(info) == 3
        assert prompt.partition("\\boxed{")[2].partition("}")[0] in prompt.partition("?")[0]
        rewards.append(env.step(tagged("correct"))[1])
    assert 0.4 < fmean(rewards) < 0.6


@pytest.mark.parametrize(
    ("reply", "think", "expected"),
    [
        (f"So ${RIGHT}$.", False, 1.1),
        (f"<think>{WRONG}</think>{RIGHT}", False, 1.1),
        (tagged(SUM.answer), False, 1),
        (f"{WRONG} No: {RIGHT}", False, 1),
        (f"{RIGHT} and more", False, 1),
        (WRONG, False, 0),
        ("No idea.", False, -0.1),
        (f"<think>Hm.</think>{RIGHT}", True, 1.1),
        (RIGHT, True, 1),
        (f"<think> </think>{RIGHT}", True, 1),
        (f"<think>a</think><think>b</think>{RIGHT}", True, 1),
    ],
)
def test_the_format_reward(reply, think, expected):
    assert paid(FormatReward(sums(), think=think), reply)[0] == expected


def test_one_slip_costs_the_whole_format_reward():
    env = FormatReward(gym.make("rlvr/MazeWalk-v0", difficulty=0))
    assert played_by(env, lambda reply, turn: reply if turn else "Hm.")[0] == 1


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("limit", [1.5, 1.5, 1.25, 1]), ("shorter", [1.25, 1, 1, 1]), ("exact", [1.25, 1.5, 1.25, 1])],
)
def test_the_length_rewards(kind, expected):
    env = LengthReward(sums(), 100, kind)
    assert [paid(env, RIGHT.rjust(length))[0] for length in (50, 100, 150, 900)] == expected
    assert paid(env, "")[0] == paid(env, WRONG.rjust(900))[0] == 0  # Giving up early gains nothing.
    assert paid(LengthReward(sums(), 100, kind, on_wrong=True), WRONG.rjust(900))[0] == -0.5


def test_a_budget_shrinks_by_episodes_or_by_the_step_that_is_set():
    env = LengthReward(sums(), 100, final_budget=40, shrink_steps=3, count_tokens=lambda text: len(text.split()))
    assert [paid(env, "a b c")[1]["length_budget"] for _ in range(5)] == [100, 80, 60, 40, 40]
    outer = FormatReward(env)
    outer.set_wrapper_attr("training_step", 1)
    assert outer.reset()[0].endswith("Use at most 80 tokens in all.") and outer.step("a b c")[4]["length"] == 3


@settings(max_examples=25)
@given(
    st.sampled_from(
        [
            ("Sudoku", {"reward": "dense"}, False),
            ("MazeWalk", {"reward": "dense"}, True),
            ("ToolChain", {"reward": "dense", "outcome_rewards": [-0.03, -0.02, 0, 0.01], "step_credit": 0.009}, False),
        ]
    ),
    st.lists(st.tuples(st.sampled_from(["format", "limit", "shorter", "exact"]), st.floats(0, 20)), max_size=4),
    st.booleans(),
)
def test_no_stack_ranks_a_wrong_episode_above_a_right_one(case, layers, on_wrong):
    name, arguments, gated = case
    env = gym.make(f"rlvr/{name}-v0", difficulty=1, **arguments)
    env = Retry(GatedReward(env) if gated else env)
    for kind, weight in layers:
        env = FormatReward(env, weight, on_wrong) if kind == "format" else LengthReward(env, 60, kind, weight, on_wrong)

    def nearly(reply):
        """A Sudoku with its first row's last two cells wrong."""
        return reply[:13] + reply[15] + " " + reply[13] + reply[16:] if name == "Sudoku" else reply

    sloppy = played_by(env, lambda reply, turn: "Hm." if turn < 1 + (name == "Sudoku") else reply + " so" * 999)
    tidy = [played_by(env, lambda reply, turn, stop=stop: nearly(reply) if turn < stop else None) for stop in (0, 1, 2)]
    assert sloppy[1]["correct"] and not tidy[1][1]["correct"]
    assert all(total < sloppy[0] for total, info in tidy if not info["correct"])


@pytest.mark.parametrize(
    ("ending", "right", "wrong"),
    [
        ("<confidence>0.8</confidence>", 0.96, -0.64),
        ("<confidence>1</confidence> <confidence> 80% </confidence>", 0.96, -0.64),
        ("<confidence>0</confidence>", 0, 0),
        *((f"<confidence>{text}</confidence>", 0, -1) for text in ("nan", "80", "-0.1", "high", "")),
        ("", 0, -1),
    ],
)
def test_calibration_is_correctness_minus_the_brier_score(ending, right, wrong):
    env, thought = Calibration(sums()), "<think><confidence>0.5</confidence></think>"
    assert (paid(env, thought + RIGHT + ending)[0], paid(env, thought + WRONG + ending)[0]) == (right, wrong)


def test_an_honest_confidence_pays_best_and_is_never_read_as_the_answer():
    env = Calibration(sums(answer_format="plain"))

    def expected(stated):
        ending = f" <confidence>{stated}</confidence>"
        return 0.7 * paid(env, SUM.answer + ending)[0].expected + 0.3 * paid(env, "0.1" + ending)[0].expected

    assert max((tenths / 10 for tenths in range(11)), key=expected) == 0.7 and expected(0.7) == pytest.approx(0.49)


@pytest.mark.parametrize(
    ("control", "rates"),
    [
        (lambda env: NoisyReward(env, 0.1, 0.3, seed=0), [0.1, 0.7]),
        (lambda env: RandomReward(env, 0.25, seed=0), [0.25, 0.25]),
        (InvertedReward, [1, 0]),
    ],
)
def test_a_control_pays_at_its_rates_and_keeps_the_true_verdict(control, rates):
    env = control(sums())
    for truth, reply in enumerate([WRONG, RIGHT]):
        episodes = [paid(env, reply) for _ in range(400)]
        assert all(reward == float(info["noisy_correct"]) for reward, info in episodes)
        assert all(info["correct"] == info["true_reward"] == truth for _, info in episodes)
        assert fmean(info["noisy_correct"] for _, info in episodes) == pytest.approx(rates[truth], abs=0.06)


def test_nothing_true_leaks_through_a_random_reward():
    def rewards(reply):
        env = wrap(sums(), {"random": {}, "calibration": {}, "format": {}, "length": {"budget": 99}})
        env.reset(seed=5)
        return [paid(env, f"{reply}<confidence>0.3</confidence>")[0].expected for _ in range(20)]

    assert rewards(RIGHT) == rewards(WRONG) and len(set(rewards(RIGHT))) == 2
    total, info = played_by(RandomReward(gym.make("rlvr/ToolChain-v0", gating="sum"), 0), lambda reply, _: reply)
    assert total == 0 and info["true_reward"] > 1 and "turn_credit" not in info


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda env: wrap(env, {"formats": {}}), "'format'"),
        (lambda env: wrap(env, {"format": True}), "table of settings"),
        (lambda env: wrap(env, {"format": {"wieght": 1}}), "it has weight"),
        (lambda env: wrap(env, {"length": {}}), "needs a budget"),
        (lambda env: wrap(env, {"retry": {}, "calibration": {}}), "does not go with"),
        (lambda env: wrap(env, {"retry": {}, "self_verification": {}}), "does not go with"),
        (lambda env: Calibration(FormatReward(env)), "must go inside"),
        (lambda env: Retry(NoisyReward(env)), "must go inside"),
        (lambda env: FormatReward(env, -1), "from 0 up"),
        (lambda env: LengthReward(env, 0), "at least 1"),
        (lambda env: LengthReward(env, 9, final_budget=3), "together"),
        (lambda env: NoisyReward(env, 10), "from 0 to 1"),
        (lambda env: Retry(env, discount=2), "discount"),
        (lambda env: Hints(env, 4), "tier"),
    ],
)
def test_bad_settings_and_orders_are_named(build, message):
    with pytest.raises(RlvrError, match=message):
        build(sums())
