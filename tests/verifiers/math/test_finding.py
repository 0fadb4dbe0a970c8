import pytest

from rlvr_verifiers import Choice, verify_math
from rlvr_verifiers.math.calculus import FunctionOfX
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
        r"Each gets \boxed{3}. So the answer is 18.",
        "Each gets $\\boxed{3}$.\n\n**Answer:** She has 18 in all.",
        r"\boxed{18}. The answer is rounded to 2 places.",
        r"\boxed{18}. Final answer: 18 apples.",
        "\\boxed{18}\n\nQuestion: What is 1 + 2?\nAnswer: 3",
        r"\boxed{18}. Wait, let me check: 9 * 2 = 18. Yes.",
        "Since we cannot hire half a bus, we need 18 buses.",
        "So we need to buy 18 boxes. Let me know if that helps!",
        "Calculate the total: 9 * 2 = 18",
        "The most that she could have is 18.",
        "I think it is 18. Would you like to see more?",
        "Maybe 20? No. It is 18.",
        "Since we don't know the tax, the total is $18.",
        "So what is left is 18.",
        "It is 18 that we should multiply by.",
        "Each gets \\boxed{3}.\nA: 18",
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
        r"Each gets \boxed{18}. Final Answer: The final answer is $54$.",
        "\\boxed{18}\n#### 54",
        r"\boxed{18}. The final answer is not 18.",
        r"\boxed{6}. The final answer is 18 or 6.",
        r"\boxed{6}. So maybe the final answer is 18",
        "Sorry, I can't help with question 18.",
        "I am unable to work out exercise 18",
        "I don't know how to get 18.",
        "There is not enough information in line 18.",
        "Perhaps 18.",
        r"I cannot solve \boxed{18}.",
        r"\boxed{18}. I don't know.",
        "Problem 18 is a tricky one.",
        "I won't do number 18.",
        "I cannot confirm that the answer is 18.",
        "So far we have 18, and we still need to add the rest",
        r"\boxed{18}. We conclude that the answer is 40.",
        "It might be 18.",
        "My best guess is 18.",
        "Is it 18?",
        "Could it be 18",
        "So 18?",
        "Maybe the answer is 18.",
        "The answer is 18?",
        "If the answer is 18, then",
        "Let me try 18.",
        "Suppose x = 18.",
        "First we get 18 and then",
        "That gives 18. Now I need to find the rest.",
        "That gives 18. Hmm, let me double-check",
        "That gives 18. Is that right?",
        "The answer is 18. Wait, let me think again",
        "Find the number of ways to split 18.",
        r"Maybe \boxed{18}, but let me",
        r"Is it $\boxed{18}$?",
        r"So \boxed{18}. Wait, that misses a case, so we need to",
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


@pytest.mark.parametrize(
    ("gold", "reply", "right"),
    [
        ("4, 7", "(a) We add, and get \\boxed{4}.\n\n(b) The same way gives \\boxed{7}.", True),
        ("4, 7", r"(a) \boxed{4}. (b) \boxed{7}. In short, (a) is \boxed{4} while (b) is \boxed{7}.", True),
        ("4, 7", "Put it in a box, like this: \\boxed{a, b, ...}\n\\boxed{4, 7}", True),
        ("4, 4", r"The width is \boxed{4} and the height is also \boxed{4}.", True),
        ("1, 2, 3", r"One root is \boxed{1}. The others are \boxed{2} and \boxed{3}.", True),
        ("x = 1, y = 2", r"First $y = \boxed{2}$, which gives us $x = \boxed{1}$.", True),
        ("(1, 2), (3, 4)", r"One point is \boxed{(1, 2)} and the other is \boxed{(3, 4)}.", True),
        ("4, 7", r"The sum is \boxed{11}, so the numbers are \boxed{4, 7}.", True),
        ("4, 7", r"One is \boxed{1}, another is \boxed{4} and the last is \boxed{7}.", False),
        ("4, 7", r"For (a) \boxed{4} or \boxed{5}, and for (b) it is \boxed{7}.", False),
        ("4, 7", r"I got \boxed{4}. Wait, that is wrong: it is \boxed{7}.", False),
        ("4, 7", r"The first is not \boxed{4} and the second is \boxed{7}.", False),
        ("4, 7", r"Part (a) is \boxed{4} and part (b) is \boxed{7}. The final answer is 4, 8.", False),
        ("4", r"\boxed{4} for part (a) and \boxed{7} for part (b).", False),
    ],
)
def test_each_part_may_have_a_box_but_no_guess_may(gold, reply, right):
    assert verify_math(gold, reply).correct == right


