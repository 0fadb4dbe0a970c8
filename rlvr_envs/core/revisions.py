"""Say which revisions of their tasks some problems are from, and where two sets of problems differ in that."""

from collections.abc import Iterable, Mapping

from rlvr_envs.core.problem import Problem

SPLITS_MOVE = "A new revision moves problems between the splits"
_ENVS_NAMED = 4


def revisions_of(problems: Iterable[Problem], oldest: bool = False) -> dict[str, int]:
    """The newest revision that each env has among the problems, or the oldest."""
    return dict(sorted({(problem.env_id, problem.revision) for problem in problems}, reverse=oldest))


def changes(first: Mapping[str, int], second: Mapping[str, int], first_place: str, second_place: str) -> str:
    """A clause that names the envs which both have, but in different revisions. It is empty if there are none."""
    changed = [env_id for env_id in first if second.get(env_id, first[env_id]) != first[env_id]]
    clauses = [
        f"{env_id} has revision {first[env_id]} {first_place} and revision {second[env_id]} {second_place}"
        for env_id in changed[:_ENVS_NAMED]
    ]
    if len(changed) > _ENVS_NAMED:
        clauses.append(f"{len(changed):,} envs differ in all")
    return "; ".join(clauses)
