"""Loaded problems are held compactly, and behave as plain ones."""

import copy
import gc
import json
import pickle
import tracemalloc
from dataclasses import asdict, replace

import gymnasium as gym
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlvr_envs import Problem, RlvrError, load_problems, save_problems, score
from rlvr_envs.util.records import Records
from tests.helpers import write_lines

ROWS = {
    "math": lambda n: {"question": f"What is the sum of {n} and {2 * n}?", "answer": 3 * n},
    "short answer": lambda n: {"question": f"Who wrote Ü{n}, 第{n}章?", "answer": [f"Ann Lee{n}", "Lee"]},
    "choice": lambda n: {"question": f"Who wrote No. {n}?", "choices": [f"Ann {n}", "Bo", "Cy"], "answer": n % 3},
}


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
def test_a_loaded_problem_is_like_a_plain_one(tmp_path, row):
    problems = load_problems(map(row, range(300)))
    save_problems(problems, tmp_path / "saved.jsonl")
    assert load_problems(tmp_path / "saved.jsonl") == problems == pickle.loads(pickle.dumps(problems))
    for problem in load_problems(map(row, range(300)))[::70]:
        assert len(pickle.dumps(problem)) < 1000
        plain = Problem(**asdict(problem))
        assert problem == plain == copy.deepcopy(problem) == Problem.from_row(problem.to_row())
        assert (type(problem), repr(problem), hash(problem)) == (Problem, repr(plain), hash(plain))
        assert replace(problem, id="x") == replace(plain, id="x") != problem
        assert not hasattr(problem, "gold")


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
def test_a_row_stays_small_in_an_env_and_while_it_is_saved(tmp_path, row):
    count = 1500
    gym.make("rlvr/Dataset-v0", path=map(row, range(3)))
    tracemalloc.start()
    try:
        problems = gym.make("rlvr/Dataset-v0", path=map(row, range(count))).unwrapped.problems
        save_problems(problems, tmp_path / "saved.jsonl")
        gc.collect()
        # A large block is one of the interpreter's own tables, which may happen to grow meanwhile.
        held = sum(trace.size for trace in tracemalloc.take_snapshot().traces if trace.size < 100_000)
    finally:
        tracemalloc.stop()
    assert held / count < 550


TEXTS = st.text(st.characters() | st.sampled_from("\n\r\u2028\ud800"))
VALUES = st.none() | st.integers() | st.floats(allow_nan=False) | TEXTS | st.dictionaries(TEXTS, st.lists(TEXTS))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(VALUES | st.just("long" * 3000), max_size=12))
def test_records_give_back_what_was_added(values):
    records = Records()
    for value in values:
        records.append(value)
    assert [records[index] for index in range(len(records))] == values


def with_options(columns, answers):
    options = ["Rome", "Paris", "Oslo", "Bern"]
    cells = dict(zip(columns, options, strict=True)) if len(columns) > 1 else {columns[0]: options}
    return [{"question": f"Which city is No. {at}?", **cells, "answer": answer} for at, answer in enumerate(answers)]


def test_positions_of_which_none_is_0_or_the_last_follow_the_columns():
    def letters(columns, answers):
        return "".join(problem.answer for problem in load_problems(with_options(columns, answers)))

    numbered = [f"Option {number}" for number in range(1, 5)]
    assert letters(numbered, [1, 3]) == "AC" and letters(numbered, [0, 3]) == "AD"
    assert letters(["choices"], [1, 3]) == "BD"
    for columns in (["options"], list("ABCD")):
        assert letters(columns, [0, 3]) == letters(columns, [1, 4]) == "AD"
        with pytest.raises(RlvrError, match="from 0 or from 1"):
            letters(columns, [1, 3])


def test_letters_without_options_are_refused():
    rows = with_options(["endings"], "BC")
    with pytest.raises(RlvrError, match="--choices-column"):
        load_problems(rows)
    assert load_problems(rows, choices_column="endings").verifier == "choice"
    assert len(load_problems(rows, verifier="short_answer")) == 2
    mixed = load_problems([ROWS["math"](1), {"question": "Which of the following is prime?", "answer": "C"}])
    assert len(mixed) == 1 and "does not show" in mixed.skipped[0]


@pytest.mark.parametrize("question", ["Which vitamin is ascorbic acid?", "A is at 5 and C at 2. Which is nearer 0?"])
def test_a_letter_may_be_the_answer_itself(question):
    assert load_problems([{"question": question, "answer": "C"}])[0].answer == "C"


def test_each_spec_is_a_plain_dict_of_its_own(tmp_path):
    write_lines(tmp_path / "data.jsonl", [{"question": "What is 1 + 1?", "answer": 2}] * 2)
    first, second = load_problems(tmp_path / "data.jsonl")
    first.verifier["reward"], first.verifier["args"]["gold"] = "dense", "3"
    assert type(second.verifier) is type(second.verifier["args"]) is dict
    assert (second.verifier["reward"], second.verifier["args"]["gold"]) == ("binary", "2")
    assert json.loads(first.to_row()["verifier"])["reward"] == "dense" and score(first, "3")
