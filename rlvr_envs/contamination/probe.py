"""The partial-prompt test: give a model the start of a problem, and see whether it writes the rest."""

import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Annotated, Any

import msgspec

from rlvr_envs.contamination.items import own_spans
from rlvr_envs.contamination.texts import TextReader
from rlvr_envs.contamination.tokens import common_length
from rlvr_envs.core.options import build, section
from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.engines import local_policy
from rlvr_envs.rollout.local_policy import LocalPolicy
from rlvr_envs.rollout.options import LocalOptions
from rlvr_envs.rollout.policy import Message, Sampling, Tools
from rlvr_envs.util.files import DataError, PathLike, check_writable, write_records
from rlvr_envs.util.formats import header
from rlvr_envs.util.grouping import grouped
from rlvr_generators.identity import digest
from rlvr_verifiers.errors import UsageError

FORMAT_VERSION = 1
MIN_WORDS = 5
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")
_SPARE_TOKENS = 4
_rows, _output = section("Rows"), section("Output")


class ProbeOptions(msgspec.Struct, frozen=True, kw_only=True):
    control: Annotated[
        str | None, _rows("Like DATA, but rows that the model cannot have seen.", path=True, metavar="PATH")
    ] = None
    count: Annotated[int, _rows("The most rows to take from each file.", ge=1)] = 200
    percent: Annotated[str, _rows("How much of each row to show.")] = "40,60,80"
    text_column: Annotated[str | None, _rows("Holds the text of DATA. Default: from the layout.")] = None
    max_tokens: Annotated[int, _rows("The most tokens of a row's rest to compare.", ge=1)] = 256
    out: Annotated[str | None, _output("Write each continuation and its scores here.", path=True, metavar="PATH")] = (
        None
    )
    overwrite: Annotated[bool, _output("Replace existing output.")] = False

    @property
    def percents(self) -> list[int]:
        if not re.fullmatch(r"[1-9][0-9]?(?:, ?[1-9][0-9]?)*", self.percent):
            raise UsageError(f"--percent must be numbers from 1 to 99, as in 40,60,80, not {self.percent!r}")
        return sorted(set(map(int, self.percent.split(","))))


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


def probe(
    data: PathLike, model: str, on_progress: Callable[[int, int], None], on_note: Callable[[str], None], **settings: Any
) -> dict[str, Any]:
    """What `rlvr probe --json` prints."""
    options, local = build(ProbeOptions, settings, LocalOptions), build(LocalOptions, settings, ProbeOptions)
    files = {"data": data} | ({"control": options.control} if options.control else {})
    if options.out:
        check_writable(options.out, options.overwrite, inputs=files.values())
    cuts = [cut for group, path in files.items() for cut in _cuts_in(group, path, options, on_note)]
    records = []
    with closing(local_policy(model, Sampling(), local, on_note, BareChat)) as policy:
        for record in continuations(policy, cuts, options.max_tokens):
            records.append(record)
            on_progress(len(records), len(cuts))
    if too_long := len(cuts) - len(records):
        on_note(f"Note: {too_long:,} of the {len(cuts):,} starts fill the model's context, and are left out.")
    if options.out:
        in_order = sorted(records, key=lambda row: (row["group"], row["place"], row["percent"]))
        write_records(options.out, in_order, options.overwrite)
    return header(FORMAT_VERSION) | {"model": model} | summarize(records)


def _cuts_in(group: str, path: PathLike, options: ProbeOptions, tell: Callable[[str], None]) -> list[Cut]:
    percents = options.percents
    texts = ((place, text.question) for place, text in TextReader(options.text_column, "--text-column").texts(path))
    # By hash, so that a sorted file is sampled fairly and every run takes the same rows.
    sample = heapq.nsmallest(options.count, texts, key=lambda row: digest(row[1]))
    rows = list({text: (place, text) for place, text in sample}.values())
    if not (cuts := list(cuts_of(group, rows, percents))):
        raise DataError(f"{path} holds no text with {MIN_WORDS} words or more of its own")
    if short := len(rows) - len(cuts) // len(percents):
        tell(f"Note: {short:,} rows of {path} have under {MIN_WORDS} words of their own, and are left out.")
    return cuts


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
    groups = grouped(records, lambda record: (record["group"] == "control", record["percent"]))
    by_row: dict[str, dict[str, list[float]]] = {"data": {}, "control": {}}
    for record in records:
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
