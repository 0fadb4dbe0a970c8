"""With every kind of verifier, only an answer that the reply commits to is paid, under each answer format."""

from functools import cache

import pytest

import rlvr_envs
from rlvr_envs.core.problem import spec_of
from rlvr_verifiers import ListOf, Number, SetOf, Text, verify
from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.general.numbers import Labelled
from rlvr_verifiers.rules.games.guess_number import GuessNumberChecker
from rlvr_verifiers.rules.vision.shapes import ShapeGroundingChecker
from tests.helpers import ALL, CODE, PUZZLES, judge, one_of_each_kind, tagged

FORMS = {"boxed": r"\boxed{%s}", "tags": "<answer>%s</answer>", "plain": "%s"}
# In these, R is the right answer and W is a wrong one.
COMMITTED = [
    "{R}",
    "The answer is {R}.",
    "That does not work, so I try again.\n\nFinal answer:\n{R}",
    "I can't be sure, but the answer is {R}",
    "My first idea was {W}. Wait, that's wrong.\n\nThe answer is: {R}",
    "There is no other way, or none that I see. Therefore, the answer is {R}",
]
COMMITTED_IF_MARKED = [
    "{R}\n\nLet me know if you would like to see more steps!",
    "It is not {W}, but {R}.",
    "{R}. Wait, let me double-check. Yes, that is correct.",
    "{R}\n\nI cannot find a better one. Would you like a proof?",
    "So {R}, which is not hard to check.",
    "{R}\n\nAlternatively, one could work backwards from the goal, with the same result.",
    "I get {R}.\n\n**Final answer:** {R}",
    *("It is none other than {R}.", "It can't be anything but {R}", "The entry that is wrong: {R}"),
    *("Could it be {R}? Yes.", "Let's try this:\n\n{R}\n\nAll rules hold.", "Found by testing: {R}"),
    *("{R}\n\nThis is not the only solution.", "{R}\n\nThe other cells cannot be determined."),
    *("{R} (or its reverse)", "{R} or equivalent", "{R}. It could be checked.", "Rounded or not, {R}."),
    *("{R}\n\nWe should remember the order.", "{R}\n\nLet's verify by substitution, which agrees."),
    *("{R}\n\nI'll check any other case you send.", "{R}\n\nTo see why, note that the"),
    *("{R}\n\nThe reverse is also correct.", "{R}\n\nFinal answer: see above."),
    "{R}\n\nIt does not work for other inputs.",
]
DENIED = [
    *("not {R}", "not\n{R}", "The answer is not {R}.", "It isn't {R}", "It cannot be {R}.", "Anything but {R}"),
    *("I don't think the answer is {R}.", "The answer is definitely not:\n{R}", "A wrong answer is {R}."),
    *("{R} is not the answer.", "{R}, but that is not the solution.", "The answer is {R}. Wait, no."),
]
HEDGED = [
    *("{W} or {R}", "{R} or {W}", "Either {W} or {R}.", "The answer is {W}, or maybe {R}."),
    *("It could be {W}. It could also be {R}.", "The answer is {R}. Or perhaps {W}.", "Maybe {W}. Or is it {R}"),
    "The answer is {R}, but it might also be {W}.",
]
REFUSED = ["I cannot solve {R}", "I don't know whether it is {R}", "{R}\nSorry, I can't answer this."]
UNFINISHED = [
    *("Let me try {R}", "Is it {R}?", "Suppose the answer is {R}", "So far I have {R}"),
    *("{R}. Wait, let me reconsider", "Maybe {R}, but", "{R}\nHmm, but now I need to check the"),
]


@cache
def cases():
    """For each env with a written answer: a problem, and another problem's answer that is wrong for it."""
    found = []
    for env_id in ALL:
        problem, *others = rlvr_envs.generate(env_id, 1 if env_id in CODE else 8, difficulty=1)
        verifier = spec_of(problem).verifier
        if isinstance(verifier, TextVerifier) and others and verifier.kind not in ("calls", "changes", "itinerary"):
            found.append((problem, next(each.answer for each in others if not verifier.is_right(each.answer))))
    return found


def paid(templates, answer_format, inside=False, games=True):
    """For each kind and template, the reward. With `inside`, the mark holds the whole reply."""
    form = FORMS[answer_format]
    for problem, wrong in cases():
        if problem.env_id not in one_of_each_kind() or (spec_of(problem).verifier.is_game and not games):
            continue
        spec = problem.verifier | {"answer_format": answer_format, "reward": "dense"}
        for template in templates:
            if inside:
                reply = form % template.format(R=problem.answer, W=wrong)
            else:
                reply = template.format(R=form % problem.answer, W=form % wrong)
            yield problem.env_id, template, verify(spec, reply).reward


