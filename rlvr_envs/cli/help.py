"""`--help` as plain text. Typer's tables cut long flags short on a narrow terminal."""

import textwrap
from typing import Any

from typer.core import TyperCommand

_FLAG_COLUMNS, _MARGINS = 26, 6


class GroupedHelp(TyperCommand):
    """Shows each flag under the heading of its section."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        width = max(formatter.width - _FLAG_COLUMNS - _MARGINS, 20)
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                names, words = record
                usual = "Options"
                if parameter.param_type_name == "argument":
                    usual, names = "Arguments", str(parameter.metavar or parameter.name).upper()
                # The mark \b keeps these lines. The formatter's own would part a flag's name at a hyphen.
                lines = "\b\n" + textwrap.fill(words, width, break_on_hyphens=False, break_long_words=False)
                sections.setdefault(getattr(parameter, "rich_help_panel", None) or usual, []).append((names, lines))
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows, col_max=_FLAG_COLUMNS)
