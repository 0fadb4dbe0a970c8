"""Write the catalogue, the table of verifier kinds and the gallery, and audit and pin each new or revised task.

Every Task class in a family's folder of rlvr_generators is a task, unless it is abstract, or its name starts with _ or
ends in Task. Its id is rlvr/<Class>-v0, or ends in its `id_version` if it sets one. It is multi-turn if
rlvr_envs/worlds/<family>/ has a <Class>World. A task's hashes move only with its revision. No suite is written.
"""

import argparse
import sys

from scripts.update_tasks import COMMAND, Refusal, tables, write


def main() -> None:
    parser = argparse.ArgumentParser(COMMAND, description=__doc__)
    names = {"nargs": "+", "default": [], "metavar": "NAME"}
    parser.add_argument("--audit", **names, help="audit these tasks again, and check them against the suites")
    parser.add_argument("--repin", **names, help="audit and pin anew these tasks, if no release has their revision")
    parser.add_argument("--quick", action="store_true", help="audit few problems, for a task that is slow to score")
    parser.add_argument("--draws", type=int, help="audit this many problems at each level")
    parser.add_argument("--allow-misses", action="store_true", help="list a shortcut that wins, and do not refuse")
    parser.add_argument("--max-seconds", type=float, default=1.0, help="the time that the audit allows a problem")
    arguments = parser.parse_args()
    write(tables.kinds_table())
    write(tables.catalogue())

    # Importing rlvr_envs reads the tables, so this waits until they are written.
    from rlvr_envs import RlvrError
    from scripts.update_tasks.refresh import built_in_envs, refresh

    try:
        refresh(built_in_envs(), **vars(arguments))
    except RlvrError as error:
        raise Refusal(error) from error
    print("Everything is up to date.")


if __name__ == "__main__":
    try:
        main()
    except Refusal as refusal:
        sys.exit(f"update_tasks: {refusal}")
