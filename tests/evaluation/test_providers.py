"""The client against each kind of server, with no flags beyond the URL."""

import json
import time
from email.utils import formatdate
from itertools import count

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import generate
from rlvr_envs.rollout.remote.complaints import Complaint
from rlvr_envs.rollout.remote.completions import NoReply, reply_in
from rlvr_envs.util.retries import seconds_to_wait
from tests.evaluation.providers import Engine, openai_reasoning, refusal, right_text, thinking_aloud, with_context
from tests.evaluation.test_eval import perfect, scripted
from tests.helpers import assert_one_line_error, read_lines, tagged
from tests.rollout.model_server import completion

SUMS = generate("arithmetic", 4, split="test")
RIGHT = tagged(SUMS[0].answer)
ONE, FOUR = ("arithmetic", "-n", 1), ("arithmetic", "-n", 4)


def asks_first(body):
    return body["messages"][0]["content"] == SUMS[0].prompt


def verdicts():
    return [row["correct"] for row in read_lines("run/transcripts.jsonl")]


def beside_the_reply(**fields):
    status, answer = completion(RIGHT)
    return status, {"choices": [answer["choices"][0] | fields]}


@pytest.mark.parametrize(
    "broken",
    [
        *(
            completion(RIGHT, reason)
            for reason in ("error", "abort", "content_filter", "server_interrupted", "insufficient_system_resource")
        ),
        completion("", None),
        beside_the_reply(error={"message": "Provider disconnected"}),
        beside_the_reply(native_finish_reason="error"),
        beside_the_reply(provider_specific_fields={"native_finish_reason": "network_error"}),
        beside_the_reply(provider_specific_fields={"native_finish_reason": "insufficient_system_resource"}),
        beside_the_reply(message={}),
        beside_the_reply(message={"content": 7}),
        beside_the_reply(message={"content": {}}),
        refusal("Upstream error", 200),
        (200, {"object": "error", "message": "Aborted", "code": 500}),
        (200, {"choices": []}),
        (200, None),
        (200, b""),
        (200, b'{"choices": [{"message": {"content": "4'),
        (200, b"<html>Sign in to this network</html>"),
    ],
    ids=lambda response: str(response[1])[-50:],
)
def test_what_the_model_did_not_finish_is_retried_and_then_listed_as_failed(evaluate, broken):
    run = evaluate(lambda body: broken if asks_first(body) else perfect(body), "arithmetic", "-n", 2, "--retries", 1)
    assert (run.returncode, len(run.requests), verdicts()) == (1, 3, [True])
    assert [failure["id"] for failure in run.results["failed"]] == [SUMS[0].id]


@pytest.mark.parametrize(
    "response",
    [
        completion("Let me", "repetition"),
        completion("Let me", "model_length"),
        beside_the_reply(provider_specific_fields={"native_finish_reason": "repetition"}),
        (200, {"choices": [{"message": {"role": "assistant"}, "finish_reason": "length"}]}),
        completion(RIGHT, "length", reasoning_content=RIGHT),
        completion([{"type": "thinking", "thinking": [{"type": "text", "text": RIGHT}]}], "length"),
        completion(None, "length", reasoning=f"I could end with\n</think>\n{RIGHT}\nbut"),
        refusal("Could not finish the message because max_tokens or model output limit was reached."),
    ],
)
def test_a_model_that_runs_out_of_tokens_counts_as_cut_off(evaluate, response):
    run = evaluate(scripted(response), *ONE)
    assert (run.returncode, run.results["overall"]["cut_off"]) == (0, 1)


def test_openais_reasoning_models_work_and_the_results_say_what_was_sent(evaluate, rlvr):
    run = evaluate(openai_reasoning, *FOUR)
    assert (run.returncode, verdicts()) == (0, [True] * 4)
    sent = run.results["sent"]
    assert sent["fields"] == {"model": "m", "max_completion_tokens": 1024} and len(sent["changes"]) == 3
    assert all(run.stderr.count(change) == 1 for change in sent["changes"])
    assert evaluate(openai_reasoning, *FOUR, "--resume").results["sent"] == sent
    evaluate(perfect, *FOUR, out="other")
    assert "in A alone: The server refuses temperature" in rlvr("compare", "run", "other").stderr


