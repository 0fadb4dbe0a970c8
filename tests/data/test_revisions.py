"""A task is mended between two runs. Everything stored still opens, and whatever joins the two says so."""

import json
from pathlib import Path

import pytest

from rlvr_envs import Problem, ProblemSet, RlvrError, evaluate, generate, load_problems, save_problems, score
from rlvr_generators.math.arithmetic import Arithmetic
from tests.helpers import assert_one_line_error, tagged

OLD = Arithmetic.revision
CHANGE = f"rlvr/Arithmetic-v0 has revision {OLD} "


@pytest.fixture
def mend(monkeypatch):
    def move_the_problems():
        draw = Arithmetic.generate
        monkeypatch.setattr(Arithmetic, "revision", OLD + 1)
        monkeypatch.setattr(Arithmetic, "generate", lambda self, rng: [draw(self, rng), draw(self, rng)][1])

    return move_the_problems


def give_up(messages):
    return "?"


@pytest.mark.parametrize("layout", ["rlvr", "trl", "verl", "openrlhf", "skyrl", "sft"])
def test_rows_and_manifests_keep_their_revision(rlvr, mend, layout):
    mend()
    rlvr("generate", "arithmetic", "-n", 2, "--layout", layout, "--format", "parquet", "-o", "d")
    assert [problem.revision for problem in load_problems("d")] == [OLD + 1] * 2
    assert json.loads(Path("d/manifest.json").read_text())["revisions"] == {"rlvr/Arithmetic-v0": OLD + 1}


@pytest.mark.parametrize(("cell", "revision"), [(None, 1), ("", 1), (float("nan"), 1), ("3", 3), (3.0, 3)])
def test_a_revision_survives_a_table(cell, revision):
    assert Problem.from_row(generate("arithmetic", 1)[0].to_row() | {"revision": cell}).revision == revision


@pytest.mark.parametrize("cell", [0, "two", 1.5])
def test_a_damaged_revision_is_named(cell):
    with pytest.raises(RlvrError, match="revision"):
        Problem.from_row(generate("arithmetic", 1)[0].to_row() | {"revision": cell})


def test_an_old_dataset_checks_but_is_neither_rebuilt_nor_taken_for_a_new_one(rlvr, mend):
    command = ("generate", "arithmetic", "-n", 3, "-o", "d")
    rlvr(*command)
    mend()
    assert rlvr("check", "d").returncode == 0
    rebuilt = rlvr("check", "d", "--rebuild")
    assert rebuilt.returncode == 1 and f"{CHANGE}in this dataset and revision {OLD + 1} now" in rebuilt.stdout
    assert_one_line_error(rlvr(*command), CHANGE, "--overwrite")


def test_compare_names_the_revisions(rlvr, mend):
    evaluate("arithmetic", give_up, count=3, out="a")
    evaluate(["arithmetic", "maze"], give_up, count=4, out="c")
    mend()
    evaluate("arithmetic", give_up, count=3, out="b")
    evaluate(["arithmetic", "maze"], give_up, count=4, out="d")
    assert json.loads(Path("b/results.json").read_text())["revisions"] == {"rlvr/Arithmetic-v0": OLD + 1}
    assert_one_line_error(rlvr("compare", "a", "b"), f"{CHANGE}in A and revision {OLD + 1} in B")
    compared = json.loads(rlvr("compare", "c", "d", "--json").stdout)
    assert compared["overall"]["problems"] == 2 and CHANGE in compared["warnings"][0]


@pytest.mark.parametrize("chosen", [{"envs": "arithmetic"}, {"mix": {"arithmetic": 1, "maze": 1}}], ids=["env", "mix"])
def test_a_resumed_evaluation_keeps_its_problems_and_says_so(tmp_path, mend, chosen):
    evaluate(None, give_up, count=4, out=tmp_path, **chosen)
    before = {path.name: path.read_text() for path in tmp_path.glob("*.json*")}
    mend()
    notes = []
    evaluate(None, give_up, count=4, out=tmp_path, resume=True, on_note=notes.append, **chosen)
    assert any(CHANGE in note for note in notes)
    assert {path.name: path.read_text() for path in tmp_path.glob("*.json*")} == before


def test_a_mix_of_old_rows_and_new_problems_says_so(tmp_path, mend, caplog):
    save_problems(generate("arithmetic", 3), path := tmp_path / "old.jsonl")
    ProblemSet(mix=[str(path), "arithmetic"])
    assert not caplog.text
    mend()
    problems = list(ProblemSet(mix=[str(path), "arithmetic"], count=4))
    assert CHANGE in caplog.text and {problem.revision for problem in problems} == {OLD, OLD + 1}
    assert all(score(problem, tagged(problem.answer)) for problem in problems)


def test_a_file_that_joins_two_revisions_says_so(tmp_path, mend, caplog):
    old = generate("arithmetic", 2)
    mend()
    save_problems(old + generate("arithmetic", 2), path := tmp_path / "joined.jsonl")
    assert len(ProblemSet(path)) == 4 and f"revision {OLD} in some rows of" in caplog.text
