"""`rlvr eval` against a scripted server, which can misbehave on demand."""

import json
import threading
from pathlib import Path

import pytest

from rlvr_envs import __version__, generate, save_problems
from tests.generators.math.arithmetic import arithmetic
from tests.generators.planning.maze import maze
from tests.helpers import assert_one_line_error, read_lines, tagged
from tests.rollout.model_server import completion, model_server


def perfect(body):
    prompt, *later = [message["content"] for message in body["messages"] if message["role"] == "user"]
    return completion(tagged(maze(prompt).split(", ")[len(later)] if "Walk" in prompt else arithmetic(prompt)))


def scripted(*responses):
    queue = list(responses)
    return lambda body: queue.pop(0) if queue else perfect(body)


@pytest.fixture
def evaluate(rlvr):
    def run(respond, *arguments):
        with model_server(respond) as server:
            result = rlvr("eval", "--model", "m", "--base-url", server.url, "--out", "run", *arguments)
        result.requests = server.requests
        if result.returncode == 0:
            result.results = json.loads(Path("run/results.json").read_text())
            result.transcripts = read_lines("run/transcripts.jsonl")
        return result

    return run


def test_whole_episodes_are_played_and_saved_in_order(evaluate, rlvr):
    run = evaluate(perfect, "arithmetic", "mazewalk", "-d", "0-1", "-n", 8, "--samples", 2)
    problems = generate(["Arithmetic", "MazeWalk"], 8, difficulty=[0, 1], split="test")
    assert [(row["id"], row["sample"]) for row in run.transcripts] == [(p.id, n) for p in problems for n in (0, 1)]
    assert [(row["episodes"], row["accuracy"]) for row in run.results["by_level"]] == [(4, 1)] * 4
    assert [message["role"] for message in run.transcripts[2]["messages"]] == ["user", "assistant"] * 2
    assert len({request["body"]["seed"] for request in run.requests}) == len(run.requests)
    assert [line.split()[-11] for line in run.stdout.splitlines()[1:6]] == ["100.0%"] * 5
    assert rlvr("score", "run/problems.jsonl", "run/transcripts.jsonl").stdout == run.stdout
    assert sorted(path.name for path in Path("run").iterdir()) == [
        "problems.jsonl",
        "results.json",
        "transcripts.jsonl",
    ]


