"""Files in the layouts of public datasets load with no options, or are refused with the reason."""

import json
from collections import Counter
from contextlib import suppress

import datasets
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import Problem, RlvrError, load_problems, save_problems, score
from rlvr_envs.data.instructions import _TULU
from rlvr_envs.data.layout import LAYOUTS as TABLE
from rlvr_envs.data.loading import HEAD_ROWS
from tests.helpers import FIXTURES, read_lines, verl_row

LAYOUTS = FIXTURES / "layouts"
# For each row, the answers that are right and those that are wrong.
SAMPLES = {
    "gpqa.csv": [(["Argon"], ["Oxygen"]), (["90-110"], ["40-60", "-20"]), (["2, 1, 3"], ["1, 2, 3"])],
    "short_answers.csv": [
        (["1871-1876"], ["1902-1907", "-5"]),
        ([r"\text{Ann B. Cole}"], ["Cole B. Nan"]),
        (["3-1"], ["2-0", "2"]),
    ],
    "choice_answer.jsonl": [(["B", "-6"], ["A", "4"]), (["C", "9.0"], ["D", "27"]), (["11"], ["B"])],
    "verl_search_r1.parquet": [(["NYC", "New York"], ["York"]), (["jane austen"], ["Emma"]), (["water"], ["H2O"])],
    "golden_answers.jsonl": [(["NYC"], ["Boston"]), (["Jane Austen"], ["Jane"]), (["dihydrogen monoxide"], ["ice"])],
    "verl_answer_list.parquet": [(["5/2"], ["2"]), ([r"30^\circ"], ["60"]), (["45000000"], ["4.5"])],
    "verl_countdown.parquet": [(["5 + 8 * 3"], ["29"]), (["9 * 2 - 4"], ["9 + 2 + 4"]), (["6 * 7 + 1"], ["42 + 1"])],
    "verl_knights.parquet": [
        (
            ["Tom is a knight, Ida is a knave", "(1) Ida is a knave\n(2) Tom is a knight"],
            ["Ida is a knight, Tom is a knave"],
        ),
        (["Uma: knave, Rex: knight"], ["Uma is a knave"]),
        (["Eve is a knave and Lou is a knight"], ["Eve is a knave and Lou is a knave"]),
    ],
    "hotpotqa.jsonl": [(["Ida Roth"], ["Vale"]), (["1871"], ["1870 + 1"]), (["Yes"], ["no"])],
    "theoremqa.jsonl": [
        (["[3, 2]", "3, 2"], ["[2, 3]", "2, 3", "3"]),
        (["Yes", "True"], ["No"]),
        (["0.125"], ["0.12"]),
    ],
    "agieval.jsonl": [(["B"], ["A"]), (["A", "8"], ["B"]), (["C"], ["7"])],
    "options_in_one_text.jsonl": [(["B", "5"], ["A"]), (["A"], ["7"]), (["C"], ["D"])],
    "nemo_gym_mcqa.jsonl": [(["B", "5"], ["A"]), (["A"], ["7"]), (["C"], ["D"])],
    "input_target.jsonl": [(["7"], ["4"]), (["7.0"], ["2"]), (["12"], ["6"])],
    "verl_damaged_golds.parquet": [([r"45^\circ", "45"], ["90"]), (["[-6, -2]"], ["(-6, -2)"]), (["4"], ["2"])],
}


def wins(problem, *answers):
    return [score(problem, rf"\boxed{{{answer}}}").correct for answer in answers]


def pairs(*rows, **options):
    return load_problems([{"question": question, "answer": answer} for question, answer in rows], **options)


def kinds(problems):
    return [problem.verifier["kind"] for problem in problems]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_pays_right_answers_only(name):
    for problem, (right, wrong) in zip(load_problems(LAYOUTS / name), SAMPLES[name], strict=True):
        assert wins(problem, *right, *wrong) == [True] * len(right) + [False] * len(wrong)
        assert not any(score(problem, reply) for reply in ("", problem.question, problem.prompt))


