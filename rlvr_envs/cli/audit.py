"""`rlvr audit`."""

from typing import Any

import typer

from rlvr_envs.auditing.result import failure_lines, headline, table_of
from rlvr_envs.auditing.run import AuditOptions, audit
from rlvr_envs.cli import options, output
from rlvr_envs.cli.flags import with_flags


@with_flags(AuditOptions)
def audit_command(envs: options.EnvNames = None, as_json: options.AsJson = False, **settings: Any) -> None:
    """Check that envs pay for right answers only. Needs no model, and covers all envs by default."""
    with output.progress("Auditing") as on_progress:
        result = audit(envs or None, on_progress=on_progress, **settings)
    if as_json:
        output.print_json(result.to_dict())
    else:
        output.print_table(*table_of(result))
        output.say("\n".join(["", *failure_lines(result), headline(result)]))
    if not result.passed:
        raise typer.Exit(1)
