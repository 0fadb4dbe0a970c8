"""No `sft` row teaches a model to skip the work: thoughts have content, and moves use only what was shown."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import generate, score
from rlvr_envs.core.demonstration import NoDemonstration
from rlvr_envs.core.tool_world import ToolWorld
from rlvr_envs.core.world import World
from rlvr_envs.data.row_layouts import row_in
from rlvr_envs.worlds.games import codebreaking
from rlvr_envs.worlds.games.codebreaking import Clue, fitting_code
from tests.generators.games.mastermind import pegs, secrets_of
from tests.generators.games.minesweeper_game import minesweeper_game
from tests.helpers import AGENTS, ALL, GAMES, SINGLE_TURN, VISION, assert_one_line_error, read_lines

SECRETS = {
    "guessnumber": lambda args, _: range(args["low"], args["high"] + 1),
    "wordle": lambda args, _: args["words"],
    "mastermind": lambda _, prompt: secrets_of(prompt),
}


def transcript(problem):
    return [message["content"] for message in row_in("sft", problem)["messages"]]


def with_args(problem, **changed):
    return replace(problem, verifier=problem.verifier | {"args": problem.verifier["args"] | changed})


def calls_in(messages):
    """Each call's name and arguments, with the thought before it and all that the env had shown by then."""
    for turn in range(1, len(messages), 2):
        thought, _, call = messages[turn].partition("<tool_call>")
        call = json.loads(call.removesuffix("</tool_call>"))
        yield call["name"], call["arguments"], thought, "\n".join(messages[:turn:2])


def assert_the_same_past_gives_the_same_reply(problems):
    reply_after = {}
    for messages in map(transcript, problems):
        for turn in range(1, len(messages), 2):
            assert reply_after.setdefault(tuple(messages[:turn]), messages[turn]) == messages[turn]
    assert len(reply_after) >= 16


@pytest.mark.parametrize("env_id", [env_id for env_id in ALL if env_id not in VISION])
def test_a_transcript_wins_and_repeats_and_no_thought_is_empty(env_id):
    for settings in ({}, {"thinking": True}, *[{"answer_format": "plain"}] * (env_id not in AGENTS)):
        [problem] = generate(env_id, 1, difficulty=1, **settings)
        try:
            messages = transcript(problem)
        except NoDemonstration:
            assert "thinking" in settings and (env_id in SINGLE_TURN or env_id == "rlvr/SokobanGame-v0")
            continue
        assert len(messages) % 2 == 0 and score(problem, messages[1::2])
        for reply in messages[1::2] if "thinking" in settings else ():
            assert len(re.match(r"<think>(.*?)</think>", reply, re.DOTALL)[1].split()) >= 3
        assert settings or messages == transcript(problem)


@pytest.mark.parametrize("name", ["sudoku", "zebra", "program", "slidingpuzzle", "hanoi", "wordsorting", "sokobangame"])
def test_steps_that_are_missing_or_only_spell_out_the_answer_make_no_thought(name):
    with pytest.raises(NoDemonstration, match="no reasoning"):
        transcript(*generate(name, 1, difficulty=0, thinking=True))


@pytest.mark.parametrize("env_id", AGENTS)
def test_an_agent_names_nothing_that_it_was_not_shown(env_id):
    for problem in generate(env_id, 2, difficulty=[3, 7], thinking=True):
        for name, arguments, thought, shown in calls_in(transcript(problem)):
            for made_up in re.findall(r"\b[A-Za-z]+-\d{3,}", f"{thought} {arguments}"):
                assert made_up in shown
            for key in arguments.keys() & {"answer", "query", "name", "item", "address", "city", "origin", "number"}:
                assert str(arguments[key]) in shown
            if name == "read":
                assert f"\n{arguments['document_id']}: " in shown
            if path := arguments.get("path"):
                assert path == "README.md" or path in shown or path.removesuffix(".py").replace("/", ".") in shown
            if name == "edit":
                assert arguments["old"] in re.sub(r"(?m)^\d+ ", "", shown)
                specified = set(re.findall(r"\w+", shown))
                assert set(re.findall(r"\b\d\d+\b|\b[a-z]+_[a-z_]+(?=\()", arguments["new"])) <= specified