@pytest.mark.parametrize("name", [*SAMPLES, "tulu_ifeval.jsonl"])
def test_each_sample_reads_the_same_in_every_container(tmp_path, name):
    path = LAYOUTS / name
    expected = load_problems(path)
    readers = {".csv": pd.read_csv, ".parquet": pd.read_parquet, ".jsonl": lambda path: pd.DataFrame(read_lines(path))}
    frame = readers[path.suffix](path)
    if name == "theoremqa.jsonl":  # A column has one type, so the Hub's copy holds texts.
        frame["Answer"] = frame["Answer"].map(json.dumps)
    if name == "input_target.jsonl":  # In a CSV, 7.0 would be a text.
        frame["target"] = frame["target"].astype(int)
    if name == "hotpotqa.jsonl":
        frame["context"] = [{"title": [each[0][0]], "sentences": [each[0][1]]} for each in frame["context"]]
        frame["supporting_facts"] = "-"
    frame.to_parquet(tmp_path / "data.parquet")
    frame.to_json(tmp_path / "data.jsonl", orient="records", lines=True)
    pd.read_parquet(tmp_path / "data.parquet").to_csv(tmp_path / "data.csv")
    save_problems(expected, tmp_path / "data.stored")
    for source in (
        *tmp_path.iterdir(),
        pd.read_parquet(tmp_path / "data.parquet"),
        datasets.Dataset.from_pandas(frame),
    ):
        assert load_problems(source) == expected, source


def test_one_line_tells_the_layout_and_the_verifier(caplog):
    problems = load_problems(LAYOUTS / "theoremqa.jsonl")
    assert (problems.layout, problems.verifier) == ("TheoremQA", "math (2), short_answer (1)")
    [line] = caplog.messages
    assert all(part in line for part in ("3 problems", "theoremqa.jsonl", problems.layout, problems.verifier))


def test_passages_and_tables_come_before_the_question():
    hotpot = load_problems(LAYOUTS / "hotpotqa.jsonl")[0]
    assert hotpot.question == "Elm mill: Ida Roth built it in 1871. It is in Vale.\n\nWho built the mill in Vale?"
    paragraphs = [{"title": "Mill", "paragraph_text": "Ida built it.", "is_supporting": True}]
    row = {"question": "Who?", "answer": "Ida Roth"}
    [musique] = load_problems([row | {"paragraphs": paragraphs, "answer_aliases": ["Ida"]}])
    assert musique.question == "Mill: Ida built it.\n\nWho?" and wins(musique, "Ida") == [True]
    for table in (
        "name | age\nIda | 7",
        [["name", "age"], ["Ida", 7]],
        {"header": ["name", "age"], "rows": [["Ida", 7]]},
    ):
        assert load_problems([row | {"table": table}])[0].question == "name | age\nIda | 7\n\nWho?"


def test_options_that_the_prompt_shows_are_not_shown_twice():
    assert load_problems(LAYOUTS / "nemo_gym_mcqa.jsonl")[0].prompt == "What is 2+3?\nA: 4\nB: 5\nC: 6\nD: 7"


def test_the_right_option_of_gpqa_is_spread_evenly_and_fixed_by_the_row():
    wrong = {f"Incorrect Answer {number}": f"wrong {number}" for number in (1, 2, 3)}
    rows = [{"Question": f"Case {number}?", "Correct Answer": "right"} | wrong for number in range(400)]
    problems = load_problems(rows)
    assert all(f"{problem.answer}. right" in problem.prompt for problem in problems)
    assert min(Counter(problem.answer for problem in problems)[letter] for letter in "ABCD") > 75
    assert load_problems(rows[::-1]) == problems[::-1]


@pytest.mark.parametrize("label", ["AC", "A C", "C, A", ["A", "C"]])
def test_several_letters_are_all_needed(label):
    [problem] = load_problems([{"question": "Which?", "options": ["(A)1", "(B)2", "(C)3"], "label": label}])
    assert wins(problem, "A, C", "A", "ABC") == [True, False, False]


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ("a ) 38 , b ) 27.6 , c ) none of these", "A. 38\nB. 27.6\nC. none of these"),
        ("(A) $P(B)$ (B) $f(A)$", "A. $P(B)$\nB. $f(A)$"),
        ("A) both A) and B) B) neither", "A) both A) and B) B) neither"),
    ],
)
def test_options_in_one_text_are_split_only_where_that_is_clear(options, shown):
    [problem] = load_problems([{"question": "Which?", "options": options, "answer": "b"}])
    assert problem.question == f"Which?\n\n{shown}" and wins(problem, "B", "A") == [True, False]


