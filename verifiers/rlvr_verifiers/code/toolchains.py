"""Find a language's programs, and build and run code with them in the sandbox."""

import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from rlvr_verifiers.code import failures
from rlvr_verifiers.code.languages import WARM_PYTHON, Language, language_named
from rlvr_verifiers.errors import SandboxError
from rlvr_verifiers.sandbox import packages, running, view
from rlvr_verifiers.sandbox.job import Limits, Outcome
from rlvr_verifiers.sandbox.pool import NEEDED_ROOM, Pool
from rlvr_verifiers.sandbox.settings import Settings, current
from rlvr_verifiers.sandbox.worker import DiskFull
from rlvr_verifiers.verdict import Wrong

ICARUS = Language(
    source="main.sv",
    compile=("iverilog", "-g2012", "-o", "simulation", "main.sv"),
    run=("vvp", "-n", "simulation"),
    install="apt install iverilog",
    sample='module sample; initial $display("42"); endmodule',
)
_SQLITE = Language(source="main.py", run=(WARM_PYTHON,), sample="import sqlite3, zlib; print(42)")
# Compilers run pipelines through dash, whose fork fails if a signal comes while it is held.
_COMPILING = Limits(seconds=30, memory=4 << 30, processes=256, file_bytes=256 << 20, counts_first=False)
_BUILT_BYTES = 60 << 20
"""They count towards the limit on files when they run."""
_COMPILER_TRIES = 3
_DISTURBANCE = re.compile(
    r"Killed|[Tt]erminated (?:program|with)|Terminated|\bsignal:? \d|No space left|quota exceeded"
)
_ONLY_KILLED = re.compile(
    r"Killed|Terminated|[\w+-]+: fatal error: (?:Killed|Terminated) signal terminated program \w+"
    r"\ncompilation terminated\."
)
_PYTHON_CHECK = """import sys
try: compile(sys.stdin.buffer.read(), "main.py", "exec")
except Exception as error: print(f"{type(error).__name__}: {error}"); sys.exit(1)"""

Files = Mapping[str, bytes]


@dataclass(frozen=True)
class Toolchain:
    language: Language
    programs: Mapping[str, str]
    readable: tuple[str, ...]

    def build(self, files: Files, command: Sequence[str] = ()) -> Files:
        """The files to run. Raises `Wrong` if they do not compile."""
        if self._is_warm:
            outcome = running.run(
                running.script(_PYTHON_CHECK), replace(_COMPILING, counts_first=True), files[self.language.source]
            )
            built: Files | None = files
        elif command := command or self.language.compile:
            outcome, built = self._compiled(command, files)
        else:
            return files
        if failure := failures.limit_of(outcome, _COMPILING) or (built is None and _too_large()):
            raise failure.raised("compile error: ")
        if outcome.code:
            raise failures.compile_error(_first_error(_said(outcome), self.programs) or f"exit status {outcome.code}")
        return built or {}

    def run(self, files: Files, stdin: bytes, limits: Limits) -> Outcome:
        if self._is_warm:
            source = files[self.language.source].decode()
            request = running.script(source, files) | {"packages": packages.named_in([source])}
        else:
            request = running.command(self._resolved(self.language.run), files)
        return running.run(request, self.limits(limits), stdin, self.readable)

    def limits(self, asked: Limits) -> Limits:
        memory = asked.memory + (self.language.extra_memory_mb << 20)
        return replace(asked, memory=memory, processes=self.language.processes)

    @property
    def _is_warm(self) -> bool:
        return self.language.run[0] == WARM_PYTHON and not self.language.compile

    def _compiled(self, command: Sequence[str], files: Files) -> tuple[Outcome, Files | None]:
        """A compiler whose own child is killed only says so, and a reply can put such words in a message too.

        So they lead to another try, and to an error only if nothing else was said or the sample fails as well.
        """
        for _ in range(_COMPILER_TRIES):
            outcome, built = running.in_sandbox(lambda pool: self._compile(pool, command, files))
            if not _was_disturbed(outcome):
                return outcome, built
        if _ONLY_KILLED.fullmatch(said := _said(outcome).strip()):
            raise SandboxError(f"something outside the sandbox keeps killing {command[0]}: {said.splitlines()[0]}")
        if self.language.sample:
            sample = {self.language.source: source_bytes(self.language.sample)}
            control, _ = running.in_sandbox(lambda pool: self._compile(pool, self.language.compile, sample))
            if not control.succeeded:
                fault = _first_error(_said(control), self.programs) or f"exit status {control.code}"
                raise SandboxError(f"{command[0]} does not work in the sandbox: {fault}")
        return outcome, built

    def _compile(self, pool: Pool, command: Sequence[str], files: Files) -> tuple[Outcome, Files | None]:
        with pool.job(running.command(self._resolved(command), files), _COMPILING, self.readable) as job:
            outcome, folder = job.finish(), job.worker.folder
            built = folder.files(_BUILT_BYTES)
            # A compiler that fails for want of room deletes what it wrote, so the disk does not look full.
            if outcome.ending == "exit" and outcome.code:
                folder.empty()
                if not folder.has_room(NEEDED_ROOM):
                    raise DiskFull(current().folder)
            return outcome, built

    def _resolved(self, command: Sequence[str]) -> list[str]:
        return [self.programs.get(command[0], command[0]), *command[1:]]