def test_search_reads_the_hits_in_order_and_not_just_the_one_that_tells():
    [problem] = generate("search", 1, difficulty=5)
    messages, unread = transcript(problem), []
    for (name, arguments, _, _), result in zip(calls_in(messages), messages[2::2], strict=False):
        if name == "search":
            unread = re.findall(rf"(\d+): .*\b{arguments['query']}\b", result)
        else:
            assert arguments["document_id"] == int(unread.pop(0))
    assert len(messages) // 2 > len(problem.verifier["args"]["plan"]) + 1


def test_a_colour_is_changed_only_after_a_look_at_the_stock():
    changes = 0
    for problem in generate("storeops", 10, difficulty=7):
        names = [name for name, *_ in calls_in(transcript(problem))]
        before = [names[at - 1] for at, name in enumerate(names) if name == "change_colour"]
        assert set(before) <= {"get_stock"}
        changes += len(before)
    assert changes


def test_the_searches_for_a_tour_do_not_depend_on_which_is_cheapest():
    [problem] = generate("travelplan", 1, difficulty=3)
    data, searches, bookings = problem.verifier["args"]["data"], set(), set()
    for city in problem.verifier["args"]["nights"]:
        trips = {
            key: [origin, to, day, 20, 1 if (to, day) == (city, 1) else 100]
            for key, (origin, to, day, _, _) in data["trips"].items()
        }
        calls = list(calls_in(transcript(with_args(problem, data=data | {"trips": trips}, budget=10_000))))
        searches.add(str([arguments for name, arguments, *_ in calls if name.startswith("search")]))
        bookings.add(next(arguments["trip_id"] for name, arguments, *_ in calls if name == "book_trip"))
    assert (len(searches), len(bookings)) == (1, 2)


@pytest.mark.parametrize("name", SECRETS)
def test_a_guess_and_its_thought_follow_from_what_was_seen_whatever_the_secret(name):
    [problem] = generate(name, 1, thinking=True)
    secrets = SECRETS[name](problem.verifier["args"], problem.prompt)
    assert_the_same_past_gives_the_same_reply(with_args(problem, secret=secret) for secret in secrets)


def test_a_walk_in_fog_follows_from_what_was_seen_wherever_the_goal_is():
    [problem] = generate("mazewalk", 1, difficulty=3, fog=True, sight=1, max_turns=500, thinking=True)
    rows = [row.replace("G", ".") for row in problem.verifier["args"]["rows"]]
    cells = {(down, right): symbol for down, row in enumerate(rows) for right, symbol in enumerate(row)}
    [start] = [cell for cell, symbol in cells.items() if symbol == "S"]
    hidden = [
        cell for cell in cells if cells[cell] == "." and max(abs(cell[0] - start[0]), abs(cell[1] - start[1])) > 1
    ]
    assert_the_same_past_gives_the_same_reply(
        with_args(problem, rows=[*rows[:down], f"{rows[down][:right]}G{rows[down][right + 1 :]}", *rows[down + 1 :]])
        for down, right in hidden[::3]
    )


def test_minesweeper_opens_only_cells_that_are_proved_safe():
    for problem in generate("minesweepergame", 5):
        messages = transcript(problem)
        for seen, reply in zip(messages[::2], messages[1::2], strict=True):
            provable = next(minesweeper_game(seen if seen == problem.prompt else f"\n\n{seen}"))
            opened = re.findall(r"(\d+), (\d+)", reply.partition("\\boxed")[2])
            assert opened and set(opened) <= set(re.findall(r"(\d+), ?(\d+)", provable))


@pytest.mark.parametrize("env_id", [env_id for env_id in GAMES if env_id != "rlvr/SokobanGame-v0"])
def test_the_turns_of_every_level_suffice_with_no_help_from_the_oracle(env_id):
    for problem in generate(env_id, 20, difficulty=range(10)):
        assert score(problem, transcript(problem)[1::2])