def test_a_damaged_value_leaves_the_letter():
    [problem] = load_problems([{"question": "Which?\nA. 1 B. 2", "answer": r"2 \cdot", "choice_answer": "B"}])
    assert wins(problem, "B", "1") == [True, False]


def test_the_column_of_answers_tells_texts_from_math():
    sums = [(f"What is {number} + 1?", number + 1) for number in range(8)]
    assert set(kinds(pairs(*sums, ("Who has more, Ann or Bo?", "Ann"), ("Which way?", r"\text{east}")))) == {"math"}
    trivia = pairs(("Who?", "Ann Cole"), ("How many mills?", "12"), ("Gold?", "Au"), ("What is half of 5?", "2.5"))
    assert kinds(trivia) == ["short_answer", "short_answer", "short_answer", "math"]
    assert kinds(pairs(("When was it built?", 1871), ("In what year did it close?", 1902))) == ["short_answer"] * 2
    assert kinds(pairs(("Is it prime?", True), ("The order of the group?", 6))) == ["short_answer", "math"]
    assert kinds(pairs(("Even or odd?", "odd"), ("Find x.", "x = 5"))) == ["short_answer", "math"]
    assert kinds(pairs(("Who?", "Ann"), verifier="math")) == ["math"]
    mixed = [verl_row("Ann", data_source="nq"), verl_row("12", data_source="nq"), verl_row("12", data_source="sums")]
    assert kinds(load_problems(mixed)) == ["short_answer", "short_answer", "math"]


@pytest.mark.parametrize(
    ("question", "answer", "right", "wrong"),
    [
        ("Who made Schindler's List?", ["Spielberg", "the director of Jaws"], ["Spielberg"], ["Scott"]),
        ("What are the mills called?", ["Elm", "Vale mill"], ["Elm", "Vale mill"], ["Oak"]),
        ("Name the two towns' king.", ["Henry Tudor", "Henry"], ["Henry"], ["Tudor Henry Tudor"]),
        ("Find it, to an order of magnitude.", ["0.01", "0.02"], ["0.01", "0.02"], ["0.01, 0.02"]),
        ("Solve 2x = 1.", ["1/2", "0.5"], ["1/2"], ["2"]),
        ("Solve x^2 = 4.", ["2", "-2"], ["-2, 2"], ["2"]),
        ("Solve x^2 = 4.", [2, -2], ["-2, 2"], ["-2"]),
        ("Where do the lines meet?", [1, 200], ["(1, 200)", "[1, 200]"], ["(200, 1)", "1200", "1"]),
        ("Name the primary colours.", ["red", "green", "blue"], ["blue, red, green"], ["red"]),
        ("Sort these: pear, fig.", ["fig", "pear"], ["fig, pear"], ["fig", "pear, fig"]),
        ("Which city?", {"value": "New York", "aliases": ["NYC"]}, ["NYC", "New York"], ["York"]),
        ("Which city?", {"text": ["Rome", "in Rome"], "answer_start": [3, 0]}, ["Rome"], ["3"]),
    ],
)
def test_accepted_answers_are_told_from_one_answer_that_is_a_list(question, answer, right, wrong):
    [problem] = pairs((question, answer))
    assert wins(problem, *right, *wrong) == [True] * len(right) + [False] * len(wrong)


def test_a_list_of_answers_beside_a_label_is_not_taken_for_accepted_ones():
    row = {"question": "Who?", "answers": ["Ann", "Bo"]}
    assert wins(load_problems([row])[0], "Ann", "Bo") == [True, True]
    with pytest.raises(RlvrError, match="cannot tell"):
        load_problems([row | {"correct_index": 1}])


