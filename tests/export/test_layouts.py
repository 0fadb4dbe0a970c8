import hashlib
import json
import shutil
from pathlib import Path

import pytest

from rlvr_envs import RlvrError, generate, load_problems, score
from rlvr_envs.data.row_layouts import COLUMNS, row_in
from rlvr_envs.episodes.episode import begin
from tests.helpers import FIXTURES, assert_one_line_error, read_lines, write_lines

ENVS = ["sudoku", "arithmetic", "mazewalk", "storeops"]


def oracle_turns(problem):
    episode, turns = begin(problem), []
    while episode.verdict is None:
        turns.append(episode.oracle())
        episode.step(turns[-1])
    return turns


@pytest.mark.parametrize("file_format", ["jsonl", "parquet"])
@pytest.mark.parametrize("layout", COLUMNS)
def test_every_layout_opens_in_datasets_and_can_be_scored(rlvr, tmp_path, layout, file_format):
    import datasets

    flags = ("--layout", layout, "--format", file_format, "--rows-per-file", 1)
    assert rlvr("generate", *ENVS, "--train", 4, "--test", 1, *flags, "-o", "d").returncode == 0
    problems = generate(ENVS, 4)
    opened = datasets.load_dataset(str(tmp_path / "d"), cache_dir=str(tmp_path / "cache"))
    assert {name: len(split) for name, split in opened.items()} == {"train": 4, "test": 1}
    assert opened["train"].column_names == list(COLUMNS[layout])
    assert load_problems("d/train") == load_problems(opened["train"]) == problems
    assert score(opened["train"][1], f"\\boxed{{{problems[1].answer}}}")
    opened["train"].to_pandas().to_csv("table.csv", index=False)
    assert [problem.verifier for problem in load_problems("table.csv")] == [problem.verifier for problem in problems]

    write_lines("replies.jsonl", [{"id": p.id, "reply": reply} for p in problems for reply in (oracle_turns(p), "No.")])
    assert json.loads(rlvr("score", "d", "replies.jsonl", "--json").stdout)["overall"]["accuracy"] == 0.5
    assert rlvr("check", "d", "--rebuild").returncode == 0


def test_a_folder_of_several_splits_is_never_read_as_one(rlvr):
    rlvr("generate", "maze", "--train", 4, "--test", 1, "--rows-per-file", 2, "-o", "d")
    with pytest.raises(RlvrError, match="choose one of d/train, d/test"):
        load_problems("d")
    Path("d/train/part-00001.jsonl").write_text("")
    with pytest.raises(RlvrError, match="has changed"):
        load_problems("d", split="train")
    Path("d/train/part-00001.jsonl").unlink()
    with pytest.raises(RlvrError, match=r"cannot read d/train/part-00001\.jsonl"):
        load_problems("d/train")


def test_sft_shows_the_worked_steps_before_the_answer():
    [problem] = generate("arithmetic", 1)
    system, _, reply = row_in("sft", problem, "Be brief.")["messages"]
    assert reply["content"] == "\n".join(problem.worked_steps) + f"\n\n\\boxed{{{problem.answer}}}"
    assert system == {"role": "system", "content": "Be brief."}


def test_verl_rows_name_their_env_and_agent():
    rows = [row_in("verl", problem) for problem in generate(["maze", "mazewalk"], 2)]
    assert [(row["data_source"], row["agent_name"]) for row in rows] == [
        ("rlvr/Maze-v0", "single_turn_agent"),
        ("rlvr/MazeWalk-v0", "rlvr_agent"),
    ]
    assert json.loads(rows[0]["reward_model"]["ground_truth"])["verifier"]["kind"] == "maze"


def with_rows(change):
    """Changes the test split, and covers it up in the manifest."""
    path, manifest = Path("d/test/part-00000.jsonl"), json.loads(Path("d/manifest.json").read_text())
    write_lines(path, change(read_lines(path)))
    split = manifest["splits"]["test"]
    split["rows_sha256"] = split["files"][0]["sha256"] = hashlib.sha256(path.read_bytes()).hexdigest()
    Path("d/manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("damage", "failing"),
    [
        (lambda: Path("d/train/part-00000.jsonl").unlink(), {"checksums", "counts"}),
        (lambda: Path("d/test/part-00000.jsonl").write_text('{"id": '), {"checksums", "counts"}),
        (lambda: Path("d/test/part-00001.jsonl").write_text(""), {"checksums"}),
        (lambda: shutil.copytree("d/train", "d/validation"), {"checksums"}),
        (lambda: Path("d/README.md").unlink(), {"checksums"}),
        (lambda: with_rows(lambda rows: rows[1:]), {"counts", "rebuild"}),
        (lambda: with_rows(lambda rows: [rows[0] | {"answer": "x"}, *rows[1:]]), {"references", "rebuild"}),
        (lambda: with_rows(lambda rows: [rows[0] | {"prompt": "x"}, *rows[1:]]), {"rebuild"}),
        (lambda: with_rows(lambda rows: read_lines("d/train/part-00000.jsonl")), {"splits", "rebuild"}),
    ],
)
def test_check_finds_damage(rlvr, damage, failing):
    rlvr("generate", "arithmetic", "--train", 3, "--test", 3, "-o", "d")
    damage()
    result = rlvr("check", "d", "--rebuild", "--json")
    assert result.returncode == 1
    assert {check["name"] for check in json.loads(result.stdout)["checks"] if check["failures"]} == failing


def test_a_manifest_cannot_name_files_outside_its_folder(rlvr):
    rlvr("generate", "arithmetic", "-n", 3, "-o", "d")
    Path("d/manifest.json").write_text(Path("d/manifest.json").read_text().replace("train/part", "../part"))
    assert_one_line_error(rlvr("check", "d"), "is damaged")


def test_a_stored_dataset_of_format_1_still_checks_and_says_why_it_cannot_be_rebuilt(rlvr):
    shutil.copytree(FIXTURES / "dataset_v1", "d")
    assert rlvr("check", "d").returncode == 0
    assert "rlvr/MazeWalk-v0 has revision 1 in this dataset" in rlvr("check", "d", "--rebuild").stdout
    assert len(load_problems("d/train")) == 4


@pytest.mark.parametrize("ending", [b', "image": ""}', b"}"])
def test_rows_without_the_newer_columns_rebuild_if_their_task_is_unchanged(rlvr, ending):
    rlvr("generate", "functioncall", "-n", 2, "-o", "d")
    rows = Path("d/train/part-00000.jsonl")
    today = hashlib.sha256(rows.read_bytes()).hexdigest()
    rows.write_bytes(rows.read_bytes().replace(b', "image": "", "revision": 1}', ending))
    earlier, manifest = hashlib.sha256(rows.read_bytes()).hexdigest(), Path("d/manifest.json")
    manifest.write_text(manifest.read_text().replace(today, earlier))
    assert today != earlier and rlvr("check", "d", "--rebuild").returncode == 0
