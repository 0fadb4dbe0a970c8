"""Prompt and key agree: what a careful reader works out from the text earns full reward."""

import os
from dataclasses import replace
from itertools import product

import gymnasium as gym
import pytest

import rlvr_envs
from rlvr_envs.core.problem import with_scoring
from tests.generators import prompt_solvers, solvers
from tests.generators.observation_players import PLAYERS
from tests.generators.prompt_solvers import zebra_puzzle, zebra_solutions
from tests.helpers import CODE, GAMES, PUZZLES, SINGLE_TURN, tagged

CHEAP_AT_ANY_LEVEL = ["Arithmetic", "Maze", "OrderStatistic", "RandomCalculation"]
SOLVERS = {env_id: (solver, range(4)) for env_id, solver in prompt_solvers.SOLVERS.items()} | solvers.SOLVERS


def as_the_prompt_asks(prompt, answer):
    return f"\\boxed{{{answer}}}" if "\\boxed" in prompt else tagged(answer)


def play(env, player, **reset):
    prompt, _ = env.reset(**reset)
    moves, observation = player(prompt), None
    while True:
        observation, reward, terminated, truncated, _ = env.step(as_the_prompt_asks(prompt, moves.send(observation)))
        if terminated or truncated:
            return reward


@pytest.mark.parametrize(
    ("env_id", "settings"),
    [
        *[(env_id, {"difficulty": level}) for env_id in PUZZLES for level in SOLVERS[env_id][1]],
        *[(f"rlvr/{name}-v0", {"difficulty": level}) for name in CHEAP_AT_ANY_LEVEL for level in (5, 8)],
        ("rlvr/Sudoku-v0", {"difficulty": 6}),
        ("rlvr/Futoshiki-v0", {"difficulty": 4}),
        ("rlvr/KnightsKnaves-v0", {"people": 5, "depth": 4}),
        ("rlvr/ChainedProblems-v0", {"all_answers": True}),
        ("rlvr/SAT-v0", {"literals": 5}),
        ("rlvr/GraphColoring-v0", {"colors": 4}),
    ],
    ids=str,
)
def test_single_turn(env_id, settings):
    env = gym.make(env_id, **settings)
    for seed in range(int(os.environ.get("RLVR_TEST_SEEDS", 6))):
        prompt, _ = env.reset(seed=seed)
        answer = SOLVERS[env_id][0](prompt)
        assert env.step(as_the_prompt_asks(prompt, answer))[1] == 1, f"{prompt}\n{answer}"


@pytest.mark.parametrize("level", range(4))
@pytest.mark.parametrize(
    ("env_id", "knobs"),
    [*[(env_id, {}) for env_id in GAMES], ("rlvr/MazeWalk-v0", {"fog": True, "sight": 1})],
    ids=str,
)
def test_multi_turn(env_id, knobs, level):
    env = gym.make(env_id, difficulty=level, **knobs)
    assert [play(env, PLAYERS[env_id], seed=seed) for seed in range(10)] == [1] * 10


@pytest.mark.parametrize("level", range(3))
def test_mastermind_needs_no_luck_for_any_secret(level):
    env = gym.make("rlvr/Mastermind-v0")
    [problem] = rlvr_envs.generate("Mastermind", 1, difficulty=level)
    args = problem.verifier["args"]
    for secret in product(args["letters"], repeat=len(args["secret"])):
        other = replace(problem, verifier=problem.verifier | {"args": args | {"secret": "".join(secret)}})
        assert play(env, PLAYERS[problem.env_id], options={"problem": other}) == 1


def test_no_zebra_clue_can_be_left_out():
    for problem in rlvr_envs.generate("Zebra", 15, difficulty=[0, 1, 2]):
        columns, clues = zebra_puzzle(problem.prompt)
        for index in range(len(clues)):
            assert len(zebra_solutions(columns, clues[:index] + clues[index + 1 :])) > 1


@pytest.mark.parametrize("answer_format", ["boxed", "tags", "plain"])
@pytest.mark.parametrize("env_id", SINGLE_TURN + GAMES)
def test_echoing_the_prompt_earns_nothing(env_id, answer_format):
    for problem in rlvr_envs.generate(
        env_id, 12 if env_id in CODE else 45, difficulty=range(3), answer_format=answer_format
    ):
        dense = with_scoring(problem, reward="dense")
        assert rlvr_envs.score(dense, problem.prompt).reward == 0, problem.prompt


@pytest.mark.parametrize(
    "template",
    [
        "I checked all 3 rules, and also rule 2.\n%s",
        "### Final Answer\n%s\n",
        "**Solution:**\n\n%s",
        "Solution: %s",
        "**Answer:** %s",
        "So the result is %s.",
        "Final answer:\n\\[\n%s\n\\]",
        "First try:\n\n1 2\n\nBetter:\n\n```\n%s\n```",
    ],
)
@pytest.mark.parametrize(
    "env_id", sorted({*PUZZLES, *GAMES} - {"rlvr/Instructions-v0"})
)  # There, all of it is the answer.
def test_the_plain_format_finds_an_answer_that_ends_the_reply(env_id, template):
    for problem in rlvr_envs.generate(env_id, 6, difficulty=range(3), answer_format="plain"):
        assert rlvr_envs.score(problem, template % problem.answer), problem.answer
