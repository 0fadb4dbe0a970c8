import json
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.export.test_recipes import files_of
from tests.helpers import ROOT, assert_one_line_error, wait_until

# Level 0 runs out, so the shortfall and the repeats must also come out alike.
COMMAND = (
    "generate arithmetic orderstatistic -d 0,3 --train 600 --test 600 --shortfall move --rows-per-file 250".split()
)
# This one lasts until both of Ray's nodes are at work.
LONGER = "generate arithmetic countdown -d 0,3 --train 3000 --test 600 --shortfall move --rows-per-file 1000".split()
RLVR = [sys.executable, "-m", "rlvr_envs"]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("expected")
    subprocess.run([*RLVR, *COMMAND, "-o", folder], check=True)
    assert json.loads((folder / "manifest.json").read_text())["splits"]["test"]["used_up"]
    return files_of(folder)


def chunks():
    return sorted(Path("d/.unfinished/chunks").glob("*-*"))


def started(*flags):
    process = psutil.Popen([*RLVR, *COMMAND, "-o", "d", *flags])
    wait_until(lambda: len(chunks()) > 20)
    return process, [child for child in process.children() if "spawn_main" in " ".join(child.cmdline())]


def test_a_lost_worker_changes_nothing(rlvr, expected):
    process, workers = started("--workers", "3")
    workers[0].kill()
    assert process.wait() == 0 and files_of("d") == expected


def test_a_killed_run_leaves_no_workers_and_resumes(rlvr, expected):
    process, workers = started("--workers", "2")
    process.suspend()
    assert_one_line_error(rlvr(*COMMAND, "-o", "d"), "another run is writing")
    process.kill()
    wait_until(lambda: not any(worker.is_running() and worker.status() != "zombie" for worker in workers))
    assert not Path("d/train").exists()
    damaged, kept = chunks()[:2]
    damaged.write_bytes(damaged.read_bytes()[:-9])
    Path("link").hardlink_to(kept)
    rlvr(*COMMAND, "--shard", "0/1000000", "-o", "d")
    assert kept.samefile("link")
    assert rlvr(*COMMAND, "-o", "d").returncode == 0 and files_of("d") == expected


def test_a_run_that_cannot_write_resumes(rlvr, expected):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    failed = subprocess.run([*RLVR, *COMMAND, "-o", "d"], preexec_fn=limit, capture_output=True, text=True)
    assert_one_line_error(failed, "File too large", "the same command resumes")
    assert [path.name for path in Path("d").iterdir()] == [".unfinished"]
    assert rlvr(*COMMAND, "-o", "d").returncode == 0 and files_of("d") == expected


def test_a_kill_while_the_files_move_into_place_resumes(rlvr, monkeypatch):
    replace = Path.replace

    def interrupted(path, target):
        if target == Path("d/README.md"):
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupted)
        assert rlvr("generate", "maze", "-o", "d").returncode == 130 and Path("d/train").exists()
    assert rlvr("generate", "maze", "-o", "d").returncode == rlvr("check", "d").returncode == 0


def test_the_last_shard_finishes_the_dataset(rlvr, expected):
    rlvr(*COMMAND, "--seed", 9, "--shard", "1/3", "-o", "d")
    assert_one_line_error(rlvr(*COMMAND, "--shard", "2/3", "-o", "d"), "another seed")
    for shard in ("2/3", "0/3"):
        assert "chunks left" in rlvr(*COMMAND, "--shard", shard, "-o", "d", "--overwrite").stderr
    assert rlvr(*COMMAND, "--shard", "1/3", "-o", "d").returncode == 0 and files_of("d") == expected
    assert "already holds" in rlvr(*COMMAND, "--shard", "0/3", "-o", "d").stderr


def test_shards_may_run_at_once(rlvr, expected):
    processes = [subprocess.Popen([*RLVR, *COMMAND, "--shard", f"{index}/3", "-o", "d"]) for index in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0] and files_of("d") == expected


@pytest.mark.distributed
def test_a_two_node_ray_cluster_that_loses_a_worker(rlvr):
    # Ray asks cloud metadata services where it runs, so it gets a network of its own, with nothing but loopback.
    isolated = "unshare --user --map-root-user --net --pid --fork --kill-child --mount-proc".split()
    if not shutil.which("unshare") or subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("this machine cannot make a network namespace")
    script = ROOT / "tests" / "export" / "on_ray.py"
    result = subprocess.run([*isolated, sys.executable, script, *LONGER], capture_output=True, text=True, timeout=400)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Ran out of" in rlvr(*LONGER, "-o", "alone").stderr and files_of("d") == files_of("alone")