def test_settings_are_sent_and_recorded_but_the_key_is_not(evaluate, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    run = evaluate(
        perfect,
        *("arithmetic", "-n", 1, "--temperature", 0.6, "--top-p", 0.9, "--top-k", 20, "--max-tokens", 77),
        *("--system-prompt", "Be brief.", "--chat-template-kwargs", '{"enable_thinking": false}'),
        *("--extra-body", '{"seed": null, "min_p": 0.1}'),
    )
    [request] = run.requests
    sent = {"temperature": 0.6, "top_p": 0.9, "top_k": 20, "max_tokens": 77, "model": "m"}
    sent["chat_template_kwargs"] = {"enable_thinking": False}
    assert request["body"].pop("messages")[0] == {"role": "system", "content": "Be brief."}
    assert request == {"path": "/v1/chat/completions", "key": "Bearer sk-secret", "body": sent | {"min_p": 0.1}}
    assert run.results["settings"].items() >= (sent | {"samples": 1, "system_prompt": "Be brief."}).items()
    assert (run.results["format_version"], run.results["rlvr_version"]) == (1, __version__)
    assert not any("sk-secret" in path.read_text() for path in Path("run").iterdir())


def test_outcomes_are_counted_apart(evaluate):
    respond = scripted(
        completion(tagged("0.5")),
        completion("I forgot the box"),
        completion(None),
        completion("Let me thi", "length"),
        (400, {"error": {"message": "This model's maximum context length is 8 tokens."}}),
        completion(tagged("9" * 5000)),
    )
    run = evaluate(respond, "arithmetic", "-n", 7, "--concurrency", 1)
    assert (
        run.results["overall"].items() >= {"correct": 1, "wrong": 1, "no_answer": 2, "cut_off": 2, "limit": 1}.items()
    )
    assert "overflowed the context" in run.stderr


def test_thinking_that_the_server_splits_off_is_never_the_answer(evaluate):
    first, second = (tagged(problem.answer) for problem in generate("Arithmetic", 2, split="test"))
    respond = scripted(completion(None, "length", reasoning_content=first), completion(second, reasoning="hmm"))
    run = evaluate(respond, "arithmetic", "-n", 2, "--concurrency", 1, "--thinking")
    assert [row["status"] for row in run.transcripts] == ["no_answer", "correct"]


def test_a_slow_episode_holds_up_no_other(evaluate):
    slow_prompt, others_done, answered = generate("Arithmetic", 1, split="test")[0].prompt, threading.Event(), []

    def respond(body):
        if body["messages"][0]["content"] == slow_prompt:
            return perfect(body) if others_done.wait(60) else completion("gave up")
        answered.append(body)
        if len(answered) == 9:
            others_done.set()
        return perfect(body)

    assert evaluate(respond, "arithmetic", "-n", 10, "--concurrency", 2).results["overall"]["accuracy"] == 1


def test_passing_failures_are_retried(evaluate):
    run = evaluate(scripted(None, (429, "slow down"), (503, "busy")), "arithmetic", "-n", 1)
    assert (len(run.requests), run.results["overall"]["accuracy"]) == (4, 1)


@pytest.mark.parametrize(
    ("response", "requests", "message"),
    [
        ((500, "down"), 3, "HTTP 500"),
        ((401, "bad key sk-secret"), 1, "bad key ***"),
        ((200, {}), 1, "no chat completion"),
    ],
)
def test_a_failed_request_stops_the_run_and_is_never_a_wrong_answer(evaluate, monkeypatch, response, requests, message):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    run = evaluate(lambda _: response, "arithmetic", "-n", 1, "--retries", 2)
    assert_one_line_error(run, message)
    assert len(run.requests) == requests and not list(Path("run").glob("*"))


def test_finished_episodes_survive_a_failure(evaluate, rlvr):
    run = evaluate(scripted(completion("a"), completion("b"), (404, "gone")), "arithmetic", "--concurrency", 1)
    assert run.returncode == 1 and "2 of 20 episodes are saved in run/unfinished" in run.stderr
    assert [row["replies"] for row in read_lines("run/unfinished/transcripts.jsonl")] == [["a"], ["b"]]
    assert rlvr("score", "run/unfinished/problems.jsonl", "run/unfinished/transcripts.jsonl").returncode == 0
    assert not Path("run/results.json").exists()


def test_runs_that_start_in_one_second_get_a_folder_each(rlvr, monkeypatch):
    monkeypatch.setattr("time.strftime", lambda *_: "one-second")
    with model_server(lambda _: completion("4")) as server:
        results = [rlvr("eval", "arithmetic", "-n", 1, "-m", "any", "--base-url", server.url) for _ in range(2)]
    assert [result.returncode for result in results] == [0, 0]
    assert len(list(Path("runs").glob("eval-one-second-*/results.json"))) == 2


def test_results_are_not_overwritten_unasked(evaluate):
    evaluate(perfect, "arithmetic", "-n", 1)
    again = evaluate(perfect, "arithmetic", "-n", 2)
    assert_one_line_error(again, "--overwrite")
    assert again.requests == []
    assert len(evaluate(perfect, "arithmetic", "-n", 2, "--overwrite").transcripts) == 2


def test_a_stored_dataset_is_played_whole_or_filtered(evaluate):
    problems = generate(["Arithmetic", "MazeWalk"], 8, difficulty=[1, 3], seed=9)
    save_problems(problems, "data.jsonl")
    run = evaluate(perfect, "--data", "data.jsonl")
    assert [(row["id"], row["correct"]) for row in run.transcripts] == [(problem.id, True) for problem in problems]
    assert len(evaluate(perfect, "mazewalk", "--data", "data.jsonl", "-d", 3, "--overwrite").transcripts) == 2
