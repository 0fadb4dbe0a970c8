"""What the page shows of each run, as plain data."""

import json
from collections.abc import Mapping, Sequence
from math import isfinite
from pathlib import Path
from typing import Any

import msgspec

from rlvr_envs.evaluation.stored import RESULTS, TRANSCRIPTS, UNFINISHED, Evaluation, Transcript, read_object, read_rows
from rlvr_envs.evaluation.summary import figures, outcome_of, sorted_groups, summarize
from rlvr_envs.util.files import DataError, expanded
from rlvr_generators.identity import digest

_CONFIG, _METRICS, _SAMPLES = "run.json", "metrics.jsonl", "samples.jsonl"
INPUTS = (RESULTS, TRANSCRIPTS, "problems.jsonl", _CONFIG, _METRICS, _SAMPLES)


class _Sample(Transcript):
    step: int


def content_of(path: Path, max_transcripts: int) -> dict[str, Any]:
    folder = expanded(path)
    if (folder / _CONFIG).is_file() and (folder / _METRICS).is_file():
        content, records = _training(folder)
    elif (folder / TRANSCRIPTS).is_file() or (folder / UNFINISHED).is_dir():
        content, records = _evaluation(folder)
    else:
        raise DataError(f"{path} is not a folder from `rlvr eval` or `rlvr train`")
    # By hash, so that every env is covered and runs on the same problems keep the same ones.
    kept = sorted(range(len(records)), key=lambda at: (digest(records[at]["id"]), at))[:max_transcripts]
    shown = [_transcript(records[at]) for at in sorted(kept)]
    settings = {name: json.dumps(value, ensure_ascii=False) for name, value in content["settings"].items()}
    names = {"name": str(path), "model": str(content["settings"].get("model", ""))}
    return content | names | {"settings": settings, "transcripts": shown, "stored_transcripts": len(records)}


def _evaluation(folder: Path) -> tuple[dict[str, Any], Sequence[Mapping[str, Any]]]:
    run = Evaluation.read(folder)
    played = run.played()
    sent = {"sent": msgspec.structs.asdict(run.header.sent)} if run.header.sent else {}
    levels = [{"difficulty": level, **figures(group)} for level, group in sorted_groups(played, lambda p: p.difficulty)]
    return {
        "kind": "evaluation",
        "settings": run.header.settings | {"rlvr_version": run.header.rlvr_version} | sent,
        "failed": len(run.header.failed),
        "all_envs_by_level": levels,
        **summarize(played),
    }, run.records


def _training(folder: Path) -> tuple[dict[str, Any], Sequence[Mapping[str, Any]]]:
    curves: dict[str, list[tuple[float, float]]] = {}
    for row in read_rows(folder / _METRICS, dict[str, Any], is_log=True):
        if not (isinstance(step := row.pop("step", None), int | float) and isfinite(step)):
            raise DataError(f"{folder / _METRICS} has a row without a number as its step")
        for name, value in row.items():
            if name != "format_version" and isinstance(value, int | float) and isfinite(value):
                curves.setdefault(name, []).append((step, value))
    records = [row.as_record() for row in read_rows(folder / _SAMPLES, _Sample, is_log=True)]
    return {"kind": "training", "settings": read_object(folder / _CONFIG, dict[str, Any]), "curves": curves}, records


def _transcript(record: Mapping[str, Any]) -> dict[str, Any]:
    """A reply is shown as the model wrote it, with the thinking and the calls that a server split off."""
    replies, messages = iter(record["replies"]), []
    for message in record["messages"]:
        content = next(replies, "") if message.get("role") == "assistant" else message.get("content")
        parts = content if isinstance(content, list) else [content]
        messages.append({"role": str(message.get("role")), "parts": list(map(_part, parts))})
    names = ("id", "file", "env_id", "difficulty", "sample", "step", "reward", "answer", "feedback")
    return {name: record.get(name) for name in names} | {"outcome": outcome_of(record), "messages": messages}


def _part(part: Any) -> dict[str, str]:
    match part:
        case {"image_url": {"url": str(url)}} if url.startswith("data:image/png;base64,"):
            return {"image": url}
        case {"text": str(text)} | str(text):
            return {"text": text}
    return {"text": json.dumps(part)}
