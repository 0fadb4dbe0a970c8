"""Levels for each env, and problems that are generated, stored or mixed."""

import pickle
from collections import Counter
from fractions import Fraction
from itertools import islice
from pathlib import Path

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import Curriculum, ProblemSet, RlvrError, audit, generate, list_envs, load_problems, save_problems
from rlvr_envs.sources.parts import counts_before, turns
from rlvr_envs.sources.selection import select_envs, select_levels
from tests.helpers import write_lines

ROWS = [{"question": f"Say {number}.", "answer": number} for number in range(10)]
SUDOKU, MAZE = "rlvr/Sudoku-v0", "rlvr/Maze-v0"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("own.jsonl", ROWS)


def counts(problems):
    return Counter(f"{problem.env_id[5:-3]}:{problem.difficulty}" for problem in problems)


@pytest.mark.parametrize(
    ("names", "levels"),
    [
        ("sudoku:2-4", {SUDOKU: [2, 3, 4]}),
        (["rlvr/Sudoku-v0:9,1", "maze"], {SUDOKU: [9, 1], MAZE: [0]}),
        (["sudoku", "sudoku:3", "Sudoku:3-4"], {SUDOKU: [3, 4]}),
        ("math:3", {env_id: [3] for env_id in list_envs("math")}),
    ],
)
def test_a_name_carries_levels_and_keeps_them_when_it_is_spelt_out(names, levels):
    assert select_levels(names, [0]) == select_levels(select_envs(names), [0]) == levels


@pytest.mark.parametrize("name", ["sudoku:", "sudoku:4-2", "sudoku:easy", "sudoku:1:2", "sudoku:1,", ":3"])
def test_bad_levels_are_named(name):
    with pytest.raises(RlvrError, match=repr(name)):
        generate(name, 1)


def test_envs_get_even_shares_whatever_their_levels():
    problems = generate(["arithmetic:0-1", "sudoku:3", "maze"], 12, difficulty="1")
    assert counts(problems) == {"Arithmetic:0": 2, "Arithmetic:1": 2, "Sudoku:3": 4, "Maze:1": 4}


def test_an_evaluation_plays_test_problems_of_each_level_unless_the_set_names_a_split():
    evaluated = ProblemSet(ProblemSet(["arithmetic:1-2", "maze:0"]), purpose="evaluation")
    assert counts(evaluated) == {"Arithmetic:1": 20, "Arithmetic:2": 20, "Maze:0": 20}
    assert {problem.split for problem in evaluated} == {"test"}
    assert list(ProblemSet(ProblemSet("maze", 2, split="train"), purpose="evaluation")) == generate("maze", 2)


def test_levels_are_text_a_list_or_a_range():
    forms = ["0-2", "0,1,2", [0, 1, 2], range(3), iter(range(3))]
    assert all(generate("maze", 3, difficulty=form) == generate("maze:0-2", 3) for form in forms)
    with pytest.raises(RlvrError, match="at most 1,000"):
        generate("maze", 1, difficulty=range(10**15))


def test_a_curriculum_keeps_to_the_levels_of_each_env():
    curriculum = Curriculum(["sudoku:3-4", "maze"], difficulty=0, weights=[3, 1])
    assert (curriculum.levels, curriculum.weights) == ({SUDOKU: [3, 4], MAZE: [0]}, {SUDOKU: 0.75, MAZE: 0.25})
    env = gym.make("rlvr/Mixture-v0", envs="sudoku:3-4", curriculum="adaptive")
    assert env.reset(seed=0)[1]["difficulty"] == 3


def test_a_set_of_envs_is_finite_or_endless():
    finite, endless = ProblemSet("maze:0-1", 4, seed=3, thinking=True), ProblemSet("maze:0-1", seed=3, thinking=True)
    assert list(finite) == list(islice(endless, 4)) == generate("maze:0-1", 4, seed=3, thinking=True)
    assert repr(finite) == "<ProblemSet: 4 problems, from rlvr/Maze-v0:0,1, train split>"
    assert list(ProblemSet(endless, 4)) == list(pickle.loads(pickle.dumps(finite))) == finite.problems
    with pytest.raises(RlvrError, match="endless"):
        list(endless)