@pytest.mark.parametrize("flags", [("--top-k", 5), ("--extra-body", '{"temperature": 0.5}')])
def test_a_field_that_the_user_added_is_never_dropped(evaluate, flags):
    assert_one_line_error(evaluate(openai_reasoning, *ONE, *flags), "HTTP 400")


@pytest.mark.parametrize(
    ("name", "response"),
    [
        ("top_p", refusal("`temperature` and `top_p` cannot both be specified for this model. Please use only one.")),
        ("top_p", (422, {"error": "Input validation error: `top_p` must be > 0.0 and < 1.0"})),
        ("temperature", refusal("`temperature` may only be set to 1 when thinking is enabled.")),
        ("seed", (400, [{"error": {"message": 'Invalid JSON payload received. Unknown name "seed": Cannot find'}}])),
        ("seed", (422, {"detail": [{"type": "extra_forbidden", "loc": ["body", "seed"], "input": "top_p"}]})),
    ],
)
def test_only_the_refused_field_is_dropped(evaluate, name, response):
    run = evaluate(lambda body: response if name in body else perfect(body), *FOUR)
    assert verdicts() == [True] * 4
    usual = {"model", "messages", "max_tokens", "temperature", "top_p", "seed"}
    assert run.requests[-1]["body"].keys() == usual - {name}


def test_a_field_that_has_worked_is_not_dropped_in_mid_run(evaluate):
    respond = scripted(completion(RIGHT), refusal("temperature is not supported"))
    run = evaluate(respond, *FOUR, "--concurrency", 1)
    assert len(run.results["failed"]) == 1 and all("temperature" in request["body"] for request in run.requests)


@pytest.mark.parametrize(
    ("wording", "sent"),
    [
        (
            "This model's maximum context length is {context} tokens. However, you requested {whole} tokens "
            "({prompt} in the messages, {reply} in the completion).",
            800,
        ),
        (
            "'max_tokens' or 'max_completion_tokens' is too large: {reply}. This model's maximum context length is "
            "{context} tokens and your request has {prompt} input tokens ({reply} > {context} - {prompt}).",
            800,
        ),
        (
            "Requested token count exceeds the model's maximum context length. This model's maximum context length is "
            "{context} tokens on this server. You requested a total of {whole} tokens: {prompt} tokens from the input "
            "messages and {reply} tokens for the completion.",
            800,
        ),
        ("input length and `max_tokens` exceed context limit: {prompt} + {reply} > {context}, decrease", 800),
        ("`inputs` tokens + `max_new_tokens` must be <= {context}. Given: {prompt} `inputs` tokens and {reply}", 800),
        ("Maximum context length is {context:,} tokens. However, you requested about {whole:,} tokens", 800),
        (
            "This model's maximum context length is {context} tokens. However, you requested {reply} output tokens "
            "and your prompt contains at least {bound} input tokens",
            None,
        ),
    ],
)
def test_a_reply_gets_the_room_that_the_context_leaves(evaluate, wording, sent):
    run = evaluate(with_context(wording), *ONE)
    assert verdicts() == [True] and [request["body"].get("max_tokens") for request in run.requests] == [1024, sent]
    assert run.results["sent"]["lowest_max_tokens"] == sent and "the room that is left" in run.stderr


@pytest.mark.parametrize(
    "message",
    [
        "max_tokens is too large: 1024. This model supports at most 500 completion tokens, whereas you provided 1024.",
        "max_completion_tokens is too large: 1024.This model supports at most 500 completion tokens.",
        "Invalid max_tokens value, the valid range of max_tokens is [1, 500]",
        "max_tokens: 1024 > 500, which is the maximum allowed number of output tokens for this model",
        "max_tokens=1024 cannot be greater than max_model_len=max_total_tokens=500. Please request fewer.",
        "`max_tokens` must be less than or equal to `500`, the maximum value is less than the `context_window`",
    ],
)
def test_a_limit_over_the_servers_own_is_lowered_once(evaluate, message):
    run = evaluate(
        lambda body: refusal(message) if body["max_tokens"] > 500 else perfect(body), *FOUR, "--concurrency", 1
    )
    assert (verdicts(), len(run.requests), run.results["sent"]["fields"]["max_tokens"]) == ([True] * 4, 5, 500)


