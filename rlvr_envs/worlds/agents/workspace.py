"""A repository to work in. Its files are kept in memory, and laid out in the sandbox for each command."""

import posixpath
import re
import shlex
from functools import cached_property
from typing import Any

from rlvr_envs.core.demonstration import NoDemonstration, ToolPlayer
from rlvr_envs.core.tool_world import StateWorld
from rlvr_envs.core.tools.schema import tool
from rlvr_envs.worlds.agents.players.software import add_features, fix_bugs
from rlvr_verifiers.code.failures import limit_of
from rlvr_verifiers.sandbox.inside.usage import MAX_FILES
from rlvr_verifiers.sandbox.job import Limits
from rlvr_verifiers.software import patches, shell
from rlvr_verifiers.software.base import Repository, is_unchanged
from rlvr_verifiers.software.package import Package
from rlvr_verifiers.verdict import Exhausted, Wrong, quoted

MAX_GROWTH = 2 << 20
"""Bytes that an episode may add or change."""
_LINES, _MATCHES = 120, 50
_RAN, _OPENED, _CHANGED = "code run", "faulty file opened", "faulty file changed"
_TIMING = re.compile(r"(?m) in \d+\.\d+s\b(?: \(\d:\d\d:\d\d\))?(?= =*$|$)")


class Workspace(StateWorld[Repository]):
    max_turns = 40
    milestones = (_RAN, _OPENED, _CHANGED)

    def __init__(self, rules: Repository) -> None:
        super().__init__(rules)
        self._original = rules.workspace()
        self._files = dict(self._original)

    def final_answer(self) -> str | None:
        before, after = self.rules.sources(self._original), self.rules.sources(self._files)
        return None if is_unchanged(before, after) else patches.diff(before, after)

    def oracle(self) -> tuple[str, dict[str, Any]]:
        if _RAN not in self.reached:
            return "run_tests", {}
        if _OPENED not in self.reached and (present := [path for path in self._faulty if path in self._files]):
            return "view", {"path": present[0]}
        now = self.rules.sources(self._files)
        for path, wanted in self._fixed.items():
            if (text := now.get(path, "")) != wanted:
                return "edit", {"path": path} | _smallest_edit(text, wanted)
        return "submit", {}

    def demonstrate(self, prompt: str) -> ToolPlayer:
        if not isinstance(self.rules, Package):
            raise NoDemonstration("only in a generated package is it known how to find what to change")
        player = add_features if "These functions are still to be written." in prompt else fix_bugs
        return player(prompt, self._fixed)

    @tool
    def shell(self, command: str) -> str:
        """Run a bash command in the repository's root. Only changes to regular files last. There is no network."""
        if re.search(r"\b(?:python3?|pytest)\b", command):
            self.reach(_RAN)
        output = self._run(command)
        faulty_lines = re.findall(r"(?m)^-(?!-- ) *(\S.*)", self.rules.fix)
        if any(line.strip() in output for line in faulty_lines):
            self.reach(_OPENED)
        return output

    @tool
    def view(self, path: str = ".", line: int = 1) -> str:
        """Show up to 120 lines of a file, or list the files in a folder.

        line: The first line to show.
        """
        if (path := _inside(path)) not in self._files:
            return "\n".join(self._under(path))
        if path in self._faulty:
            self.reach(_OPENED)
        lines, first = self._text(path).split("\n"), max(1, line)
        lines = lines[:-1] if not lines[-1] else lines
        shown = [f"{number} {text}" for number, text in enumerate(lines[first - 1 :][:_LINES], first)]
        if (rest := len(lines) - first + 1 - _LINES) > 0:
            shown.append(f"[... {rest:,} more lines ...]")
        return "\n".join(shown) or f"The file has {len(lines)} lines."

    @tool
    def search(self, text: str, path: str = ".") -> str:
        """Find the lines that hold a text, in any case. It is not a pattern.

        path: A file or folder to look in.
        """
        wanted = text.casefold()
        found = [
            f"{file}:{number}: {line.strip()[:200]}"
            for file in self._under(_inside(path))
            for number, line in enumerate(self._text(file).split("\n"), 1)
            if wanted in line.casefold()
        ]
        more = [f"[... {len(found) - _MATCHES:,} more matches ...]"] * (len(found) > _MATCHES)
        return "\n".join(found[:_MATCHES] + more) or "No matches."

    @tool
    def edit(self, path: str, old: str, new: str) -> str:
        """Replace a text in a file.

        old: It must occur exactly once. If it is empty, the whole file is written.
        """
        path = _inside(path)
        if old:
            if path not in self._files:
                raise Wrong(f"There is no file {quoted(path)}.")
            if "\r\n" in (text := self._text(path)) and old not in text:
                old, new = (each.replace("\r\n", "\n").replace("\n", "\r\n") for each in (old, new))
            if (count := text.count(old)) != 1:
                advice = (
                    "Add the lines around it." if count else "Copy it exactly, with its spaces, without line numbers."
                )
                raise Wrong(f"The old text occurs {count} times in the file. {advice}")
            new = text.replace(old, new)
        elif path == "." or any(path.startswith(f"{file}/") or file.startswith(f"{path}/") for file in self._files):
            raise Wrong(f"{quoted(path)} is a folder, or lies under a file.")
        self._keep(self._files | {path: new.encode(errors="replace")})
        before = self.rules.sources({path: self._original.get(path, b"")})
        objection = before and self.rules.objection(before[path], new)
        return f"Edited, but this would be refused. {objection}" if objection else "Edited."

    @tool
    def run_tests(self, target: str = "") -> str:
        """Run the repository's visible tests.

        target: One test file. By default, all.
        """
        self.reach(_RAN)
        return _TIMING.sub("", self._run(shlex.join(self.rules.test_command(target))))

    @cached_property
    def _fixed(self) -> dict[str, str]:
        return patches.apply(self.rules.fix, self.rules.sources(self._original))

    @cached_property
    def _faulty(self) -> list[str]:
        return [path for path, text in self.rules.sources(self._original).items() if self._fixed.get(path) != text]

    def _run(self, command: str) -> str:
        limits = Limits(self.rules.command_seconds, memory=2 << 30, processes=64)
        ran = shell.run_in(self._files, command, limits, self.rules.distributions)
        failure = limit_of(ran.outcome, limits)
        ending = f"[stopped: {failure.reason}]" if failure else f"[exit status {ran.outcome.code}]"
        try:
            self._keep(ran.files)
        except Wrong as reason:
            ending += f"\n{reason}"
        text = f"{ran.output.rstrip()}\n{ending}".lstrip("\n")
        if failure:
            raise Exhausted(text)
        return text

    def _keep(self, files: dict[str, bytes] | None) -> None:
        changed = {path: data for path, data in (files or {}).items() if data != self._original.get(path)}
        if files is None or sum(map(len, changed.values())) > MAX_GROWTH or len(files) > MAX_FILES - 100:
            raise Wrong(f"The changes were undone: they are too many, or over {MAX_GROWTH >> 20} MB in all.")
        if not all(map(_is_plain, changed)):
            raise Wrong("The changes were undone: a path is too long, or has odd characters.")
        # Unchanged files stay shared with the other episodes.
        self._files = {path: changed[path] if path in changed else self._original[path] for path in sorted(files)}
        for path in self._faulty * (_CHANGED not in self.reached):
            if path in changed and not patches.same_code(
                self._text(path), self._original[path].decode(errors="replace")
            ):
                self.reach(_CHANGED)

    def _text(self, path: str) -> str:
        return self._files[path].decode(errors="replace")

    def _under(self, path: str) -> list[str]:
        if not (found := sorted(file for file in self._files if path == "." or f"{file}/".startswith(f"{path}/"))):
            raise Wrong(f"There is no file or folder {quoted(path)}. View . to list them all.")
        return found


def _inside(path: str) -> str:
    path = posixpath.normpath(path.strip() or ".")
    if path.partition("/")[0] in ("", "..", shell.OWN):
        raise Wrong("A path must be relative to the repository's root, and stay inside it.")
    return path


def _is_plain(path: str) -> bool:
    return path.isprintable() and len(path.encode()) <= 200 and path != shell.OWN


def _smallest_edit(text: str, wanted: str) -> dict[str, str]:
    old, new = text.splitlines(keepends=True), wanted.splitlines(keepends=True)
    head, tail = patches.shared_ends(old, new)
    while (head or tail) and text.count("".join(old[head : len(old) - tail])) != 1:
        head, tail = max(0, head - 1), max(0, tail - 1)
    return {"old": "".join(old[head : len(old) - tail]), "new": "".join(new[head : len(new) - tail])}


# A task's world is found by the task's name.
BugFixWorld = FeatureAddWorld = Workspace
