import csv
import gzip
import io
import json
from pathlib import Path

import datasets
import gymnasium as gym
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env

from rlvr_envs import RlvrError, generate, list_envs, load_problems, save_problems, score
from tests.helpers import assert_one_line_error, write_lines

ROWS = [
    {"question": 'Say "eighteen", then; stop.\nCafé', "answer": "9 * 2 = 18\n#### 18"},
    {"question": "Half of 5?", "answer": "2.5"},
    {"question": "Roots of x^2 - 3x + 2?", "answer": "1,2"},
    {"question": "A thousand and one?", "answer": "1001"},
]
CLEAN = load_problems(ROWS)
DATASET = "rlvr/Dataset-v0"


def table(rows=ROWS, delimiter=",", header=None, **format):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **format).writerows([header or rows[0], *(row.values() for row in rows)])
    return text.getvalue()


def loaded(tmp_path, data, name="data.csv", **options):
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return load_problems(tmp_path / name, **options)


def test_rows_keep_their_order_and_score():
    assert [problem.answer for problem in CLEAN] == ["18", "2.5", "1,2", "1001"]
    assert all(problem.prompt.startswith(row["question"]) for problem, row in zip(CLEAN, ROWS, strict=True))
    assert [score(problem, r"\boxed{5/2}").correct for problem in CLEAN] == [False, True, False, False]
    assert score(CLEAN[0], "It is 18.") and not score(load_problems(ROWS, answer_format="boxed")[0], "It is 18.")
    assert not any(score(problem, problem.prompt) for problem in CLEAN)


SAVED = {
    "plain.csv": table(),
    "bom.csv": table().encode("utf-8-sig"),
    "excel.csv": table().encode("cp1252"),
    "unicode.txt": table(delimiter="\t").encode("utf-16"),
    "semicolons.csv": "sep=;\r\n" + table(delimiter=";"),
    "titled.csv": "My questions, v2;;\n\n;;\n" + table(delimiter=";", header=[" Question ", "ANSWER"]) + ";\n\n",
    "quoted.csv": table(quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "joined.csv": table(ROWS[:2]) + "\ufeff" + table(ROWS[2:]),
    "index.csv": pd.DataFrame(ROWS).to_csv(),
    "zipped.tsv.gz": gzip.compress(table(delimiter="\t").encode()),
    "numbers.jsonl": "\r\n\r\n".join(map(json.dumps, ROWS)).replace('"2.5"', "2.5").replace('"1001"', "1001.0"),
    "array.json": json.dumps(ROWS, indent=1),
    "wrapped.json": json.dumps({"version": 1, "data": ROWS}),
    "columns.json": pd.DataFrame(ROWS).to_json(),
    "data.parquet": pd.DataFrame(ROWS).to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them_read_the_same(tmp_path, name):
    assert loaded(tmp_path, SAVED[name], name) == CLEAN


def test_datasets_in_memory_read_the_same():
    assert load_problems(datasets.Dataset.from_list(ROWS)) == load_problems(pd.DataFrame(ROWS)) == CLEAN
    with pytest.raises(RlvrError, match="choose one of 'train'"):
        load_problems(datasets.DatasetDict(train=datasets.Dataset.from_list(ROWS)))


def test_decimal_commas_and_unquoted_tabs(tmp_path):
    def answers(text):
        return [problem.answer for problem in loaded(tmp_path, text)]

    assert answers("question;answer\na;2,5\nb;1.234,125\nc;7 000") == ["2.5", "1234.125", "7000"]
    assert answers("question;answer\na;1,080\nb;7") == ["1,080", "7"]
    assert answers("question;answer\na;0,125\nb;1,080") == ["0.125", "1.080"]
    assert answers("question;answer\na;1,2\nb;3.14") == ["1,2", "3.14"]
    assert answers('question\tanswer\n"Roots?\t1, 2\nHalf of 14"\t7') == ["1, 2", "7"]
    assert answers('question\tanswer\n"Hi" has how many letters?\t2') == ["2"]


@pytest.mark.parametrize("write", ["to_csv", "to_parquet", "to_json"])
def test_our_own_rows_open_from_any_format(tmp_path, write):
    problems = [*generate(["Arithmetic", "Sudoku"], 2), *CLEAN]
    getattr(pd.DataFrame([problem.to_row() for problem in problems]), write)(tmp_path / "data")
    assert load_problems(tmp_path / "data") == problems


@pytest.mark.parametrize(
    "row",
    [
        {"choices": ["Rome", "Paris", "Oslo"], "answer": 1},
        {"options": ["A) Rome", "B) Paris", "C) Oslo"], "answer": "(b)"},
        {"choices": ["Rome", "Paris", "Oslo"], "answer": "Paris"},
        {"choices": {"text": ["Rome", "Paris", "Oslo"], "label": ["1", "2", "3"]}, "answerKey": "2"},
        {"options": {"A": "Rome", "B": "Paris", "C": "Oslo"}, "answer": "B"},
        {"Option 1": "Rome", "Option 2": "Paris", "Option 3": "Oslo", "Correct Answer": "B"},
        {"A": "Rome", "B": "Paris", "C": "Oslo", "D": None, "Answer": "b"},
    ],
)
def test_multiple_choice_layouts(tmp_path, row):
    rows = [{"question": "The capital of France?"} | row]
    [problem] = load_problems(rows)
    assert problem.answer == "B" and "A. Rome\nB. Paris\nC. Oslo\n" in problem.prompt
    assert score(problem, r"\boxed{B}") and not score(problem, r"\boxed{A}")
    assert loaded(tmp_path, table(rows)) == [problem]
    datasets.Dataset.from_list(rows).to_csv(tmp_path / "numpy.csv")
    assert load_problems(tmp_path / "numpy.csv") == [problem]


def test_positions_are_read_in_one_way_for_the_whole_file():
    def letters(options, *answers):
        return [
            problem.answer
            for problem in load_problems([{"question": "?", "choices": options, "answer": a} for a in answers])
        ]

    assert letters(["x", "y", "z"], 1, 3) == ["A", "C"]
    assert letters(["2", "1", "0"], 0, 2) == ["A", "C"]
    with pytest.raises(RlvrError, match="give letters"):
        letters(["2", "1", "0"], "0", "2")


def test_the_layouts_of_math_and_verl(tmp_path):
    [math] = load_problems([{"problem": "?", "solution": r"So $\boxed{\frac12}$.", "level": "Level 4", "id": 7}])
    assert (math.id, math.answer, math.difficulty) == ("7", r"\frac12", 4)
    prompt = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "2+2? End with ####."}]
    verl = pd.DataFrame(
        [{"data_source": "x", "prompt": prompt, "reward_model": {"style": "rule", "ground_truth": "4"}}]
    )
    [problem] = loaded(tmp_path, verl.to_parquet())
    assert problem.prompt == "Be brief.\n\n2+2? End with ####." and score(problem, "#### 4")
    datasets.Dataset.from_pandas(verl).to_csv(tmp_path / "verl.csv")
    assert load_problems(tmp_path / "verl.csv") == [problem]


