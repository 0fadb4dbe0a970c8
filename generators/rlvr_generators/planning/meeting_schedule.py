"""Meeting scheduling."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.busy_day import busy_day
from rlvr_generators.planning.calendars import CLOSES, OPENS, Calendar, clock, gaps, longest, meeting
from rlvr_generators.planning.screening import candidates_knob, screened
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.meeting_schedule import SCREEN, STRATEGIES
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import PEOPLE
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.planning.meeting_schedule import MeetingScheduleChecker


@dataclass(frozen=True)
class MeetingSchedule(Task):
    """Find the longest meeting that fits everyone's calendar and habits, and every time at which it can start."""

    revision = 2
    grows_by = "length"
    example = "N minutes at HH:MM, ..."
    measure_name = "entries in the calendars"
    levels = LevelTable(
        people=(1, 2, 3, 4, 5, 6, 7, 8, 9, 10),
        entries=(3, 3, 4, 4, 4, 5, 5, 6, 7, 8),
        habits=(0, 0, 3, 3, 4, 5, 6, 7, 9, 10),
        candidates=(1, 1, 6, 10, 10, 30, 30, 30, 30, 30),
    )

    people: int = knob("people", low=1, high=30)
    entries: int = knob("entries in each calendar, as far as they fit", low=2, high=8)
    habits: int = knob("people with a time zone, a break after entries, or entries that they can skip", low=0, high=30)
    candidates: int = candidates_knob()

    def generate(self, rng: Rng) -> Draft:
        return screened(self._draft, SCREEN, self.candidates, rng)

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: list[Calendar]) -> object:
        """The lengths of each person's entries, which stay as they are if the day is mirrored or a clock is reset."""
        return sorted(sorted(end - start for start, end in calendar.entries) for calendar in identity)

    def disguise(self, identity: list[Calendar], rng: Rng) -> list[Calendar]:
        return [
            calendar._replace(
                entries=sorted((OPENS + CLOSES - end, OPENS + CLOSES - start) for start, end in calendar.entries)
            )
            for calendar in rng.shuffled(identity)
        ]

    def _draft(self, rng: Rng) -> Draft:
        days = (busy_day(rng, self._habits(rng), self.entries) for _ in self.attempts())
        calendars = rng.shuffled(next(filter(None, days)))
        free = gaps(calendars)
        minutes, starts = longest(free)
        names = rng.sample(PEOPLE, self.people)
        lines = "\n".join(f"{name} {calendar.described()}" for name, calendar in zip(names, calendars, strict=True))
        return Draft(
            question=(
                f"Everyone listed below must attend one meeting, without a pause, between {clock(OPENS)} and "
                f"{clock(CLOSES)} office time. The meeting may start just as someone becomes free, and end just as "
                f"someone becomes busy. Times are office time unless stated otherwise.\n\n{lines}\n\n"
                "How many minutes can the meeting last at most? Give that, and every office time at which a meeting "
                "of that length can start."
            ),
            identity=sorted(calendars),
            answer=meeting(minutes, starts),
            verifier=MeetingScheduleChecker(minutes, starts),
            measure=sum(len(calendar.entries) for calendar in calendars),
            worked_steps=[
                *(f"All are free from {clock(start)} to {clock(end)}." for start, end in free),
                f"The longest gap has {minutes} minutes, from {listed(map(clock, starts))}.",
            ],
            facts=calendars,
        )

    def _habits(self, rng: Rng) -> list[Calendar]:
        """An empty calendar for each person. The three kinds of habit take turns."""
        first, calendars = rng.below(3), []
        for turn in range(first, first + min(self.habits, self.people)):
            if turn % 3 == 0:
                calendars.append(Calendar([], offset=30 * rng.choice((-8, -6, -4, -2, 2, 3, 4, 7))))
            elif turn % 3 == 1:
                calendars.append(Calendar([], pause=5 * rng.between(2, 4)))
            else:
                calendars.append(Calendar([], skipped=5 * rng.between(4, 6)))
        return calendars + [Calendar([])] * (self.people - len(calendars))
