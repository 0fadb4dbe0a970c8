"""What an env needs of the machine, checked before any reply is paid for."""

from collections.abc import Iterable

from rlvr_envs.core.problem import Problem, runs_code, spec_of
from rlvr_envs.core.registry import find
from rlvr_envs.util.terminal import warn
from rlvr_generators.task import CodeTask, Task
from rlvr_verifiers.code.base import RunsCode
from rlvr_verifiers.errors import SandboxError
from rlvr_verifiers.software.base import Repository
from rlvr_verifiers.verifier import Verifier


def toolchain_of(user: Task | Verifier) -> str | None:
    return user.toolchain if isinstance(user, CodeTask | RunsCode) else None


def require(users: Iterable[Task | Verifier]) -> None:
    """Raises `SandboxError` if the sandbox or a toolchain does not work, or tests lack a package."""
    if users := [user for user in users if toolchain_of(user)]:
        require_imports(users)
    for name, distributions in sorted({(toolchain_of(user) or "", _distributions(user)) for user in users}):
        if name:
            from rlvr_verifiers.code.toolchains import toolchain_named
            from rlvr_verifiers.software.shell import importable

            toolchain_named(name)
            if distributions:
                importable(distributions)


def require_imports(users: Iterable[Task | Verifier]) -> None:
    """Raises `SandboxError` if Python tests import a package that the sandbox lacks."""
    from rlvr_verifiers.code.python_tests import PythonTests
    from rlvr_verifiers.code.toolchains import require_package

    for name in sorted({name for user in users if isinstance(user, PythonTests) for name in user.imports}):
        require_package(name)


def _distributions(user: Task | Verifier) -> tuple[str, ...]:
    return user.distributions if isinstance(user, Repository) else ()


def require_for(problems: Iterable[Problem]) -> None:
    require(spec_of(problem).verifier for problem in problems if runs_code(problem))


def runnable(env_ids: Iterable[str]) -> list[str]:
    """Those that can be scored here. The rest are named on stderr."""
    kept = []
    for env_id in env_ids:
        try:
            require([find(env_id).task_class().at_level(0)])
            kept.append(env_id)
        except SandboxError as reason:
            warn(f"Leaving out {env_id}: {reason}")
    return kept
