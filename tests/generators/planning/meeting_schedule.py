import re

from rlvr_verifiers.rules.planning.meeting_schedule import MeetingScheduleChecker
from tests.generators.reading import commas
from tests.generators.solving import ANY_LEVEL, Replies, solves


@solves("MeetingSchedule", levels=ANY_LEVEL)
def meeting_schedule(prompt):
    def minutes(text):
        return [60 * int(hour) + int(minute) for hour, minute in re.findall(r"(\d\d):(\d\d)", text)]

    free = set(range(*minutes(prompt.splitlines()[0])))
    for line in prompt.split("\n\n")[1].splitlines():
        times, amount = minutes(line), sum(map(int, re.findall(r"(\d+) minutes", line)))
        shift = amount * (("behind" in line) - ("ahead" in line))
        for start, end in zip(times[::2], times[1::2], strict=True):
            if "skip" not in line or end - start > amount:
                free -= set(range(start + shift, end + shift + amount * ("stays busy" in line)))
    lengths = {start: next(n for n in range(601) if start + n not in free) for start in free}
    longest = max(lengths.values())
    return f"{longest}: " + commas(f"{at // 60}:{at % 60:02}" for at in free if lengths[at] == longest)


REPLIES = [
    Replies(
        MeetingScheduleChecker(45, [570, 840]),
        accepted=["45 minutes at 09:30, 14:00", "45: 14:00 or 9:30", r"45 \text{ minutes at } 9{:}30, 14{:}00"],
        rejected={"40 minutes at 09:30, 14:00": "longest", "45 at 09:30": "missing", "45 9:30 14:00 15:00": "belong"},
    )
]
