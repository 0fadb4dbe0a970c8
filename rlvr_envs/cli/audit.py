"""`rlvr audit`."""

from typing import Annotated, Any

import typer

from rlvr_envs.auditing.findings import PROBLEM_CHECKS, REWARD_CHECKS, SHORTCUT_CHECKS
from rlvr_envs.auditing.result import AuditResult, exemption_lines, failure_lines, headline, strategy_table, table_of
from rlvr_envs.auditing.run import AuditOptions, audit
from rlvr_envs.cli import options, output
from rlvr_envs.cli.flags import with_flags

EveryRule = Annotated[bool, typer.Option("--every-rule", help="Show what each cheap rule wins, not only the best.")]


@with_flags(AuditOptions)
def audit_command(
    envs: options.EnvNames = None, as_json: options.AsJson = False, every_rule: EveryRule = False, **settings: Any
) -> None:
    """Check that only the skill earns the reward. Needs no model, and covers all envs by default."""
    with output.progress("Auditing") as on_progress:
        result = audit(envs or None, on_progress=on_progress, **settings)
    if as_json:
        output.print_json(result.to_dict())
    else:
        _print_tables(result, every_rule)
        output.say("\n".join([*exemption_lines(result), *failure_lines(result), headline(result)]))
    if result.failures:
        raise typer.Exit(1)


def _print_tables(result: AuditResult, every_rule: bool) -> None:
    groups = [
        checks for checks in (REWARD_CHECKS, PROBLEM_CHECKS, SHORTCUT_CHECKS) if {*checks} & {*result.settings.checks}
    ]
    for table in (*(table_of(result, checks) for checks in groups), strategy_table(result, every_rule)):
        if table.rows:
            output.print_table(*table)
            output.say("")
