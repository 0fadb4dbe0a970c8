"""A generated package, tested from outside its process."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rlvr_verifiers.code.python_tests import PythonTests
from rlvr_verifiers.software.base import Repository
from rlvr_verifiers.software.patches import Sources
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class Package(Repository):
    kind = "package"

    name: str
    files: dict[str, str]
    functions: dict[str, str]
    """The module of each function that the hidden tests call."""
    failing: Sequence[str]
    passing: Sequence[str]
    fix: str

    def validate(self) -> None:
        if not (self.name.isidentifier() and self.failing and self.functions):
            raise ValueError("there must be a package, and tests that fail")

    def workspace(self) -> Mapping[str, bytes]:
        return {path: text.encode() for path, text in self.files.items()}

    def is_source(self, path: str) -> bool:
        return bool(re.fullmatch(rf"{self.name}(?:/\w{{1,60}}){{1,5}}\.py", path, re.ASCII))

    def test_command(self, target: str) -> Sequence[str]:
        named = target.replace(".py", "").replace("::", ".").replace("/", ".").strip(".")
        return ["python", "-m", "unittest", *(["--", named] if named not in ("", "tests") else [])]

    def grade(self, before: Sources, after: Sources, dense: bool) -> None:
        files = {path: text.encode(errors="replace") for path, text in after.items()}
        imports = "\n".join(f"from {module} import {name}" for name, module in self.functions.items())
        for tests, which in ((self.passing, "passed before"), (self.failing, "failed before")):
            try:
                if tests:
                    hidden = PythonTests(list(self.functions), tests, seconds=2)
                    hidden.run_among(files, imports, dense and tests is self.failing)
            except Wrong as reason:
                credit = reason.credit if tests is self.failing else 0.0
                raise type(reason)(f"A hidden test that {which} fails. {reason}", credit) from None
