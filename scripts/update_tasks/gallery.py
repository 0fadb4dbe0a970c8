"""docs/gallery.md, and the pages and pictures in docs/gallery/."""

import base64
from collections.abc import Collection
from functools import cache
from pathlib import Path

import rlvr_envs
from rlvr_envs.core.describe import describe, facts, shown_value
from rlvr_envs.core.images import pixels_of, png_in
from rlvr_envs.core.registry import find
from rlvr_verifiers.reading.fences import fenced
from scripts.update_tasks import COMMAND, ROOT, short_name, write

FOLDER = ROOT / "docs" / "gallery"
SAMPLE_LEVEL = 1


def pages(env_ids: Collection[str]) -> dict[Path, str]:
    index = [
        "# Gallery\n",
        f"There are {len(env_ids)} built-in envs. Each family's page shows its envs, with their knobs and a sample at "
        f"level {SAMPLE_LEVEL}.\n`{COMMAND}` writes these pages.\n",
        "| family | envs |\n| --- | --- |",
    ]
    texts = {}
    for family in sorted({find(env_id).family for env_id in env_ids}):
        members = [env_id for env_id in env_ids if find(env_id).family == family]
        links = (f"[{name}](gallery/{family}.md#{name.lower()})" for name in map(short_name, members))
        index.append(f"| [{family}](gallery/{family}.md) | {', '.join(links)} |")
        texts[FOLDER / f"{family}.md"] = "\n\n".join([f"# Gallery: {family}", *map(_section, members)]) + "\n"
    return texts | {FOLDER.with_suffix(".md"): "\n".join(index) + "\n"}


def stale_pictures(env_ids: Collection[str]) -> dict[Path, bytes]:
    """Judged by their pixels, since the bytes of a PNG depend on the build of zlib."""
    return {path: png_in(url) for path, url in _pictures(env_ids).items() if not _shows(path, url)}


def left_over(env_ids: Collection[str]) -> set[Path]:
    """The pages and pictures of envs that are gone."""
    return {*FOLDER.glob("*.md"), *FOLDER.glob("*.png")} - pages(env_ids).keys() - _pictures(env_ids).keys()


def update(env_ids: Collection[str]) -> None:
    write(pages(env_ids))
    for path, png in stale_pictures(env_ids).items():
        path.write_bytes(png)
        print(f"Wrote {path}.")
    for path in left_over(env_ids):
        path.unlink()
        print(f"Removed {path}.")


@cache
def _sample(env_id: str) -> rlvr_envs.Problem:
    return rlvr_envs.generate(env_id, 1, difficulty=SAMPLE_LEVEL)[0]


def _pictures(env_ids: Collection[str]) -> dict[Path, str]:
    return {FOLDER / f"{short_name(env_id)}.png": _sample(env_id).image for env_id in env_ids if _sample(env_id).image}


def _shows(path: Path, url: str) -> bool:
    try:
        stored = pixels_of("data:image/png;base64," + base64.b64encode(path.read_bytes()).decode())
    except (FileNotFoundError, rlvr_envs.RlvrError):
        return False
    return stored.tolist() == pixels_of(url).tolist()


def _section(env_id: str) -> str:
    env, problem = describe(find(env_id)), _sample(env_id)
    lines = [f"## {short_name(env_id)}", "", f"`{env_id}`. {env['summary']}", ""]
    lines += [f"- {fact}" for fact in facts(env)]
    lines += [f"- Source: `generators/{find(env_id).task_class().__module__.replace('.', '/')}.py`."]
    lines += ["", "| knob | meaning | allowed | levels 0 to 9 |", "| --- | --- | --- | --- |"]
    for knob in env["knobs"]:
        values = [shown_value(value) for value in knob["by_level"]]
        presets = ", ".join(values) if len(set(values)) > 1 else values[0]
        lines.append(f"| `{knob['name']}` | {knob['description']} | `{knob['allowed']}` | `{presets}` |")
    if problem.image:
        lines += ["", f"![The sample's picture]({short_name(env_id)}.png)"]
    lines += ["", fenced(problem.prompt, "text"), "", "Reference answer:", "", fenced(problem.answer, "text")]
    return "\n".join(lines)
