"""Tables of results, for a terminal and for a notebook."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from rlvr_envs.util.terminal import printable


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    left: int = 1
    """How many of the first columns hold text. The rest hold numbers."""


def as_html(headline: str, table: Table, notes: Sequence[str] = ()) -> str:
    """Every text is escaped. Colours and borders are left to the notebook's theme."""

    def row(tag: str, cells: Sequence[object]) -> str:
        sides = ["left" if index < table.left else "right" for index in range(len(cells))]
        styled = (
            f'<{tag} style="text-align: {side}; white-space: nowrap">{_escaped(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(styled)}</tr>"

    body = "".join(row("td", cells) for cells in table.rows)
    paragraphs = "".join(f"<p>{_escaped(note)}</p>" for note in notes)
    # These classes keep Jupyter from typesetting text between dollar signs as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><strong>{_escaped(headline)}</strong></p>{paragraphs}'
        '<div style="max-height: 32em; overflow: auto">'
        f"<table><thead>{row('th', table.headers)}</thead><tbody>{body}</tbody></table></div></div>"
    )


def _escaped(value: object) -> str:
    return escape(printable(str(value)))
