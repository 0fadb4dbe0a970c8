import json
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import generate, load_problems
from rlvr_envs.export.chunks import candidates_in
from rlvr_envs.export.plan import apportion
from tests.helpers import assert_one_line_error, read_lines, write_lines

RECIPE = """
seed = 3
difficulty = "1-2"
order = "easy-to-hard"
rows_per_file = 50

[splits]
train = 120
validation = 8
test = 16

[[mix]]
envs = ["arithmetic", "countdown"]
weight = 3

[[mix]]
envs = "sudoku"
difficulty = [3]
knobs = { blanks = 7 }
"""
SECRET = "a secret that is long enough"


def manifest(folder="d"):
    return json.loads(Path(folder, "manifest.json").read_text())


def counts(folder):
    return Counter((problem.env_id[5:-3], problem.difficulty) for problem in load_problems(folder))


def ids(folder):
    return [problem.id for problem in load_problems(folder)]


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@given(st.integers(0, 10**6), st.lists(st.integers(1, 1000).map(Fraction), min_size=1, max_size=30))
def test_shares_add_up_and_are_within_one_of_their_weights(total, weights):
    shares = apportion(total, weights)
    assert sum(shares) == total
    assert all(abs(share - total * weight / sum(weights)) < 1 for share, weight in zip(shares, weights, strict=True))


def test_a_recipe_gives_exact_counts_by_weight(rlvr):
    Path("r.toml").write_text(RECIPE)
    assert rlvr("generate", "r.toml", "-o", "d").returncode == 0
    halves = {(name, level): 24 - level for name in ("Arithmetic", "Countdown") for level in (1, 2)}
    assert counts("d/train") == halves | {("Sudoku", 3): 30}
    assert [len(read_lines(path)) for path in sorted(Path("d/train").iterdir())] == [50, 50, 20]
    train = load_problems("d/train")
    assert [problem.difficulty for problem in train] == sorted(problem.difficulty for problem in train)
    assert train[-1].prompt.split("\n\n")[1].count("_") == 7
    assert len({*ids("d/train"), *ids("d/validation"), *ids("d/test")}) == 144
    assert manifest()["canary"] in Path("d/README.md").read_text()
    assert rlvr("check", "d", "--rebuild").returncode == 0

    rlvr("generate", "--recipe", "d/manifest.json", "-o", "again")
    assert files_of("again") == files_of("d")
    rlvr("generate", "r.toml", "-o", "mixed", "--order", "mixed", "--test", 0)
    assert sorted(ids("mixed/train")) == sorted(ids("d/train")) and not Path("mixed/test").exists()
    assert sum(problem.difficulty == 3 for problem in load_problems("mixed/train")[:40]) == 10


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recipe_may_be_saved_on_windows(rlvr, encoding):
    Path("a.toml").write_text(RECIPE)
    Path("b.toml").write_text(RECIPE, encoding=encoding, newline="\r\n")
    first, second = (rlvr("generate", name, "-n", 9).stdout for name in ("a.toml", "b.toml"))
    assert first == second and first.count("\n") == 9


def test_even_weights_give_the_rows_of_the_python_function(rlvr):
    rlvr("generate", "arithmetic", "maze", "-d", "0-2", "--train", 701, "--test", 100, "--seed", 5, "-o", "d")
    for split, count in (("train", 701), ("test", 100)):
        expected = generate(["arithmetic", "maze"], count, difficulty=range(3), split=split, seed=5)
        assert load_problems(f"d/{split}") == load_problems("d", split=split) == expected
    assert manifest()["splits"]["train"]["left_out"]["repeated"] > 0


def test_a_level_that_runs_out_is_named_or_made_up_for(rlvr):
    command = ("generate", "arithmetic", "orderstatistic", "-d", "0,3", "--test", 1200, "-o", "d")
    assert_one_line_error(rlvr(*command), "rlvr/Arithmetic-v0 (difficulty=0)", "of 300 distinct", "--shortfall move")
    assert_one_line_error(rlvr("check", "d"), "unfinished")
    assert "Ran out of rlvr/Arithmetic-v0 (difficulty=0)" in rlvr(*command, "--shortfall", "move").stderr
    found = counts("d")
    assert 100 < found["Arithmetic", 0] < 200 and found["Arithmetic", 0] + found["Arithmetic", 3] == 600
    assert len(set(ids("d"))) == 1200


