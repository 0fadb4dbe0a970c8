"""Ends pytest's output with each failure's exception, since a reader may see only the last lines of a log."""

import re
import subprocess
import textwrap

import pytest

MAX_FAILURES = 5
MAX_CAUSES = 3
# The line that closes a traceback, perhaps behind the label that torchrun, Ray or vLLM gives a process's lines.
EXCEPTION_LINE = re.compile(r"(?m)(?:^|[ )\]])((?:[\w.]*(?:Error|Exception)(?:\(\w+\))?|Fatal Python error|rlvr): .+)")


def shorten(text):
    return textwrap.shorten(text[:2000], 300, placeholder=" ...") or text[:300]


def causes(report):
    """Returns the exceptions that the test's output names, which are mostly those of the processes that it started."""
    # The message may quote such output too, below its own first line.
    texts = [report.exception_text.partition("\n")[2], *(text for _, text in report.sections)]
    lines = [line for text in texts for line in EXCEPTION_LINE.findall(text) if "Completed" not in line]
    found = list(dict.fromkeys(map(shorten, lines)))
    # A worker's own exception comes first, and its launcher's last.
    return found if len(found) <= MAX_CAUSES else [*found[: MAX_CAUSES - 1], found[-1]]


def describe(report):
    if not hasattr(report, "exception_text"):
        # A file could not be collected or a worker crashed, and the report's last line says which.
        return [shorten(report.longreprtext.strip().splitlines()[-1])]
    return [shorten(report.exception_text), *(f"in its output: {cause}" for cause in causes(report))]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    report = yield
    if report.failed and call.excinfo:
        error = call.excinfo.value
        report.exception_text = call.excinfo.exconly()
        if isinstance(error, subprocess.CalledProcessError | subprocess.TimeoutExpired) and error.stderr:
            text = error.stderr if isinstance(error.stderr, str) else error.stderr.decode(errors="replace")
            report.sections.append(("The command's stderr", text))
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    result = yield
    failed = terminalreporter.stats.get("error", []) + terminalreporter.stats.get("failed", [])
    if failed:
        terminalreporter.section(f"{min(len(failed), MAX_FAILURES)} of {len(failed)} failures in brief", red=True)
    for report in failed[:MAX_FAILURES]:
        terminalreporter.line(f"FAILED {shorten(report.nodeid)}")
        for line in describe(report):
            terminalreporter.line(f"    {line}")
    return result