def test_each_of_tulus_functions_has_a_kind():
    truth = {"N": 2.0, "quantifier": None, "word": "fog", "letter": "f", "language": "en", "first_word": "so", "i": 1}
    truth |= dict.fromkeys(("keyword_list", "forbidden_words", "options"), ("fog",))
    truth |= dict.fromkeys(("postscript_marker", "section_splitter", "original_prompt", "end_phrase"), "Part")
    messages = [{"role": "user", "content": "Describe fog."}]
    rows = [{"messages": messages, "ground_truth": json.dumps(truth | {"func_name": name})} for name in _TULU]
    assert len({problem.verifier["args"]["constraints"][0][0] for problem in load_problems(rows)}) == 25
    no_commas, lower_case, twice = load_problems(LAYOUTS / "tulu_ifeval.jsonl")
    assert score(no_commas, "It falls all day.") and not score(no_commas, "Wet, cold.")
    assert score(lower_case, "the snow is white and falls softly") and not score(lower_case, "The snow is white")
    assert [score(twice, "Fog " * count + "on a foggy day").correct for count in (1, 2, 3)] == [False, True, False]


def test_verls_code_and_math_keep_their_order():
    tests = json.dumps({"inputs": ["4\n", "9\n"], "outputs": ["8\n", "18\n"]})
    rows = [
        verl_row("1"),
        verl_row(tests, "Double n."),
        verl_row('{"inputs": [], "outputs": []}'),
        verl_row(""),
        verl_row(tests),
        verl_row("2"),
    ]
    problems = load_problems(rows, skip_bad_rows=True)
    assert kinds(problems) == ["math", "stdio", "stdio", "math"] and len(problems.skipped) == 2
    assert problems[1].question.startswith("Double n.")


def test_a_column_that_only_late_rows_have_is_read():
    rows = [{"question": "What is 1 + 1?", "answer": 2}] * HEAD_ROWS
    late = load_problems([*rows, {"context": "Ida has 3.", "question": "How many?", "answer": 3}])[-1]
    assert late.question == "Ida has 3.\n\nHow many?"


ESSAY = (
    "The mill mattered to the town because it gave work to many people and drew traders from far away to sell there."
)
IMAGE_PART = [{"role": "user", "content": [{"type": "image_url", "image_url": "x"}, {"type": "text", "text": "Why?"}]}]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"prompt": "Advise me.", "rubrics": [{"criterion": "kind", "points": 5}]}, "judge or a rubric"),
        ({"question": "Advise me.", "answer": "See a doctor", "rubric": "Is kind."}, "judge or a rubric"),
        ({"question": "Why did the mill matter?", "answer": ESSAY}, "needs a judge"),
        ({"prompt": "Hi", "chosen": "Hello", "rejected": "Go away"}, "preferred and rejected"),
        ({"problem_statement": "It fails.", "patch": "diff", "FAIL_TO_PASS": "[]"}, "SWE tasks"),
        ({"name": "one", "formal_statement": "theorem one : 1 = 1"}, "proof assistant"),
        ({"problem": "Prove that 7 is prime.", "answer": "proof"}, "asks for a proof"),
        ({"problem": "Let x + 1 = 3. Show that x = 2.", "solution": "We take one from each side."}, "asks for a proof"),
        ({"problem": "Find n.", "answer": "notfound"}, "not found"),
        ({"question": "How many?", "answer": 3, "image_1": "a.png"}, "'image_1' holds an image"),
        ({"question": "How many?", "answer": 3, "table": {"cells": 4}}, "table"),
        (verl_row("3", "<image>How many?"), "stands for an image"),
        (verl_row("3", IMAGE_PART), "holds an image"),
        (
            verl_row({"grid": [1], "target": 3}, data_source="maze"),
            "'maze' is an object with the keys 'grid', 'target'",
        ),
        (verl_row("[{'instruction_id': ['count:vowels'], 'kwargs': [None]}]"), "no row .* IFEval's kinds"),
        (verl_row([[1, 2], [3, 4]]), "list of lists"),
        (verl_row("assert f(1) == 2", ability="code"), "code task"),
        (verl_row("3 * 8", data_source="reasoning_gym"), "its own scorers"),
        (verl_row("") | {"reward_model": {"style": "model", "ground_truth": "Hello"}}, "reward model"),
        ({"responses_create_params": {"input": "Find it.", "tools": [{}]}, "expected_answer": "3"}, "with tools"),
        ({"question": "$x^2$", "answer": "x^2"}, "only copies it"),
        ({"question": r"We found \boxed{12}. What is the area?", "answer": 12}, "only copies it"),
        ({"question": "Which?", "options": ["1", "2", "2"], "answer": "B"}, "same text as the right one"),
    ],
)
def test_what_cannot_be_judged_is_refused_with_the_reason(row, reason):
    with pytest.raises(RlvrError, match=reason):
        load_problems([row])


