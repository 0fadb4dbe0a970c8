"""MkDocs hooks that let the same Markdown work in the repository and on the site.

The pages link to files outside docs/, such as examples. Each gets a page on the site, and the links follow it.
"""

import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
ROOT_PAGES = ("CHANGELOG.md", "CONTRIBUTING.md")
RELATIVE_LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+")
# mkdocstrings' instructions are written as comments, so that a reader of the Markdown does not see them.
API_COMMENT = re.compile(r"^<!-- (::: .+?) -->$", re.MULTILINE | re.DOTALL)
TABLE_ROW = re.compile(r"^\|.*\|$", re.MULTILINE)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for name in ROOT_PAGES:
        files.append(File.generated(config, name, abs_src_path=str(ROOT / name)))
    linked = {
        target_of(link, page)
        for page in files.documentation_pages()
        for link in RELATIVE_LINK.findall(page.content_string)
    }
    for path in sorted(linked):
        if path.exists() and files.get_file_from_path(place_on_site(path)) is None:
            page = source_page(path)
            files.append(File.generated(config, place_on_site(path), content=page, inclusion=InclusionLevel.NOT_IN_NAV))
    return files


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    def relink(link: re.Match[str]) -> str:
        target = target_of(link[0], page.file)
        if not target.exists():
            return link[0]  # MkDocs reports it, unless it is only code that looks like a link.
        return os.path.relpath(place_on_site(target), Path(page.file.src_uri).parent)

    if page.file.src_uri.startswith("source/"):
        return markdown
    markdown = TABLE_ROW.sub(with_plain_pipes, markdown)
    return API_COMMENT.sub(r"\1", RELATIVE_LINK.sub(relink, markdown))


def with_plain_pipes(row: re.Match[str]) -> str:
    """GitHub needs a backslash before a `|` in a table's code, and Python-Markdown would show that backslash."""
    return re.sub(r"`[^`]+`", lambda code: code[0].replace(r"\|", "|"), row[0])


def target_of(link: str, page: File) -> Path:
    return (Path(str(page.abs_src_path)).parent / link).resolve()


def place_on_site(path: Path) -> str:
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    name = path.relative_to(ROOT).as_posix()
    # MkDocs serves no hidden file.
    return name if name in ROOT_PAGES else f"source/{name.lstrip('.')}.md"


def source_page(path: Path) -> str:
    """Show a file, or the files directly inside a folder. The search leaves such pages out."""
    parts = ["---\nsearch:\n  exclude: true\nhide: [navigation]\n---", f"# `{path.relative_to(ROOT).as_posix()}`"]
    for file in filter(Path.is_file, sorted(path.iterdir()) if path.is_dir() else [path]):
        if file != path:
            parts.append(f"## `{file.name}`")
        parts.append(f"``````{file.suffix.lstrip('.')}\n{file.read_text(encoding='utf-8').rstrip()}\n``````")
    return "\n\n".join(parts)