CONTEXT_FULL = [
    refusal("prompt is too long: 210000 tokens > 200000 maximum"),
    (400, [{"error": {"message": "The input token count (9) exceeds the maximum number of tokens allowed (8)."}}]),
    refusal("Input is too long for requested model."),
    refusal("Input tokens exceed the configured limit of 272000 tokens.", code="context_length_exceeded"),
    refusal("This model's maximum context length is 8 tokens. However, your prompt contains at least 9 input tokens"),
    refusal("the request exceeds the available context size, try increasing it"),
    refusal("This endpoint's maximum context length is 8 tokens. However, you requested about 1033 tokens", 200),
    (400, {"object": "error", "message": "Input length (9 tokens) exceeds the maximum allowed length (8 tokens)."}),
]


@pytest.mark.parametrize("response", CONTEXT_FULL)
def test_a_conversation_that_outgrows_the_context_is_cut_off_in_any_words(evaluate, response):
    run = evaluate(lambda body: response if len(body["messages"]) > 1 else perfect(body), "mazewalk", "-n", 1)
    assert (run.returncode, run.results["overall"]["cut_off"]) == (0, 1)


@pytest.mark.parametrize("response", [*CONTEXT_FULL[:3], refusal("max_tokens is wrong for this context window")])
def test_a_run_in_which_no_prompt_fits_is_an_error(evaluate, response):
    run = evaluate(lambda _: response, *FOUR)
    assert_one_line_error(run, "no prompt fits")
    assert run.results is None


def test_a_rate_limit_on_tokens_is_not_a_full_context(evaluate):
    assert_one_line_error(evaluate(lambda _: refusal("Too many tokens per minute", 413), *ONE), "HTTP 413")


@pytest.mark.parametrize("is_listed", [True, False])
@pytest.mark.parametrize("owner", ["vllm", "sglang"])
def test_an_engine_samples_as_a_local_run_does(evaluate, owner, is_listed):
    engine = Engine(owner, is_listed=is_listed)
    run = evaluate(engine, *FOUR, "--concurrency", 1)
    neutral = {"top_k": -1, "min_p": 0, "repetition_penalty": 1}
    assert engine.sampled_with[0 if is_listed else 1 :] == [neutral] * 4
    assert run.results["sent"]["fields"].items() >= (neutral | {"skip_special_tokens": False}).items()
    evaluate(engine, *ONE, "--top-k", 3, "--extra-body", '{"min_p": null}', "--overwrite")
    assert engine.sampled_with[-1] == {"top_k": 3, "min_p": 0.1, "repetition_penalty": 1}


def test_vllm_without_a_tool_parser_plays_with_tools(evaluate):
    def respond(body):
        if body["tools"] and body.get("tool_choice") != "none":
            return refusal('"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set')
        return completion('<tool_call>{"name": "submit", "arguments": {"answer": "7"}}</tool_call>')

    assert evaluate(Engine("vllm", respond), "toolchain", "-n", 1).returncode == 0
    assert [row["answer"] for row in read_lines("run/transcripts.jsonl")] == ["7"]


@pytest.mark.parametrize(
    "fields", [{"reasoning_content": "Hmm."}, {"reasoning_content": ""}, {"reasoning_details": [{"data": "sealed"}]}]
)
def test_reasoning_goes_back_with_a_tools_result(evaluate, fields):
    call = {"id": "a", "type": "function", "function": {"name": "look", "arguments": "{}"}, "extra_content": {"x": 1}}

    def respond(body):
        turns = [message for message in body["messages"] if message["role"] == "assistant"]
        if not all(turn.items() >= (fields | {"tool_calls": [call]}).items() for turn in turns):
            return refusal("The reasoning_content in the thinking mode must be passed back to the API.")
        return completion(None, "tool_calls", tool_calls=[call], **fields)

    run = evaluate(respond, "toolchain", "-n", 1, "-k", "max_turns=3")
    assert (run.returncode, len(run.requests)) == (0, 3)


def test_reasoning_is_held_back_from_a_server_that_refuses_it(evaluate):
    def respond(body):
        if any("reasoning" in message for message in body["messages"]):
            return refusal("'messages.1': property 'reasoning' is unsupported")
        return completion(right_text(body), reasoning="Hmm.")

    evaluate(respond, "mazewalk", "-n", 1)
    assert verdicts() == [True]


