"""`rlvr audit`."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

from rlvr_envs.audit.findings import CHECKS, FULL_DRAWS, QUICK_DRAWS, LevelReport, Settings
from rlvr_envs.audit.run import audit
from rlvr_envs.cli import options, output
from rlvr_envs.generation import sources_for
from rlvr_envs.version import __version__

FORMAT_VERSION = 1
_VALUE_FORMATS = {"measure": "{:.4g}", "speed": "{:.3f}s"}


def audit_command(
    envs: options.EnvNames = None,
    difficulty: Annotated[str, typer.Option("--difficulty", "-d", help=options.LEVELS_HELP)] = "0-9",
    quick: Annotated[bool, typer.Option("--quick", help=f"{QUICK_DRAWS} draws a level, not {FULL_DRAWS:,}.")] = False,
    max_seconds: Annotated[float, typer.Option(min=0, help="Time allowed a problem, at the 99th percentile.")] = 1.0,
    seed: options.Seed = 0,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Envs audited at once.")] = 1,
    as_json: options.AsJson = False,
) -> None:
    """Check that envs pay for right answers only. Needs no model, and covers all envs by default."""
    env_ids, levels = options.select_envs(envs or ["all"]), options.parse_levels(difficulty)
    sources_for(env_ids, levels, {})  # A level out of range is the user's mistake, not a finding.
    settings = Settings(tuple(levels), QUICK_DRAWS if quick else FULL_DRAWS, max_seconds, seed)
    audits = output.with_progress(_audits(env_ids, settings, workers), len(env_ids), "Auditing")
    reports = [report for env_reports in audits for report in env_reports]
    failures = [(report, finding) for report in reports for finding in report.failures]
    if as_json:
        output.print_json(
            {
                "format_version": FORMAT_VERSION,
                "rlvr_version": __version__,
                "settings": asdict(settings),
                "passed": not failures,
                "levels": [asdict(report) for report in reports],
            }
        )
    else:
        output.print_table(["env", "level", *CHECKS], map(_row, reports))
        output.say()
        for report, finding in failures:
            output.say(f"FAIL {report.env_id} level {report.difficulty}, {finding.check}: {finding.failure}")
        output.say(f"{sum(not report.failures for report in reports)} of {len(reports)} levels pass.")
    if failures:
        raise typer.Exit(1)


def _audits(env_ids: Sequence[str], settings: Settings, workers: int) -> Iterator[list[LevelReport]]:
    run = partial(audit, settings=settings)
    if workers == 1:
        yield from map(run, env_ids)
    else:
        with ProcessPoolExecutor(workers, mp_context=multiprocessing.get_context("spawn")) as pool:
            yield from pool.map(run, env_ids)


def _row(report: LevelReport) -> list[object]:
    cells = {}
    for finding in report.findings:
        value = "ok" if finding.value is None else _VALUE_FORMATS.get(finding.check, "{:.1%}").format(finding.value)
        cells[finding.check] = "FAIL" if finding.failure else value
    return [report.env_id, report.difficulty, *(cells.get(check, "-") for check in CHECKS)]
