"""Failed requests, and runs that go on where they stopped."""

import json
import shutil
import signal
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

import pytest

from tests.evaluation.test_eval import perfect, scripted
from tests.helpers import FIXTURES, assert_one_line_error, read_lines, wait_until
from tests.rollout.model_server import completion, model_server

WALKS = ("mazewalk", "-d", 1, "-n", 4, "--samples", 2)


def seeds(requests):
    return sorted(request["body"]["seed"] for request in requests)


def files(folder):
    return {path.name: path.read_text() for path in Path(folder).iterdir() if path.name != "results.json"}


def test_failed_requests_are_set_apart_and_played_on_resume(evaluate):
    arguments = ("arithmetic", "-n", 5, "--concurrency", 1)
    first = evaluate(scripted((500, "down"), completion("\ud800?"), None, (400, "filtered")), *arguments)
    assert first.returncode == 1 and "3 of 5 episodes are left out" in first.stderr
    assert first.results["overall"].items() >= {"episodes": 2, "accuracy": 0.5, "wrong": 0, "no_answer": 1}.items()
    assert "between 20.0% and 80.0%" in first.stdout
    assert len(first.results["failed"]) == 3 and "HTTP 500" in first.results["failed"][0]["error"]
    second = evaluate(perfect, *arguments, "--resume")
    assert (second.returncode, len(second.requests), second.results["failed"]) == (0, 3, [])
    assert second.results["overall"]["accuracy"] == 0.8 and not Path("run/unfinished").exists()


def test_a_server_that_is_gone_stops_the_run(evaluate):
    run = evaluate(lambda _: (503, "down"), "arithmetic", "-n", 50, "--concurrency", 1)
    assert_one_line_error(run, "10 requests in a row failed")
    assert len(run.requests) == 10


def test_replies_in_flight_are_kept_when_the_run_stops(evaluate):
    arrivals, refused = count(), threading.Event()

    def respond(body):
        if next(arrivals) == 2:
            threading.Timer(0.1, refused.set).start()
            return 402, "no credit"
        refused.wait(60)
        return perfect(body)

    assert evaluate(respond, "arithmetic", "-n", 3).returncode == 1
    assert len(evaluate(perfect, "arithmetic", "-n", 3, "--resume").requests) == 1


def test_a_run_killed_in_mid_episode_pays_for_no_reply_twice(evaluate):
    whole, arrivals, over = evaluate(perfect, *WALKS, out="whole"), count(), threading.Event()
    journal = Path("run/unfinished/replies.jsonl")
    with model_server(lambda body: perfect(body) if next(arrivals) < 11 else over.wait(60) and None) as server:
        words = ["eval", *WALKS, "-m", "m", "--base-url", server.url, "-o", "run", "--concurrency", 3]
        process = subprocess.Popen([sys.executable, "-m", "rlvr_envs", *map(str, words)])
        wait_until(lambda: journal.exists() and journal.read_text().count("\n") == 11)
        process.send_signal(signal.SIGKILL)
        process.wait()
        over.set()
    for log in (journal, journal.with_name("transcripts.jsonl")):
        log.write_text(log.read_text() + '{"format_version": 1, "epi')
    assert_one_line_error(evaluate(perfect, *WALKS), "--resume")
    rest = evaluate(perfect, *WALKS, "--resume")
    assert len(rest.requests) == len(whole.requests) - 11 and set(seeds(rest.requests)) < set(seeds(whole.requests))
    assert files("run") == files("whole") and rest.stdout == whole.stdout


def test_a_local_model_resumes_with_the_tokens_that_it_sampled(rlvr, tiny, monkeypatch):
    from rlvr_envs.rollout.transformers_policy import TransformersPolicy

    words = ("eval", "mazewalk", "-n", 2, "-d", 0, "-m", tiny, "--temperature", 1, "--max-tokens", 4)
    rlvr(*words, "--engine", "transformers", "-o", "whole")
    work, calls = TransformersPolicy._work, count(1)

    def interrupted(policy):
        if next(calls) == 3:
            raise KeyboardInterrupt
        return work(policy)

    monkeypatch.setattr(TransformersPolicy, "_work", interrupted)
    assert rlvr(*words, "--engine", "transformers", "-o", "run").returncode == 130
    assert read_lines("run/unfinished/replies.jsonl")[0]["reply"]["tokens"]["sampled"]
    assert rlvr(*words, "--engine", "transformers", "-o", "run", "--resume").returncode == 0
    assert files("run") == files("whole")


@pytest.mark.parametrize(
    ("changes", "message"),
    [(["--max-tokens", 9], "began with max_tokens = 1024"), (["--overwrite"], "not both"), (["-n", 4], "count")],
)
def test_other_settings_cannot_resume_and_lose_nothing(evaluate, changes, message):
    arguments = ("arithmetic", "-n", 3, "--concurrency", 1)
    evaluate(scripted(completion("a"), (404, "gone")), *arguments)
    before = files("run/unfinished")
    assert_one_line_error(evaluate(perfect, *arguments, "--resume", *changes), message)
    assert files("run/unfinished") == before


def test_data_that_has_changed_cannot_resume(evaluate):
    def run(answer):
        Path("data.jsonl").write_text(json.dumps({"question": "One and one?", "answer": answer}))
        return evaluate(lambda _: completion("2"), "--data", "data.jsonl", "--resume")

    assert [len(run("2").requests), len(run("2").requests)] == [1, 0]
    assert_one_line_error(run("3"), "other problems")


def test_results_of_format_1_resume_for_nothing(evaluate):
    shutil.copytree(FIXTURES / "eval_v1", "run")
    before = json.loads(Path("run/results.json").read_text())["overall"]
    run = evaluate(perfect, "arithmetic", "-d", 0, "-n", 3, "--samples", 2, "--resume")
    assert run.requests == [] and run.results["overall"].items() > before.items()


def test_ctrl_c_keeps_the_replies_in_flight(evaluate, tmp_path):
    released, log = threading.Event(), tmp_path / "log"
    with model_server(lambda body: released.wait(60) and perfect(body)) as server, log.open("w") as errors:
        words = [
            "eval",
            "arithmetic",
            "-n",
            "5",
            "-m",
            "m",
            "--base-url",
            server.url,
            "-o",
            "run",
            "--concurrency",
            "3",
        ]
        process = subprocess.Popen([sys.executable, "-m", "rlvr_envs", *words], stderr=errors)
        wait_until(lambda: len(server.requests) == 3)
        process.send_signal(signal.SIGINT)
        wait_until(lambda: "in flight" in log.read_text())
        released.set()
        assert process.wait() != 0
    assert len(evaluate(perfect, "arithmetic", "-n", 5, "--resume").requests) == 2
