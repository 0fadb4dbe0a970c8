"""A real model plays, in this process and behind a real server."""

import json
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from rlvr_envs.rollout.engines import local_policy
from rlvr_envs.rollout.options import LocalOptions
from rlvr_envs.rollout.policy import Sampling
from tests.helpers import assert_one_line_error, free_port, read_lines

pytestmark = pytest.mark.model
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PLAY = ("--model", MODEL, "-d", 0, "--max-tokens", 12, "--answer-format", "plain")


@pytest.fixture(scope="module")
def server_url(tmp_path_factory):
    port = free_port()
    log = tmp_path_factory.mktemp("server") / "log"
    command = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        MODEL,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with log.open("w") as output:
        server = subprocess.Popen([*command, "--device", "cpu", "--dtype", "float32"], stdout=output, stderr=output)
    try:
        for _ in range(600):
            assert server.poll() is None, log.read_text()
            try:
                httpx.get(f"http://127.0.0.1:{port}/health")
                break
            except httpx.TransportError:
                time.sleep(0.5)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.terminate()
        server.wait()


def ask(policy, *prompts):
    for key, prompt in enumerate(prompts):
        policy.submit(key, [{"role": "user", "content": prompt}], seed=0)
    replies = {}
    while len(replies) < len(prompts):
        replies.update(policy.collect())
    return [replies[key] for key in range(len(prompts))]


def test_batched_local_play_equals_play_through_a_server(rlvr, server_url):
    arguments = ("eval", "orderstatistic", "mastermind", "-n", 5, "-k", "max_turns=2", *PLAY)
    assert rlvr(*arguments, "--device", "cpu", "--out", "local").returncode == 0
    assert rlvr(*arguments, "--base-url", server_url, "--out", "served").returncode == 0
    local, served = read_lines("local/transcripts.jsonl"), read_lines("served/transcripts.jsonl")
    assert [len(row["replies"]) for row in local] == [1, 2, 1, 2, 1]
    assert any(row["correct"] for row in local)
    assert [(row["replies"], row["status"]) for row in local] == [(row["replies"], row["status"]) for row in served]


def test_a_real_servers_context_overflow_counts_as_cut_off(rlvr, server_url):
    command = ("eval", "orderstatistic", "-m", MODEL, "--base-url", server_url, "--max-tokens", 4, "--json")
    assert rlvr(*command, "-d", "0,9", "-n", 2, "--out", "mixed").returncode == 0
    transcripts = read_lines("mixed/transcripts.jsonl")
    assert [(row["difficulty"], row["out_of_context"]) for row in transcripts] == [(0, False), (9, True)]
    assert transcripts[1]["cut_off"]

    nothing_fits = rlvr(*command, "-d", 9, "-n", 1)
    assert nothing_fits.returncode == 1 and "no prompt fits" in nothing_fits.stderr


def test_sampling_varies_within_a_run_and_repeats_with_the_seed(rlvr):
    for folder in ("one", "two"):
        rlvr("eval", "orderstatistic", "-n", 1, "--samples", 4, *PLAY, "--out", folder)
    transcripts = read_lines("one/transcripts.jsonl")
    assert transcripts == read_lines("two/transcripts.jsonl")
    assert len({row["replies"][0] for row in transcripts}) > 1


def test_a_long_prompt_is_cut_off_alone():
    policy = local_policy(MODEL, Sampling(max_tokens=8), LocalOptions(engine="transformers", max_context=60))
    short, tight, overlong = ask(policy, "Tell me a story.", "Tell me a" + " long" * 23 + " story.", "word " * 99)
    assert [len(policy.chat.tokenizer.encode(reply.text)) for reply in (short, tight)] == [8, 2]
    assert short.cut_off and tight.cut_off and overlong is None


def test_thinking_is_inferred_from_the_template_and_its_arguments(rlvr, tmp_path):
    policy = local_policy(MODEL, Sampling(), LocalOptions(engine="transformers"))
    policy.chat.tokenizer.chat_template += "{% if enable_thinking %}<think>\n{% endif %}"
    policy.chat.tokenizer.save_pretrained(tmp_path / "thinker")
    policy.model.save_pretrained(tmp_path / "thinker")
    for thinking in (True, False):
        kwargs = json.dumps({"enable_thinking": thinking})
        arguments = ("orderstatistic", "-n", 2, *PLAY, "--model", "thinker", "--chat-template-kwargs", kwargs)
        results = json.loads(rlvr("eval", *arguments, "--json", "--out", thinking).stdout)
        assert bool(results["settings"]["thinking"]) == thinking
        assert {row["status"] == "no_answer" for row in read_lines(f"{thinking}/transcripts.jsonl")} == {thinking}


def test_a_folder_with_no_model_is_a_clear_error(rlvr, tmp_path):
    assert_one_line_error(rlvr("eval", "maze", "--model", tmp_path), "cannot load the model")
