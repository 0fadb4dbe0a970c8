"""Hashes that pin each id. `python -m tests.envs.golden` adds new ids and leaves pinned ones alone."""

import hashlib
import json

import rlvr_envs
from rlvr_envs.core.images import pixels_of
from tests.helpers import ALL, FIXTURES

PATH, SPECS_PATH = FIXTURES / "golden.json", FIXTURES / "golden_specs.json"


def pixel_hashes(problem):
    """Not of the PNG, whose bytes depend on the build of zlib."""
    return [hashlib.sha256(pixels_of(problem.image)).hexdigest()] if problem.image else []


def short_hash(content):
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:8]


def fingerprints(env_id):
    """For each fixture, a hash of each level: of what the policy sees and answers, and of how it is judged."""
    shown, specs = [], []
    for level in range(10):
        problems = rlvr_envs.generate(env_id, 3, difficulty=level)
        problems += rlvr_envs.generate(env_id, 1, difficulty=level, split="test", seed=1)
        shown.append(short_hash([[each.id, each.prompt, each.answer, *pixel_hashes(each)] for each in problems]))
        specs.append(short_hash([each.verifier for each in problems]))
    return {PATH: " ".join(shown), SPECS_PATH: " ".join(specs)}


if __name__ == "__main__":
    pinned = {path: json.loads(path.read_text()) if path.exists() else {} for path in (PATH, SPECS_PATH)}
    for env_id in ALL:
        if not all(env_id in hashes for hashes in pinned.values()):
            for path, hashes in fingerprints(env_id).items():
                pinned[path].setdefault(env_id, hashes)
    for path, hashes in pinned.items():
        path.write_text(json.dumps(hashes, indent=2, sort_keys=True) + "\n")