def test_the_samples_that_cannot_be_judged():
    with pytest.raises(RlvrError, match="'images' holds an image"):
        load_problems(LAYOUTS / "verl_images.parquet")
    with pytest.raises(RlvrError, match="its own scorers"):
        load_problems(LAYOUTS / "reasoning_gym.jsonl", skip_bad_rows=True)
    assert len(load_problems(LAYOUTS / "reasoning_gym.jsonl", verifier="text")) == 3
    for source in ("gsm8k", "my_school"):
        assert load_problems([{"question": "1 + 1?", "answer": 2, "metadata": {"source_dataset": source}}])
    with pytest.raises(RlvrError, match="its own scorers"):
        load_problems([{"question": "?", "answer": 2, "metadata": {"source_dataset": "new_task", "source_index": 0}}])


@pytest.mark.parametrize(
    ("question", "answer", "reply"),
    [
        ("Expand a(b+c).", "ab+ac", "ac+ab"),
        ("What part of a pizza is left after a quarter is eaten?", "3/4", "0.75"),
        ("order of the phoenix release year", ["2003", "2007"], "2007"),
    ],
)
def test_a_row_among_texts_keeps_its_own_kind(question, answer, reply):
    rows = [{"question": "The capital of France?", "answer": "Paris"}, {"question": question, "answer": answer}]
    assert score(load_problems(rows)[1], rf"\boxed{{{reply}}}")


def test_a_row_of_totals_may_hold_a_formula():
    problems = load_problems([{"question": "1 + 1?", "answer": 2}, {"question": "Total", "answer": "=SUM(B2:B2)"}])
    assert len(problems) == 1 and "row of totals" in problems.skipped[0]


def test_an_example_of_the_format_gives_nothing_away():
    question = "Which is least? A. 1 B. 2 C. 3\n\nBox the letter, e.g. \\boxed{A}."
    assert not load_problems([verl_row("A", question), verl_row("B", question)]).skipped


def test_an_object_is_a_text_to_the_text_verifier():
    assert pairs(("Write it as JSON.", '{"a": 1}'), verifier="text")[0].answer == '{"a": 1}'


def test_an_unsound_row_is_left_out_and_counted(caplog):
    rows = [{"question": "1 + 1?", "answer": 2, "image": image} for image in (None, "a.png", "", [], "none")]
    problems = load_problems(rows)
    assert len(problems) == 4 and problems.skipped[0].startswith("row 2: ") and "Skipped 1 of 5 rows" in caplog.text
    with pytest.raises(RlvrError, match="row 2: "):
        load_problems(rows, check_references=True)


NAMES = [
    "question",
    "answer",
    "options",
    "context",
    "table",
    "title",
    "text",
    "role",
    "content",
    "ground_truth",
    "input",
]
NAMES += ["target", "numbers", "label", "func_name", "solution_text_format", "kwargs", "incorrect_answers", "rows"]
TEXTS = st.sampled_from(["", "A", "A) 1 B) 2", "1/2", "Ann", "[1, 2]", "{}", "user", "true", "Solve it.", "$x", "'"])
CELLS = st.recursive(
    TEXTS | st.none() | st.booleans() | st.integers(-1, 3) | st.floats(),
    lambda cells: st.lists(cells, max_size=3) | st.dictionaries(st.sampled_from(NAMES), cells, max_size=3),
    max_leaves=6,
)


@given(st.sampled_from(TABLE), st.data())
def test_any_row_loads_soundly_or_gets_a_message(layout, data):
    needed = [name.partition(".")[0] for name in (*layout.signs, *layout.answer[:2][-1:])]
    row = data.draw(st.dictionaries(st.sampled_from(NAMES), CELLS, max_size=2))
    row |= {name: data.draw(CELLS) for name in needed} | {
        layout.question[0].partition(".")[0]: data.draw(TEXTS | CELLS)
    }
    problems = []
    with suppress(RlvrError):
        problems = load_problems([row])
    for problem in problems:
        assert Problem.from_row(problem.to_row()) == problem and not score(problem, "")
