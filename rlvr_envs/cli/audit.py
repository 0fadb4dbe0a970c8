"""`rlvr audit`."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from typing import Annotated

import typer

from rlvr_envs.auditing.findings import CHECKS, FULL_DRAWS, QUICK_DRAWS, LevelReport, Settings
from rlvr_envs.auditing.run import audit
from rlvr_envs.cli import options, output
from rlvr_envs.core.needs import require, runnable
from rlvr_envs.core.registry import list_envs
from rlvr_envs.sources.generation import sources_for
from rlvr_envs.sources.selection import parse_levels, select_envs
from rlvr_envs.util.version import __version__

FORMAT_VERSION = 1
_VALUE_FORMATS = {"measure": "{:.4g}", "speed": "{:.3f}s"}


def audit_command(
    envs: options.EnvNames = None,
    difficulty: Annotated[str, typer.Option("--difficulty", "-d", help=options.LEVELS_HELP)] = "0-9",
    quick: Annotated[bool, typer.Option("--quick", help=f"{QUICK_DRAWS} draws a level, not {FULL_DRAWS:,}.")] = False,
    max_seconds: Annotated[float, typer.Option(min=0, help="Time allowed a problem, at the 99th percentile.")] = 1.0,
    seed: options.Seed = 0,
    knob: options.Knobs = None,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Envs audited at once.")] = 1,
    as_json: options.AsJson = False,
) -> None:
    """Check that envs pay for right answers only. Needs no model, and covers all envs by default."""
    env_ids, levels = select_envs(envs, to_score=True) if envs else runnable(list_envs()), parse_levels(difficulty)
    knobs = options.parse_knobs(knob)
    # Built here, since a level or knob out of range is the user's mistake and not a finding.
    sources = sources_for(env_ids, levels, knobs)
    require(source.task for source in sources)
    own_knobs = {source.entry.env_id: dict(source.knobs) for source in sources}
    settings = Settings(tuple(levels), QUICK_DRAWS if quick else FULL_DRAWS, max_seconds, seed, knobs)
    jobs = {env_id: replace(settings, knobs=own) for env_id, own in own_knobs.items()}
    audits = output.with_progress(_audits(jobs, workers), len(jobs), "Auditing")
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


def _audits(jobs: dict[str, Settings], workers: int) -> Iterator[list[LevelReport]]:
    if workers == 1:
        yield from map(audit, jobs, jobs.values())
    else:
        with ProcessPoolExecutor(workers, mp_context=multiprocessing.get_context("spawn")) as pool:
            try:
                yield from pool.map(audit, jobs, jobs.values())
            except BaseException:
                # After Ctrl-C, the pool would wait for the audits that it has handed out.
                for worker in multiprocessing.active_children():
                    worker.terminate()
                raise


def _row(report: LevelReport) -> list[object]:
    cells = {}
    for finding in report.findings:
        value = "ok" if finding.value is None else _VALUE_FORMATS.get(finding.check, "{:.1%}").format(finding.value)
        cells[finding.check] = "FAIL" if finding.failure else value
    return [report.env_id, report.difficulty, *(cells.get(check, "-") for check in CHECKS)]