def test_held_out_tasks_and_levels_are_in_no_other_split(rlvr):
    holding = ("--hold-out", "maze", "arithmetic:3-4")
    rlvr("generate", "maze", "arithmetic", "sat", "-d", "2-3", "--train", 30, "--test", 12, *holding, "-o", "d")
    assert counts("d/train").keys() == counts("d/test").keys() == {("Arithmetic", 2), ("SAT", 2), ("SAT", 3)}
    assert counts("d/held_out") == dict.fromkeys([("Maze", 2), ("Maze", 3), ("Arithmetic", 3), ("Arithmetic", 4)], 3)
    assert {problem.split for problem in load_problems("d", split="held_out")} == {"test"}
    assert rlvr("check", "d", "--rebuild").returncode == 0


def test_a_salt_changes_only_the_test_splits_and_is_not_stored(rlvr, monkeypatch):
    Path("salt.txt").write_text(SECRET + "\r\n", encoding="utf-16")
    monkeypatch.setenv("MY_SALT", SECRET)
    monkeypatch.setenv("OTHER", SECRET + "!")
    command = ("generate", "orderstatistic", "--train", 50, "--test", 50, "-o")
    for folder, salt in (("plain", ()), ("d", ("--salt", "salt.txt")), ("same", ("--salt", "env:MY_SALT"))):
        assert rlvr(*command, folder, *salt).returncode == 0
    assert files_of("d") == files_of("same") and ids("d/train") == ids("plain/train")
    assert not set(ids("d/test")) & set(ids("plain/test"))
    assert {problem.split for problem in load_problems("d/test")} == {"test"}
    assert not any(word in data for data in files_of("d").values() for word in (SECRET.encode(), b"salt.txt"))
    assert rlvr("check", "d").returncode == rlvr("check", "d", "--rebuild", "--salt", "env:MY_SALT").returncode == 0
    assert_one_line_error(rlvr("check", "d", "--rebuild"), "--salt")
    assert_one_line_error(rlvr("check", "d", "--rebuild", "--salt", "env:OTHER"), "not the dataset's salt")
    assert_one_line_error(rlvr(*command, "d", "--salt", "env:OTHER"), "--overwrite")
    assert_one_line_error(mistake := rlvr(*command, "e", "--salt", SECRET), "never the secret itself")
    assert SECRET not in mistake.stderr
    assert_one_line_error(rlvr("generate", "d/manifest.json", "-o", "e"), "would be public")
    rlvr(*command, "e", "--salt", "salt.txt", "--shard", "0/2")
    assert_one_line_error(rlvr(*command, "e"), "unfinished work from a command with another salt")


def test_long_prompts_are_measured_and_replaced(rlvr, tiny):
    from tests.tiny_model import tiny_tokenizer

    def lengths(folder):
        chats = [[{"role": "user", "content": problem.prompt}] for problem in load_problems(folder)]
        encoded = tiny_tokenizer().apply_chat_template(chats, add_generation_prompt=True, return_dict=True)
        return sorted(map(len, encoded["input_ids"]))

    command = ("generate", "arithmetic", "-d", 4, "--train", 41, "--tokenizer", tiny)
    assert "Prompt tokens" in rlvr(*command, "-o", "d").stderr
    report, found = manifest()["splits"]["train"]["prompt_tokens"]["all"], lengths("d")
    assert (report["min"], report["median"], report["max"]) == (found[0], found[20], found[-1])
    rlvr(*command, "--max-prompt-tokens", found[20], "-o", "short")
    assert len(lengths("short")) == 41 and lengths("short")[-1] == found[20] < found[-1]
    assert not any(str(tiny).encode() in data for data in files_of("short").values())
    assert rlvr("check", "d", "--rebuild").returncode == rlvr("check", "short", "--rebuild").returncode == 0
    assert_one_line_error(rlvr("generate", "short/manifest.json", "-o", "again"), "pass --tokenizer")
    assert_one_line_error(rlvr(*command, "--max-prompt-tokens", 5, "-o", "none"), "over --max-prompt-tokens")


