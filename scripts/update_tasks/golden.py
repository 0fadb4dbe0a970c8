"""The hashes that pin each env's problems."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path

import rlvr_envs
from rlvr_envs.core.images import pixels_of
from rlvr_envs.core.registry import find
from rlvr_envs.evaluation import suites
from scripts.update_tasks import ROOT, Refusal, short_name

FIXTURES = ROOT / "tests" / "fixtures"
PATH, SPECS_PATH = FIXTURES / "golden.json", FIXTURES / "golden_specs.json"
REVISIONS_PATH = FIXTURES / "golden_revisions.json"


def fingerprints(env_id: str) -> dict[Path, str]:
    """For each fixture, a hash of each level: of what the policy sees and answers, and of how it is judged.

    A third fixture has the revision that they belong to.
    """
    shown, specs = [], []
    for level in range(10):
        # A deep problem is slow to make, and a test problem takes ten times as long.
        problems = rlvr_envs.generate(env_id, 3 if level < 5 else 2, difficulty=level)
        if level < 2:
            problems += rlvr_envs.generate(env_id, 1, difficulty=level, split="test", seed=1)
        shown.append(_short_hash([[each.id, each.prompt, each.answer, *_pixel_hashes(each)] for each in problems]))
        specs.append(_short_hash([each.verifier for each in problems]))
    return {PATH: " ".join(shown), SPECS_PATH: " ".join(specs), REVISIONS_PATH: str(_revision(env_id))}


def pinned() -> dict[Path, dict[str, str]]:
    hashes = {}
    for path in (PATH, SPECS_PATH, REVISIONS_PATH):
        try:
            hashes[path] = json.loads(path.read_bytes())
        except ValueError as error:
            raise Refusal(f"{path} is not valid JSON ({error}); after a merge, keep both sides' lines") from None
    return hashes


def released_revisions() -> dict[str, int]:
    """The newest revision that a release has of each env. People rely on its problems."""
    released: dict[str, int] = {}
    for path in FIXTURES.glob("surface_*.jsonl"):
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if (env_id := row["of"].removeprefix("knobs of ")) != row["of"]:
                released.setdefault(env_id, 1)
            for env_id, revision in row.get("revisions", {}).items():
                released[env_id] = max(revision, released.get(env_id, 1))
    return released


def check_suites(env_ids: Collection[str]) -> None:
    for suite in suites.suites().values():
        for env_id in suite.pins.keys() & env_ids:
            if env_id not in suite.parts or suites.fingerprint(suite.draw(env_id)) != suite.pins[env_id]:
                raise Refusal(
                    f"the problems of {env_id} have moved in the frozen suite {suite.name}; retire that suite in "
                    "suites.toml if a release has it, and pin its successor with scripts/pin_suites.py"
                )


def revised(env_ids: Collection[str]) -> set[str]:
    """Those whose revision is higher than the one that is pinned."""
    revisions = pinned()[REVISIONS_PATH]
    return {env_id for env_id in env_ids if env_id in revisions and _revision(env_id) > int(revisions[env_id])}


def files(env_ids: Collection[str], repinned: Collection[str] = ()) -> dict[Path, str]:
    """The fixtures with hashes for the new, the revised and the `repinned` envs. Refuses if any other has moved."""
    old, released = pinned(), released_revisions()
    if gone := sorted(released.keys() - set(env_ids)):
        raise Refusal(f"a release has {', '.join(gone)}, which cannot be removed or renamed")
    frozen = {env_id for env_id in env_ids if _revision(env_id) <= released.get(env_id, 0)}
    if refused := sorted(frozen.intersection(repinned)):
        raise Refusal(f"a release has this revision of {', '.join(refused)}, which cannot be pinned anew")
    may_move = revised(env_ids).union(repinned)
    new: dict[Path, dict[str, str]] = {path: {} for path in old}
    moved = set()
    for env_id in env_ids:
        for path, hashes in fingerprints(env_id).items():
            new[path][env_id] = hashes
            if env_id not in may_move and old[path].get(env_id, hashes) != hashes:
                moved.add(env_id)
    if moved:
        raise Refusal("\n".join(_advice(env_id, env_id in frozen) for env_id in sorted(moved)))
    return {path: json.dumps(hashes, indent=2, sort_keys=True) + "\n" for path, hashes in new.items()}


def _revision(env_id: str) -> int:
    return find(env_id).task_class().revision


def _advice(env_id: str, is_frozen: bool) -> str:
    if is_frozen:
        return f"the problems of {env_id} have moved, but a release has them; raise its `revision`, or undo the change"
    return f"the problems of {env_id} have moved; if you meant that, add --repin {short_name(env_id)}"


def _pixel_hashes(problem: rlvr_envs.Problem) -> list[str]:
    """Not of the PNG, whose bytes depend on the build of zlib."""
    return [hashlib.sha256(pixels_of(problem.image)).hexdigest()] if problem.image else []


def _short_hash(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:8]