def toolchain_named(name: str) -> Toolchain:
    """Raises `SandboxError` unless it works in the sandbox, so that a broken compiler never looks like a bad reply."""
    return _tried(name, {"icarus": ICARUS, "sqlite": _SQLITE}.get(name) or language_named(name), current())


def require_package(name: str) -> None:
    """Raises `SandboxError`, which says what to install, unless Python code can import it in the sandbox."""
    outcome = running.run(running.script(f"import {name}") | {"packages": packages.named_in([name])}, Limits(60))
    if not outcome.succeeded:
        advice = f"run `pip install {name}`"
        if name not in packages.OFFERED:
            advice = f"run `pip install --target DIR {name}`, and set RLVR_SANDBOX_PACKAGES=DIR"
        fault = _first_error(outcome.stderr, {}) or outcome.ending
        raise SandboxError(f"the tests need the Python package {name} ({fault}); {advice}")


def source_bytes(code: str) -> bytes:
    return f"{code}\n".encode(errors="replace")


@lru_cache
def _tried(name: str, language: Language, _: Settings) -> Toolchain:
    toolchain = _find(name, language)
    if not language.sample:
        running.run(running.script(""), Limits())
        return toolchain
    try:
        outcome = toolchain.run(toolchain.build({language.source: source_bytes(language.sample)}), b"", Limits(30))
    except Wrong as reason:
        fault = str(reason)
    else:
        if outcome.succeeded and outcome.stdout.split() == [b"42"]:
            return toolchain
        fault = _first_error(outcome.stderr, {}) or f"its sample does not print 42 ({outcome.ending} {outcome.code})"
    raise SandboxError(f"the {name} toolchain does not work in the sandbox: {fault}")


def _find(name: str, language: Language) -> Toolchain:
    home = _located(language.locate)
    programs = {WARM_PYTHON: str(view.PYTHON)}
    readable = [str(Path(path).expanduser()) for path in language.readable]
    for program in (*language.compile[:1], *language.run[:1]):
        if program.startswith("./") or program == WARM_PYTHON:
            continue
        if not (found := (home and shutil.which(program, path=Path(home, "bin"))) or shutil.which(program)):
            hint = f"; on Debian or Ubuntu, run `{language.install}`" * bool(language.install)
            raise SandboxError(f"the {name} toolchain is missing: there is no {program} on PATH{hint}")
        # Some programs go by the name that they are called with, so the last link is kept.
        path = Path(found).parent.resolve() / Path(found).name
        programs[program] = str(path)
        for file in {path, path.resolve()}:
            if not file.is_relative_to("/usr/bin"):
                readable += [str(file), *view.installed_under(file.parent.parent)]
    return Toolchain(language, programs, tuple(sorted(set(readable))))


def _located(command: Sequence[str]) -> str:
    """Version managers put a stand-in on PATH, which needs the user's environment to find the real program."""
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=60).stdout.strip() if command else ""
    except (OSError, subprocess.TimeoutExpired):
        return ""


def _said(outcome: Outcome) -> str:
    return f"{outcome.stderr}\n{outcome.stdout.decode(errors='replace')}"


def _was_disturbed(outcome: Outcome) -> bool:
    said = _said(outcome).strip()
    return outcome.ending == "exit" and outcome.code != 0 and (not said or bool(_DISTURBANCE.search(said)))


def _too_large() -> failures.Failure:
    return failures.over_limit("files", replace(_COMPILING, file_bytes=_BUILT_BYTES))


def _first_error(output: str, programs: Mapping[str, str]) -> str:
    lines = [line for line in output.splitlines() if line.strip()]
    line = next((line for line in lines if re.search(r"(?i)error\b|undefined reference", line)), "".join(lines[:1]))
    for name, path in programs.items():
        line = line.replace(path, name)
    return re.sub(r"\S{0,200}/(?:rlvr-sandbox-\w+)/", "", line[:1_000])
