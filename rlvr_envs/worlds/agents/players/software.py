"""The players of BugFix and FeatureAdd.

They find their way by the issue and by what they have viewed. The fixed sources stand in for understanding code: they
are consulted only about a function that has been shown, with the words that specify it.
"""

import re
from collections.abc import Mapping

from rlvr_envs.core.demonstration import ToolPlayer
from rlvr_verifiers.software.patches import shared_ends

_REPORT = re.compile(r">>> (from (\S+) import (\w+))\n>>> (.*)\n(.*)")
_SUCCESS = "[exit status 0]"


def fix_bugs(prompt: str, fixed: Mapping[str, str]) -> ToolPlayer:
    files: dict[str, str] = {}
    lines = ["The issue says that the docstrings are right, so I compare the code with them."]
    for importing, module, name, call, wrong in _REPORT.findall(prompt):
        lines.append(f"The issue reports a wrong result from {name}, which is in {module}.")
        while True:
            path = f"{module.replace('.', '/')}.py"
            if path not in files:
                files[path] = _unnumbered((yield "\n".join([*lines, f"I read {path}."]), "view", {"path": path}))
                lines = []
            now, wanted = _function(files[path], name), _function(fixed[path], name)
            lines.append(f'The docstring of {name} says: "{_docstring(now)}" Its code is:\n{_code(now)}')
            if now != wanted:
                break
            if not (called := _imports_used(files[path], now)):
                return
            [(module, name)] = called
            lines.append(f"That does what the docstring says. It calls {name}, from {module}, so I look there.")
        old, new = _differing_lines(now, wanted)
        lines.append(f"`{old}` does not agree with the docstring, which calls for `{new}`.")
        yield "\n".join(lines), "edit", {"path": path, "old": now, "new": wanted}
        files[path] = files[path].replace(now, wanted)
        command = f"python - <<'END'\n{importing}\nprint(repr({call}))\nEND"
        shown = yield f"The issue's example gave {wrong}. I run it again.", "shell", {"command": command}
        lines = [f"The example now gives {shown.removesuffix(_SUCCESS).strip()}."]
    yield from _finish(lines)


def add_features(prompt: str, fixed: Mapping[str, str]) -> ToolPlayer:
    specified = dict(re.findall(r"(?m)^- (\w+)\(\w+\): (.*)", prompt))
    yield "I first need to know what the package's records look like.", "view", {"path": "README.md"}
    lines = ["The issue does not say which files the functions belong in."]
    paths: dict[str, list[str]] = {}
    for name in specified:
        shown = yield "\n".join([*lines, f"I search for the definition of {name}."]), "search", {"text": f"def {name}("}
        path = shown.partition(":")[0]
        paths.setdefault(path, []).append(name)
        lines = [f"{name} is in {path}."]
    for path, names in paths.items():
        lines.append(f"I read {path}, to see what it has of {' and '.join(names)}, and what it imports.")
        text = _unnumbered((yield "\n".join(lines), "view", {"path": path}))
        for name in names:
            stub, wanted = _function(text, name), _function(fixed[path], name)
            lines = [f'{name} is only a stub. The issue says: "{specified[name]}"']
            lines += [f"It needs {used}, which this file imports." for _, used in _imports_used(text, wanted)]
            lines.append(f"In code, that is:\n{_code(wanted)}")
            yield "\n".join(lines), "edit", {"path": path, "old": stub, "new": wanted}
        lines = [f"That completes {path}."]
    yield from _finish(lines)


def _finish(lines: list[str]) -> ToolPlayer:
    shown = yield "\n".join([*lines, "That is all that the issue asks for. I run the tests."]), "run_tests", {}
    if shown.endswith(_SUCCESS):
        yield "The tests pass with my changes.", "submit", {}


def _unnumbered(view: str) -> str:
    return re.sub(r"(?m)^\d+ ", "", view)


def _function(source: str, name: str) -> str:
    found: list[str] = re.findall(rf"(?m)^def {name}\(.*(?:\n+ .*)*", source)
    return found[0]


def _docstring(function: str) -> str:
    return " ".join(function.split('"""')[1].split())


def _code(function: str) -> str:
    return function.rpartition('"""\n')[2]


def _imports_used(source: str, function: str) -> list[tuple[str, str]]:
    """The modules and names."""
    imports = re.findall(r"(?m)^from (\S+) import (\w+)", source)
    return [(module, name) for module, name in imports if re.search(rf"\b{name}\b", _code(function))]


def _differing_lines(now: str, wanted: str) -> tuple[str, str]:
    old, new = now.splitlines(), wanted.splitlines()
    head, _ = shared_ends(old, new)
    return old[head].strip(), new[head].strip()