def test_stored_data_is_a_path_or_rows_and_stays_compact():
    sources = ["own.jsonl", Path("own.jsonl"), ["own.jsonl"], ROWS, iter(ROWS), load_problems(ROWS)]
    assert all(list(ProblemSet(source)) == load_problems(ROWS) for source in sources)
    stored = ProblemSet("own.jsonl", reward="dense")
    assert stored.at(11).answer == "1" and stored.at(11).verifier["reward"] == "dense"
    assert not any("prompt" in vars(row) for row in stored.parts[0].rows)


def test_stored_rows_are_shuffled_by_the_seed():
    first, second = (ProblemSet(ROWS, shuffle=True, seed=seed) for seed in (0, 1))
    assert list(first) == list(map(first.at, range(10))) != list(second)
    assert sorted(int(problem.answer) for problem in first) == list(range(10))


def test_envs_and_their_levels_filter_stored_data():
    save_problems(generate(["maze", "sudoku", "arithmetic"], 9, difficulty="0-2"), "stored.jsonl")
    assert counts(ProblemSet(["maze:0-1", "sudoku"], data="stored.jsonl", difficulty=2)).keys() == {
        "Maze:0",
        "Maze:1",
        "Sudoku:2",
    }


@given(st.lists(st.fractions(Fraction(1, 10), 10, max_denominator=10), min_size=1, max_size=5), st.integers(0, 80))
def test_a_position_alone_fixes_the_turn_and_every_prefix_is_near_the_weights(weights, position):
    taken = Counter(islice(turns(weights), position))
    assert counts_before(position, weights) == [taken[part] for part in range(len(weights))]
    for part, weight in enumerate(weights):
        share = weight / sum(weights)
        assert abs(taken[part] - position * share) <= Fraction(1, 2) + len(weights) * share / 2


@pytest.mark.parametrize(
    "mix",
    [
        {"maze:0-2": 3, Path("own.jsonl"): 1},
        ["maze:0-2=0.3", "own.jsonl=0.1"],
        [{"envs": "maze", "difficulty": range(3), "weight": 3}, {"data": ROWS}],
    ],
)
def test_a_mix_has_exact_shares(mix):
    mixed = ProblemSet(mix=mix, count=12)
    assert counts(mixed) == {"Maze:0": 3, "Maze:1": 3, "Maze:2": 3, "Dataset:0": 3}
    assert [file.problems for file in mixed.files()] == [generate("maze:0-2", 9), load_problems(ROWS)[:3]]
    assert list(mixed) == list(islice(ProblemSet(mix=mix), 12))


def test_a_stored_part_starts_again_or_is_refused_when_it_runs_out():
    mix = ["maze", "own.jsonl"]
    assert ProblemSet(mix=mix).at(2 * 10**15 + 3).answer == "1"
    with pytest.raises(RlvrError, match=r"own\.jsonl has only 10 problems, but its share of 22 is 11"):
        ProblemSet(mix=mix, count=22)


def test_a_mix_for_training_has_no_test_rows():
    train, test = (generate("arithmetic", 2, split=split) for split in ("train", "test"))
    save_problems(test + train, "stored.jsonl")
    assert list(islice(ProblemSet(mix="stored.jsonl"), 4)) == train * 2
    assert list(ProblemSet(mix="stored.jsonl", count=4, purpose="evaluation")) == test + train


def test_parts_that_overlap_repeat_nothing():
    save_problems(generate("maze", 4), "stored.jsonl")
    assert len({problem.id for problem in ProblemSet(mix=["maze", "stored.jsonl"], count=8)}) == 8
    assert len({problem.id for problem in islice(ProblemSet(mix=["sudoku", "sudoku=2"]), 9)}) == 9


def test_a_knob_goes_to_the_parts_that_have_it():
    save_problems(generate("toolchain", 1), "stored.jsonl")
    mix = ["sudoku", {"envs": "maze", "knobs": {"moves": 3}}, "stored.jsonl"]
    sudoku, maze, stored = ProblemSet(mix=mix, count=3, blanks=5, max_turns=2)
    assert [sudoku, maze] == generate("sudoku", 1, blanks=5) + generate("maze", 1, moves=3)
    assert stored.verifier["play"] == {"max_turns": 2}


