import json

import pytest

from rlvr_envs import Problem, generate, load_problems, score
from rlvr_envs.core.problem import spec_of
from rlvr_envs.core.registry import find
from rlvr_envs.episodes.episode import with_play
from rlvr_envs.sources.source import Source
from tests.helpers import ALL, verl_row


@pytest.mark.parametrize("env_id", ALL)
def test_the_question_is_what_the_task_asked_under_every_format(env_id):
    drawn = next(Source(find(env_id), 0).stream(seed=0))
    for answer_format in ("boxed", "tags", "plain"):
        problem = Source(find(env_id), 0, answer_format=answer_format).finish(drawn)
        for shown in (problem, Problem.from_row(problem.to_row()), with_play(problem, {"tools": "native"})):
            assert shown.question == drawn.draft.question != shown.prompt


@pytest.mark.parametrize(
    "question",
    [
        "You have 3 coins.\n\nPut your coins in 2 jars. In how many ways can you?",
        "A shed holds these.\n\n# Tools\n\n2 saws and a drill. How many tools are there?",
    ],
)
def test_a_users_question_keeps_words_that_look_like_our_instructions(question):
    plain = {"question": question, "answer": "3"}
    verl = {"prompt": [{"role": "user", "content": question}], "reward_model": {"ground_truth": "3"}}
    assert [load_problems([row])[0].question for row in (plain, verl)] == [question, question]


def test_a_math_row_that_was_stored_without_its_question_is_judged_with_it():
    row = load_problems([{"question": "Factor x^2-1.", "answer": "(x-1)(x+1)"}])[0].to_row()
    row["verifier"] = {"kind": "math", "version": 1, "args": {"gold": "(x-1)(x+1)"}, "answer_format": "plain"}
    assert score(row, r"\boxed{(x+1)(x-1)}")
    assert not score(row, r"\boxed{x^2-1}")


def test_an_input_that_is_denied_or_hedged_earns_nothing():
    [problem] = generate("codeinput", 1)
    box = rf"\boxed{{{problem.answer}}}"
    assert score(problem, f"The answer is {box}.")
    assert not any(score(problem, reply) for reply in (f"It is not {box}.", rf"\boxed{{[998]}} or {box}"))


def test_a_stored_row_of_instructions_does_not_pay_its_own_prompt():
    prompt = "Write a few lines about the sea and the people who live beside it. Do not use any commas."
    row = load_problems([{"prompt": prompt, "instruction_id_list": ["punctuation:no_comma"], "kwargs": [{}]}])[
        0
    ].to_row()
    row["verifier"] = json.loads(row["verifier"])
    del row["verifier"]["args"]["question"]
    assert score(row, "The tide comes in and the boats go out.")
    assert not score(row, prompt)


TASK = "Let $x = 3$. What is $2x$?"
SYSTEM = {"role": "system", "content": "You are a patient tutor of 12 pupils."}


@pytest.mark.parametrize(
    "prompt",
    [
        [SYSTEM, {"role": "user", "content": [{"type": "text", "text": TASK}]}],
        TASK + ' Let\'s think step by step and output the final answer after "####".',
        TASK + "\nPlease reason step by step, and put your final answer within \\boxed{}.",
        "Solve the following math problem step by step. The last line of your response should be of the form Answer: "
        f'$Answer (without quotes).\n\n{TASK}\n\nRemember to put your answer on its own line after "Answer:".',
        f"<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>user\n{TASK}<|im_end|>\n<|im_start|>assistant\n<think>",
        f"A conversation between User and Assistant. It thinks first.\nUser: {TASK}\nAssistant: <think>",
    ],
)
def test_the_question_is_the_task_alone(prompt):
    [problem] = load_problems([verl_row("6", prompt)])
    assert problem.question == problem.verifier["args"]["question"] == TASK != problem.prompt


@pytest.mark.parametrize(
    "ending",
    ["Put your answer in \\boxed{}, in lowest terms.", "Return the answer in \\boxed{} modulo 1000.", "Think."],
)
def test_an_instruction_that_bears_on_the_answer_stays_in_the_question(ending):
    assert load_problems([verl_row("6", f"{TASK} {ending}")])[0].question == f"{TASK} {ending}"


def test_a_stored_math_row_without_a_question_is_judged_with_its_own():
    row = load_problems([{"question": r"Factor $x^2 - 1$.", "answer": "(x - 1)(x + 1)"}])[0].to_row()
    spec = json.loads(row["verifier"])
    del spec["args"]["question"]
    problem = Problem.from_row(row | {"verifier": json.dumps(spec)})
    assert spec_of(problem).verifier.question == problem.question == r"Factor $x^2 - 1$."
    assert problem.verifier == spec
