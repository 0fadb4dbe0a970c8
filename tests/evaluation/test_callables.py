"""A Python callable as the model."""

import asyncio
import json
import os
import signal
import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from rlvr_envs import RlvrError, evaluate, evaluate_async, generate
from rlvr_envs.episodes.episode import begin
from tests.evaluation.test_python_api import PROBLEMS, solver
from tests.helpers import tagged


class Meeting:
    """Answers only once every problem has been asked."""

    def __init__(self):
        self.barrier = asyncio.Barrier(len(PROBLEMS))

    async def __call__(self, messages):
        await self.barrier.wait()
        return solver(messages)


async def async_solver(messages, wait=0):
    await asyncio.sleep(wait)
    return solver(messages)


@pytest.mark.parametrize(
    "model",
    [
        Meeting(),
        partial(async_solver, wait=0.001),
        lambda messages: async_solver(messages),
        lambda messages: {"role": "assistant", "content": solver(messages)},
        lambda messages: {"role": None, "content": [{"type": "text", "text": solver(messages)}], "tool_calls": None},
        lambda messages: {"choices": [{"message": {"content": solver(messages)}, "finish_reason": "stop"}]},
    ],
)
def test_each_kind_of_callable(model):
    result = evaluate(PROBLEMS, model, timeout=30)
    assert (result.accuracy, len(result.episodes)) == (1, 4)


def test_a_plain_callable_stays_in_this_thread_unless_concurrency_is_raised():
    threads, barrier = set(), threading.Barrier(len(PROBLEMS), timeout=30)
    evaluate(PROBLEMS, lambda messages: threads.add(threading.current_thread()) or "Pass.")
    assert threads == {threading.current_thread()}
    assert len(evaluate(PROBLEMS, lambda messages: str(barrier.wait()), concurrency=4).episodes) == 4


@pytest.fixture
def solving_server():
    """It keeps connections open, as a real one does."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self):
            reply = solver(json.loads(self.rfile.read(int(self.headers["Content-Length"])))).encode()
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(reply), reply))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # A client resets the connections that it drops.
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_an_async_client_lasts_from_a_trial_through_several_runs_inside_a_running_loop(solving_server):
    client = httpx.AsyncClient(trust_env=False)

    async def model(messages):
        return (await client.post(solving_server, json=messages)).text

    async def notebook():
        assert await model([{"role": "user", "content": PROBLEMS[0].prompt}]) == tagged(PROBLEMS[0].answer)
        return [evaluate(PROBLEMS, model) for _ in range(2)]

    assert [(result.accuracy, result.failed) for result in asyncio.run(notebook())] == [(1, [])] * 2


def test_a_model_that_belongs_to_the_running_loop_needs_an_awaited_run():
    async def notebook():
        loop = asyncio.get_running_loop()

        async def model(messages):
            return await loop.run_in_executor(None, solver, messages)

        with pytest.raises(RlvrError, match="await evaluate_async"):
            evaluate(PROBLEMS, model)
        return await evaluate_async(PROBLEMS, model)

    assert asyncio.run(notebook()).accuracy == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda: 1 / 0, "the model raised ZeroDivisionError: division by zero"),
        (lambda: None, "it returned None"),
        (lambda: 42, "it returned 42"),
        (lambda: {"role": "assistant", "content": None}, "must return a text"),
        (lambda: {"role": "user", "content": "Hi"}, "must return a text"),
        (lambda: asyncio.sleep(30), "timeout of 0.05 s"),
    ],
)
def test_a_fault_is_shown_and_never_counts_as_wrong(fault, message, caplog):
    def model(messages):
        return fault() if messages[0]["content"] == PROBLEMS[1].prompt else solver(messages)

    result = evaluate(PROBLEMS, model, timeout=0.05)
    [failure] = result.failed
    assert (result.accuracy, len(result.episodes), failure["id"]) == (1, 3, PROBLEMS[1].id)
    assert message in failure["error"] and message in caplog.text and "between 75.0% and 100.0%" in repr(result)


@pytest.mark.parametrize("count", [2, 50])
def test_a_model_that_always_raises_stops_the_run_with_its_exception(count):
    calls = []
    with pytest.raises(RlvrError, match="KeyError: 'text'") as raised:
        evaluate("arithmetic", lambda messages: calls.append(1) or messages[0]["text"], count=count)
    assert isinstance(raised.value.__cause__, KeyError) and len(calls) == min(count, 10)


def test_an_outage_keeps_the_episodes_that_had_ended():
    replies = iter(["One.", "Two."])
    with pytest.raises(RlvrError, match="StopIteration") as raised:
        evaluate("arithmetic", lambda messages: next(replies), count=50)
    assert [episode["replies"] for episode in raised.value.episodes] == [["One."], ["Two."]]


@pytest.mark.parametrize("env", ["mazewalk", "functioncall", "visualmaze"])
def test_games_tools_and_images_are_played_though_the_model_wrecks_its_messages(env):
    [problem] = generate(env, 1, difficulty=0)
    mirror, seen = begin(problem), []

    def model(messages):
        seen.append(json.loads(json.dumps(messages)))
        for message in messages:
            message["content"].clear() if isinstance(message["content"], list) else message.clear()
        messages.clear()
        mirror.step(reply := mirror.oracle())
        return reply

    [episode] = evaluate([problem], model).episodes
    assert episode["correct"] and episode["messages"][:-1] == seen[-1]
    assert ("data:image/png" in str(seen[0])) == bool(problem.image)


def test_native_tools_go_to_the_callable_and_its_calls_are_answered():
    def model(messages, tools):
        call = {"id": "c1", "function": {"name": tools[0]["function"]["name"], "arguments": "{}"}}
        return {"role": "assistant", "content": None, "tool_calls": [call]} if len(messages) == 1 else "Done."

    [episode] = evaluate("search:0", model, count=1, tools="native").episodes
    assert (episode["messages"][2]["role"], episode["messages"][2]["tool_call_id"]) == ("tool", "c1")


def test_ctrl_c_stops_the_run_and_cancels_the_calls(request):
    cancelled = threading.Event()
    request.addfinalizer(partial(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT)))

    async def model(messages):
        try:
            os.kill(os.getpid(), signal.SIGINT)
            await asyncio.sleep(60)
        finally:
            cancelled.set()

    with pytest.raises(KeyboardInterrupt):
        try:
            evaluate(PROBLEMS[:1], model)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # A Ctrl-C that came any later would end pytest's worker.
    assert cancelled.wait(10) and evaluate(PROBLEMS, async_solver).accuracy == 1


def test_cancelling_an_awaited_run_stops_it():
    calls = []

    async def cancel_at_the_first_call():
        run = asyncio.create_task(
            evaluate_async("arithmetic", lambda _: calls.append(time.sleep(0.05)) or "", count=500)
        )
        while not calls:
            await asyncio.sleep(0.01)
        run.cancel()

    asyncio.run(cancel_at_the_first_call())  # It waits for the run's thread.
    assert len(calls) < 250
