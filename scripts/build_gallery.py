"""Write docs/gallery.md from the registry."""

from pathlib import Path

import rlvr_envs
from rlvr_envs.describe import describe, facts, shown_value
from rlvr_envs.registry import find
from rlvr_verifiers.reading.fences import fenced

PATH = Path(__file__).parent.parent / "docs" / "gallery.md"
SAMPLE_LEVEL = 1


def section(env_id: str) -> str:
    env = describe(find(env_id))
    [problem] = rlvr_envs.generate(env_id, 1, difficulty=SAMPLE_LEVEL)
    source = Path("../generators", *find(env_id).task_class().__module__.split(".")).with_suffix(".py")
    lines = [f"### {env_id}", "", f"{env['summary']} ([source]({source.as_posix()}))", ""]
    lines += [f"- {fact}" for fact in facts(env)]
    lines += ["", "| knob | meaning | allowed | levels 0 to 9 |", "| --- | --- | --- | --- |"]
    for knob in env["knobs"]:
        values = [shown_value(value) for value in knob["by_level"]]
        presets = ", ".join(values) if len(set(values)) > 1 else values[0]
        lines.append(f"| `{knob['name']}` | {knob['description']} | `{knob['allowed']}` | `{presets}` |")
    lines += ["", fenced(problem.prompt, "text"), "", "Reference answer:", "", fenced(problem.answer, "text")]
    return "\n".join(lines)


def gallery() -> str:
    env_ids = rlvr_envs.list_envs()
    parts = [
        "# Gallery",
        f"Every env, with a sample at level {SAMPLE_LEVEL}. `scripts/build_gallery.py` writes this page.",
    ]
    for family in sorted({find(env_id).family for env_id in env_ids}):
        parts += [f"## {family.capitalize()}", *map(section, rlvr_envs.list_envs(family))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PATH.write_text(gallery(), encoding="utf-8")
