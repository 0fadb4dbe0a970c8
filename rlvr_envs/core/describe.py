"""What an env is, as plain data for the command line and the gallery."""

import inspect
from typing import Any

from rlvr_envs.core.needs import toolchain_of
from rlvr_envs.core.registry import Entry
from rlvr_generators.knobs import knobs_of
from rlvr_generators.task import CodeTask


def describe(entry: Entry) -> dict[str, Any]:
    task = entry.task_class()
    doc = inspect.cleandoc(task.__doc__ or "")
    # A dataclass with no docstring is given its signature as one.
    if doc.startswith(f"{task.__name__}("):
        doc = inspect.getdoc(inspect.getmodule(task)) or ""
    presets = [task.at_level(level) for level in range(min(9, task.max_level) + 1)]
    return {
        "env_id": entry.env_id,
        "family": entry.family,
        "revision": task.revision,
        "multi_turn": entry.multi_turn,
        "summary": " ".join(doc.partition("\n\n")[0].split()),
        "max_level": task.max_level,
        "answer_format": task.default_format,
        "needs": ["sandbox", toolchain] if (toolchain := toolchain_of(presets[0])) else [],
        "has_tools": entry.has_tools,
        "answers_in_code": isinstance(presets[0], CodeTask) and presets[0].answers_in_code,
        "image_size": task.image_size,
        "measure": task.measure_name,
        "grows_by": task.grows_by,
        "distractors": task.deliberate_distractors,
        "exemptions": [
            {"check": check, "levels": sorted(levels), "reason": reason} for check, levels, reason in task.exemptions
        ],
        "partial_credit": task.partial_credit,
        "knobs": [
            {
                "name": name,
                "description": knob.description,
                "allowed": knob.allowed(),
                "by_level": [getattr(preset, name) for preset in presets],
            }
            for name, knob in knobs_of(task).items()
        ],
    }


def facts(description: dict[str, Any]) -> list[str]:
    answers = "answers in fenced code" if description["answers_in_code"] else f"{description['answer_format']} answers"
    answers = "played through tools" if description["has_tools"] else answers
    turns = "Multi" if description["multi_turn"] else "Single"
    lines = [f"{turns}-turn, levels 0 to {description['max_level']}, {answers}. Revision {description['revision']}."]
    if description["needs"]:
        lines.append(f"Needs: {', '.join(description['needs'])}.")
    if size := description["image_size"]:
        lines.append(f"Shows an image of {size[1]}x{size[0]} pixels.")
    lines.append(f"Difficulty measure: {description['measure']}.")
    if description["grows_by"] == "length":
        lines.append("It grows by length: the procedure is known, and carrying it out is the skill.")
    if description["distractors"]:
        lines.append(f"Deliberate distractors: {description['distractors']}.")
    lines.append(f"Dense reward: {description['partial_credit'] or 'the same as binary'}.")
    for exemption in description["exemptions"]:
        levels = ", ".join(map(str, exemption["levels"]))
        lines.append(f"Exempt from the audit's {exemption['check']} check at level {levels}: {exemption['reason']}")
    return lines


def shown_value(value: object) -> str:
    return "unset" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
