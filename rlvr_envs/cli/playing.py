"""The second half of `rlvr eval`: play the plan, and say how it went."""

from collections.abc import Iterator

from rlvr_envs.cli import output
from rlvr_envs.evaluation.plan import Plan
from rlvr_envs.evaluation.results import RunFolder
from rlvr_envs.rollout.loop import Trajectory, rollouts
from rlvr_envs.rollout.policy import Policy, PolicyError


def play_and_report(plan: Plan, policy: Policy, folder: RunFolder, as_json: bool) -> None:
    total = plan.episodes

    def play_the_rest(played: Plan, player: Policy) -> Iterator[Trajectory]:
        nonlocal total
        total = played.episodes
        if done := set(folder.records):
            output.note(f"Resuming: {len(done):,} of {total:,} episodes are done.")
        if played is not plan:
            output.note(
                "An older release began this run, so it goes on with the problems and verifiers that it stored."
            )
        settings = {name: played.settings[name] for name in ("samples", "seed", "system_prompt")}
        episodes = rollouts(player, played.problems, skip=done, **settings)
        return output.with_progress(episodes, total - len(done), "Playing")

    try:
        results = folder.record(plan, policy, play_the_rest)
    finally:
        if folder.can_resume:
            output.note(
                f"{len(folder.records):,} of {total:,} episodes are saved in {folder.unfinished}. "
                f"To play the rest, repeat the command with --resume --out {folder.path}"
            )
    (output.print_json if as_json else output.print_summary)(results)
    if results["failed"] and not as_json:
        lowest, unknown = results["overall"]["correct"] / total, len(results["failed"]) / total
        output.say(f"Incomplete: over all episodes, the accuracy is between {lowest:.1%} and {lowest + unknown:.1%}.")
    for file in results["data_files"] or ():
        if file["rows_skipped"]:
            output.note(
                f"Note: {file['rows_skipped']:,} of the rows of {file['file']} were left out when it was loaded."
            )
    if overflows := sum(record["out_of_context"] for record in folder.records.values()):
        output.note(f"Note: {overflows:,} of the episodes overflowed the context, and count as cut off.")
    output.note(f"Transcripts and results are in {folder.path}")
    if failed := results["failed"]:
        raise PolicyError(
            f"{len(failed):,} of {total:,} episodes are left out of the scores, because a request failed. "
            f"The first: {failed[0]['error']}"
        )