@pytest.mark.parametrize("concurrency", [1, 4])
def test_reasoning_that_the_template_opened_is_not_paid_when_cut_off(evaluate, rlvr, concurrency):
    run = evaluate(thinking_aloud(asks_first), *FOUR, "--concurrency", concurrency)
    assert verdicts() == [False, True, True, True]
    assert rlvr("score", "run/problems.jsonl", "run/transcripts.jsonl").stdout == run.stdout


def test_nothing_is_paid_when_every_reply_is_cut_off_and_the_server_cannot_say_why(evaluate):
    assert "--no-thinking" in evaluate(thinking_aloud(lambda _: True), *FOUR).stderr
    assert verdicts() == [False] * 4
    evaluate(thinking_aloud(lambda _: True), *FOUR, "--no-thinking", "--overwrite")
    assert verdicts() == [True] * 4


def test_a_model_that_does_not_reason_is_paid_for_a_cut_off_answer(evaluate):
    def respond(body):
        if asks_first(body):
            return completion(f"{RIGHT}. As a check, 3", "length")
        time.sleep(0.05)
        return perfect(body)

    evaluate(respond, *FOUR)
    assert verdicts() == [True] * 4


@pytest.mark.parametrize("owner", ["vllm", "sglang"])
@pytest.mark.parametrize(
    ("ending", "is_paid"),
    [("<think>\n", False), ("<seed:think>", False), ("assistant\n", True), ("<think>\n\n</think>\n\n", True)],
)
def test_an_engine_is_asked_what_its_template_opens(evaluate, owner, ending, is_paid):
    run = evaluate(Engine(owner, thinking_aloud(lambda _: True), ending), *ONE)
    assert verdicts() == [is_paid] and "--no-thinking" not in run.stderr


@pytest.mark.parametrize(
    ("headers", "low", "high"),
    [
        ({"Retry-After": "3.5"}, 3.5, 3.5),
        ({"Retry-After": "300"}, 300, 300),
        ({"Retry-After": "9", "retry-after-ms": "250"}, 0.25, 0.25),
        ({"Retry-After": "Sun, 06 Nov 1994 08:49:37 GMT"}, 0, 0),
        *(({"Retry-After": text}, 2, 2.5) for text in ("soon", "nan", "-1", "", "Sun, 06 Nov 99999 08:49:37 GMT")),
    ],
)
def test_the_wait_is_the_one_asked_for(headers, low, high):
    assert low <= seconds_to_wait(0, httpx.Response(429, headers=headers)) <= high


def test_a_date_is_waited_for_and_retries_outlast_a_minutes_limit():
    later = httpx.Response(503, headers={"Retry-After": formatdate(time.time() + 100, usegmt=True)})
    assert 50 < seconds_to_wait(0, later) <= 100
    assert sum(seconds_to_wait(attempt, httpx.Response(429)) for attempt in range(5)) > 60


def test_a_retry_comes_no_sooner_than_asked(evaluate):
    times, arrivals = [], count()

    def respond(body):
        times.append(time.monotonic())
        return perfect(body) if next(arrivals) else (503, "busy", {"retry-after-ms": "800"})

    evaluate(respond, *ONE, "--retries", 1)
    assert times[1] - times[0] >= 0.8


@pytest.mark.parametrize(
    ("response", "message"),
    [((429, "later", {"Retry-After": "86400"}), "86,400 s"), (refusal("No.", 429, code="insufficient_quota"), "quota")],
)
def test_a_wait_that_is_too_long_or_useless_is_a_failure(evaluate, response, message):
    run = evaluate(lambda _: response, *ONE, "--retries", 3)
    assert_one_line_error(run, message)
    assert len(run.requests) == 1


KEYS = ["choices", "message", "content", "finish_reason", "tool_calls", "function", "name", "type", "text", "reasoning"]
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["stop", "length", "text", "thinking", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
)


@given(JSON, JSON)
def test_any_body_is_a_reply_or_none(message, reason):
    for body in (message, {"choices": [{"message": message, "finish_reason": reason}]}):
        assert isinstance(Complaint.of(body, json.dumps(body)).text, str)
        try:
            assert isinstance(reply_in(body).whole, str)
        except NoReply:
            continue
