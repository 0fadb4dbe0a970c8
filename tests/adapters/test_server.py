import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import RlvrError, generate, score
from rlvr_envs.adapters import trl, verl
from rlvr_envs.core.problem import packed
from rlvr_envs.data.row_layouts import COLUMNS, row_in
from rlvr_verifiers.software.project import packed as zipped
from tests.adapters.serving import ask, connect, serving
from tests.helpers import assert_one_line_error, tagged, wait_until

TOKEN = "0123456789abcdef"
[SUM] = generate("arithmetic", 1)
RIGHT = {"problem": SUM.to_row(), "reply": tagged(SUM.answer)}


@pytest.fixture(scope="module")
def http():
    with httpx.Client(timeout=120) as client:
        yield client


@pytest.fixture(scope="module")
def strict():
    with serving("sudoku:0", "--max-body-mb", 0.02, "--max-episodes", 2, "--idle-seconds", 3) as server:
        yield server.url


def post(http, url, *items, **settings):
    return http.post(f"{url}/score", content=json.dumps({"items": items}), **settings)


def with_spec(problem, **args):
    return replace(problem, verifier=problem.verifier | {"args": problem.verifier["args"] | args}).to_row()


def wait_for_episodes(http, url, count):
    wait_until(lambda: http.get(f"{url}/health").json()["open_episodes"] == count)


def test_a_batch_gets_the_verdicts_of_score_in_order(http, url):
    walk, program = generate(["mazewalk", "program"], 2, difficulty=0)
    attempts = [
        *((row_in(layout, SUM), tagged(SUM.answer)) for layout in COLUMNS),
        (packed(SUM), tagged("\ud800\x00")),
        (program.to_row(), f"```python\n{program.answer}\n```"),
        (walk.to_row(), [tagged(move) for move in walk.answer.split(", ")]),
        (SUM.to_row(), ""),
    ]
    results = post(http, url, *({"problem": row, "reply": reply} for row, reply in attempts)).json()["results"]
    expected = [asdict(score(*attempt)) for attempt in attempts]
    assert [{name: result[name] for name in expected[0]} for result in results] == expected
    assert post(http, url).json()["results"] == []


