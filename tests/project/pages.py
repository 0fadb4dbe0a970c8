"""The pages of the manual, and the examples in them.

A block after "Save this as `NAME`:" is written to that file before the page's examples run. A block after "prints:"
must be part of what the last example before it printed.
"""

import re
from pathlib import Path
from typing import NamedTuple

from tests.helpers import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(page for page in DOCS.rglob("*.md") if page.parent.name != "gallery")]
HUB_MODEL = re.compile(r"(?:HuggingFaceTB|Qwen)/[\w.-]+")
BLOCK = re.compile(r"^(`{3,})(\w*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    lead_in: str
    language: str
    text: str


def name_of(page):
    return page.relative_to(ROOT).as_posix().removeprefix("docs/")


def blocks_of(page):
    pieces = BLOCK.split(page.read_text(encoding="utf-8"))
    triples = zip(pieces[::4], pieces[2::4], pieces[3::4], strict=False)
    return [Block(" ".join(before.split()), language, text) for before, language, text in triples]


def examples_of(page, language):
    return [block.text for block in blocks_of(page) if block.language == language]


def save_shown_files(page, folder):
    for block in blocks_of(page):
        if named := re.search(r"Save this as `(\S+)`:$", block.lead_in):
            Path(folder, named[1]).write_text(block.text, encoding="utf-8")


def assert_prints_what_is_shown(page, language, printed):
    last_example = None
    for block in blocks_of(page):
        if block.language in ("python", "bash"):
            last_example = block.language
        elif block.lead_in.endswith("prints:") and last_example == language:
            assert " ".join(block.text.split()) in " ".join(printed.split()), f"It printed:\n{printed}"