@pytest.mark.parametrize(
    ("gold", "reply"),
    [
        (r"\frac13", r"\boxed{\frac13}. So the answer is approximately 0.33."),
        (r"\frac12", r"\boxed{\frac12}. The answer is 50%."),
        ("12", r"\boxed{12}. The answer is (B)."),
        ("B", r"\boxed{B}. The answer is 12."),
        ("B", "We find \\boxed{x = 12}.\nAnswer: B"),
        ("no", r"\boxed{91 = 7 \cdot 13}. So the answer is no."),
        ("(1, 2)", r"\boxed{(1, 2)}. The final answer is x = 1, y = 2."),
    ],
)
def test_a_closing_statement_may_restate_the_box(gold, reply):
    assert verify_math(gold, reply)


@pytest.mark.parametrize(
    ("gold", "box", "remark"),
    [
        ("12", "12", "**Answer:** There are 12 ways to seat the 4 people."),
        ("12", "12", "**Answer:** The maximum is 12, attained at x = 3."),
        ("1200", "1{,}200", "Final answer: She pays $1,200.00 for 3 years."),
        ("2, 3", "2, 3", "Final answer: The width is 2 and the length is 3."),
        ("3/4", r"\frac34", "Answer: The chance is 3 in 4."),
        ("12", "12", "If order mattered, the answer is 24."),
        ("18", "18", "Let's verify our final answer: 18 - 9 = 9, as required."),
        ("18", "18", "The wait is short, but with no queue the answer would be 16."),
    ],
)
def test_other_numbers_in_a_closing_remark_do_not_replace_the_box(gold, box, remark):
    assert verify_math(gold, f"\\boxed{{{box}}}\n\n{remark}")


@pytest.mark.parametrize(
    "closing",
    [
        "Answer: 12 * 3 = 36",
        "Answer: With 12 each, the three have 36.",
        "Final answer: The total for 3 people is 36.",
        "If we triple it, we get 36, so the answer is 36.",
        "If we triple it, the final answer is 36.",
    ],
)
def test_a_closing_answer_that_builds_on_the_box_replaces_it(closing):
    assert [verify_math(gold, f"Each has \\boxed{{12}}.\n{closing}").correct for gold in ("12", "36")] == [False, True]


@pytest.mark.parametrize(
    ("reply", "right"),
    [
        ("So Tom gave up 12 marbles.", True),
        ("So she did not answer 12 questions.", True),
        ("The number of students who did not finish is **12**.", True),
        ("The first hard one is question 12.", True),
        ("The total is 12. Does that make sense?", True),
        ("So we need to add 12 litres.", True),
        ("Can't solve this one with 12.", False),
        ("One cannot determine it from 12.", False),
        ("Next, we need to multiply by 12", False),
        ("Let's subtract 12", False),
        (r"\boxed{12}, or it could be 5.", False),
        (r"\boxed{12}. Final answer: it is not 12 but 13.", False),
        (r"\boxed{12}. Final answer: 12 apples or 13 apples.", False),
    ],
)
def test_only_the_writers_own_doubts_count(reply, right):
    assert verify_math("12", reply).correct == right


def test_several_letters_are_found_in_a_sentence():
    for reply, right in (("The correct options are B and D.", True), ("The correct options are not B and D.", False)):
        assert verify_math("BD", reply, question="Select all that apply.").correct == right


def test_a_box_that_a_closing_answer_replaces_pays_neither_if_a_mark_is_demanded():
    reply = r"The interest is \boxed{40}. The final answer is 940."
    assert not any(verify_math(gold, reply, require_marked=True) for gold in ("40", "940", "40, 940"))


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


@pytest.mark.parametrize(
    ("reply", "right"),
    [
        (r"So \boxed{y' = 2x(3)}.", True),
        (r"It is not \boxed{6x}.", False),
        (r"It is not \boxed{y' = 6x}.", False),
        (r"\boxed{y' = 5x} or \boxed{y' = 6x}", False),
    ],
)
def test_a_function_of_x_must_be_committed_to(reply, right):
    assert judge(FunctionOfX("6x"), reply).correct == right
