import json

import pytest

from rlvr_envs import Problem, generate, load_problems, score
from rlvr_envs.episode import with_play
from rlvr_envs.registry import find
from rlvr_envs.source import Source
from tests.helpers import ALL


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
