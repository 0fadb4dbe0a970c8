"""`rlvr score` on the files that batch APIs and other harnesses write."""

import json
from pathlib import Path

import pandas as pd
import pytest

from rlvr_envs import load_problems
from tests.helpers import assert_one_line_error, read_lines, write_lines

ROWS = [{"question": f"What is {n} times 10?", "answer": str(10 * n)} for n in range(1, 5)]
SHUFFLED = (2, 0, 3, 1)


def right(row):
    return rf"\boxed{{{ROWS[row]['answer']}}}"


def completion(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content} | message
    return {"id": "chatcmpl-9x1", "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def batched(body, status=200):
    return {"id": "batch_req_a1b2", "response": {"status_code": status, "body": body}, "error": None}


@pytest.fixture
def scoring(rlvr):
    def run(replies, *flags, rows=ROWS):
        write_lines("data.jsonl", rows)
        write_lines("replies.jsonl", replies)
        return rlvr("score", "data.jsonl", "replies.jsonl", "--json", *flags)

    return run


def figures(result):
    summary = json.loads(result.stdout)
    return summary["overall"]["correct"], summary["overall"]["episodes"], summary["complete"]


def with_column(name, values):
    return [row | {name: value} for row, value in zip(ROWS, values, strict=True)]


@pytest.mark.parametrize(
    ("key", "values", "rows"),
    [
        *((key, range(4), ROWS) for key in ("index", "idx", "doc_id", "custom_id", "id", "Row Index", "sample_id")),
        ("problem_idx", range(1, 5), ROWS),
        ("index", [0.0, 1.0, 2.0, 3.0], ROWS),
        ("custom_id", ["request-1", "request-2", "request-3", "request-4"], ROWS),
        ("custom_id", ["q000", "q001", "q002", "q003"], ROWS),
        ("custom_id", "abcd", with_column("id", "abcd")),
        ("custom_id", ["p-7", "p-5", "p-9", "p-8"], with_column("idx", [7, 5, 9, 8])),
        ("custom_id", range(4), with_column("id", "abcd")),
        ("idx", [3, 2, 1, 0], with_column("idx", [3, 2, 1, 0])),
        ("index", [1, 2, 3, 0], with_column("extra_info", [{"index": n} for n in (1, 2, 3, 0)])),
        ("doc_id", range(4), with_column("id", [3, 2, 1, 0])),
        ("name", "wxyz", with_column("name", "wxyz")),
    ],
)
def test_replies_go_by_their_key(scoring, key, values, rows):
    replies = [{key: values[row], "reply": right(row)} for row in SHUFFLED]
    assert figures(scoring(replies, rows=rows)) == (4, 4, True)


@pytest.mark.parametrize(
    "labels",
    [
        *({}, {"index": 0}, {"id": "chatcmpl-77a"}, {"sample_idx": 0, "model": "m"}, {"dataset_id": "math500"}),
        *({"finish_reason": reason} for reason in ("COMPLETE", "FinishReason.STOP", "None")),
        *({"error": 0.0}, {"status": "failed", "status_code": 200}, {"stop_reason": 500}),
    ],
)
def test_a_label_that_says_nothing_leaves_the_order(scoring, labels):
    assert figures(scoring([labels | {"reply": right(row)} for row in range(4)])) == (4, 4, True)


@pytest.mark.parametrize("labels", [{"index": 0}, {"score": 1}])
def test_a_shared_column_is_no_key_by_chance(scoring, labels):
    rows = with_column(*labels, range(4))
    assert figures(scoring([labels | {"reply": right(row)} for row in range(4)], rows=rows)) == (4, 4, True)


@pytest.mark.parametrize(
    ("key", "values", "rows", "message"),
    [
        ("index", [2, 1], ROWS, "may be a position from 0 or a position from 1"),
        ("index", [0, 1, 2, 3], with_column("id", [3, 2, 1, 0]), "may be an id or a position from 0"),
        ("index", [0, 1, 2, 9], ROWS, "no problem has the index '9'"),
        ("idx", [0, 1, 2, 3], with_column("idx", [10, 11, 12, 13]), "no problem has the idx '0'"),
        ("id", [0, 1, 2, 3], with_column("id", "abcd"), "no problem has the id '0'"),
        ("id", ["x", "x", "x", "x"], ROWS, "no problem has the id 'x'"),
        ("custom_id", ["aa", "bb", "cc", "dd"], ROWS, "no problem has the custom_id 'aa'"),
        *((key, SHUFFLED, ROWS, f"{key!r} numbers the replies in another order") for key in ("n", "position")),
        ("line", [4, 1, 2, 3], ROWS, "'line' numbers the replies in another order"),
        ("idx", [0, 1, None, 3], ROWS, "line 3: no 'idx' key"),
    ],
)
def test_a_key_that_cannot_be_matched_is_refused(scoring, key, values, rows, message):
    assert_one_line_error(scoring([{key: value, "reply": "1"} for value in values], rows=rows), message)


def test_a_quoted_question_settles_a_doubt_and_shows_a_wrong_file(scoring):
    replies = [{"index": row + 1, "prompt": f"User: {ROWS[row]['question']}", "reply": right(row)} for row in (1, 0)]
    assert figures(scoring(replies)) == (2, 2, False)
    assert_one_line_error(scoring([{"doc_id": 0, "doc": ROWS[1], "resps": [["20"]]}]), "quotes another question")


@pytest.mark.parametrize("key", ["prompt", "messages"])
def test_a_question_in_messages_shows_another_order(scoring, key):
    def replies(order):
        system = {"role": "system", "content": "Be brief."}
        return [{key: [system, {"role": "user", "content": ROWS[at]["question"]}], "reply": right(at)} for at in order]

    assert figures(scoring(replies(range(4)))) == (4, 4, True)
    assert_one_line_error(scoring(replies(SHUFFLED)), "not the question of row 1")


@pytest.mark.parametrize("as_array", [False, True])
def test_a_position_counts_the_rows_that_were_left_out(rlvr, as_array):
    rows = [ROWS[0], {"question": "No answer?"}, *ROWS[1:]]
    Path("data.json").write_text(json.dumps(rows) if as_array else "\n".join(map(json.dumps, rows)))

    def scored(replies):
        write_lines("replies.jsonl", replies)
        return rlvr("score", "data.json", "replies.jsonl", "--json", "--skip-bad-rows")

    texts = [right(0), "?", right(1), right(2), right(3)]
    assert figures(scored([{"idx": at, "reply": texts[at]} for at in (4, 1, 0, 3, 2)])) == (4, 4, True)
    assert figures(scored([{"reply": text} for text in texts])) == (4, 4, True)
    assert "among the rows that load" in scored([{"idx": at, "reply": right(at)} for at in range(4)]).stderr
    assert "1 rows that were left out" in scored([{"reply": right(at)} for at in range(4)]).stderr


def test_a_position_never_runs_across_splits(rlvr):
    rlvr("generate", "arithmetic", "--train", 3, "--test", 2, "-o", "d")
    problems = load_problems("d/test")
    write_lines("replies.jsonl", [{"idx": at, "reply": rf"\boxed{{{problems[at].answer}}}"} for at in (1, 0)])
    assert_one_line_error(rlvr("score", "d", "replies.jsonl"), "one split's folder")
    assert figures(rlvr("score", "d/test", "replies.jsonl", "--json")) == (2, 2, True)
    write_lines("replies.jsonl", [{"id": problem.id, "reply": "?"} for problem in problems])
    assert figures(rlvr("score", "d", "replies.jsonl", "--json")) == (0, 2, True)


SHAPES = {
    "OpenAI's batch": lambda text: batched(completion(text)),
    "a batch of plain completions": lambda text: batched({"choices": [{"text": text, "finish_reason": "stop"}]}),
    "a batch of responses": lambda text: batched(
        {
            "object": "response",
            "status": "completed",
            "output": [{"type": "reasoning"}, {"type": "message", "content": [{"type": "output_text", "text": text}]}],
        }
    ),
    "Anthropic's batch": lambda text: {
        "result": {
            "type": "succeeded",
            "message": {
                "role": "assistant",
                "content": [{"type": "thinking", "thinking": r"\boxed{0}"}, {"type": "text", "text": text}],
                "stop_reason": "end_turn",
            },
        }
    },
    "a bare completion": completion,
    "a message": lambda text: {"response": {"role": "assistant", "content": text}},
    "a list of samples": lambda text: {"responses": [text], "finish_reason": ["stop"]},
    "no error": lambda text: {"reply": text, "error": "", "finish_reason": {"type": "stop", "matched": 2}},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_servers_whole_answer_is_read(scoring, shape):
    assert figures(scoring([{"custom_id": f"r{row}"} | SHAPES[shape](right(row)) for row in SHUFFLED])) == (4, 4, True)


def test_lm_evals_samples_count_once_for_all_filters(scoring):
    replies = [
        {"doc_id": row, "doc": ROWS[row], "resps": [[right(row), "No."]], "filtered_resps": ["0"], "filter": name}
        for name in ("strict-match", "flexible-extract")
        for row in SHUFFLED
    ]
    assert figures(scoring(replies)) == (4, 8, True)
    assert_one_line_error(scoring([{"doc_id": 0, "resps": [[["-1.5", "False"]]]}]), "log-likelihoods")


@pytest.mark.parametrize("write", ["to_csv", "to_parquet", "to_json"])
def test_replies_may_be_in_any_table(rlvr, write):
    write_lines("data.jsonl", ROWS)
    getattr(pd.DataFrame([{"idx": row, "response": f"So,\n{right(row)}"} for row in SHUFFLED]), write)("replies")
    assert figures(rlvr("score", "data.jsonl", "replies", "--json")) == (4, 4, True)


@pytest.mark.parametrize(
    "failed",
    [
        {"reply": None},
        {"reply": float("nan")},
        {"reply": [None]},
        {"responses": []},
        {"error": "timed out"},
        {"reply": "", "error": {"message": "timed out"}},
        {"response": {"error": {"message": "overloaded"}}},
        {"response": None, "error": {"code": "batch_expired", "message": "expired"}},
        {"result": {"type": "errored", "error": {"type": "error", "error": {"message": "overloaded"}}}},
        {"result": {"type": "expired"}},
        batched({"error": {"message": "bad request"}}, 400),
        batched(None, 500),
        batched({"choices": []}),
        batched({"object": "response", "status": "failed", "output": []}),
        *(batched(completion("The answer", reason)) for reason in ("abort", "error", "content_filter")),
        {"reply": "The answer", "finish_reason": "abort"},
        {"reply": "The answer", "stop_reason": "abort"},
        {"reply": "The answer", "meta_info": {"finish_reason": {"type": "abort"}}},
        {"reply": "Bad Gateway", "status_code": 502},
        {"reply": "", "status": "FAILED"},
        {"reply": ["The answer"], "finish_reason": {"type": "abort"}},
    ],
)
def test_a_failed_request_is_never_a_wrong_reply(scoring, failed):
    replies = [{"custom_id": row, "reply": right(row)} for row in range(3)] + [{"custom_id": 3} | failed]
    result = scoring(replies, "--out", "out.jsonl")
    assert figures(result) == (3, 3, False) and len(read_lines("out.jsonl")) == 3
    assert result.returncode == 1 and "1 requests failed" in result.stderr
    assert [each["place"] for each in json.loads(result.stdout)["failed"]] == ["replies.jsonl, line 4"]
    assert_one_line_error(scoring([{"doc_id": 0} | failed]), "nothing can be scored")


@pytest.mark.parametrize(
    ("reply", "flags", "outcome"),
    [
        ({"reply": right(0), "reasoning_content": r"\boxed{7}"}, ["--thinking"], "correct"),
        ({"reply": [right(0)], "reasoning": r"\boxed{7}"}, ["--thinking"], "correct"),
        (batched(completion(right(0), reasoning=r"\boxed{7}")), ["--thinking"], "correct"),
        ({"reply": "", "reasoning": right(0)}, [], "no_answer"),
        ({"reply": None, "reasoning": right(0), "finish_reason": "length"}, [], "cut_off"),
        (batched(completion(None, "length", reasoning_content=right(0))), [], "cut_off"),
        ({"reply": ""}, [], "no_answer"),
    ],
)
def test_reasoning_in_its_own_field_is_read_as_in_eval(scoring, reply, flags, outcome):
    assert json.loads(scoring([{"doc_id": 0} | reply], *flags).stdout)["overall"][outcome] == 1


def test_shuffled_replies_with_only_the_index_of_pandas_do_not_go_by_order(rlvr):
    write_lines("data.jsonl", ROWS)
    replies = pd.DataFrame({"reply": [right(row) for row in range(4)]})
    replies.to_csv("ordered.csv")
    replies.iloc[list(SHUFFLED)].to_csv("shuffled.csv")
    assert json.loads(rlvr("score", "data.jsonl", "ordered.csv", "--json").stdout)["overall"]["correct"] == 4
    assert "another order" in rlvr("score", "data.jsonl", "shuffled.csv").stderr


def test_reasoning_that_the_prompt_opened_is_not_paid_when_it_is_cut_off(scoring):
    replies = [{"doc_id": row, "reply": f"Easy.</think>{right(row)}"} for row in range(3)]
    cut_off = {"doc_id": 3, "reply": f"It may be {right(3)}. I will check that.", "finish_reason": "length"}
    overall = json.loads(scoring([*replies, cut_off]).stdout)["overall"]
    assert (overall["correct"], overall["cut_off"]) == (3, 1)
    assert json.loads(scoring([cut_off]).stdout)["overall"]["correct"] == 1


def test_a_part_of_the_replies_does_not_look_like_all(scoring, rlvr):
    assert figures(scoring([{"doc_id": 2, "reply": right(2)}])) == (1, 1, False)
    shown = rlvr("score", "data.jsonl", "replies.jsonl").stdout
    assert "3 of the 4 problems have no reply" in shown and "between 25.0% and 100.0%" in shown