def test_the_dataset_env_plays_a_finite_set():
    mixed = ProblemSet(mix=["maze", "own.jsonl"], count=4)
    assert gym.make("rlvr/Dataset-v0", path=mixed).unwrapped.problems == list(mixed)
    with pytest.raises(RlvrError, match="endless"):
        gym.make("rlvr/Dataset-v0", path=ProblemSet("maze"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "at least one env"),
        ({"source": ["maze", "own.jsonl"]}, "give them as a mix"),
        ({"source": "missing.jsonl"}, "cannot read missing.jsonl"),
        ({"source": "own.jsonl", "data": ROWS}, "give data once"),
        ({"source": "own.jsonl", "blanks": 3}, "do not go with data"),
        ({"source": "maze", "verifier": "math"}, "needs --data"),
        ({"source": "maze", "mix": ["sudoku"]}, "no others beside it"),
        ({"mix": ["mase=2"]}, "did you mean rlvr/Maze-v0"),
        ({"mix": ["maze=lots"]}, "must end in a weight"),
        ({"mix": ["maze", "sudoku=0"]}, r"mix\[1\]: weight cannot be 0"),
        ({"mix": {"maze": float("nan")}}, "weight cannot be nan"),
        ({"mix": [{"envs": "maze", "wieght": 2}]}, "did you mean weight"),
        ({"mix": [{"weight": 2}]}, "needs envs or data"),
        ({"mix": [{"data": ["own.jsonl", "other.jsonl"]}]}, "a part of its own"),
        ({"mix": [3]}, "a table"),
        ({"mix": ["own.jsonl", "./own.jsonl"]}, "the same rows"),
        ({"mix": ["own.jsonl"], "difficulty": 3}, "give its part a difficulty"),
        ({"mix": ["maze", "own.jsonl"], "blanks": 3}, "no part of the mix has"),
    ],
)
def test_a_bad_choice_names_its_cause(settings, message):
    with pytest.raises(RlvrError, match=message):
        ProblemSet(**settings)


def test_weights_as_the_first_argument_make_a_mix_or_are_refused():
    assert counts(ProblemSet({"sudoku:1": 3, "own.jsonl": 1}, 4)) == {"Sudoku:1": 3, "Dataset:0": 1}
    for takes_no_weights in (lambda envs: generate(envs, 4), Curriculum, audit):
        with pytest.raises(RlvrError, match="weights go in"):
            takes_no_weights({"sudoku": 3, "maze": 1})


def test_a_set_of_names_gives_the_same_problems_in_every_process():
    names = ["arithmetic", "countdown", "maze", "sat", "sudoku", "zebra"]
    assert generate(set(names), 6) == list(ProblemSet(set(names), 6)) == generate(names, 6)


def test_a_finite_set_can_be_indexed():
    first, second = generate("maze", 2)
    assert (ProblemSet("maze", 2)[-1], list(ProblemSet(first))) == (second, [first])
    with pytest.raises(RlvrError, match="endless"):
        ProblemSet("maze")[0]
    with pytest.raises(RlvrError, match="unknown env ''"):
        ProblemSet("")


def test_generate_takes_knobs_as_evaluate_does():
    assert generate("sudoku", 2, knobs={"blanks": 3}) == generate("sudoku", 2, blanks=3) != generate("sudoku", 2)


@pytest.mark.parametrize(("envs", "notes"), [(["arithmetic:1"], 4), (["arithmetic:1", "sudoku"], 0)])
def test_a_difficulty_that_no_env_takes_is_pointed_out(rlvr, caplog, envs, notes):
    generate(envs, 1)
    generate(envs, 1, difficulty=0)
    ProblemSet(envs, difficulty=0)
    audit(envs, difficulty=0, quick=True, checks=["oracle"])
    rlvr("generate", *envs, "-n", 2, "-d", 0)
    assert caplog.text.count("difficulty has no effect") == notes
