"""Programs, judged by what they print for each input."""

import builtins
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isclose, isfinite

from rlvr_verifiers.code import failures
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.code.failures import Failure
from rlvr_verifiers.code.languages import language_named
from rlvr_verifiers.code.toolchains import source_bytes, toolchain_named
from rlvr_verifiers.sandbox.job import Limits, Outcome

_DECIMAL = re.compile(rb"[-+]?(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:[eE][-+]?\d{1,3})?")
_PYTHON_EXCEPTION = re.compile(r"^(\w{1,30}Error): ", re.MULTILINE)


@dataclass(frozen=True)
class Stdio(CodeVerifier):
    """For each of the `inputs`, the program must print the matching one of the `outputs`, and exit with 0.

    Spacing within a line and blank lines do not count. Where a number is expected with a point or an exponent,
    the error may be `tolerance`, absolute or relative. With `any_decimals`, that also holds for a decimal that is
    printed where a whole number is expected. With `any_case`, `YES` is `Yes`.
    """

    kind = "stdio"
    optional_fields = ("any_case", "any_decimals")

    inputs: Sequence[str]
    outputs: Sequence[str]
    language: str = "python"
    weights: Sequence[float] = ()
    tolerance: float = 0.0
    seconds: float = 5.0
    memory_mb: int = 1024
    any_case: bool = False
    any_decimals: bool = False

    @property
    def toolchain(self) -> str:
        return self.language

    @property
    def fence_tags(self) -> tuple[str, ...]:
        return self.language, *language_named(self.language).tags

    @property
    def sign_of_solution(self) -> str:
        return r"\binput\(|(?i:stdin)|\bopen\(0|\bos\.read|\bmain ?\(|readFileSync|\bio\.(?:read|lines)"

    def validate(self) -> None:
        if len(self.inputs) != len(self.outputs):
            raise ValueError(f"there are {len(self.inputs)} inputs but {len(self.outputs)} outputs")
        failures.check_weights(self.weights, len(self.inputs))
        if not any(output.strip() for output in self.outputs):
            raise ValueError("every output is empty, so an empty program would pass")
        if not (isfinite(self.tolerance) and 0 <= self.tolerance < 1):
            raise ValueError("tolerance must be at least 0 and below 1")
        failures.checked_limits(self.seconds, self.memory_mb)
        language_named(self.language)

    def run(self, code: str, dense: bool) -> None:
        toolchain = toolchain_named(self.language)
        limits = failures.checked_limits(self.seconds, self.memory_mb)
        limits = replace(limits, output_bytes=max(limits.output_bytes, 4 * max(map(len, self.outputs))))
        files = toolchain.build({toolchain.language.source: source_bytes(code)})
        results = (
            self._failure(toolchain.run(files, _as_bytes(given), limits), wanted, toolchain.limits(limits))
            for given, wanted in zip(self.inputs, self.outputs, strict=True)
        )
        failures.tally(results, len(self.inputs), self.weights, dense)

    def _failure(self, outcome: Outcome, wanted: str, limits: Limits) -> Failure | None:
        if failure := failures.limit_of(outcome, limits):
            return failure
        if outcome.code == 0:
            return None if self._matches(outcome.stdout, _as_bytes(wanted)) else failures.WRONG_VALUE
        if self.language == "python":
            for name in reversed(_PYTHON_EXCEPTION.findall(outcome.stderr)):
                if hasattr(builtins, name):
                    return failures.exception(name, limits)
        return Failure(f"exception ({'an exit status other than 0' if outcome.code > 0 else 'a crash'})")

    def _matches(self, printed: bytes, wanted: bytes) -> bool:
        if printed.rstrip() == wanted.rstrip():
            return True
        # Early, so that a flood is not split into millions of words.
        if len(printed.split(None, (count := len(wanted.split())) + 1)) != count:
            return False
        ours, theirs = ([line.split() for line in re.findall(rb"\S[^\n]*", text)] for text in (wanted, printed))
        return ours == theirs or (
            list(map(len, ours)) == list(map(len, theirs)) and all(map(self._is_close, wanted.split(), printed.split()))
        )

    def _is_close(self, wanted: bytes, printed: bytes) -> bool:
        if wanted == printed or (self.any_case and wanted.lower() == printed.lower()):
            return True
        is_inexact = re.search(rb"[.eE]", wanted + printed if self.any_decimals else wanted)
        if not (self.tolerance and is_inexact and all(map(_DECIMAL.fullmatch, (wanted, printed)))):
            return False
        return isclose(float(wanted), float(printed), rel_tol=self.tolerance, abs_tol=self.tolerance)


def _as_bytes(text: str) -> bytes:
    text = text.replace("\r\n", "\n")
    return (text if text.endswith("\n") or not text else text + "\n").encode(errors="replace")
