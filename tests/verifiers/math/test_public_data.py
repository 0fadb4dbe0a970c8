from itertools import pairwise, product

from rlvr_verifiers import verify_math
from tests.helpers import read_lines


def test_every_gsm8k_label_is_reproduced(public_data):
    rows = read_lines(public_data / "gsm8k_replies.jsonl")
    assert [row for row in rows if verify_math(row["gold"], row["response"]).correct != row["label"]] == []


def test_math_solutions_match_their_own_answers_and_not_their_neighbours(public_data):
    rows = read_lines(public_data / "math500.jsonl")
    assert [row["answer"] for row in rows if not verify_math(row["answer"], row["solution"])] == []
    assert [row["answer"] for row in rows if not verify_math(row["solution"], f"${row['answer']}$")] == []
    pairs = [(one, other) for one, other in pairwise(rows) if one["answer"] != other["answer"]]
    assert [one["answer"] for one, other in pairs if verify_math(one["answer"], other["solution"])] == []


def test_hardverify(public_data):
    rows = read_lines(public_data / "hardverify.jsonl")
    for form, asked in product(("{}", "\\boxed{{{}}}"), (False, True)):
        replies = [(row, form.format(row["response"]), row["question"] if asked else "") for row in rows]
        found = [(row, verify_math(row["gold"], reply, question=question).correct) for row, reply, question in replies]
        assert sum(row["label"] == correct for row, correct in found) >= 224
        assert [row for row, correct in found if correct and not row["label"] and not row["suspect"]] == []
