"""Write docs/gallery.md, and a page for each family in docs/gallery/, from the registry."""

from pathlib import Path

import rlvr_envs
from rlvr_envs.core.describe import describe, facts, shown_value
from rlvr_envs.core.images import png_in
from rlvr_envs.core.registry import find
from rlvr_verifiers.reading.fences import fenced

DOCS = Path(__file__).parent.parent / "docs"
SAMPLE_LEVEL = 1


def sample(env_id: str) -> rlvr_envs.Problem:
    return rlvr_envs.generate(env_id, 1, difficulty=SAMPLE_LEVEL)[0]


def short_name(env_id: str) -> str:
    return env_id.removeprefix("rlvr/").rpartition("-v")[0]


def section(env_id: str) -> str:
    env, problem = describe(find(env_id)), sample(env_id)
    source = Path("../../generators", *find(env_id).task_class().__module__.split(".")).with_suffix(".py")
    lines = [f"## {short_name(env_id)}", "", f"`{env_id}`. {env['summary']} ([source]({source.as_posix()}))", ""]
    lines += [f"- {fact}" for fact in facts(env)]
    lines += ["", "| knob | meaning | allowed | levels 0 to 9 |", "| --- | --- | --- | --- |"]
    for knob in env["knobs"]:
        values = [shown_value(value) for value in knob["by_level"]]
        presets = ", ".join(values) if len(set(values)) > 1 else values[0]
        lines.append(f"| `{knob['name']}` | {knob['description']} | `{knob['allowed']}` | `{presets}` |")
    lines += ["", f"![The sample's picture]({short_name(env_id)}.png)"] * bool(problem.image)
    lines += ["", fenced(problem.prompt, "text"), "", "Reference answer:", "", fenced(problem.answer, "text")]
    return "\n".join(lines)


def pages() -> dict[Path, str]:
    index = [
        "# Gallery\n",
        f"Each family's page shows its envs, with their knobs and a sample at level {SAMPLE_LEVEL}. "
        "`scripts/build_gallery.py` writes them.\n",
        "| family | envs |\n| --- | --- |",
    ]
    written = {}
    for family in sorted({find(env_id).family for env_id in rlvr_envs.list_envs()}):
        env_ids = rlvr_envs.list_envs(family)
        links = (f"[{name}](gallery/{family}.md#{name.lower()})" for name in map(short_name, env_ids))
        index.append(f"| [{family}](gallery/{family}.md) | {', '.join(links)} |")
        written[DOCS / "gallery" / f"{family}.md"] = "\n\n".join([f"# Gallery: {family}", *map(section, env_ids)])
    return {path: text + "\n" for path, text in (written | {DOCS / "gallery.md": "\n".join(index)}).items()}


if __name__ == "__main__":
    (DOCS / "gallery").mkdir(exist_ok=True)
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
    for env_id in rlvr_envs.list_envs("vision"):
        (DOCS / "gallery" / f"{short_name(env_id)}.png").write_bytes(png_in(sample(env_id).image))