def test_too_few_turns_are_not_made_up_for_with_the_secret(rlvr):
    result = rlvr("generate", "guessnumber:9", "--knob", "max_turns=2", "--layout", "sft")
    assert_one_line_error(result, "rlvr/GuessNumber-v0", "does not win within the turns", "raise max_turns")


def test_too_long_a_search_is_not_made_up_for_with_the_secret(monkeypatch):
    monkeypatch.setattr(codebreaking, "MAX_STEPS", 3)
    assert fitting_code("ABCDEF", 4, []) is None
    with pytest.raises(NoDemonstration, match="too long"):
        transcript(*generate("mastermind", 1, difficulty=10))


def test_a_world_that_has_only_an_oracle_is_refused(monkeypatch):
    monkeypatch.setattr("rlvr_envs.worlds.games.guessing.WordleWorld.demonstrate", World.demonstrate)
    monkeypatch.setattr("rlvr_envs.worlds.agents.lookups.SearchWorld.demonstrate", ToolWorld.demonstrate)
    for problem in generate(["wordle", "search"], 2):
        with pytest.raises(NoDemonstration, match=r"demonstrate\(\)"):
            transcript(problem)


def test_native_tools_are_refused_before_any_player_looks_for_them_in_the_prompt(rlvr):
    assert_one_line_error(rlvr("generate", "toolchain", "--knob", "tools=native", "--layout", "sft"), 'tools="text"')


THINKING = ("--layout", "sft", "--thinking")


@pytest.mark.parametrize(
    ("envs", "named"),
    [
        (["arithmetic", "sudoku"], "in rlvr/Sudoku-v0 ("),
        (["derivative:0,3"], "in rlvr/Derivative-v0:0 ("),
        (["logic", "zebra"], "in rlvr/Zebra-v0 ("),
        (["grids"], "rlvr/Kakurasu-v0, "),
        (["arithmetic", "--hold-out", "grids", "--held-out", 2, "--train", 2], "rlvr/Kakurasu-v0, "),
    ],
)
def test_an_env_without_reasoning_is_refused_if_it_is_named_or_nothing_else_is_left(rlvr, envs, named):
    assert_one_line_error(rlvr("generate", *envs, *THINKING, "-o", "d"), named, "drop --thinking")
    assert not Path("d").exists()


def test_a_family_leaves_out_what_has_no_reasoning_and_says_so(rlvr, caplog):
    result = rlvr("generate", "math", "--difficulty", "0,2", "-n", 80, *THINKING, "-o", "d")
    said = result.stderr + caplog.text
    assert result.returncode == 0 and "had no demonstration" in said
    assert all(name in said for name in ("rlvr/Cryptarithm-v0,", "rlvr/Derivative-v0:0,"))
    rows, manifest = read_lines("d/train/part-00000.jsonl"), json.loads(Path("d/manifest.json").read_text())
    assert len(rows) == 80 and not any(re.search(r"<think>\s*</think>", row["messages"][1]["content"]) for row in rows)
    assert list(manifest["splits"]["train"]["counts"]["rlvr/Derivative-v0"]) == ["2"]
    assert manifest["splits"]["train"]["left_out"]["no_demonstration"] and "Cryptarithm" not in str(manifest)
    assert rlvr("check", "d", "--rebuild").returncode == 0


def test_an_earlier_dataset_without_reasoning_still_checks_and_says_why_it_cannot_be_rebuilt(rlvr, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("rlvr_envs.episodes.demonstrating._ANSWER_ONLY", set())
        rlvr("generate", "hanoi", "-n", 2, *THINKING, "-o", "d")
    assert rlvr("check", "d").returncode == 0
    assert "the rows cannot be rebuilt" in rlvr("check", "d", "--rebuild").stdout


codes = st.text("ABCDE", min_size=4, max_size=4)


@given(codes, st.lists(codes, max_size=6))
def test_a_code_is_found_that_fits_every_clue(secret, guesses):
    code = fitting_code("ABCDE", 4, [Clue(guess, *pegs(guess, secret)) for guess in guesses])
    assert len(code) == 4 and all(pegs(guess, code) == pegs(guess, secret) for guess in guesses)
