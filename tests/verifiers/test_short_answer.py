"""Short answers are compared as text: spellings of one answer meet, and different answers never do."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_verifiers import SpecError
from rlvr_verifiers.general.short_answer import ShortAnswer
from tests.helpers import judge, tagged

# Any two spellings on one line are the same answer, whichever is the gold. No two lines are.
SPELLINGS = [
    ["Ann B. Cole", "ann b cole", r"\text{Ann B. Cole}", r"\textbf{Ann~B.~Cole}", "**Ann B. Cole**.", '"Ann B. Cole"'],
    ["Ann Cole", r"\text{Ann}\ \text{Cole}", "_Ann Cole_", r"$\mathrm{Ann\ Cole}$", "“Ann Cole”", "*Ann* Cole"],
    ["Gödel", "Godel", "GÖDEL", r"G\"{o}del", r"\text{G\"odel}", r"G{\"o}del", "Go\u0308del"],
    ["Łódź", "Lodz"],
    ["Straße", "strasse", r"Stra\ss{}e"],
    ["The Beatles", "Beatles", "the beatles!", r"\emph{The Beatles}"],
    ["an apple", "apple", "An Apple."],
    ["J. K. Rowling", "J.K. Rowling", "JK Rowling"],
    ["U.S.A.", "USA"],
    ["O'Neill", "O’Neill", "ONeill"],
    ["Spider-Man", "spider man"],
    ["AT&T", r"AT\&T", "AT&amp;T", "AT and T"],
    ["H2O", "H₂O", "H_2O", r"\text{H}_{2}\text{O}", "H$_2$O"],
    ["\u03b1-helix", r"\alpha-helix", r"$\alpha$ helix"],
    ["1871-1876", "1871–1876", "1871 to 1876", "from 1871 to 1876", "1871--1876", "1871–76", r"1871\text{–}1876"],
    ["1902-1907"],
    ["1871", "in 1871", "$1871$"],
    ["3-1", "3–1", "3 - 1"],
    *([text] for text in ("2-0", "1-3", "31", "3:1", "3/1", "3.1", "6/8", "3/4", "0.75", "10^2", "102", "007", "7 km")),
    ["2", "two", "2.0", "+2"],
    ["2nd", "second", "2^{nd}", r"2^{\text{nd}}"],
    ["21", "twenty-one"],
    ["3.5", "3.50"],
    ["35"],
    ["0.5", ".5"],
    ["1/2", r"\frac{1}{2}", "½"],
    ["5"],
    ["-5", "−5"],
    ["5%", r"5\%", "5 percent"],
    ["-5 °C", r"-5^\circ C", r"−5^{\circ}\text{C}"],
    ["5 °C"],
    ["£5"],
    ["€5"],
    ["7"],
    ["2,500,000", "2500000", "2.5 million", r"2{,}500{,}000", r"\$2.5 million", "2 500 000"],
    ["March 5, 2001", "5 March 2001", "the 5th of March, 2001", "Mar. 5 2001", "2001-03-05", "on March 5th, 2001"],
    ["May 3, 2001", "2001-05-03"],
    ["25 December 1999", "12/25/1999", "25.12.1999"],
    ["03/05/2001"],
    ["March 2001", "Mar 2001", "March, 2001"],
    ["March 5", "5 March"],
    ["2001"],
    *([text] for text in ("C", "C++", "C--x", "A", "A+", "A-", "A*", "The", "The The", "an", "p", "~p", "∞", "+")),
    ["C#", r"C\#", "C♯"],
    ["$", r"\$"],
    *([text] for text in ("!!!", "-", "%", "vitamin A", "vitamin", "A major", "major", "The A-Team", "Team")),
    *([text] for text in ("therapist", "the rapist", "iron (III)", "iron", "Not Fade Away", "Fade Away", "й", "и")),
    *([text] for text in ("To Be or Not to Be", "I Don't Know", "Who Are You?", "कल", "काल", "か", "が", "北京")),
    ["yes", "Yes.", "True", r"\text{Yes}"],
    ["no", "No!", "false"],
]
CAPITAL = ShortAnswer(["New York City", "New York", "NYC"], "Which city is called the Big Apple?")
PASSAGES = "Elm mill: Ida Roth built it in 1871. Its owner was Tom Vale.\n\n"


def boxed(answer):
    return f"So it is \\boxed{{{answer}}}."


@pytest.mark.parametrize("spellings", SPELLINGS, ids=lambda spellings: spellings[0])
def test_spellings_of_one_answer_meet(spellings):
    for gold in spellings:
        for answer in spellings:
            for reply in (boxed(answer), tagged(answer), answer, f"Let me recall.\n\nAnswer: {answer}"):
                assert judge(ShortAnswer([gold]), reply, answer_format="plain"), (gold, reply)


def test_different_answers_never_meet():
    for spellings in SPELLINGS:
        verifier = ShortAnswer(spellings)
        others = [answer for line in SPELLINGS if line is not spellings for answer in line]
        assert [answer for answer in others if verifier.is_right(answer)] == [], spellings


@pytest.mark.parametrize(
    "reply",
    [
        "NYC",
        "New York City (NYC)",
        r"\boxed{NYC}, or New York",
        "<answer>The answer is New York.</answer>",
        "The city called the Big Apple is New York City.",
        "It's New York.",
        "**New York** is called the Big Apple. It got the name in the 1920s.",
        r"\boxed{New York}. Perhaps you knew.",
        "**New York City** is known as the Big Apple. I hope this helps!",
        "New York is called the Big Apple.",
        "It is not Boston.\nThe answer is **New York**, because jazz players called it so.",
        "Explanation: jazz players called it so.\nExact Answer: New York\nConfidence: 90%",
        "The answer is New York. It got the name in the 1920s.",
        "Which city is called the Big Apple?\nNew York",
    ],
)
def test_one_accepted_answer_passes_as_models_write_it(reply):
    assert judge(CAPITAL, reply, answer_format="plain")


@pytest.mark.parametrize(
    "reply",
    [
        "Many think that **New York** is called the Big Apple. But it is Boston.",
        *("York", "New York State", "Boston, New York", "Boston or New York", "New York or Boston", "NYC (or Boston)"),
        *("Boston (New York)", "Boston / New York", "Boston\nNew York", "- Boston\n- New York", "1. Boston\n2. NYC"),
        *("not New York", "It is not New York.", "New York is not the answer.", "Is it New York?", "New York?"),
        *("It is Boston or it is New York.", "It is **Boston** or **New York**.", "Maybe Boston. Or maybe New York."),
        *("I don't know if it is New York.", "I cannot answer this about **New York**.", "Let me check if it is NYC"),
        *(
            "The answer is New York. Wait, that's wrong.",
            "Boston is older than New York.",
            "It could be Boston, or NYC.",
        ),
        *(r"\boxed{Boston} \boxed{New York}", r"\boxed{New York} or Boston", r"It isn't \boxed{New York}."),
    ],
)
def test_guesses_denials_and_longer_texts_fail(reply):
    assert not judge(CAPITAL, reply, answer_format="plain")


@pytest.mark.parametrize("answer_format", ["boxed", "plain"])
@pytest.mark.parametrize(
    ("question", "gold"),
    [
        (f"{PASSAGES}Who owned it?", "Tom Vale"),
        ("Which is older, Rome or Paris?", "Paris"),
        ("Is it so: yes or no", "no"),
    ],
)
def test_the_question_and_its_passages_fail(question, gold, answer_format):
    for copy in (question, question.partition("\n")[0], question.rpartition("\n")[2], question.lower()):
        for reply in (copy, boxed(copy), tagged(copy)):
            assert not judge(ShortAnswer([gold], question), reply, answer_format=answer_format), reply


@pytest.mark.parametrize(
    ("gold", "question", "right", "wrong"),
    [
        ("yes", "Is it in Vale?", ["Yes, it is.", "Yes - both are", "true"], ["Yes and no", "Yes/No", "Yes, or no"]),
        (
            "no",
            "Were both in Vale?",
            ["No, it is not.", "No, no mill was."],
            ["No idea", "No, I don't know", "No, yes"],
        ),
        ("Yes", "Which band recorded Fragile?", ["yes"], ["True", "Yes, it did"]),
        ("3.10", "Which version added match?", ["3.10"], ["3.1"]),
        ("Bruges", "Where is the belfry?", ["in Bruges"], ["near Bruges"]),
        ("Bruges", "Name the film.", ["Bruges"], ["In Bruges"]),
        ("Mercury (planet)", "", ["Mercury", "Mercury (planet)"], ["Mercury (element)", "planet"]),
    ],
)
def test_what_the_question_and_a_gloss_allow(gold, question, right, wrong):
    verifier = ShortAnswer([gold], question)
    assert [answer for answer in right + wrong if judge(verifier, tagged(answer))] == right


@pytest.mark.parametrize("answers", [[], [" "], "Paris"])
def test_answers_must_be_a_list_of_texts(answers):
    with pytest.raises(SpecError):
        judge(ShortAnswer(answers), "")


@given(st.text(min_size=1).filter(str.strip), st.text())
def test_any_gold_accepts_itself_and_judges_any_reply(gold, reply):
    assert ShortAnswer([gold]).check(gold.strip())
    assert judge(ShortAnswer([gold], reply), reply, answer_format="plain").reward in (0, 1)


def test_a_count_may_name_what_the_question_counts():
    verifier = ShortAnswer(["8"], question="How many legs has a spider?")
    assert all(map(verifier.check, ["8 legs", "eight legs", r"8 \text{ legs}"]))
    assert not any(map(verifier.check, ["6 legs", "8 eyes", "8 legs or 6", "8 million"]))
