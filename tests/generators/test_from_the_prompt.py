"""Prompt and key agree: what a careful reader works out from the text earns full reward."""

import os
import re
from dataclasses import replace
from itertools import islice

import gymnasium as gym
import pytest

import rlvr_envs
from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source
from tests.generators.games.mastermind import mastermind, secrets_of
from tests.generators.logic.zebra import zebra_puzzle, zebra_solutions
from tests.generators.solving import solver_of
from tests.helpers import ALL, CODE, GAMES, PUZZLES, SINGLE_TURN, VISION, one_of_each_kind, tagged
from tests.worlds.agents.helpers import call


def as_the_prompt_asks(prompt, answer):
    if "\\boxed" in prompt:
        return f"\\boxed{{{answer}}}"
    fence = re.search(r"```\w*\n\.\.\.\n```", prompt[-40:])
    return fence[0].replace("...", answer) if fence else tagged(answer)


def answer_once(env, solve, observation):
    if isinstance(observation, str):
        prompt, answer = observation, solve(observation)
    else:
        prompt, answer = observation["text"], solve(**observation)
        assert answer == env.unwrapped.problem.answer, "the picture must be drawn to the pixel"
    return env.step(as_the_prompt_asks(prompt, answer))[1] == 1


def play_a_game(env, solve, prompt):
    moves, observation = solve(prompt), None
    while True:
        observation, reward, terminated, truncated, _ = env.step(as_the_prompt_asks(prompt, moves.send(observation)))
        if terminated or truncated:
            return reward == 1


def use_one_tool_a_turn(env, solve, prompt):
    steps = []

    def use(tool, /, **arguments):
        steps.append(env.step(call(tool, **arguments)))
        return re.search(r"<tool_response>\n(.*)\n</tool_response>", steps[-1][0], re.DOTALL)[1]

    solve(prompt, use)
    return steps[-1][4]["correct"]


@pytest.mark.parametrize("env_id", ALL)
def test_what_the_policy_sees_is_enough(env_id):
    entry, solver = find(env_id), solver_of(env_id)
    wins = use_one_tool_a_turn if entry.has_tools else play_a_game if entry.multi_turn else answer_once
    for settings in solver.settings:
        env = gym.make(env_id, **settings)
        for seed in range(int(os.environ.get("RLVR_TEST_SEEDS", solver.seeds))):
            observation, _ = env.reset(seed=seed)
            assert wins(env, solver.solve, observation), f"{settings}, seed {seed}:\n{env.render()}"


@pytest.mark.parametrize("level", range(5))
def test_mastermind_needs_no_luck_for_any_secret(level):
    env = gym.make("rlvr/Mastermind-v0")
    [problem] = rlvr_envs.generate("Mastermind", 1, difficulty=level)
    args = problem.verifier["args"]
    for secret in secrets_of(problem.prompt):
        other = replace(problem, verifier=problem.verifier | {"args": args | {"secret": secret}})
        assert play_a_game(env, mastermind, env.reset(options={"problem": other})[0])


def test_no_zebra_clue_can_be_left_out():
    for problem in rlvr_envs.generate("Zebra", 15, difficulty=[0, 1, 2]):
        columns, clues = zebra_puzzle(problem.prompt)
        for index in range(len(clues)):
            assert len(zebra_solutions(columns, clues[:index] + clues[index + 1 :])) > 1


ENDINGS = [
    "I checked all 3 rules, and also rule 2.\n%s",
    "### Final Answer\n%s\n",
    "**Solution:**\n\n%s",
    "Solution: %s",
    "**Answer:** %s",
    "So the result is %s.",
    "Final answer:\n\\[\n%s\n\\]",
    "First try:\n\n1 2\n\nBetter:\n\n```\n%s\n```",
]


@pytest.mark.parametrize("env_id", SINGLE_TURN + GAMES)
def test_echoing_the_prompt_earns_nothing(env_id):
    # What the plain format picks out depends on each prompt's wording.
    formats = ("boxed", "tags", "plain") if env_id in one_of_each_kind() else (None, "plain")
    for level in range(3):
        draws = list(islice(Source(find(env_id), level).draws(0, 0), 2 if env_id in CODE + VISION else 5))
        for answer_format in formats:
            source = Source(find(env_id), level, answer_format=answer_format, reward="dense")
            for problem in map(source.finish, draws):
                assert rlvr_envs.score(problem, problem.prompt).reward == 0, problem.prompt


# In Instructions, all of the reply is the answer.
@pytest.mark.parametrize("env_id", sorted({*PUZZLES, *GAMES} - {"rlvr/Instructions-v0"}))
def test_the_plain_format_finds_an_answer_that_ends_the_reply(env_id):
    for problem in rlvr_envs.generate(env_id, 3, difficulty=range(3), answer_format="plain"):
        for ending in ENDINGS:
            assert rlvr_envs.score(problem, ending % problem.answer), ending % problem.answer
