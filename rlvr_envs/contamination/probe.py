"""The partial-prompt test: give a model the start of a problem, and see whether it writes the rest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from rlvr_envs.contamination.items import own_spans
from rlvr_envs.contamination.tokens import common_length
from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.local_policy import LocalPolicy
from rlvr_envs.rollout.policy import Message, Tools

FORMAT_VERSION = 1
MIN_WORDS = 5
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")
_SPARE_TOKENS = 4


class BareChat(Chat):
    """With no chat template, which would hide what was learnt as plain text."""

    def _render(self, messages: list[Message], tools: Tools, **overrides: bool) -> str:
        return str(messages[-1]["content"])

    def _encode(self, text: str, add_special_tokens: bool) -> list[int]:
        return super()._encode(text, add_special_tokens=True)


@dataclass(frozen=True)
class Cut:
    group: str
    place: str
    percent: int
    start: str
    rest: str


def cuts_of(group: str, rows: Sequence[tuple[str, str]], percents: Sequence[int]) -> Iterator[Cut]:
    """Rules that many rows share could be learnt from any of them. They are shown, but never asked for."""
    texts = [text.encode(errors="replace").decode() for _, text in rows]
    spans = own_spans([tuple(_WORD.findall(text)) for text in texts])
    for (place, _), text, span in zip(rows, texts, spans, strict=True):
        # After a whole word, so that the start is tokenised as it was within the full text.
        ends = [word.end() for word in _WORD.finditer(text)][span]
        for percent in percents if len(ends) >= MIN_WORDS else ():
            end = ends[min(max(1, len(ends) * percent // 100), len(ends) - 1) - 1]
            yield Cut(group, place, percent, text[:end].lstrip(), text[end : ends[-1]])


def continuations(policy: LocalPolicy, cuts: Sequence[Cut], max_tokens: int) -> Iterator[dict[str, Any]]:
    """One record for each cut, shortest first. A rest that is over `max_tokens` is compared up to there."""
    tokenizer = policy.chat.tokenizer
    rests = [tokenizer(cut.rest, add_special_tokens=False, verbose=False)["input_ids"] for cut in cuts]
    order = sorted(range(len(cuts)), key=lambda index: len(rests[index]))
    for first in range(0, len(order), policy.capacity):
        batch = order[first : first + policy.capacity]
        policy.sampling = replace(policy.sampling, max_tokens=min(len(rests[batch[-1]]), max_tokens) + _SPARE_TOKENS)
        for index in batch:
            policy.submit(index, [{"role": "user", "content": cuts[index].start}], seed=0)
        waiting = len(batch)
        while waiting:
            for index, reply in policy.collect():
                waiting, cut = waiting - 1, cuts[index]
                if reply:
                    is_long = len(rests[index]) > max_tokens
                    words = _WORD.findall(tokenizer.decode(rests[index][:max_tokens]) if is_long else cut.rest)
                    scores = _compare(words[:-1] or words if is_long else words, reply.text)
                    yield {"format_version": FORMAT_VERSION, **vars(cut), "continuation": reply.text, **scores}


def _compare(rest: list[str], continuation: str) -> dict[str, Any]:
    """The model is not told where to stop, so only as many words count as the true rest has."""
    written = _WORD.findall(continuation)[: len(rest)]
    # The last word may run on into a line of markup, but not into a longer word or number.
    tail = written[-1].removeprefix(rest[-1]) if written[:-1] == rest[:-1] and len(written) == len(rest) else None
    is_exact = tail is not None and tail != written[-1] and not (rest[-1][-1].isalnum() and tail[:1].isalnum())
    common = common_length([word.casefold() for word in rest], [word.casefold() for word in written])
    return {"exact": is_exact, "rouge_l": 1.0 if is_exact else 2 * common / (len(rest) + len(written))}


def summarize(records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    groups: dict[tuple[bool, int], list[dict[str, Any]]] = {}
    by_row: dict[str, dict[str, list[float]]] = {"data": {}, "control": {}}
    for record in records:
        groups.setdefault((record["group"] == "control", record["percent"]), []).append(record)
        by_row[record["group"]].setdefault(record["place"], []).append(record["rouge_l"])
    data, control = ([fmean(scores) for scores in rows.values()] for rows in by_row.values())
    wins = ((one > other) + (one == other) / 2 for one in data for other in control)
    return {
        "by_percent": [
            {"group": found[0]["group"], "percent": percent, "rows": len(found)}
            | {name: fmean(record[name] for record in found) for name in ("exact", "rouge_l")}
            for (_, percent), found in sorted(groups.items())
        ],
        "auc": fmean(wins) if data and control else None,
    }
