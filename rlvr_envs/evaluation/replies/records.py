"""Read the replies in a file, as our own tools, batch APIs and lm-eval store them."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rlvr_envs.data.layout import QUESTION_COLUMNS, by_column_key, column_key
from rlvr_envs.data.tables import RowFile
from rlvr_envs.rollout.policy import Reply, RequestFailed
from rlvr_envs.rollout.remote.completions import SERVER_REASONING_FIELDS, NoReply, reply_in
from rlvr_envs.util.files import DataError, PathLike

_REPLY_KEYS = ("reply", "replies", "response", "completion", "model_response", "model_output", "generation")
_SAMPLES_KEYS = ("responses", "completions", "generations")
_OTHER_KEYS = ("resps", "result", "error")
_NOTHING = ("", "none", "null", "nan", "false", "0", "0.0", "{}", "[]")
_FAILURES = ("error", "errored", "failed", "abort", "aborted", "cancelled", "timeout", "expired", "content_filter")
_HTTP_ERROR = re.compile(r"[45][0-9][0-9](?:\.0)?")
_NOT_TEXT = "a reply must be text, a list with one text for each turn, or a server's whole answer"


@dataclass(frozen=True)
class Turns:
    """A whole episode. A turn is a text, or an assistant message with tool calls."""

    turns: list[Any]
    cut_off: bool


Sample = Reply | Turns | RequestFailed


@dataclass(frozen=True)
class Record:
    place: str
    labels: dict[str, str]
    """Its short values, of which one may say what problem it answers."""
    question: str
    """Empty unless it quotes the question."""
    samples: list[Sample]


def read_replies(path: PathLike) -> list[Record]:
    file, records, first_filter = RowFile(path, _is_header, has_lists=True), [], None
    for place, found in file.rows():
        if isinstance(found, DataError):
            raise found
        # Tables have no null: they leave the cell empty.
        row = {key: None if file.is_delimited and value == "" else value for key, value in by_column_key(found).items()}
        if "resps" in row:  # lm-eval repeats every record for each of its filters.
            first_filter = first_filter or row.get("filter")
            if row.get("filter") != first_filter:
                continue
        try:
            samples = list(_samples(row))
        except DataError as error:
            raise DataError(f"{place}: {error}") from None
        except (LookupError, TypeError, AttributeError):
            raise DataError(f"{place}: {_NOT_TEXT}") from None
        labels = labels_of({key: value for key, value in row.items() if key not in _REPLY_KEYS})
        records.append(Record(place, labels, _question(row), samples))
    return records


def labels_of(row: Mapping[str, Any]) -> dict[str, str]:
    """Also those in the tables where RL libraries keep them."""
    values = by_column_key(row)
    for name in ("extra_info", "metadata", "meta"):
        if isinstance(values.get(name), Mapping):
            values = by_column_key(values[name]) | values
    short = {key: str(value).strip() for key, value in values.items() if type(value) in (str, int, float)}
    # A column of whole numbers with a gap in it is stored as floats.
    return {key: text.removesuffix(".0") for key, text in short.items() if 0 < len(text) <= 200}


def _is_header(columns: Collection[str]) -> bool:
    return any(column_key(name) in (*_REPLY_KEYS, *_SAMPLES_KEYS, *_OTHER_KEYS, "choices") for name in columns)


def _question(row: Mapping[str, Any]) -> str:
    values = by_column_key(row["doc"]) if isinstance(row.get("doc"), Mapping) else row
    return next((text for key in (*QUESTION_COLUMNS, "messages") if (text := _users_text(values.get(key)))), "")


def _users_text(prompt: Any) -> str:
    if isinstance(prompt, list):
        asked = (each.get("content") for each in prompt if isinstance(each, Mapping) and each.get("role") == "user")
        return "\n\n".join(text for text in asked if isinstance(text, str))
    return prompt if isinstance(prompt, str) else ""


def _samples(row: Mapping[str, Any]) -> Iterator[Sample]:
    if _word(row.get("error")) not in _NOTHING:
        yield _failure(row["error"])
    elif key := _failed_by(row):
        yield _failure(f"its {key} is {row[key]}")
    elif key := next((key for key in _REPLY_KEYS if key in row), None):
        if isinstance(row[key], list):
            yield _episode(row[key], row)
        else:
            yield from _one_request(row[key], row)
    elif key := next((key for key in (*_SAMPLES_KEYS, "resps") if isinstance(row.get(key), list)), None):
        texts = (_generations(row[key]) if key == "resps" else row[key]) or [None]
        for index, text in enumerate(texts):
            own = {
                name: each[index] for name, each in row.items() if isinstance(each, list) and len(each) == len(texts)
            }
            yield from _one_request(text, {**row, **own})
    elif isinstance(row.get("result"), Mapping):  # Anthropic's batches
        result = row["result"]
        yield from _answer(result["message"]) if "message" in result else [_failure(result.get("error") or result)]
    elif isinstance(row.get("choices"), list) and all(isinstance(choice, Mapping) for choice in row["choices"]):
        yield from _answer(row)
    else:
        raise DataError(f"no 'reply' key; the row has {', '.join(map(repr, list(row)[:12])) or 'none'}")


def _word(value: Any) -> str:
    return str(value).strip().casefold()


def _failed_by(row: Mapping[str, Any]) -> str | None:
    """The key that says so. Beside a reply, a `status` of "failed" may be a harness's verdict on it."""
    is_empty = not any(row.get(key) for key in (*_REPLY_KEYS, *_SAMPLES_KEYS, "choices", "resps", "result"))
    for key in ("status", "status_code"):
        if _HTTP_ERROR.fullmatch(word := _word(row.get(key))) or (is_empty and word in _FAILURES):
            return key
    return "stop_reason" if _word(row.get("stop_reason")) in _FAILURES else None


