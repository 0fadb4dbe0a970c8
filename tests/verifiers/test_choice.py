"""A choice is read as models give it, and never from a hedge or a copy of the options."""

import pytest

from rlvr_verifiers import Choice, SpecError, verify_math
from rlvr_verifiers.spec import Spec
from tests.helpers import judge, tagged

OPTIONS = ["weak field", "strong field", "no field", "both fields"]
LISTED = [f"{letter}. {option}" for letter, option in zip("ABCD", OPTIONS, strict=True)]
QUESTION = "Which kind of ligand is cyanide?\n" + "\n".join(LISTED)
VERIFIERS = [Choice("B"), Choice("B", OPTIONS), Choice("B", OPTIONS, question=QUESTION)]

ANSWERS = [
    *("B", "b", "(B)", "[B]", "B.", "B)", "**B**", "'B'", r"\text{B}", r"\textbf{(B)}", r"\mathrm{B}"),
    *("\uff22", "\uff08B\uff09"),
    *("Option B", "option (b)", "Answer: B", "The answer is B", "The correct option is B.", "B, not A", "选B"),
    *("B - strong field", "B – strong field", "B — strong field", "B: strong field", "B. strong field"),
    *("B) Strong field", "(B) strong field", "B (strong field)", "b) strong field", r"\text{B: strong field}"),
    *(r"\textbf{B.}\ \text{strong field}", "**B.** strong field", "B, because it pairs the electrons"),
]
MARKED_REPLIES = [
    r"The gap is \boxed{\Delta = h\nu}, which is large.\n\nAnswer: B".replace(r"\n\n", "\n\n"),
    r"We get \boxed{E = 3}. So the correct answer is **(B)**.",
    r"The spin is \boxed{0}, so option B is correct.",
    r"The answer is (B) \boxed{12}",
    r"A is wrong, and so is C. That leaves \boxed{B}. Option D is incorrect.",
    r"At first \boxed{A} seemed right, but the field is strong: \boxed{B}",
    r"\boxed{B}, so the answer is B.",
    *(r"\boxed{B}. Final answer: strong field", r"\boxed{B}. Actually, it is quite simple.", r"\boxed{B}. Might help!"),
]
PLAIN_REPLIES = [
    "The answer is B.",
    "The answer is (B) strong field.",
    "ANSWER: $B$",
    "**Answer:** B",
    "**Final Answer**\nB",
    '{"answer": "B"}',
    "I would choose B because it pairs the electrons.",
    "A is tempting. However, option B is correct.",
    "B is the correct answer.",
    "Answer: B\n\nA is wrong because the gap is large. C and D make no sense.",
    "The answer is B. A strong field pairs the electrons, which is what the spectrum shows for cyanide here.",
    "B. strong field\n\nCyanide is high in the series.",
    "**B**\n\nCyanide is high in the series.",
    "A. weak field: no.\nB. strong field: yes.\nC. no field: no.\n\nThe best choice is B.",
    "The answer is A. Wait, the gap is large. The answer is B.",
    "所以答案是B。",
    "故选\uff1aB",
    *("So it must be B.", "Answer - B", "Thus, (B).", "It's B."),
    "The answer is **B**. Many people pick A, which is wrong.",
    *("The answer is definitely B.", "So the answer is most likely B.", "The answer is B and not C."),
    *("The answer is B. If it were water, the answer would be A.", "Answer: B\n\nSome may think the answer is A."),
]
NOT_CHOSEN = [
    *("A", "AB", "A, B", "B, C", "A or B", "B or C", "B/C", "A and B", "(A) (B)", "B (or C)", "B, or maybe C", "B?"),
    *("not B", "B is wrong", "B is not correct", "Either A or B", "B. strong field or C. no field", "Both"),
    *("B. strong field C. no field", "B. strong field\nC. no field", "B) strong field, C) no field", "B + C", "B - A"),
    *("B - otherwise C", "B: if not, then C", "B. Or C."),
    *("B. I don't know", "b or c", QUESTION, "\n".join(LISTED), " ".join(LISTED), "\n".join(LISTED[:2])),
]
NOT_COMMITTED = [
    *("The answer is not B.", "The answer is B or C.", "The answer is A or B.", "Answer: B, C", "Is the answer B?"),
    *(
        "The answer is B. Or maybe C.",
        "I don't think the answer is B.",
        "If the answer is B, then",
        "I would not choose B.",
    ),
    *("A is correct. B is correct.", "I cannot tell whether B is correct.", "Answer: B. Wait, let me reconsider"),
    *(
        r"\boxed{A} or \boxed{B}",
        r"\boxed{A}, \boxed{B}",
        r"\boxed{B} or C",
        r"Either A or \boxed{B}",
        r"not \boxed{B}",
    ),
    *(r"\boxed{B}. Wait, the answer is C.", r"\boxed{x}. The answer is not B.", r"\boxed{x}. Answer: B or C"),
    *("The answer is A. Option B is correct only in water.", "Answer: A\nAnswer: B\nAnswer: C\nAnswer: D"),
    *("Neither A nor B is correct.", "The answer is B. No, it's C.", r"\boxed{B} (C is also correct)"),
    "Answer: A\nAnswer: C\nAnswer: B",
    *("If B is correct, then", "It is unclear whether B is correct.", "The answer is hardly B."),
]


@pytest.mark.parametrize("verifier", VERIFIERS)
def test_a_letter_passes_as_models_give_it(verifier):
    marked = [*(rf"So \boxed{{{answer}}}." for answer in ANSWERS), *map(tagged, ANSWERS), *MARKED_REPLIES]
    assert [reply for reply in marked if not judge(verifier, reply)] == []
    plain = [*marked, *ANSWERS, *PLAIN_REPLIES]
    assert [reply for reply in plain if not judge(verifier, reply, answer_format="plain")] == []
    assert [reply for reply in plain if judge(Choice("A", verifier.options), reply, answer_format="plain")] == []


