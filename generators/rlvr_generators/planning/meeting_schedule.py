"""Meeting scheduling."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import PEOPLE
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.planning.meeting_schedule import MeetingScheduleChecker

_OPENS, _CLOSES = 8 * 60, 18 * 60
Span = tuple[int, int]


@dataclass(frozen=True)
class MeetingSchedule(Task):
    """Find the longest meeting that fits everyone's calendar and habits, and every time at which it can start."""

    example = "N minutes at HH:MM, ..."
    measure_name = "entries in the calendars"
    levels = LevelTable(
        people=(1, 2, 3, 3, 4, 5, 6, 8, 11, 15),
        entries=(3, 3, 3, 4, 4, 5, 6, 6, 6, 6),
        habits=(0, 0, 1, 2, 3, 4, 6, 8, 11, 15),
    )

    people: int = knob("people", low=1, high=30)
    entries: int = knob("entries in each calendar, as far as they fit", low=2, high=8)
    habits: int = knob("people with a time zone, a break after entries, or entries that they can skip", low=0, high=30)

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            # One or two planted gaps, of one length, keep a crowded day from filling up.
            length = 5 * rng.between(3, 18)
            starts = [5 * rng.between(_OPENS // 5, (_CLOSES - length) // 5) for _ in range(rng.between(1, 2))]
            gaps = [(start, start + length) for start in starts]
            habits = [rng.choice(("zone", "break", "skip")) if n < self.habits else "" for n in range(self.people)]
            calendars = [self._calendar(rng, habit, gaps) for habit in habits]
            free, (longest, starts) = _free(span for _, spans, _ in calendars for span in spans)
            at_face_value = _free(span for _, _, spans in calendars for span in spans)[1]
            if all(spans for _, spans, _ in calendars) and not (self.habits and at_face_value == (longest, starts)):
                break
        lines = (
            f"{name} {text}" for name, (text, _, _) in zip(rng.sample(PEOPLE, self.people), calendars, strict=True)
        )
        return Draft(
            question=(
                f"Everyone listed below must attend one meeting, without a pause, between {_time(_OPENS)} and "
                f"{_time(_CLOSES)} "
                "office time. The meeting may start just as someone becomes free, and end just as someone becomes "
                "busy. Times are office time unless stated otherwise.\n\n" + "\n".join(lines) + "\n\n"
                "How many minutes can the meeting last at most? Give that, and every office time at which a meeting "
                "of that length can start."
            ),
            identity=sorted(text for text, _, _ in calendars),
            answer=f"{longest} minutes at {listed(map(_time, starts))}",
            verifier=MeetingScheduleChecker(longest, starts),
            measure=sum(text.count("-") for text, _, _ in calendars),
            worked_steps=[
                f"All are free from {_time(start)} to {_time(start + n)}."
                for n, start in sorted(free)
                if 0 < n < longest
            ]
            + [f"The longest gap has {longest} minutes, from {listed(map(_time, starts))}."],
        )

    def _calendar(self, rng: Rng, habit: str, gaps: list[Span]) -> tuple[str, list[Span], list[Span]]:
        """Its text, when its owner cannot meet, and the times as written."""
        offset = 30 * rng.choice((-8, -6, -4, -2, 2, 3, 4, 7)) if habit == "zone" else 0
        pause = 5 * rng.between(1, 4) if habit == "break" else 0
        skipped = 5 * rng.between(4, 7) if habit == "skip" else 0
        entries: list[Span] = []
        for _ in range(12 * self.entries):
            start = 5 * rng.between(_OPENS // 5, _CLOSES // 5 - 3)
            end = min(_CLOSES, start + 5 * rng.between(3, max(8, 60 // (self.people + 2))))
            clear = all(end + pause <= first or last <= start for first, last in gaps) or end - start <= skipped
            if clear and all(end < first or last < start for first, last in entries):
                entries.append((start, end))
                if len(entries) == self.entries:
                    break
        text = f"is busy {listed(f'{_time(start + offset)}-{_time(end + offset)}' for start, end in sorted(entries))}"
        text += {
            "": ".",
            "zone": f", by a clock that is {abs(offset)} minutes {'ahead of' if offset > 0 else 'behind'} office time.",
            "break": f", and stays busy for {pause} minutes after each entry.",
            "skip": f", but will skip any entry of {skipped} minutes or less.",
        }[habit]
        written = [(start + offset, end + offset) for start, end in entries]
        return text, [(start, end + pause) for start, end in entries if end - start > skipped], written


def _free(spans: Iterable[Span]) -> tuple[list[Span], tuple[int, list[int]]]:
    """Each gap's length and start; and the longest length, with its starts."""
    busy = sorted(spans)
    ends = accumulate((end for _, end in busy), max, initial=_OPENS)
    free = [(min(start, _CLOSES) - end, end) for end, (start, _) in zip(ends, [*busy, (_CLOSES, 0)], strict=True)]
    longest = max(free)[0]
    return free, (longest, [start for minutes, start in free if minutes == longest])


def _time(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
