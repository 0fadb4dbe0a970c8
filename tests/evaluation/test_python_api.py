"""`rlvr_envs.evaluate`: its problems, its settings and its result."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rlvr_envs import ProblemSet, RlvrError, evaluate, generate, save_problems
from tests.generators.math.arithmetic import arithmetic
from tests.helpers import read_lines, tagged
from tests.rollout.model_server import completion, model_server

PROBLEMS = generate("arithmetic", 4, difficulty="0-1", split="test")


def solver(messages):
    return tagged(arithmetic(messages[-1]["content"]))


@pytest.mark.parametrize(
    "chosen",
    [
        lambda: (("arithmetic:0-1",), {"count": np.int64(4)}),
        lambda: ((["arithmetic"],), {"count": 4, "difficulty": range(2)}),
        lambda: ((PROBLEMS,), {}),
        lambda: (([problem.to_row() for problem in PROBLEMS],), {}),
        lambda: (("stored.jsonl",), {}),
        lambda: ((), {"data": Path("stored.jsonl")}),
        lambda: ((ProblemSet("arithmetic:0-1", 4, split="test"),), {}),
    ],
)
def test_every_way_to_name_the_problems_plays_the_same_and_writes_nothing(rlvr, chosen):
    save_problems(PROBLEMS, "stored.jsonl")
    first, settings = chosen()
    result = evaluate(*first, model=solver, **settings)
    assert [episode["id"] for episode in result.episodes] == [problem.id for problem in PROBLEMS]
    assert (result.accuracy, result.out, [path.name for path in Path().iterdir()]) == (1, None, ["stored.jsonl"])


def test_the_figures_of_several_samples():
    answers = iter([True, True, False, False] * 4)
    result = evaluate(PROBLEMS, lambda messages: solver(messages) if next(answers) else "Pass.", samples=4)
    assert (result.accuracy, result.reward, result.majority_vote) == (0.5, 0.5, 1)
    assert result.pass_at_k == pytest.approx({1: 0.5, 2: 5 / 6, 4: 1})
    assert result.interval[0] <= 0.5 <= result.interval[1]
    assert pd.DataFrame(result.episodes).groupby("difficulty").correct.mean().to_dict() == {0: 0.5, 1: 0.5}
    assert list(pd.DataFrame(result.by_level).episodes) == [8, 8]
    assert repr(result).startswith("<EvalResult: <lambda>: accuracy 50.0% (95% interval") and len(repr(result)) < 120


def test_python_and_the_command_write_the_same_folder(rlvr):
    with model_server(lambda body: completion(solver(body["messages"]))) as server:
        rlvr("eval", "arithmetic:0-1", "-n", 4, "-m", "m", "--base-url", server.url, "--top-p", 0.5, "-o", "command")
        result = evaluate("arithmetic:0-1", "m", count=4, base_url=server.url, top_p=0.5, out="python")
    for name in ("results.json", "transcripts.jsonl", "problems.jsonl"):
        assert Path("command", name).read_text() == Path("python", name).read_text()
    assert json.loads(json.dumps(result.to_dict())) == json.loads(Path("python/results.json").read_text())
    assert result.episodes == read_lines("python/transcripts.jsonl")


def test_a_callables_folder_resumes_compares_and_reports(rlvr):
    asked = []

    def model(messages):
        asked.append(messages)
        if len(asked) == 3:
            raise KeyboardInterrupt
        return solver(messages)

    with pytest.raises(KeyboardInterrupt):
        evaluate(PROBLEMS, model, out="a")
    with pytest.raises(RlvrError, match="samples = 1"):
        evaluate(PROBLEMS, model, out="a", resume=True, samples=2)
    assert (evaluate(PROBLEMS, model, out="a", resume=True).accuracy, len(asked)) == (1, 5)
    evaluate(PROBLEMS, lambda messages: "Pass.", out="b")
    assert json.loads(rlvr("compare", "a", "b", "--json").stdout)["overall"]["difference"] == -1
    assert rlvr("report", "a", "b").returncode == 0


def test_a_run_never_writes_over_its_own_data(rlvr):
    save_problems(PROBLEMS, "run/problems.jsonl")
    with pytest.raises(RlvrError, match="would replace"):
        evaluate("run/problems.jsonl", solver, out="run", overwrite=True)


def test_wrappers_change_the_reward_and_not_the_accuracy(rlvr):
    with model_server(lambda body: completion(solver(body["messages"]))) as server:
        command = ("eval", "arithmetic", "-n", 4, "-m", "m", "--base-url", server.url, "--samples", 2, "--json")
        inverted = json.loads(rlvr(*command, "--wrappers", '{"inverted": {}}', "-o", "a").stdout)
        plain = json.loads(rlvr(*command, "-o", "b").stdout)
        assert "wrappers" in rlvr(*command, "-o", "a", "--resume").stderr
    assert inverted["overall"] == plain["overall"] | {"reward": 0}
    assert (plain["overall"]["accuracy"], inverted["settings"]["wrappers"]) == (1, {"inverted": {}})
    assert (
        json.loads(rlvr("score", "a/problems.jsonl", "a/transcripts.jsonl", "--json").stdout)["overall"]["reward"] == 0
    )
    del plain["settings"]["wrappers"]  # As an older release stored it.
    Path("b/results.json").write_text(json.dumps(plain))
    assert "wrappers differs" in rlvr("compare", "a", "b").stderr


def test_a_run_and_a_comparison_tell_of_the_wrappers_that_rows_carry(rlvr):
    notes = []
    helped = generate("arithmetic", 4, difficulty="0-1", split="test", wrappers={"retry": {}})
    evaluate(helped, solver, out="a", on_note=notes.append)
    evaluate(PROBLEMS, solver, out="b", on_note=notes.append)
    assert notes == ["Note: the problems were played under the wrappers that they carry: retry."]
    assert "wrappers differs: {'retry': {}} in A" in rlvr("compare", "a", "b").stderr


def test_the_python_tool_answers_ones_own_questions_and_the_run_still_compares(rlvr):
    def model(messages):
        if len(messages) == 1:
            return "```python\nprint(6 * 7)\n```"
        return "\\boxed{42}" if "42" in messages[-1]["content"] else "No output."

    rows = [{"question": "What is six times seven?", "answer": "42"}]
    assert evaluate(rows, model, wrappers={"python": {}}, samples=2, out="a").accuracy == 1
    assert evaluate(rows, model, out="b").accuracy == 0
    assert json.loads(rlvr("compare", "a", "b", "--json").stdout)["overall"]["difference"] == -1


def test_text_stays_text_in_a_notebook(rlvr):
    def model(messages):
        if messages[0]["content"] == PROBLEMS[0].prompt:
            raise ValueError("<script>alert(1)</script>")
        return solver(messages)

    model.__name__ = "<i>model"
    for name in ("<b>.jsonl", "plain.jsonl"):
        save_problems(PROBLEMS, name)
    html = evaluate(["<b>.jsonl", "plain.jsonl"], model)._repr_html_()
    assert all(f"&lt;{tag}&gt;" in html and f"<{tag}>" not in html for tag in ("script", "i", "b"))


@pytest.mark.parametrize(
    ("first", "model", "settings", "message"),
    [
        ("maze", None, {}, "model must be a name"),
        (None, solver, {}, "name at least one env"),
        ("mase", solver, {}, "did you mean rlvr/Maze-v0"),
        ("maze", solver, {"sample": 2}, "did you mean samples"),
        ("maze", solver, {"samples": 0}, "samples cannot be 0"),
        ("maze", solver, {"temperature": 0.5}, "temperature has no effect"),
        ("maze", solver, {"suite": "quick"}, "fixes the problems"),
        ("maze", solver, {"resume": True}, "--out"),
        ("maze", "absent/model", {"wrappers": {"formt": {}}, "count": 1}, "a wrapper must be one of"),
    ],
)
def test_a_mistake_names_its_cause(first, model, settings, message):
    with pytest.raises(RlvrError, match=message):
        evaluate(first, model, **settings)


def test_a_mix_is_scored_part_by_part_and_resumes(rlvr):
    save_problems(PROBLEMS, "stored.jsonl")
    mixed = ProblemSet(mix={"arithmetic:2": 3, "stored.jsonl": 1}, count=8, purpose="evaluation")
    result = evaluate(mixed, lambda messages: "Pass.", out="run")
    by_file = {row["file"]: row["episodes"] for row in result.to_dict()["by_file"]}
    assert by_file == {"rlvr/Arithmetic-v0:2": 6, "stored.jsonl": 2}
    assert {row["split"] for row in read_lines("run/problems.jsonl")} == {"test"}
    assert evaluate(mixed, lambda messages: "Pass.", out="run", resume=True).episodes == result.episodes
    assert rlvr("compare", "run", "run").returncode == 0


@pytest.mark.parametrize(
    ("problems", "settings", "is_noted"),
    [
        (generate("arithmetic", 2), {}, True),
        (generate("arithmetic", 2), {"split": "train"}, False),
        (ProblemSet("arithmetic", 2), {}, False),
        (ProblemSet("arithmetic", 2, split="train"), {}, False),
    ],
)
def test_train_problems_that_nobody_asked_for_are_pointed_out(problems, settings, is_noted):
    notes = []
    evaluate(problems, solver, on_note=notes.append, **settings)
    assert ["2 of the problems are from the train split" in note for note in notes] == [True] * is_noted


def test_a_setting_for_a_local_model_is_pointed_out_on_a_server():
    notes = []
    with model_server(lambda body: completion("Pass.")) as server:
        evaluate(PROBLEMS, "m", base_url=server.url, max_context=64, retries=0, on_note=notes.append)
    assert notes == ["Note: max_context has no effect when the model is on a server."]
