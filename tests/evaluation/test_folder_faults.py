"""Second writers, full disks, files that vanish, and Ctrl-C."""

import errno
import os
import shutil
import subprocess
import sys
import threading
import time
from itertools import count
from pathlib import Path

import pytest

from rlvr_envs.evaluation.journal import JournaledPolicy
from rlvr_envs.rollout.policy import Policy, Reply
from tests.evaluation.test_eval import perfect, scripted
from tests.helpers import assert_one_line_error, read_lines, wait_until
from tests.rollout.model_server import completion, model_server

THREE = ("arithmetic", "-n", 3, "--concurrency", 1)


def before_second_reply(act):
    arrivals = count()

    def respond(body):
        if next(arrivals) == 1:
            act()
        return perfect(body)

    return respond


def test_a_second_writer_is_refused_and_disturbs_nothing(evaluate):
    released = threading.Event()
    with model_server(before_second_reply(lambda: released.wait(60))) as server:
        words = ["eval", *THREE, "-m", "m", "--base-url", server.url, "-o", "run"]
        first = subprocess.Popen([sys.executable, "-m", "rlvr_envs", *map(str, words)])
        wait_until(lambda: len(server.requests) == 2)
        Path("link").symlink_to("run")
        for out, flags in (("run", []), ("run", ["--resume"]), ("run", ["--overwrite"]), ("link", ["--overwrite"])):
            assert_one_line_error(evaluate(lambda _: completion("0"), *THREE, *flags, out=out), "another run")
        released.set()
        assert first.wait() == 0
    assert [row["correct"] for row in read_lines("run/transcripts.jsonl")] == [True] * 3


@pytest.mark.parametrize("name", ["run", "run/unfinished", "run/unfinished/replies.jsonl"])
def test_what_vanishes_in_mid_run_stops_it(evaluate, name):
    run = evaluate(before_second_reply(lambda: Path(name).rename("moved")), *THREE)
    assert_one_line_error(run, name)
    assert run.results is None
    assert evaluate(perfect, *THREE, "--resume").results["overall"]["correct"] == 3


def test_a_folder_that_another_run_has_taken_over_is_left_alone(evaluate):
    def take_over():
        shutil.rmtree("run")
        Path("run/unfinished").mkdir(parents=True)
        for name in (".lock", "unfinished/replies.jsonl"):
            Path("run", name).touch()

    assert_one_line_error(evaluate(before_second_reply(take_over), *THREE), "removed or replaced")
    assert Path("run/.lock").exists() and Path("run/unfinished/replies.jsonl").read_text() == ""


def test_replies_whose_settings_are_gone_are_not_deleted_unasked(evaluate):
    evaluate(scripted(completion("a"), (404, "gone")), *THREE)
    Path("run/unfinished/settings.json").unlink()
    assert_one_line_error(evaluate(perfect, *THREE, "--resume"), "settings.json is gone")
    assert len(read_lines("run/unfinished/replies.jsonl")) == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
def test_a_full_disk_in_mid_run_is_an_error_and_the_run_resumes(evaluate):
    log = Path("run/unfinished/replies.jsonl")

    def fill():
        log.rename("kept")
        log.symlink_to("/dev/full")

    run = evaluate(before_second_reply(fill), *THREE)
    assert (run.returncode, run.results) == (1, None) and "No space left" in run.stderr
    Path("kept").replace(log)
    run = evaluate(perfect, *THREE, "--resume")
    assert (len(run.requests), run.results["overall"]["correct"]) == (2, 3)


@pytest.mark.parametrize("files_written", [0, 1, 2])
def test_a_full_disk_at_the_end_leaves_no_old_figures_and_loses_no_reply(evaluate, rlvr, monkeypatch, files_written):
    evaluate(lambda _: completion("0"), *THREE)
    writes = count()

    def sync(_):
        if next(writes) >= files_written:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        run = evaluate(before_second_reply(lambda: patch.setattr(os, "fsync", sync)), *THREE, "--overwrite")
    assert (run.returncode, run.stdout, run.results) == (1, "", None)
    assert_one_line_error(rlvr("report", "run"), "--resume")
    run = evaluate(perfect, *THREE, "--resume")
    assert (run.requests, run.results["overall"]["correct"]) == ([], 3)


def test_transcripts_that_have_lost_whole_lines_are_refused(evaluate, rlvr):
    evaluate(perfect, *THREE)
    Path("run/transcripts.jsonl").write_text(Path("run/transcripts.jsonl").read_text().partition("\n")[2])
    assert_one_line_error(rlvr("compare", "run", "run"), "holds 2 episodes")


class Batch(Policy):
    """Answers everything at once."""

    capacity = 3

    def __init__(self):
        self.keys = []

    def submit(self, key, *_):
        self.keys.append(key)

    def collect(self):
        arrivals, self.keys = [(key, Reply(str(key))) for key in self.keys], []
        assert arrivals, "nothing is in flight, so this would wait in vain"
        return arrivals

    def describe(self):
        return {}


def test_ctrl_c_while_a_batch_is_stored_keeps_it_and_waits_for_nothing():
    stored, calls = [], count()

    def store(turn, reply):
        if next(calls) == 1:
            raise KeyboardInterrupt
        stored.append(reply.text)

    journal = JournaledPolicy(Batch(), {}, store, threading.Event())
    for key in range(3):
        journal.submit(key, [], 0)
    with pytest.raises(KeyboardInterrupt):
        journal.collect()
    journal.drain()
    assert stored == ["0", "1", "2"]


def test_ctrl_c_does_not_wait_for_a_slow_server(evaluate, monkeypatch):
    monkeypatch.setattr("rlvr_envs.evaluation.playing._SECONDS_FOR_REPLIES_IN_FLIGHT", 0.05)
    answered, over = threading.Event(), threading.Event()

    def interrupted(_):
        time.sleep(0.05)
        raise KeyboardInterrupt

    monkeypatch.setattr(JournaledPolicy, "collect", interrupted)
    run = evaluate(lambda _: over.wait(60) and answered.set(), *THREE)
    assert run.returncode == 130 and not answered.is_set()
    over.set()
