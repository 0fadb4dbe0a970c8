"""Pin the problems of evaluation suites, after an edit of suites.toml. Never change a released suite."""

import argparse
import json
import sys

from rlvr_envs.evaluation.suites import FORMAT_VERSION, PINS, find_suite, fingerprint, suites
from rlvr_envs.util.files import write_whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", metavar="NAME", help="such as full or quick-v2")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a pin is out of date")
    arguments = parser.parse_args()
    pins = {name: suite.pins for name, suite in suites().items()}
    changed = []
    for suite in map(find_suite, arguments.names):
        pins[suite.name] = new = {env_id: fingerprint(suite.draw(env_id)) for env_id in suite.parts}
        changed += [
            f"{suite.name}: {env_id}" for env_id in new | suite.pins if new.get(env_id) != suite.pins.get(env_id)
        ]
    print("\n".join(changed) or "No pin differs.")
    if arguments.check:
        sys.exit(bool(changed))
    stored = {"format_version": FORMAT_VERSION, "suites": pins}
    write_whole(PINS, [json.dumps(stored, indent=2, sort_keys=True), "\n"], overwrite=True)


if __name__ == "__main__":
    main()