@pytest.mark.parametrize(
    ("row", "options", "prompt", "answer"),
    [
        ({"Body": "I had 3.", "Question": "How many?", "Answer": 3}, {}, "I had 3.\n\nHow many?", "3"),
        ({"x": "1", "y": "2", "m": {"key": "3"}}, {"question_column": "y,x", "answer_column": "m.key"}, "2\n\n1", "3"),
        ({"problem": "?", "solution": "Check: 7 + 1 = 8.", "expected_answer": "7"}, {}, "?", "7"),
        ({"question": "3 * 1?", "a": 3, "b": 1, "answer": 3}, {}, "3 * 1?\n\nPut", "3"),
        ({"question": "?", "answer": "['15']"}, {}, "?", "15"),
        ({"question": "?", "answer": "[1, 2]"}, {}, "?", "[1, 2]"),
        ({"question": "?", "answer": "\frac{1}{2}"}, {}, "?", r"\frac{1}{2}"),
    ],
)
def test_the_right_cells_are_read(row, options, prompt, answer):
    [problem] = load_problems([row], **options)
    assert problem.prompt.startswith(prompt) and problem.answer == answer


@pytest.mark.parametrize(
    ("verifier", "options", "gold", "right", "wrong"),
    [
        ("text", {"case_sensitive": True}, "NaCl", "NaCl", "nacl"),
        ("number", {"absolute_tolerance": 0.1}, 3.14, "3.1", "3.0"),
        ("list", None, "a, b", "a b", "b a"),
        ("set", None, ["a", "b"], "b a", "a"),
        ("choice", None, "(c)", "C", "D"),
        (None, {"ordered": True}, "1, 2", "1, 2.0", "2, 1"),
    ],
)
def test_columns_and_verifier_can_be_named(verifier, options, gold, right, wrong):
    names = {"question_column": "my task", "answer_column": "Key"}
    [problem] = load_problems([{"My Task": "?", "key": gold}], verifier=verifier, verifier_options=options, **names)
    assert [score(problem, rf"\boxed{{{answer}}}").correct for answer in (right, problem.answer, wrong)] == [1, 1, 0]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", 'question,answer\n"two\nlines",1\nq,\nlast,2', "line 4: the answer is missing"),
        ("a.csv", "title\nquestion,answer\nq,1\nq,\\frac{1}{\nlast,2", "line 4: unreadable gold"),
        ("a.csv", "question,answer\nq,1\nq,02-Jan\nlast,2", "line 3: the answer '02-Jan' is a date"),
        ("a.csv", "problem,solution\nq,1\nq,It holds for all n = 1.\nlast,2", "line 3: the solution marks no"),
        ("a.json", '[{"question":"q","answer":1}, null, {"question":"last","answer":2}]', "line 1: expected a JSON"),
        ("a.csv", "question,answer\nq,1\nq,1,000\nlast,2", "line 3: 3 values for 2 columns"),
        (
            "a.jsonl",
            '{"question":"q","answer":1}\n{"question": "q\n{"question":"last","answer":2}',
            "line 2: not valid",
        ),
        (
            "a.jsonl",
            '{"question":"q","answer":1}\n\n{"answer":1}\n{"question":"last","answer":2}',
            "line 3: the question",
        ),
    ],
)
def test_a_bad_row_is_named_by_its_line_or_skipped_and_counted(tmp_path, caplog, name, text, message):
    with pytest.raises(RlvrError, match=message):
        loaded(tmp_path, text, name)
    problems = loaded(tmp_path, text, name, skip_bad_rows=True)
    assert [problem.answer for problem in problems] == ["1", "2"]
    assert len(problems.skipped) == 1 and message in problems.skipped[0] and "Skipped 1 of 3 rows" in caplog.text


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("x;y\n1;2\n3;4", {}, "columns 'x', 'y'; name them"),
        (table(), {"answer_column": "key"}, "no column 'key'"),
        ('question,answer\n"open,1\nq,2', {"skip_bad_rows": True}, "line 2: a quote is unclosed"),
        ("question,answer,Answer\nq,1,2", {}, "two columns"),
        (table(), {"verifier": "maths"}, "verifier must be one of"),
        (table(), {"verifier_options": {"order": True}, "skip_bad_rows": True}, "'ordered'"),
        ("404: Not Found", {}, "line 1: cannot tell"),
        (b"PK\x03\x04", {}, "save it as CSV"),
        (b"PAR1 and no more", {}, "as Parquet"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_says_why(tmp_path, data, options, message):
    with pytest.raises(RlvrError, match=message):
        loaded(tmp_path, data, **options)


def test_a_file_is_split_only_when_asked_and_a_repeated_question_stays_in_one_split():
    rows = [{"question": form.format(n), "answer": n} for n in range(200) for form in ("What is {}?", "what  is {}?")]
    parts = [load_problems(rows, split=split) for split in ("train", "validation", "test")]
    assert sum(map(len, parts)) == len(load_problems(rows)) == 400 and all(parts)
    assert sum(len({problem.answer for problem in part}) for part in parts) == 200


def test_the_env_plays_the_rows_in_order(tmp_path):
    write_lines(tmp_path / "data.jsonl", ROWS)
    env = gym.make(DATASET, path=tmp_path / "data.jsonl")
    for problem in CLEAN * 2:
        assert env.reset()[0] == problem.prompt
        assert env.step(env.unwrapped.oracle())[1:3] == (1.0, True)
    assert env.reset(seed=2)[1]["problem_id"] == CLEAN[2].id
    check_env(env.unwrapped)
    write_lines(tmp_path / "data.jsonl", ROWS[1:])
    assert gym.make(DATASET, path=tmp_path / "data.jsonl").unwrapped.problems == CLEAN[1:]
    assert DATASET not in list_envs()


def test_the_env_in_a_vector_and_on_stored_games(tmp_path):
    vector = gym.make_vec(DATASET, 3, path=datasets.Dataset.from_list(ROWS))
    vector.reset(seed=0)
    prompts, rewards, *_ = vector.step(vector.call("oracle"))
    assert rewards.tolist() == [1, 1, 1] and list(prompts) == [CLEAN[row].prompt for row in (3, 0, 1)]
    save_problems(generate("MazeWalk", 1), tmp_path / "walk.jsonl")
    env = gym.make(DATASET, path=tmp_path / "walk.jsonl")
    env.reset()
    assert env.step(env.unwrapped.oracle())[1:4] == (0, False, False)
    with pytest.raises(RlvrError, match="path="):
        gym.make(DATASET).reset()
    with pytest.raises(RlvrError, match="answer_column"):
        gym.make(DATASET, path=ROWS, answer="key")


def test_the_score_command_matches_replies_by_order(rlvr):
    Path("data.csv").write_text(table(header=["q", "a"]))
    write_lines("replies.jsonl", [{"reply": text} for text in ("18", "2", "2 and 1", "1,001")])
    words = ("score", "data.csv", "replies.jsonl", "--question-column", "q", "--answer-column", "a", "--json")
    assert json.loads(rlvr(*words).stdout)["overall"]["correct"] == 3
    write_lines("replies.jsonl", [row | {"reply": "18"} for row in reversed(ROWS)])
    assert_one_line_error(rlvr(*words), "not the question of row 1")
    write_lines("replies.jsonl", [{"reply": "18"}])
    assert_one_line_error(rlvr(*words), "1 replies for 4 problems")
    assert_one_line_error(rlvr("generate", "dataset"), "--data")


def test_the_public_files_open_whole(public_data):
    for name, count in (("gsm8k_test", 200), ("gsm8k_train", 1500), ("math500", 250)):
        problems = load_problems(public_data / f"{name}.jsonl")
        assert len(problems) == count and all(score(each, rf"\boxed{{{each.answer}}}") for each in problems)
