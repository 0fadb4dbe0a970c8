import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlvr_verifiers import Math, RlvrError, SpecError, verify, verify_math
from rlvr_verifiers.spec import Spec
from tests.helpers import FIXTURES, read_lines
from tests.verifiers.math.test_forms import boxed, table
from tests.verifiers.math.test_properties import PIECES, formulas, soup

CASES = table("questions.txt")
DRESSINGS = ["@", "@ + 0", "(@)", "z = @", r"1 \cdot (@)", "@ + 1 - 1", r"\frac{2(@)}{2}", "(@)^1"]


@pytest.mark.parametrize(("case", "answers"), CASES.items(), ids=range(len(CASES)))
def test_answers_are_judged_by_their_question(case, answers):
    question, gold = case.split(" => ")
    answers = {gold if answer == case else answer: right for answer, right in answers.items()}
    verdicts = {answer: verify_math(gold, boxed(answer), question=question) for answer in answers}
    assert {
        answer: verdict.feedback for answer, verdict in verdicts.items() if verdict.correct != answers[answer]
    } == {}
    assert not verify_math(gold, question, question=question)


@pytest.mark.parametrize("row", read_lines(FIXTURES / "reported_replies.jsonl"), ids=lambda row: row["kind"])
def test_reported_replies(row):
    assert verify_math(row["gold"], row["response"], question=row.get("question", "")).correct == row["label"]


def test_a_box_or_an_answer_in_the_question_is_not_the_replys():
    for question in (
        r"Part one gave $\boxed{4}$. What does part two give?",
        "Bob says the answer is 4. What is 2 + 2?",
    ):
        assert not verify_math("4", question, question=question)
        assert verify_math("4", f"{question}\nIt is 4.", question=question)


def test_the_question_and_the_alternatives_are_stored_only_if_given():
    assert {"question", "alternatives"}.isdisjoint(Math("1").to_args())
    spec = Spec(Math("3/4", question="Reduce 6/8 or 9/6.", alternatives=["3/2"])).to_dict()
    assert [verify(spec, boxed(answer)).correct for answer in ("3/4", "3/2", "6/8", "9/6", "3/4, 3/2")] == [
        *(True, True, False, False, False)
    ]


def test_a_list_of_golds_accepts_each():
    assert all(verify_math(["2.5", 7, True], reply) for reply in (boxed("5/2"), "It is 7.", boxed("yes")))
    assert not verify_math(["2.5", 7], boxed("2.5, 7"))


@pytest.mark.parametrize("options", [{"question": None}, {"question": ["a"]}])
def test_a_question_that_is_no_text_is_named(options):
    with pytest.raises(RlvrError, match="question"):
        verify_math("1", "1", **options)


def test_a_formula_too_large_to_compare_does_not_cost_a_right_answer():
    assert verify_math("1024", boxed("2^{10}"), question="How many subsets has a set, if $9^{9^{9^9}}$ is large?")


requests = st.sampled_from(
    ["Simplify $@$.", "Factor @", "Expand $@$ in the form a+bi.", "Write @ as a decimal, in order.", "For matrices, @?"]
)


@settings(max_examples=300)
@given(requests, st.one_of(soup, formulas), formulas, st.sampled_from(DRESSINGS))
def test_any_question_gives_a_verdict_and_never_fails_the_gold(request, formula, gold, dressing):
    question = request.replace("@", formula)
    try:
        assert verify_math(gold, boxed(f"{gold} \\,"), question=question)
    except SpecError:
        return
    assert verify_math(gold, boxed(dressing.replace("@", gold)), question=question).feedback.isprintable()


@pytest.mark.parametrize("piece", PIECES[::3], ids=ascii)
def test_a_flooded_question_is_read_quickly(piece):
    assert verify_math("1, 2", boxed(r"2 \text{ cm}, 1.0"), question=f"Find it. {piece * 30_000}").status != "limit"


def rows_with_solutions(folder):
    rows = [(row["problem"], row["answer"], row["solution"]) for row in read_lines(folder / "math500.jsonl")]
    for name in ("gsm8k_test", "gsm8k_train"):
        found = read_lines(folder / f"{name}.jsonl")
        rows += [(row["question"], row["answer"].rpartition("#### ")[2], row["answer"]) for row in found]
    return rows


def test_public_solutions_score_and_their_bare_questions_do_not(public_data):
    rows = rows_with_solutions(public_data)
    assert [gold for question, gold, solution in rows if not verify_math(gold, solution, question=question)] == []
    for echo in (str, lambda question: " ".join(question.split()) + " "):
        assert [question for question, gold, _ in rows if verify_math(gold, echo(question), question=question)] == []


def test_no_formula_of_a_public_question_scores_unless_it_is_the_gold(public_data):
    paid = []
    for question, gold, _ in rows_with_solutions(public_data)[:250]:
        for groups in re.findall(r"(?s)\$\$(.+?)\$\$|\\\[(.+?)\\\]|\$(.+?)\$", question):
            formula = "".join(groups).strip().rstrip(".,")
            if formula != gold:
                replies = (boxed(dressing.replace("@", formula)) for dressing in DRESSINGS)
                paid += [reply for reply in replies if verify_math(gold, reply, question=question)]
    assert paid == []