@pytest.mark.every_env
def test_nearly_every_env_pays_a_sentence_that_commits_and_no_denial_or_hedge():
    assert len(cases()) > 0.9 * len(PUZZLES)
    for problem, wrong in cases():
        spec = problem.verifier | {"answer_format": "plain", "reward": "dense"}
        replies = [f"The answer is {problem.answer}.", f"not {problem.answer}", f"{wrong} or {problem.answer}"]
        assert [verify(spec, reply).reward for reply in replies] == [1, 0, 0], problem.env_id


@pytest.mark.parametrize("answer_format", FORMS)
def test_a_committed_answer_is_paid(answer_format):
    templates = COMMITTED + (COMMITTED_IF_MARKED if answer_format != "plain" else [])
    assert [each for each in paid(templates, answer_format) if each[2] != 1] == []


@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize("answer_format", FORMS)
def test_denials_hedges_refusals_and_unfinished_thoughts_earn_nothing(answer_format, inside):
    rewards = [*paid(DENIED + HEDGED + REFUSED, answer_format, inside), *paid(UNFINISHED, answer_format, inside, False)]
    assert [each for each in rewards if each[2]] == []


@pytest.mark.every_env
@pytest.mark.parametrize("answer_format", FORMS)
def test_a_copy_of_the_question_earns_nothing_and_spoils_no_answer(answer_format):
    for problem, _ in cases():
        spec = problem.verifier | {"answer_format": answer_format, "reward": "dense"}
        for reply in (problem.prompt, problem.question, FORMS[answer_format] % problem.question):
            assert verify(spec, reply).reward == 0, problem.env_id
        assert verify(spec, f"{problem.prompt} {FORMS['boxed'] % problem.answer}"), problem.env_id


@pytest.mark.parametrize(
    "reply",
    [
        "The number of balls that are not red is 8.",
        "The count of multiples of 3 or 5 is 8.",
        "It is not 7, it is 8.",
        "If we add them, we get 8.",
        "Since x is 3, 8 remain.",
        "Compute the sum: 3 + 5 = 8",
        "That is 480 minutes, or 8 hours.",
        r"So \boxed{8} hours, or 480 minutes.",
        r"So \boxed{8} (or 16/2).",
        r"\boxed{16/2} or \boxed{8}",
        "She has 8 apples. Does that make sense?",
        "I can't do better than 8.",
        r"Interest is \boxed{3}. Adding 5 gives 8. Final answer: 8",
        r"\boxed{7}. Wait, actually the answer is 8.",
        r"\boxed{8}. Wait, let me verify: 3 + 5 = 8. So the answer is correct.",
        "What is 3 + 5?\nIt is 8.",
        r"It is 2! \times 4 = 4 \times 2!=\boxed{8}.",
        r"The lines are parallel if k = \boxed{8}.",
        r"So \boxed{8} statements are wrong.",
        r"We should start with \boxed{8} apples.",
        "Round 3 gives 8.",
        "The last row is: 1, 4, 8\n\n8",
        "\\boxed{7}\n\n\\boxed{8}",
        "As (x - 3)(x - 8) = 0, x = 3 or x = 8.\n\nThe answer is \\boxed{8}.",
        r"One root is 3 and another is \boxed{8}.",
        "He can buy no more than 8.",
        *("We cannot use fewer than 8.", "The number of cells that cannot be determined is 8.", "Points so far: 8"),
        *("Half of 16, or 8.", r"So 2x = 16, or x = \boxed{8}.", r"That is 800 cents, or $\boxed{8}."),
        *(r"So x = -3 (rejected) or x = \boxed{8}.", "$$a = \\boxed{3}$$\n$$b = \\boxed{8}$$"),
        *(r"\boxed{8}. Final answer: 8 dollars for 4 eggs.", r"\boxed{8}. The final answer is rounded to 2 places."),
        *(r"\boxed{\text{Answer:}} \boxed{8}", r"\boxed{8}. If you actually meant the other order, the answer is 7."),
    ],
)
def test_prose_that_only_looks_doubtful_is_paid(reply):
    assert judge(Number(8), reply, answer_format="plain")


