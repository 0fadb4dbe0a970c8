"""Put the data, the style and the script into one file."""

import base64
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Any

from rlvr_envs.evaluation.report.content import INPUTS, content_of
from rlvr_envs.util.files import check_target, write_whole
from rlvr_envs.util.formats import header

FORMAT_VERSION = 1


def write_report(runs: Sequence[Path], out: Path, max_transcripts: int, overwrite: bool) -> None:
    check_target(out, overwrite, inputs=[run / name for run in runs for name in INPUTS])
    write_whole(out, [page_of([content_of(run, max_transcripts) for run in dict.fromkeys(runs)])], overwrite)


def page_of(runs: Sequence[dict[str, Any]]) -> str:
    """Text reaches the page only as JSON. Should any become markup, the page's policy lets it neither run nor load."""
    template, style, *scripts = (
        Path(__file__).with_name(name).read_text(encoding="utf-8")
        for name in ("page.html", "page.css", "elements.js", "chart.js", "transcripts.js", "page.js")
    )
    script = "\n".join(scripts)
    data = json.dumps(header(FORMAT_VERSION) | {"runs": runs})
    return Template(template).substitute(
        policy=f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}",
        style=style,
        script=script,
        data=data.replace("<", "\\u003c"),
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
