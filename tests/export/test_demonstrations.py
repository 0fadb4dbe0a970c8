"""The `sft` transcripts of games with a secret use only what a player sees."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import generate, score
from rlvr_envs.data.row_layouts import row_in
from rlvr_envs.episodes.episode import begin
from rlvr_envs.worlds.games import codebreaking
from rlvr_envs.worlds.games.codebreaking import Clue, fitting_code
from tests.generators.games.mastermind import pegs, secrets_of
from tests.generators.games.minesweeper_game import minesweeper_game

SECRETS = {
    "guessnumber": lambda args, _: range(args["low"], args["high"] + 1),
    "wordle": lambda args, _: args["words"],
    "mastermind": lambda _, prompt: secrets_of(prompt),
}


def transcript(problem):
    return [message["content"] for message in row_in("sft", problem)["messages"]]


@pytest.mark.parametrize("name", SECRETS)
def test_a_guess_follows_from_what_was_seen_whatever_the_secret(name):
    [problem] = generate(name, 1)
    args, guess_after = problem.verifier["args"], {}
    for secret in SECRETS[name](args, problem.prompt):
        messages = transcript(replace(problem, verifier=problem.verifier | {"args": args | {"secret": secret}}))
        for turn in range(1, len(messages), 2):
            assert guess_after.setdefault(tuple(messages[:turn]), messages[turn]) == messages[turn]
    assert len(guess_after) >= 16


def test_minesweeper_opens_only_cells_that_are_proved_safe():
    for problem in generate("minesweepergame", 10):
        messages = transcript(problem)
        for seen, move in zip(messages[::2], messages[1::2], strict=True):
            provable = next(minesweeper_game(seen if seen == problem.prompt else f"\n\n{seen}"))
            assert set(begin(problem).referee.world.rules.read(move[7:-1])) <= set(
                begin(problem).referee.world.rules.read(provable)
            )


@pytest.mark.parametrize("name", [*SECRETS, "minesweepergame"])
def test_the_turns_suffice_with_no_help_from_the_oracle(name):
    for problem in generate(name, 30, difficulty=range(10)):
        episode = begin(problem)
        while episode.verdict is None:
            episode.step(f"\\boxed{{{episode.referee.world.demonstration()}}}")
        assert episode.verdict


@pytest.mark.parametrize("name", [*SECRETS, "minesweepergame"])
def test_too_few_turns_still_end_in_a_win(name):
    for problem in generate(name, 3, difficulty=5, max_turns=2):
        assert score(problem, transcript(problem)[1::2])


def test_too_long_a_search_still_ends_in_a_win(monkeypatch):
    monkeypatch.setattr(codebreaking, "MAX_STEPS", 3)
    [problem] = generate("mastermind", 1, difficulty=10)
    assert fitting_code("ABCDEF", 4, []) is None
    assert score(problem, transcript(problem)[1::2])


codes = st.text("ABCDE", min_size=4, max_size=4)


@given(codes, st.lists(codes, max_size=6))
def test_a_code_is_found_that_fits_every_clue(secret, guesses):
    code = fitting_code("ABCDE", 4, [Clue(guess, *pegs(guess, secret)) for guess in guesses])
    assert len(code) == 4 and all(pegs(guess, code) == pegs(guess, secret) for guess in guesses)