def test_problems_that_match_a_benchmark_are_replaced_and_listed(rlvr):
    problems = generate("arithmetic", 20, difficulty=3)
    write_lines("text.jsonl", [{"question": problems[3].prompt.split("\n")[0].upper()}] * 2)
    rlvr("generate", "arithmetic", "-d", 3, "-n", 2, "--layout", "verl", "-o", "ours.parquet")
    rlvr("generate", "arithmetic", "-d", 3, "-n", 17, "--against", "text.jsonl", "ours.parquet", "-o", "d")
    assert load_problems("d") == [problems[2], *problems[4:]]
    dropped = [(row["id"], row["method"], row["match"]) for row in read_lines("d/decontamination.jsonl")]
    assert dropped == [
        (problems[0].id, "id", "benchmark 2, row 1"),
        (problems[1].id, "id", "benchmark 2, row 2"),
        (problems[3].id, "exact", "benchmark 1, row 1"),
    ]
    Path("text.jsonl").unlink()
    assert rlvr("check", "d", "--rebuild").returncode == 0


def test_the_folder_never_holds_a_benchmarks_text_or_path(rlvr, tmp_path):
    def assert_private(folder):
        for data in files_of(folder).values():
            chunk = candidates_in(data)
            shown = data.decode() if chunk is None else str([candidate.match for candidate in chunk])
            assert not any(secret in shown for secret in ("Hush", "next-years", str(tmp_path), question))

    question = generate("arithmetic", 3, difficulty=3)[1].question
    write_lines("next-years-exam.jsonl", [{"question": f"Hush. {question}"}])
    write_lines("other.jsonl", [{"question": "Is anything here?"}])
    command = ("generate", "arithmetic", "-d", 3, "-n", 600, "-o", "d", "--against")
    assert rlvr(*command, tmp_path / "next-years-exam.jsonl", "--shard", "0/2").returncode == 0
    assert_private("d")
    assert_one_line_error(rlvr(*command, "other.jsonl"), "another benchmark")
    assert "1 matched a benchmark" in rlvr(*command, "next-years-exam.jsonl").stderr
    assert_private("d")
    assert "already holds" in rlvr(*command, tmp_path / "next-years-exam.jsonl").stderr
    assert_one_line_error(rlvr(*command, "other.jsonl"), "--overwrite")

    Path("next-years-exam.jsonl").unlink()
    assert rlvr("generate", "d/manifest.json", "-o", "again").returncode == 0 and files_of("again") == files_of("d")
    assert_one_line_error(rlvr("generate", "d/manifest.json", "--seed", 1, "-o", "e"), "pass --against")


def test_the_salt_stays_out_of_the_folder(rlvr):
    Path("d").mkdir()
    Path("d/salt.txt").write_text(SECRET)
    assert_one_line_error(
        rlvr("generate", "maze", "--test", 2, "--salt", "d/salt.txt", "-o", "d"), "would be published"
    )


def test_a_benchmark_stays_out_of_the_folder(rlvr):
    Path("d").mkdir()
    Path("d/exam.jsonl").write_text('{"question": "How many ferries cross the bay in a week?"}')
    assert_one_line_error(rlvr("generate", "maze", "--against", "d/exam.jsonl", "-o", "d"), "would be published")