def test_the_routes_are_described(http, url):
    described = http.get(f"{url}/openapi.json").json()
    assert described["paths"].keys() == {"/score", "/openrlhf", "/slime", "/health"}
    assert "reward_parts" in described["components"]["schemas"]["Result"]["properties"]
    assert "openapi.json" in http.get(f"{url}/docs").text


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b'{"items": [', 400, "not valid JSON"),
        (b"\xff\xfe\xfa", 400, "not valid JSON"),
        (b"[" * 5000, 400, "not valid JSON"),
        ({"items": [RIGHT], "sandbox": "none"}, 422, "unknown field `sandbox`"),
        ({"items": [RIGHT, RIGHT | {"problem": "/etc/hostname"}]}, 422, "item 1: expected a Problem"),
        ({"items": [RIGHT | {"reply": 7}]}, 422, "reply"),
        ({"items": [RIGHT | {"reply": ["1", "2"]}]}, 422, "takes one reply"),
        ({"items": [RIGHT | {"reply": [{"content": "1"}]}]}, 422, "must be text"),
        ({"items": [RIGHT | {"problem": with_spec(SUM, value="")}]}, 422, "item 0: problem"),
        ({"items": [RIGHT | {"problem": SUM.to_row() | {"verifier": {}}}]}, 422, "broken verifier spec"),
        (
            {"items": [RIGHT | {"problem": SUM.to_row() | {"verifier": SUM.verifier | {"sandbox": "none"}}}]},
            422,
            "sandbox",
        ),
        ({"items": [{"problem": SUM.to_row() | {"env_id": "mazewalk"}, "reply": ["up"]}]}, 422, "cannot be played"),
        ({"items": [RIGHT] * 99}, 413, "--max-body-mb"),
        (iter([b" " * 9000] * 9), 413, "--max-body-mb"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_gets_a_clear_error(http, strict, body, status, message):
    response = http.post(f"{strict}/score", content=json.dumps(body) if isinstance(body, dict) else body)
    assert response.status_code == status and message in response.json()["error"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)


@given(st.sampled_from([*SUM.to_row(), *SUM.verifier, "play"]), JSON)
def test_no_damaged_row_is_a_server_error(http, url, key, value):
    row = SUM.to_row() | ({key: value} if key in SUM.to_row() else {"verifier": SUM.verifier | {key: value}})
    assert post(http, url, {"problem": row, "reply": ["1"]}).status_code in (200, 422)


DAMAGE = st.sampled_from([None, {}, [], [[]], "", "\ud800", {"\ud800": 1}, -1, 1.5, True])
AGENT_ROWS = [problem.to_row() for problem in generate(["storeops", "toolchain", "functioncall"], 3, difficulty=0)]


def damaged(value, draw):
    """With one part, at any depth, replaced."""
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    if not keys or draw(st.integers(0, 4)) == 0:
        return draw(DAMAGE)
    key, copy = draw(st.sampled_from(keys)), value.copy()
    copy[key] = damaged(value[key], draw)
    return copy


@given(st.sampled_from(AGENT_ROWS), st.booleans(), st.data())
def test_no_route_fails_on_damage_deep_in_a_row(http, url, row, in_the_spec, data):
    spec, reply = json.loads(row["verifier"]), '<tool_call>{"name": "submit", "arguments": {}}</tool_call>'
    args = damaged(spec["args"], data.draw) if in_the_spec else None
    row = row | {"verifier": spec | {"args": args}} if in_the_spec else damaged(row, data.draw)
    for route, body in (
        ("score", {"items": [{"problem": row, "reply": [reply]}]}),
        ("slime", {"label": row, "response": reply}),
        ("openrlhf", {"labels": [row], "prompts": [""], "query": [reply]}),
    ):
        assert http.post(f"{url}/{route}", content=json.dumps(body)).status_code in (200, 422)


def test_a_row_that_cannot_be_played_is_the_clients_fault(http, url):
    [store] = generate("storeops", 1, difficulty=0)
    for row in (SUM.to_row() | {"difficulty": "\ud800"}, with_spec(store, data={})):
        assert post(http, url, {"problem": row, "reply": ["1"]}).status_code == 422
        with connect(url) as connection:
            assert ask(connection, "reset", problem=row)["code"] == "VALIDATION_ERROR"


def test_a_request_reaches_no_host_file(http, url, tmp_path):
    (secret := tmp_path / "secret.jsonl").write_text('{"question": "Hush", "answer": 1}\n')
    program, bug = generate(["program", "bugfix"], 2, difficulty=0)
    reading = {"problem": program.to_row(), "reply": f"```python\nopen({str(secret)!r})\n{program.answer}\n```"}
    assert not post(http, url, reading).json()["results"][0]["correct"]
    args = {"archive": zipped({"a.py": b""}), "source_files": ["a.py"], "bug": "", "fix": "", "hidden_lines": {}}
    spec = {"kind": "project", "version": 1, "args": args | {"failing": ["t"], "passing": [], "requires": ["httpx"]}}
    refused = post(http, url, {"problem": bug.to_row() | {"verifier": spec}, "reply": "x"})
    assert "--allow-package" in refused.json()["error"]
    with connect(url) as connection:
        for settings in ({"path": str(secret)}, {"sandbox": "none"}, {"render_mode": "human"}):
            for where in ({"env": "program"}, {"problem": program.to_row()}):
                assert "a reset option must be" in ask(connection, "reset", **where, **settings)["message"]
        assert "no dataset" in ask(connection, "reset", env="rlvr/Dataset-v0", path=str(secret))["message"]


def test_a_slow_reply_delays_no_other_request(http):
    [program] = generate("program", 1, difficulty=0)
    slow = {"problem": with_spec(program, seconds=60), "reply": "```python\nimport time\ntime.sleep(999)\n```"}
    right = {"problem": program.to_row(), "reply": f"```python\n{program.answer}\n```"}
    with ThreadPoolExecutor(6) as pool, serving(RLVR_SANDBOX_WORKERS="2") as server:
        waiting = pool.submit(post, http, server.url, slow)
        for _ in range(5):
            assert [result["correct"] for result in post(http, server.url, RIGHT, right).json()["results"]] == [
                True
            ] * 2
        assert not waiting.done()
        [search] = generate("search", 1, difficulty=6, max_turns=9999)
        turn = '<tool_call>{"name": "search", "arguments": {"query": "the overlord of"}}</tool_call>' * 64
        replays = [
            pool.submit(post, http, server.url, {"problem": search.to_row(), "reply": [turn] * 999}) for _ in range(5)
        ]
        assert all(post(http, server.url, RIGHT).is_success for _ in range(3))
        assert not any(replay.done() for replay in replays)
        server.kill()


def test_episodes_follow_the_gym_env(url):
    problems = generate("mastermind", 2, difficulty=1, seed=4, max_turns=2)
    with connect(url) as connection:
        assert "call reset" in ask(connection, "step", reply="x")["message"]
        assert "name an env" in ask(connection, "reset")["message"]
        settings = {"env": "mastermind", "difficulty": 1, "max_turns": 2}
        for problem, seed in zip(problems, (4, None), strict=True):
            assert ask(connection, "reset", seed=seed, **settings)["observation"]["info"]["problem_id"] == problem.id
        connection.send("{")
        assert json.loads(connection.recv())["data"]["code"] == "INVALID_JSON"
        assert "unknown field" in ask(connection, "step", text="x")["message"]
        assert not ask(connection, "step", reply="\ud800")["done"]
        last = ask(connection, "step", settle=True)
        assert (
            last["done"] and last["observation"]["truncated"] and last["observation"]["info"]["status"] == "no_answer"
        )


def test_a_servers_own_data_is_dealt_out(tmp_path):
    (tmp_path / "mine.csv").write_text("id,question,answer\na,One?,1\nb,Two?,2\n")
    with serving("--data", tmp_path / "mine.csv") as server, connect(server.url) as one, connect(server.url) as other:
        assert [ask(each, "reset")["observation"]["info"]["problem_id"] for each in (one, other)] == ["a", "b"]
        assert [ask(each, "step", reply="2")["reward"] for each in (one, other)] == [0, 1]


def test_limits_on_episodes(http, strict):
    from websockets.exceptions import ConnectionClosed

    with connect(strict) as idle, connect(strict) as dropped:
        wait_for_episodes(http, strict, 2)
        with connect(strict) as third:
            assert "--max-episodes" in ask(third, "reset")["message"]
        dropped.socket.shutdown(socket.SHUT_RDWR)
        wait_for_episodes(http, strict, 1)
        with connect(strict) as large, pytest.raises(ConnectionClosed, match="message too big"):
            assert "Sudoku" in ask(large, "reset")["observation"]["text"]
            ask(large, "step", reply="x" * 99_999)
        assert "--idle-seconds" in idle.recv()
        wait_for_episodes(http, strict, 0)


def test_a_web_page_cannot_use_a_server_without_a_token(http, url):
    from websockets.exceptions import InvalidStatus

    for headers in ({"Origin": "https://example.invalid"}, {"Host": "example.invalid"}, {"Origin": "null"}):
        assert post(http, url, RIGHT, headers=headers).status_code == 403
    assert post(http, url, RIGHT, headers={"Origin": url}).status_code == 200
    with pytest.raises(InvalidStatus):
        connect(url, origin="https://example.invalid").close()


def test_a_token_is_demanded_and_adapters_send_it(http, rlvr, monkeypatch):
    assert_one_line_error(rlvr("serve", "--host", "0.0.0.0"), "RLVR_TOKEN")
    with serving("--max-body-mb", 0.02, RLVR_TOKEN=TOKEN) as server:
        assert http.get(f"{server.url}/health").json()["status"] == "healthy"
        for path in ("score", "openrlhf", "slime"):
            for header in ("", "Bearer wrong", "Basic !", f"Bearer {TOKEN}0"):
                assert http.post(f"{server.url}/{path}", headers={"Authorization": header}).status_code == 401
        monkeypatch.setenv("RLVR_SERVER_URL", server.url)
        with pytest.raises(RlvrError, match="401"):
            verl.compute_score("", "1", packed(SUM))
        monkeypatch.setenv("RLVR_TOKEN", TOKEN)
        # Over the server's limit, so the client must split it.
        assert trl.reward([RIGHT["reply"], "No."] * 50, rlvr_problem=[packed(SUM)] * 100) == [1, 0] * 50
        assert_one_line_error(rlvr("serve", "--port", server.url.rpartition(":")[2]), "cannot listen")
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    with pytest.raises(RlvrError, match="cannot reach"):
        verl.compute_score("", "1", packed(SUM))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sodoku", "did you mean"),
        ("sudoku -k blnks=3", "blanks"),
        ("sudoku -d 99", "0 to 9"),
        ("--data no.csv", "cannot read"),
    ],
)
def test_a_bad_setting_stops_the_start(rlvr, arguments, message):
    assert_one_line_error(rlvr("serve", *arguments.split()), message)