def _generations(requests: list[Any]) -> list[Any]:
    """lm-eval has a list of samples for each request, and one request for a task that generates."""
    if len(requests) != 1 or not isinstance(requests[0], list) or any(isinstance(each, list) for each in requests[0]):
        raise DataError("these are log-likelihoods from lm-eval, not replies; run a generate_until task")
    return requests[0]


def _episode(turns: list[Any], row: Mapping[str, Any]) -> Sample:
    if None in turns:
        return RequestFailed("a turn is null")
    if any(isinstance(turn, list) for turn in turns):
        raise DataError(_NOT_TEXT)
    if len(turns) == 1 and not isinstance(turns[0], Mapping) and row.keys() & SERVER_REASONING_FIELDS:
        turns = [_read({"content": str(turns[0])} | _reasoning(row), "stop")]
    ending = _read({"content": ""}, _finish_reason(row))
    if isinstance(ending, RequestFailed):
        return ending
    return Turns([turn.whole if isinstance(turn, Reply) else turn for turn in turns], ending.cut_off)


def _one_request(reply: Any, row: Mapping[str, Any]) -> Iterator[Sample]:
    if isinstance(reply, Mapping):
        yield from _answer(reply, _finish_reason(row))
        return
    if isinstance(reply, list):
        raise DataError(_NOT_TEXT)
    is_null = reply is None or reply != reply  # pandas has NaN for it.
    sample = _read({"content": "" if is_null else str(reply)} | _reasoning(row), _finish_reason(row))
    # With no text, only reasoning or a cut shows that the model did answer.
    if is_null and isinstance(sample, Reply) and not (sample.reasoning or sample.cut_off):
        sample = RequestFailed("the reply is null")
    yield sample


def _answer(answer: Mapping[str, Any], finish_reason: str = "stop") -> Iterator[Sample]:
    """Of a server."""
    if answer.get("error") or answer.get("object") == "error":
        yield _failure(answer.get("error") or answer)
    elif "status_code" in answer:  # OpenAI's and vLLM's batches
        body = answer.get("body") or {}
        is_good = answer["status_code"] == 200 and body
        yield from _answer(body) if is_good else [_failure(body.get("error") or f"HTTP {answer['status_code']}")]
    elif "choices" in answer:
        for choice in answer["choices"] or [{}]:
            yield _completion({"message": {"content": choice["text"]}, **choice} if "text" in choice else choice)
    elif answer.get("object") == "response":  # OpenAI's Responses API
        yield _response(answer)
    elif "role" in answer:
        yield _read(answer, answer.get("stop_reason") or finish_reason)
    else:
        raise DataError(_NOT_TEXT)


def _response(answer: Mapping[str, Any]) -> Reply | RequestFailed:
    parts = [part for item in answer["output"] for part in item.get("content") or ()]
    text, reasoning = (
        "".join(part["text"] for part in parts if part["type"] == kind) for kind in ("output_text", "reasoning_text")
    )
    ending = (answer.get("incomplete_details") or {}).get("reason") or answer.get("status") or "completed"
    return _read({"content": text, "reasoning": reasoning}, ending)


def _reasoning(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: row[name] for name in SERVER_REASONING_FIELDS if name in row}


def _finish_reason(row: Mapping[str, Any]) -> str:
    details = row["meta_info"] if isinstance(row.get("meta_info"), Mapping) else {}  # SGLang's
    reason = row.get("finish_reason") or details.get("finish_reason")
    reason = reason[-1] if isinstance(reason, list) and reason else reason  # One for each turn
    reason = reason.get("type") if isinstance(reason, Mapping) else reason  # SGLang's own form
    if isinstance(reason, str) and (word := _word(reason).removeprefix("finishreason.")) not in (*_NOTHING, "stop"):
        return word
    return "length" if row.get("cut_off") in (True, "True", "true") else "stop"


def _read(message: Mapping[str, Any], finish_reason: str) -> Reply | RequestFailed:
    return _completion({"message": message, "finish_reason": finish_reason})


def _completion(choice: Mapping[str, Any]) -> Reply | RequestFailed:
    """As `rlvr eval` would read it from the server."""
    try:
        return reply_in({"choices": [choice]})
    except NoReply as error:
        return RequestFailed(f"the server sent {error}")


def _failure(error: Any) -> RequestFailed:
    while isinstance(error, Mapping) and (inner := error.get("message") or error.get("error") or error.get("type")):
        error = inner
    return RequestFailed(" ".join(str(error)[:300].split()))
