import re

import pytest

from rlvr_envs import generate, score
from rlvr_envs.core.problem import with_scoring
from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source
from rlvr_generators.code.operations import OPERATIONS
from rlvr_generators.code.pipeline import Step, apply, source
from rlvr_generators.code.translation import whole_program
from rlvr_generators.rng import Rng
from rlvr_verifiers import Stdio
from rlvr_verifiers.code.behaviour import FunctionInput, UnitTests
from tests.helpers import judge, tagged


@pytest.mark.parametrize("language", ["python", "c", "cpp", "javascript", "rust", "lua"])
def test_every_operation_means_the_same_in_every_language(language):
    given = [9, -50, 33, 4, 4, -7, 21, 48, -19, 0, 2, 45]
    for operations in (OPERATIONS[start::4] for start in range(4)):
        steps = [
            Step(each, tuple(values[len(values) // 2] for values in each.ranges), each.code) for each in operations
        ]
        result = apply(steps, given)
        assert result
        spec = Stdio(
            [f"2\n12 {' '.join(map(str, given))}\n0"], [f"{len(result)} {' '.join(map(str, result))}\n0"], language
        )
        assert (verdict := judge(spec, tagged(whole_program(source(steps), language)))), verdict.feedback
    [problem] = generate("Program", 1, difficulty=9, language=language)
    assert score(problem, tagged(problem.answer)) and f"```{language}" in problem.prompt


def test_steps_that_undo_each_other_are_never_posed():
    task, rng = Source(find("Program"), 1).task, Rng(0)
    numbers = list(range(-50, 50, 7))
    assert all(apply(task.pipeline(rng), numbers) != numbers for _ in range(4_000))


def test_one_function_is_in_one_split_across_tasks_and_languages():
    def splits(name, **knobs):
        draws = Source(find(name), 0, knobs=knobs).draws(0, 0)
        return {str(drawn.draft.identity): drawn.split for drawn, _ in zip(draws, range(150), strict=False)}

    first, *others = splits("Program"), splits("Program", language="lua"), splits("UnitTests"), splits("CodeInduction")
    for other in others:
        shared = first.keys() & other.keys()
        assert len(shared) > 10 and all(first[key] == other[key] for key in shared)


def test_lazy_replies_earn_nothing_even_under_dense_reward():
    def rewards(name, reply):
        problems = generate(name, 12, difficulty=[2, 5])
        return {score(with_scoring(each, reward="dense"), tagged(reply(each))).reward for each in problems}

    def table_of_examples(problem):
        pairs = re.findall(r"^f\((.*)\) == (.*)", problem.prompt, re.MULTILINE)
        return f"f = lambda xs: {dict(pairs)}.get(str(xs), xs)"

    def all_zero(problem):
        outputs = re.findall(r"- output (?:\S+ )?(s\d+)", problem.prompt)
        return (
            problem.answer.partition(";")[0].replace(" reg ", " ") + f"; assign {{{','.join(outputs)}}} = 0; endmodule"
        )

    assert max(rewards("CodeInduction", table_of_examples)) < 0.1
    assert rewards("Program", lambda _: "input()\nfor line in open(0): print(line)") == {0}
    assert rewards("Verilog", all_zero) == {0}
    assert rewards("UnitTests", lambda _: "assert True") == {0}


DOUBLE_BIG = "def f(xs):\n    return [2 * x for x in xs if x > 5]"
MUTANTS = [(1, "    return [2 * x for x in xs if x >= 5]"), (1, "    return [2 // 0]")]


@pytest.mark.parametrize(
    ("code", "reward", "feedback"),
    [
        ("assert f([5, 6]) == [12]", 1, "Correct"),
        ("def test():\n    assert f([\n        5,  # edge\n    ]) == [], 'why'; assert f([]) == []", 1, "Correct"),
        ("assert f([6]) == [12]", 0.5, "1 of 2 faulty"),
        ("assert f([5]) == []\nassert f([6]) == [6]", 0, "Assertion 2 fails"),
        ("assert f([5]) == []\n" * 3, 0, "from 1 to 2"),
        ("# assert f([5]) == []", 0, "from 1 to 2"),
        ("assert f([5, 5, 5, 5]) == []", 0, "at most 3"),
        ("assert f([5, 1000]) == [2000]", 0, "-999 to 999"),
        ("assert f([5]) == [] or True", 0, "must have the form"),
        ("assert '>=' not in inspect.getsource(f)", 0, "must have the form"),
    ],
)
def test_the_rules_of_unit_tests(code, reward, feedback):
    verdict = judge(UnitTests(DOUBLE_BIG, MUTANTS, 2, 3), tagged(code), reward="dense")
    assert verdict.reward == reward and feedback in verdict.feedback


@pytest.mark.parametrize(
    ("answer", "feedback"),
    [
        *[(answer, "Correct") for answer in ("[16]", "16", "xs = [1, 16]", "f([16, -3])", r"\left[16,\ 0\right]")],
        ("[1 6]", "must be a list"),
        ("[8 * 2]", "must be a list"),
        ("[17]", "something else"),
        ("[16, 0, 0]", "at most 2"),
    ],
)
def test_the_rules_of_code_input(answer, feedback):
    assert feedback in judge(FunctionInput(DOUBLE_BIG, [32], 2), tagged(answer)).feedback
