"""Run pytest and record each test's result. This file is copied into the sandbox, and never imported here.

Its arguments are a JSON file of settings, which it deletes before any of the repository's code can read it.
"""

import json
import sys
import threading
from pathlib import Path
from types import FrameType
from typing import Any

CANARY = "test_rlvr_canary.py"


class Recorder:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.wanted, self.traced = set(settings["tests"]), {str(Path(p).resolve()): p for p in settings["trace"]}
        self.results: dict[str, str] = {}
        self.messages: dict[str, str] = {}
        self.coverage: dict[str, list[int]] = {}
        self.lines: set[str] = set()

    def pytest_collection_modifyitems(self, session: Any, items: list[Any]) -> None:
        import pytest

        items[:] = [item for item in items if not self.wanted or item.nodeid in self.wanted]
        items.extend(pytest.Module.from_parent(session, path=Path(CANARY).resolve()).collect())

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.lines = set()
        self.results[nodeid] = "unfinished"
        if self.traced:
            threading.settrace(self.trace)
            sys.settrace(self.trace)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self.results[report.nodeid] = "failed"
            self.messages.setdefault(report.nodeid, report.longreprtext[:6000])
        elif report.when == "call" and report.passed and self.results[report.nodeid] == "unfinished":
            self.results[report.nodeid] = "skipped" if hasattr(report, "wasxfail") else "passed"

    def pytest_runtest_logfinish(self) -> None:
        for line in list(self.lines):
            self.coverage.setdefault(line, []).append(len(self.results) - 1)

    def trace(self, frame: FrameType, event: str, _: object) -> Any:
        if path := self.traced.get(frame.f_code.co_filename):
            if event == "line":
                self.lines.add(f"{path}:{frame.f_lineno}")
            return self.trace
        return None


def main() -> None:
    import pytest

    settings = json.loads((file := Path(sys.argv.pop())).read_text())
    file.unlink()
    recorder, write = Recorder(settings), sys.stdout.write
    options = ["-q", "--tb=short", "--rootdir=.", "-o", "addopts=", "--continue-on-collection-errors"]
    pytest.main([*options, f"--ignore={CANARY}"], plugins=[recorder])
    report = {"results": recorder.results, "messages": dict(list(recorder.messages.items())[:50])}
    write(f"\n{settings['nonce']}{json.dumps(report | {'coverage': recorder.coverage})}\n")


if __name__ == "__main__":
    main()
