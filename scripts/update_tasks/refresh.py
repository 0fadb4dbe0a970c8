"""The steps that need the registry."""

from collections.abc import Collection, Sequence
from typing import Any

from rlvr_envs.core import catalogue
from rlvr_envs.core.registry import find
from scripts.update_tasks import audit_results, gallery, golden, short_name, write
from scripts.update_tasks.audit_lines import audited_lines


def built_in_envs() -> list[str]:
    return sorted(f"rlvr/{name}" for tasks in catalogue.TASKS.values() for name in tasks)


def refresh(env_ids: Collection[str], audit: Sequence[str] = (), repin: Sequence[str] = (), **settings: Any) -> None:
    """Writes nothing until every check has passed. `settings` are the audit's."""
    repinned = {find(name).env_id for name in repin}
    named = repinned | golden.revised(env_ids) | {find(name).env_id for name in audit}
    print(f"Checking the golden hashes of {len(env_ids)} envs.", flush=True)
    hashes = golden.files(env_ids, repinned)
    golden.check_suites(named)
    lines = audit_results.stored_lines()
    for env_id in env_ids:
        if env_id in named or short_name(env_id) not in lines:
            lines[short_name(env_id)] = audited_lines(env_id, **settings)
    write(hashes | audit_results.page(env_ids, lines))
    gallery.update(env_ids)
