"""Python functions, judged by tests that run in another process."""

import re
import sys
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from hashlib import sha256

from rlvr_verifiers.code import failures
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.code.failures import Failure
from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.sandbox import packages
from rlvr_verifiers.sandbox.job import Job, Limits
from rlvr_verifiers.sandbox.pool import Pool
from rlvr_verifiers.sandbox.running import in_sandbox, service
from rlvr_verifiers.verdict import Wrong

_FAILURES = {
    "passed": None,
    "wrong": failures.WRONG_VALUE,
    "object": Failure("wrong value (an object that is not plain data)"),
    "large": Failure("over the limit of 16 MB in a result", is_limit=True),
    "argument": Failure("the test passes an object that is not plain data"),
}
_BYTES_PER_TEST_CHARACTER = 8
"""What the tests' process needs to hold them is not the reply's to pay for."""
_MODULE = r"[\w.]+(?: +as +\w+)?"
_IMPORT = re.compile(
    rf"^(?<!try:\n)[ \t]*(?:from +(\w+)[\w.]* +import\b|import +({_MODULE}(?: *, *{_MODULE})*) *(?:[#;].*)?$)",
    re.MULTILINE,
)
_ENDED = Failure("the program ended early")


@dataclass(frozen=True)
class PythonTests(CodeVerifier):
    """Runs `tests` on the reply's Python `functions`. Each test is code that raises unless they are right.

    `setup` runs before the tests, in their process. A reply may go on from `starter`, or be whole.
    With `in_place`, tests see the changes that a function makes to its arguments. The reply may use what
    `prelude` defines or imports.
    """

    kind = "python_tests"
    optional_fields = ("prelude",)

    functions: Sequence[str]
    tests: Sequence[str]
    setup: str = ""
    starter: str = ""
    weights: Sequence[float] = ()
    in_place: bool = False
    seconds: float = 5.0
    memory_mb: int = 1024
    prelude: str = ""

    @property
    def sign_of_solution(self) -> str:
        return rf"^[ \t]{{0,16}}def +(?:{'|'.join(self.functions)})\b"

    @property
    def imports(self) -> set[str]:
        """The packages outside the standard library that the tests cannot do without."""
        sources = [source for source in (self.prelude, self.setup, *self.tests) if "import" in source]
        lists = (one or several for source in sources for one, several in _IMPORT.findall(source))
        names = {re.split(r"\W", name.strip())[0] for listed in lists for name in listed.split(",")}
        return names - sys.stdlib_module_names - {""}

    @property
    def _limits(self) -> Limits:
        return failures.checked_limits(self.seconds, self.memory_mb)

    def validate(self) -> None:
        if not (self.functions and all(name.isidentifier() for name in self.functions)):
            raise ValueError("functions must name the functions that the tests call")
        if not all(test.strip() for test in self.tests):
            raise ValueError("a test is empty")
        failures.check_weights(self.weights, len(self.tests))
        failures.checked_limits(self.seconds, self.memory_mb)

    def run(self, code: str, dense: bool) -> None:
        self.run_among({}, code, dense)

    def run_among(self, files: Mapping[str, bytes], code: str, dense: bool) -> None:
        """The code may import the files."""

        def work(pool: Pool) -> Wrong | None:
            try:
                with closing(self._results(pool, files, code)) as results:
                    failures.tally(results, len(self.tests), self.weights, dense)
            except Wrong as wrong:
                return wrong
            return None

        if wrong := in_sandbox(work):
            raise wrong

    def _results(self, pool: Pool, files: Mapping[str, bytes], code: str) -> Generator[Failure | None, None, None]:
        """After a crash or a time-out, new processes take up the remaining tests."""
        left, functions = list(self.tests), list(self.functions)
        seed = sha256(repr(left).encode()).hexdigest()
        # The tests wait for the candidate, so their own clock must not run out first.
        patient = replace(self._limits, seconds=2 * self.seconds + 5)
        patient = replace(patient, memory=patient.memory + _BYTES_PER_TEST_CHARACTER * sum(map(len, left)))
        offered = {"packages": packages.named_in([code, self.starter, self.setup, *left, *self.imports])}
        while left:
            answering = service(
                "answer_calls", code=code, starter=self.starter, functions=functions, prelude=self.prelude
            )
            answering["files"] = dict(files)
            asking = service(
                "run_tests", setup=self.setup, tests=left, functions=functions, in_place=self.in_place, seed=seed
            )
            with (
                pool.job(answering | offered, self._limits) as candidate,
                pool.job(asking | offered, patient) as tester,
            ):
                tester.connect(candidate)
                self._check_start(candidate, tester)
                kind = "passed"
                while left and kind not in ("died", "ended"):
                    candidate.renew()
                    tester.renew()
                    tester.send(b"")
                    kind, detail = tester.report()
                    left.pop(0)
                    yield self._failure(kind, detail, candidate, tester)

    def _check_start(self, candidate: Job, tester: Job) -> None:
        match tester.report():
            case "ready", _:
                return
            case "compile", message:
                raise failures.compile_error(message)
            case "missing", names:
                missing = [name for name in self.functions if name in names.split(", ")] or self.functions
                raise Wrong(f"The code does not define {missing[0]}.")
            case kind, detail:
                failure = self._failure("exception" if kind == "import" else kind, detail, candidate, tester)
                raise (failure or _ENDED).raised("before any test: ")

    def _failure(self, kind: str, detail: object, candidate: Job, tester: Job) -> Failure | None:
        if kind == "broken":
            raise SpecError(f"the tests cannot run: {detail}")
        if kind == "exception":
            return failures.exception(str(detail), self._limits)
        if kind == "died":
            candidate.fell_silent()
        if kind in ("died", "ended"):
            limits = (failures.limit_of(job.stop(), self._limits) for job in (candidate, tester))
            return next(filter(None, limits), _ENDED)
        return _FAILURES[kind]
