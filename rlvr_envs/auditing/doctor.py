"""What works on this machine, found by trying it."""

import platform
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from rlvr_envs.util.extras import EXTRAS, install_advice
from rlvr_envs.util.formats import header
from rlvr_verifiers.code.languages import languages
from rlvr_verifiers.code.toolchains import toolchain_named
from rlvr_verifiers.errors import SandboxError
from rlvr_verifiers.sandbox.pool import NoSandboxError, pool_for
from rlvr_verifiers.sandbox.settings import current

FORMAT_VERSION = 1


def examine() -> dict[str, Any]:
    settings = current()
    checks = [
        _check("sandbox", kind, lambda kind: pool_for(replace(settings, sandbox=kind)) and "")
        for kind in ("bubblewrap", "landlock")
    ]
    in_use = _check("sandbox", settings.sandbox, lambda _: pool_for(settings).kind)
    for name in (*languages(), "sqlite", "icarus"):
        checks.append(_check("toolchain", name, _programs if in_use["works"] else _untried))
    checks += [_check("extra", name, _extra) for name in EXTRAS]
    return {
        **header(FORMAT_VERSION),
        "system": f"{platform.system()} {platform.release()}, Python {platform.python_version()}",
        "sandbox": in_use["detail"] if in_use["works"] else None,
        "workers": settings.workers,
        "folder": settings.folder,
        "checks": checks,
    }


def _check(kind: str, name: str, attempt: Callable[[str], object]) -> dict[str, Any]:
    try:
        return {"kind": kind, "name": name, "works": True, "detail": attempt(name)}
    except SandboxError as error:
        reason = error.args[0].removeprefix(f"{name}: ") if isinstance(error, NoSandboxError) else str(error)
        return {"kind": kind, "name": name, "works": False, "detail": reason}


def _programs(name: str) -> str:
    toolchain = toolchain_named(name)
    commands = (*toolchain.language.compile[:1], *toolchain.language.run[:1])
    return ", ".join(dict.fromkeys(toolchain.programs[each] for each in commands if each in toolchain.programs))


def _untried(_: str) -> str:
    raise SandboxError("not tried, since there is no sandbox")


def _extra(name: str) -> str:
    if missing := [module for module in EXTRAS[name] if not find_spec(module)]:
        raise SandboxError(f"{', '.join(missing)} missing; {install_advice(name)}")
    return ""