@pytest.mark.parametrize("answer_format", ["boxed", "tags", "plain"])
@pytest.mark.parametrize("verifier", VERIFIERS)
def test_hedges_denials_and_copies_fail(verifier, answer_format):
    replies = [form % answer for answer in NOT_CHOSEN if answer for form in ("%s", r"\boxed{%s}", tagged("%s"))]
    assert [reply for reply in replies + NOT_COMMITTED if judge(verifier, reply, answer_format=answer_format)] == []


@pytest.mark.parametrize("letter", "ABCD")
def test_a_copy_of_the_options_chooses_none(letter):
    for copy in (
        QUESTION,
        " ".join(LISTED),
        QUESTION.replace(".", ")"),
        f"{QUESTION}\nAnswer:",
        "Answer:\n" + "\n".join(LISTED),
        "A B C D",
    ):
        for reply in (copy, tagged(copy)):
            for verifier in (Choice(letter), Choice(letter, OPTIONS), Choice(letter, OPTIONS, question=QUESTION)):
                assert not judge(verifier, reply, answer_format="plain"), reply


@pytest.mark.parametrize(
    ("verifier", "right", "wrong"),
    [
        (
            Choice("B", OPTIONS),
            ["The strong field", "B strong field", "strong field (B)"],
            ["B. no field", "B. strong field or no field"],
        ),
        (
            Choice("ACD", OPTIONS),
            ["ACD", "DCA", "acd", "A, C, D", "A, C and D", "(A)(C)(D)", "A、C、D", r"\{A, C, D\}", "['A', 'C', 'D']"],
            ["A", "AC", "ABCD", "A, C or D", "A/C/D", "not A, C, D", "cad"],
        ),
        (Choice("AC", OPTIONS), ["A. weak field, C. no field", "A) weak field\nC) no field"], ["A. no field, C. x"]),
        (
            Choice("B", value="-6"),
            ["B", "-6", "-6.0", "x = -6", "B. -6", "(B) $-6$", "B: -6", "B -6"],
            ["6", "A. -6", "B. 4", "-6 or 4", "A"],
        ),
        (Choice("C", value=r"\frac{\sqrt{2}}{2}"), [r"1/\sqrt{2}", r"C. \frac{1}{\sqrt2}"], [r"\sqrt{2}", "D"]),
        (Choice("A", ["2", "1", "1/2", "-2"]), ["A", "2", "2.0", "A. 2"], ["1", "-2", "A. 1", "B. 2"]),
        (Choice("C", ["2", "1", "1/2", "-2"]), ["0.5", r"\dfrac{1}{2}"], ["3"]),
        (Choice("A", ["B", "A", "K", "c"]), ["A", "(A) B", "A. B", "a"], ["B", "B. A", "A. K", "c"]),
        (Choice("C", ["B", "A", "K", "c"]), ["C", "K"], ["c"]),
        (Choice("C", ["x", "y", "A and B", "A or B"]), ["C", "A and B", "C. A and B"], ["A", "A or B"]),
        (Choice("A", ["Ann B. Cole", "E. coli", "Co", "CO"]), ["A. Ann B. Cole", "Ann B. Cole"], ["B. Cole"]),
        (Choice("B", ["Ann B. Cole", "E. coli", "Co", "CO"]), ["E. coli", "B. E. coli"], ["E"]),
        (Choice("D", ["Ann B. Cole", "E. coli", "Co", "CO"]), ["CO"], ["Co", "co"]),
        (Choice("A", ["2, 1, 3", "3, 1, 2", "90-110", "140-160"]), ["2,1,3", "A) 2, 1, 3"], ["1, 2, 3", "A) 3, 1, 2"]),
        (Choice("A", ["(x+1)y", "x+1y", "x-y", "xy"]), ["(x + 1) y"], ["x + 1y", "x - y"]),
        (Choice("I", list("123456789")), ["I", "9"], ["I think so", "I don't know"]),
    ],
)
def test_several_letters_values_and_odd_options(verifier, right, wrong):
    for form in (tagged("%s"), "The answer is %s", "%s"):
        passed = [answer for answer in right + wrong if judge(verifier, form % answer, answer_format="plain")]
        assert passed == right, form


@pytest.mark.parametrize("reply", [r"\boxed{D. Cannot be determined}", r"\boxed{D}. There is not enough information."])
def test_an_option_may_say_that_the_answer_is_unknown(reply):
    assert judge(Choice("D"), reply)


def test_boxes_side_by_side_are_several_letters():
    assert judge(Choice("AC"), r"\boxed{A} and \boxed{C}") and not judge(Choice("AC"), r"\boxed{A} or \boxed{C}")


def test_a_letter_may_be_called_wrong_if_the_question_asks_for_that():
    for reply in (r"So \boxed{B} is incorrect.", tagged("B is incorrect")):
        assert judge(Choice("B", question="Which statement is incorrect?"), reply) and not judge(Choice("B"), reply)


def test_math_reads_a_letter_before_a_dash_but_not_a_difference():
    assert verify_math("B", r"\boxed{B - strong field}") and not verify_math("B", r"\boxed{B - x}")


def test_new_fields_are_stored_only_when_set_and_bad_letters_are_refused():
    assert Spec(Choice("B")).to_dict()["args"] == {"letter": "B", "options": []}
    for letter in ("", "AA", "b", "AE"):
        with pytest.raises(SpecError, match="letter"):
            judge(Choice(letter, OPTIONS), "")
