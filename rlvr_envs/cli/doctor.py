"""`rlvr doctor`."""

from rlvr_envs.cli import options, output


def doctor_command(as_json: options.AsJson = False) -> None:
    """Report which sandboxes, toolchains and extras work. Fails if there is no sandbox to run code in."""
    from rlvr_envs.auditing.doctor import examine
    from rlvr_verifiers.sandbox.pool import pool_for
    from rlvr_verifiers.sandbox.settings import current

    report = examine()
    if as_json:
        output.print_json(report)
    else:
        output.say(f"rlvr-envs {report['rlvr_version']} on {report['system']}\n")
        rows = [[c["kind"], c["name"], "yes" if c["works"] else "no", c["detail"]] for c in report["checks"]]
        output.print_table(["kind", "name", "works", "detail"], rows, left=4)
        if sandbox := report["sandbox"]:
            how = "unconfined" if sandbox == "none" else f"under {sandbox}"
            output.say(f"\nCode runs {how}, {report['workers']} replies at once, in {report['folder']}.")
    pool_for(current())