def test_only_our_own_files_are_ever_replaced(rlvr):
    command = ("generate", "maze", "--train", 6, "--test", 2, "--rows-per-file", 2, "-o", "d")
    rlvr(*command)
    Path("d/notes.txt").write_text("mine")
    assert "already holds" in rlvr(*command).stderr
    assert_one_line_error(rlvr("generate", "maze", "-n", 2, "-o", "d"), "--overwrite")
    assert_one_line_error(rlvr("generate", "maze", "--against", "d", "-o", "d", "--overwrite"), "would replace")
    rlvr("generate", "maze", "-n", 2, "-o", "d", "--overwrite")
    assert files_of("d").keys() == {"notes.txt", "README.md", "manifest.json", "train/part-00000.jsonl"}
    Path("README.md").write_text("mine")
    assert_one_line_error(rlvr("generate", "maze", "-o", ".", "--overwrite"), "README.md is in the way")


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("envs = 'maze'\nlayot = 'verl'", "did you mean layout?"),
        ("[[mix]]\nenvs = 'maze'\nwieght = 2", "mix[0]: unknown setting 'wieght'"),
        ("[[mix]]\nenvs = 'maze'\nweight = -1", "weight"),
        ("[[mix]]\nenvs = 'maze'\nweight = nan", "weight"),
        ("envs = 'maze'\n[splits]\ndev = 3", "'validation'"),
        ("envs = 'maze'\n[splits]\ntrain = 2.5", "expected int"),
        ("envs = 'maze'\nformat_version = 2", "format_version"),
        ("envs = 'maze'\nknobs = { mvoes = 3 }", "the knobs are moves"),
        ("envs = 'maze'\n[splits]\ntrain = 2\nlayout = 'verl'", "not 'layout'"),
        ("envs = 'maze'\nsalt = 'hush'", "--salt"),
        ("envs = maze", "not valid TOML"),
    ],
)
def test_a_bad_recipe_is_one_line(rlvr, recipe, message):
    Path("r.toml").write_text(recipe)
    assert_one_line_error(rlvr("generate", "r.toml", "-o", "d"), message)
    assert not Path("d").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--train 2 --test 2", "need a folder"),
        ("--train 2 -n 2", "not both"),
        ("--train 0", "at least one split"),
        ("--train 99999999999 -o d", "1000000000"),
        ("--train 999999 --rows-per-file 1 -o d", "--rows-per-file"),
        ("--layout trl --system-prompt \udcff", "not UTF-8"),
        ("--layout csv", "'verl'"),
        ("--format parquet -o a.jsonl", "does not go with"),
        ("--shard 2/2 -o d", "0 to N - 1"),
        ("--max-prompt-tokens 9", "--tokenizer"),
        ("--test 2 --hold-out maze -o d", "everything is held out"),
        ("--test 2 --hold-out 3 -k moves=6 -k size=9 -k bends=2 -k loops=0 -o d", "held out"),
        ("--train 2 --held-out 2 -o d", "--hold-out"),
        ("--against missing.jsonl -o d", "cannot read missing.jsonl"),
        ("--salt env:NOT_SET_ANYWHERE", "not set"),
    ],
)
def test_bad_flags_are_one_line_and_leave_nothing(rlvr, tmp_path, flags, message):
    assert_one_line_error(rlvr("generate", "maze", *flags.split()), message)
    assert not list(tmp_path.iterdir())


def test_envs_have_levels_of_their_own_in_flags_and_in_a_rebuild(rlvr):
    rlvr("generate", "maze:0-2", "sudoku", "-d", 1, "--train", 8, "--test", 3, "--hold-out", "maze:2", "-o", "d")
    assert counts("d/train") == {("Maze", 0): 2, ("Maze", 1): 2, ("Sudoku", 1): 4}
    assert counts("d/held_out") == {("Maze", 2): 3}
    assert rlvr("check", "d", "--rebuild").returncode == 0
    rlvr("generate", "maze:0-2", "sudoku", "--train", 1, "--test", 3, "--hold-out", "maze", "-o", "whole")
    assert counts("whole/held_out") == {("Maze", 0): 1, ("Maze", 1): 1, ("Maze", 2): 1}


def test_a_mix_is_also_a_flag(rlvr):
    rlvr("generate", "--mix", "maze:0-2=3", "--mix", "sudoku=1", "-n", 8, "-o", "d.jsonl")
    assert counts("d.jsonl") == {("Maze", 0): 2, ("Maze", 1): 2, ("Maze", 2): 2, ("Sudoku", 2): 2}
    assert_one_line_error(rlvr("generate", "--mix", "d.jsonl=1"), "a recipe generates problems")


def test_rows_carry_the_wrappers_of_their_recipe(rlvr):
    Path("r.toml").write_text("envs = 'maze'\n[wrappers.retry]\nattempts = 2")
    rlvr("generate", "r.toml", "--wrappers", '{"format": {}}', "-n", 2, "-o", "d")
    wrappers = {"retry": {"attempts": 2}, "format": {}}
    assert load_problems("d") == generate("maze", 2, wrappers=wrappers)
    assert [problem.verifier["wrappers"] for problem in load_problems("d")] == [wrappers] * 2
    assert rlvr("check", "d", "--rebuild").returncode == 0
    assert_one_line_error(rlvr("generate", "maze", "--wrappers", '{"retyr": {}}', "-o", "bad"), "'retry'")
