"""Hashes that pin each id. `python -m tests.envs.golden` adds new ids and leaves pinned ones alone."""

import hashlib
import json

import rlvr_envs
from rlvr_envs.images import pixels_of
from tests.helpers import ALL, FIXTURES

PATH = FIXTURES / "golden.json"


def pixel_hashes(problem):
    """Not of the PNG, whose bytes depend on the build of zlib."""
    return [hashlib.sha256(pixels_of(problem.image)).hexdigest()] if problem.image else []


def fingerprints(env_id):
    def fingerprint(level):
        problems = rlvr_envs.generate(env_id, 3, difficulty=level)
        problems += rlvr_envs.generate(env_id, 1, difficulty=level, split="test", seed=1)
        content = json.dumps([[each.id, each.prompt, each.answer, *pixel_hashes(each)] for each in problems])
        return hashlib.sha256(content.encode()).hexdigest()[:8]

    return " ".join(map(fingerprint, range(10)))


if __name__ == "__main__":
    pinned = json.loads(PATH.read_text()) if PATH.exists() else {}
    pinned |= {env_id: fingerprints(env_id) for env_id in ALL if env_id not in pinned}
    PATH.write_text(json.dumps(pinned, indent=2, sort_keys=True) + "\n")
