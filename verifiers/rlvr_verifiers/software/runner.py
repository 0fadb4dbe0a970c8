"""Run pytest and record each test's result. This file is copied into the sandbox, and never imported here.

Its arguments are a JSON file of settings, which it deletes before any of the repository's code can read it.
"""

import json
import os
import sys
import threading
from pathlib import Path
from types import FrameType
from typing import Any

_CHANGES = ("os.rename", "os.remove", "os.truncate", "os.link")


class Recorder:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.wanted, self.traced = set(settings["tests"]), {str(Path(p).resolve()): p for p in settings["trace"]}
        self.canary = settings["canary"]
        self.results: dict[str, str] = {}
        self.messages: dict[str, str] = {}
        self.coverage: dict[str, list[int]] = {}
        self.uncollected: list[str] = []
        self.lines: set[str] = set()

    def pytest_collection_modifyitems(self, session: Any, items: list[Any]) -> None:
        import pytest

        items[:] = [item for item in items if not self.wanted or item.nodeid in self.wanted]
        items.extend(pytest.Module.from_parent(session, path=Path(self.canary).resolve()).collect())

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.uncollected.append(report.longreprtext[-300:])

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


def protect_python_files() -> None:
    """An audit hook cannot be removed, and sees every way in which Python itself changes a file."""
    protected, identify = {path.stat().st_ino for path in Path().rglob("*.py")}, os.stat

    def is_protected(path: object) -> bool:
        try:
            return isinstance(path, str | bytes | os.PathLike) and identify(path).st_ino in protected
        except (OSError, ValueError):
            return False

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        is_writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (is_writing or event in _CHANGES) and any(map(is_protected, arguments[:2])):
            raise PermissionError("the project's Python files cannot be changed while it is tested")

    sys.addaudithook(hook)


def main() -> None:
    import pytest

    settings = json.loads((file := Path(sys.argv.pop())).read_text())
    file.unlink()
    recorder, write, output, nonce = Recorder(settings), os.write, os.dup(1), settings["nonce"]
    protect_python_files()
    pytest.main([*settings["options"], "--rootdir=.", f"--ignore={recorder.canary}"], plugins=[recorder])
    # The results go out through nothing that the tested code could have replaced.
    write(output, f"\n{nonce}{' '.join(recorder.results.values())}\n".encode())
    details = {"tests": [*recorder.results], "messages": dict([*recorder.messages.items()][:50])}
    write(
        output,
        json.dumps(details | {"coverage": recorder.coverage, "uncollected": recorder.uncollected}).encode() + b"\n",
    )


if __name__ == "__main__":
    main()
