import pytest

from rlvr_verifiers import Choice, verify_math
from tests.helpers import judge


@pytest.mark.parametrize(
    "reply",
    [
        r"First \boxed{3}. Wait, that is wrong, so \boxed{18}",
        r"Part one gives \boxed{3}, and so the total is \boxed{18}.",
        r"$\boxed{18}$" + "\n\n" + r"\[\boxed{18}\]",
        r"\boxed{18} is not a prime, as 2 divides it.",
        r"\boxed{3}. Actually I made a mistake. The answer is 18.",
        "<answer>The answer is 18</answer> or so I found in 3 steps",
        "#### Step 1\nWe have 3.\n#### Step 2\nSo she makes $18.",
        "#### 18\nQuestion 2 is next.",
        "The answer is 18 because 9 * 2 = 18, not 20.",
        "The answer is 18. This answer is correct for 3 reasons.",
        "**Answer:** 18 dollars (see step 2)",
        "FINAL ANSWER: $18$. I hope that is 100% right.",
        "### Final Answer\n\n$$\n18\n$$",
        "Answer: She earns $18 every day.",
        "She makes **$18** in 3 days.",
        "**Step 3:** She makes 9 * 2 = $<<9*2=18>>18 per day.",
        "So we get\n\\[\nx = 18.\n\\]\nHope this helps!",
        r"The area is \(\frac{36}{2}\) square metres.",
        "It costs $3 for one and $18 for six.",
        "The answer is **18**.",
        "**The final answer is 18**",
        "The answer is 18. I hope this answer is clear. Note: the answer is an integer.",
        "Part: \\boxed{3}\nThe number of red or blue balls that did not: \\boxed{18}",
        "He needs at least 18 boxes.",
        "故答案为\uff1a$18$。",
        "<answer>She makes $18 per day.</answer>",
        "The answer is 18<|im_end|>",
        "\\boxed{18}\nA common mistake is to say the answer is 20.",
        "So $m+n = 7+11 = 18$.",
        "18",
    ],
)
def test_the_final_answer_is_found(reply):
    assert verify_math("18", reply), verify_math("18", reply)
    assert not any(verify_math(other, reply) for other in ("3", "2", "-18", "20", "100"))


@pytest.mark.parametrize(
    "reply",
    [
        r"\boxed{17}, \boxed{18}",
        r"\boxed{17} or \boxed{18}",
        r"It could be $\boxed{17}$, or it might well be $\boxed{18}$.",
        "\\boxed{16}\n\\boxed{17}\n\\boxed{18}",
        r"\boxed{18} or 17",
        r"<answer>\boxed{17} \boxed{18}</answer>",
        "<answer>17</answer><answer>18</answer>",
        r"The answer is not $\boxed{18}$.",
        r"It can't be \boxed{18}",
        r"\boxed{18} is wrong.",
        r"\boxed{18}. Wait, I slipped. The answer is 20.",
        r"\boxed{18} and then \boxed{1",
        "The answer is not 18.",
        "The answer isn't 18.",
        "I don't think the answer is 18.",
        "The answer is 17 or 18.",
        "The answer is 18, or maybe 17.",
        "The answer is either 17 or 18.",
        "The answer is one of 16, 17, 18.",
        "#### 17, 18",
        "It is **17** or **18**.",
        "It is more than 18.",
        "It is 18 million.",
        "It is 2^18.",
        r"It is $\sqrt{18}$.",
        "It is 1/18.",
        "It is x + 18.",
        "It is -18.",
        "The answer is 18. Or maybe 17.",
        "It could be 17, or it could be 18.",
        "I don't know if the answer is 18.",
        "<answer>It is 17 or 18.</answer>",
        "The answer is 1**8",
        "So the circle is x² + y² = 18.",
        "The answer is the square root of 18.",
        "It takes 2 hours 18 minutes.",
        "Then **18** million people.",
        "\\boxed{17}. Or perhaps it is \\boxed{18}.",
        "We get 18. But that is not possible.",
        r"<think>\boxed{18}",
        r"<think>The answer is 18.</think>I give up.",
    ],
)
def test_guesses_denials_and_parts_of_formulas_do_not_pay(reply):
    assert not verify_math("18", reply), verify_math("18", reply)


@pytest.mark.parametrize(
    ("gold", "reply"),
    [
        ("1, 2", r"So $x = \boxed{2}$ or $x = \boxed{1}$."),
        ("(1, 2)", r"So $x = \boxed{1}$ and $y = \boxed{2}$."),
        ("1, 2", "The solutions are x = 1 and x = 2."),
        ("1, 2", "Maximum = 2, Minimum = 1"),
        (r"\frac12", r"The chance is $\boxed{\frac12}$ or 50%."),
        ("x^2+1", "So the derivative is x^2 + 1."),
        ("2ab", "So the area is 2ab"),
        ("a+b", "b + a"),
        ("a+b", "So we are left with b + a."),
        ("It is a prism.", "It is a prism."),
        ("-5", "It drops to -5."),
        ("-1/2", "The slope is -1/2."),
        ("1024", "The answer is 2**10"),
        ("B", "So option B is correct."),
        ("yes", "Yes, it is possible."),
        (r"[0, 1)", r"Thus the range is $[0, 1)$."),
        (r"5\text{ cm}", "It is 5 centimetres long."),
        ("even", "As f(-1) = f(1), the function is even."),
        ("B", "The correct option is (B)."),
        ("B", "The answer is B. 12 is the only even one."),
        ("3 x + 2 y = 5", "The line is 2y + 3x = 5."),
    ],
)
def test_other_kinds_of_answer_are_found(gold, reply):
    assert verify_math(gold, reply), verify_math(gold, reply)


@pytest.mark.parametrize(
    "reply", ["It cannot be B.", "It is A or it is B.", "(A) 3\n(B) 4", r"\boxed{(B) \text{ no, } A}"]
)
def test_a_letter_that_is_not_chosen_does_not_pay(reply):
    assert not verify_math("B", reply)


def test_a_marked_answer_can_be_demanded():
    assert verify_math("18", "The answer is 18.", require_marked=True).status == "no_answer"
    assert all(verify_math("18", reply, require_marked=True) for reply in (r"\boxed{18}", "<answer>18</answer>"))
    assert verify_math("18", r"\boxed{18}", thinking=True).status == "no_answer"


@pytest.mark.parametrize(
    ("reply", "right"),
    [
        *(
            (reply, True)
            for reply in ("B", "b", "(B)", "B. Paris", "paris", "The answer is Paris.", r"\boxed{\text{B}}")
        ),
        *((reply, False) for reply in ("A", "Rome", "B. Rome", "A or B", "B, C", "A. Paris", "E", "It is not B.", "")),
    ],
)
def test_a_choice_takes_its_letter_or_its_text(reply, right):
    assert judge(Choice("B", ["Rome", "Paris", "Oslo"]), reply, answer_format="plain").correct == right