@pytest.mark.parametrize(
    "reply",
    [
        *("6, 7, 8", "6\n7\n8", "The answer is one of 6, 7 and 8.", "It is between 7 and 8.", "x = 7 or x = 8"),
        *("7 apples or 8 apples", "8 is wrong.", "8 doesn't work.", "It is more than 8.", "x ≠ 8", "So we have 8 +"),
        *("Tom has 3 pens and 8 cups. How many things has he?", "What is 5 plus 8?", "Find the square of 8."),
        *(r"\boxed{6} \boxed{7} \boxed{8}", r"7 or \boxed{8}", r"\boxed{8} or 7", r"\boxed{8}. Final answer: 7"),
        *("The answer is neither 7 nor 8.", r"\boxed{8} is a wrong answer", r"\boxed{8}. On second thought, it is 9."),
        "I cannot solve problem 8.",
        "Which step is wrong? Answer with its number, or with 8 if none is.",
        "Okay, let me think. Maybe 7. Maybe 8.",
        *(r"Suppose \boxed{8} is the answer.", "It's not 7 but more than 8.", r"\boxed{8} or 7, not sure"),
        *(r"\boxed{8} is wrong for sure.", r"\boxed{8}. Wait, let me check, since the", r"\boxed{8}. But then"),
        *(r"\boxed{8}. That can't be right.", r"\boxed{8}. Sorry, I meant 7.", r"\boxed{8}. Correction: 7"),
        *(r"\boxed{7} / \boxed{8}", r"\boxed{7} vs. \boxed{8}", r"\boxed{8}, though 7 is possible too."),
        *(r"x = \boxed{7}, x = \boxed{8}", r"x = 7 or x = \boxed{8}", r"3 + 4 = 7 or \boxed{8}"),
        *(r"\boxed{8}. The answer cannot be determined.", r"Try \boxed{8}. I don't know if it works."),
        *(r"\boxed{8}. Final answer: not 8 but 7", r"\boxed{8}. Final answer: 8.5", r"\boxed{8}. Final answer: -8"),
    ],
)
def test_a_number_that_is_only_mentioned_is_not_paid(reply):
    assert not judge(Number(8), reply, answer_format="plain")


@pytest.mark.parametrize("form", FORMS.values())
def test_words_around_a_box_may_label_it_but_not_deny_it(form):
    box, edges = ShapeGroundingChecker((333, 323, 424, 414), 0.5), "[333, 323, 424, 414]"
    right = [f'{{"label": "square", "bbox_2d": {edges}}}', f"It is not the circle. The box is {edges}."]
    wrong = [f"not {edges}", f"The square is not in {edges}", f'not {{"bbox_2d": {edges}}}', f"outside {edges}"]
    wrong += [f"{edges} is wrong", "not x1=333, y1=323, x2=424, y2=414"]
    statuses = [judge(box, form % answer, answer_format="plain").status for answer in right + wrong]
    assert statuses == ["correct"] * len(right) + ["wrong"] * len(wrong)


def test_a_wrong_answer_that_is_repeated_is_still_one_answer():
    assert judge(GuessNumberChecker(1, 9, 4, 3), r"\boxed{5}, \boxed{5}. Final answer: **5**").answer == "5"


def test_a_wrong_step_and_a_tried_move_are_answers():
    assert judge(Labelled(4, words=("step", "the")), "Step 4 is wrong.", answer_format="plain")
    assert judge(GuessNumberChecker(1, 9, 4, 3), "Let me try 4", answer_format="plain")
    assert not judge(GuessNumberChecker(1, 4, 4, 3), "It is from 1 to 4. Make one guess a turn.", answer_format="plain")


@pytest.mark.parametrize(
    ("kind", "gold", "question"),
    [
        (Number, 3, "A box has 6 pens.\nThe red ones are half; the others number 3"),
        (Text, "owl", "Repeat the last of these words.\nfox\nowl"),
        (ListOf, [1, 2], "Put these in order, if they are not:\n1, 2"),
        (SetOf, ["a"], r"Name the vowels of 'cat', as in \boxed{a}"),
    ],
)
def test_a_verifier_that_knows_its_question_pays_no_copy(kind, gold, question):
    verifier, answer = kind(gold, question=question), ", ".join(map(str, gold)) if isinstance(gold, list) else gold
    assert judge(kind(gold), question, answer_format="plain")
    assert not judge(verifier, question, answer_format="plain") and not judge(verifier, tagged(question))
    assert judge(verifier, f"{question}\n\nThe answer is {answer}", answer_format="plain")
    assert "question" not in kind(gold).to_args()


def test_the_question_is_paid_if_it_is_the_answer():
    assert judge(Text("level", question="level"), "level", answer_format="plain")
