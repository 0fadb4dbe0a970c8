"""Choose and fill in calls."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from json import dumps
from typing import Any, NamedTuple, Self

from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import NAMES, numbered
from rlvr_verifiers.agents.calls import Calls

_THINGS = "invoice ticket booking shipment contract survey project campaign lease permit subscription audit".split()
_MONTHS = "January February March April May June July August September October November December".split()
_LABELS = "urgent legal draft export internal reviewed seasonal pilot".split()
_NOTHING_FITS = 0.04


class _Action(NamedTuple):
    name: str
    description: str
    request: str
    """It never uses the tool's own verb."""
    parameter: tuple[str, Any, str]
    draw: Callable[[Rng], tuple[str, Any]]
    """A value as people say it, and as the tool takes it."""


def _day(rng: Rng) -> tuple[str, str]:
    day = date(2030, 1, 1) + timedelta(rng.below(1_500))
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}", day.isoformat()


def _money(rng: Rng) -> tuple[str, int]:
    cents = rng.between(100, 90_000)
    return f"${cents // 100}.{cents % 100:02}", cents


def _duration(rng: Rng) -> tuple[str, int]:
    hours, minutes = rng.between(2, 9), rng.choice((10, 15, 30, 45))
    return f"{hours} hours and {minutes} minutes", 60 * hours + minutes


def _weeks(rng: Rng) -> tuple[str, int]:
    return f"{(weeks := rng.between(2, 12))} weeks", 7 * weeks


def _person(rng: Rng) -> tuple[str, str]:
    return (name := rng.choice(NAMES)), name.lower()


def _labels(rng: Rng) -> tuple[str, list[str]]:
    labels = rng.sample(_LABELS, rng.between(1, 3))
    return " and ".join(f'"{label}"' for label in labels), sorted(labels)


def _urgency(rng: Rng) -> tuple[str, str]:
    return rng.choice((("the lowest", "low"), ("the middle", "medium"), ("the highest", "high")))


_DATE, _USER = ("date", "string", "As YYYY-MM-DD."), ("user", "string", "A first name, in lower case.")
_CENTS, _TAGS = ("cents", "integer", "The amount, in cents."), ("tags", "strings", "In lower case.")
_MINUTES, _DAYS = ("minutes", "integer", "In minutes."), ("days", "integer", "In days.")
_LEVEL = ("level", ["low", "medium", "high"], "How urgent it is.")
_ACTIONS = (
    _Action("set_start", "Set the day on which {} starts.", "Have {} begin on {}.", _DATE, _day),
    _Action("set_deadline", "Set the day on which {} is due.", "{} must now be finished by {}.", _DATE, _day),
    _Action("assign", "Make a user the owner of {}.", "Put {1} in charge of {0}.", _USER, _person),
    _Action("share", "Let a user read {}, without owning it.", "Allow {1} to look at {0}.", _USER, _person),
    _Action("charge", "Bill the customer of {}.", "Collect {1} from the customer for {0}.", _CENTS, _money),
    _Action("refund", "Repay the customer of {}.", "Give the customer {1} back for {0}.", _CENTS, _money),
    _Action("tag", "Add tags to {}.", "Put the labels {1} on {0}.", _TAGS, _labels),
    _Action("untag", "Remove tags from {}.", "Take the labels {1} off {0}.", _TAGS, _labels),
    _Action(
        "log_time", "Record time already spent on {}.", "I have worked on {} for {}; note that.", _MINUTES, _duration
    ),
    _Action(
        "estimate", "Record the time that {} will need.", "I expect {} to take {}; note that.", _MINUTES, _duration
    ),
    _Action("pause", "Suspend {} for a time.", "Put {} on hold for {}.", _DAYS, _weeks),
    _Action("prioritise", "Set the priority of {}.", "Give {} {} urgency.", _LEVEL, _urgency),
)
_Key = tuple[int, str, str]
"""An action's place, a thing, and whether it is named by number or by reference."""


@dataclass(frozen=True)
class FunctionCall(Task):
    """Choose and fill in calls among look-alike tools, and make none where none fits."""

    measure_name = "tools times requests"
    partial_credit = "ToolRL's overlap of tool names, parameter names and values"

    offered: int = knob("tools on offer", low=2, high=60)
    requests: int = knob("things that the user asks for", low=1, high=12)

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(offered=2 + 2 * level, requests=1 + level // 2)

    def validate(self) -> None:
        if self.requests > self.offered:
            raise ValueError("there must be a tool on offer for each request")

    def generate(self, rng: Rng) -> Draft:
        # Few things and pairs of like actions, so that the tools resemble each other.
        things = rng.sample(_THINGS, 2 + self.offered // 12)
        pairs = rng.sample(range(0, len(_ACTIONS), 2), min(6, 1 + self.offered // 4))
        keys: list[_Key] = rng.shuffled(
            product([at + twin for at in pairs for twin in (0, 1)], things, ("number", "reference"))
        )
        offered = keys[: self.offered]
        # Nothing could stand in for these: neither way of naming the thing is on offer.
        absent = [
            key for key in product(range(len(_ACTIONS)), things, ("number",)) if all(key[:2] != k[:2] for k in offered)
        ]
        unmet = self.requests if rng.chance(_NOTHING_FITS) else int(self.requests > 1 and rng.chance(0.5))
        asked = rng.shuffled(rng.sample(offered, self.requests - unmet) + [rng.choice(absent) for _ in range(unmet)])
        sentences, calls = zip(*(_request(rng, key) for key in asked), strict=True)
        plan = [call for key, call in zip(asked, calls, strict=True) if key in offered]
        return Draft(
            question=f"A user asks:\n\n{numbered(sentences)}\n\nMake one call for each request that a tool fits "
            "exactly, and none for a request that no tool fits. A call cannot be taken back.",
            identity=(sorted(offered), sorted(sentences)),
            answer=dumps(plan),
            verifier=Calls({"tools": {_name(key): _tool(key) for key in offered}}, plan),
            measure=self.offered * self.requests,
        )


def _name(key: _Key) -> str:
    return f"{key[1]}_{_ACTIONS[key[0]].name}_by_{key[2]}"


def _tool(key: _Key) -> tuple[str, list[dict[str, Any]]]:
    action, thing, by = _ACTIONS[key[0]], key[1], key[2]
    naming = ("number", "integer", "Without the #.") if by == "number" else ("reference", "string", "Such as AB-12.")
    parameters = [dict(zip(("name", "type", "description"), each, strict=True)) for each in (naming, action.parameter)]
    notify = {"name": "notify", "type": "boolean", "description": "Whether to email the team.", "default": False}
    return action.description.format(f"{'an' if thing[0] in 'aeiou' else 'a'} {thing}"), [*parameters, notify]


def _request(rng: Rng, key: _Key) -> tuple[str, tuple[str, dict[str, Any]]]:
    action, thing, by = _ACTIONS[key[0]], key[1], key[2]
    number, letters = rng.between(100, 9_999), "".join(rng.sample("BCDFGHKMPRSTW", 2))
    which = number if by == "number" else f"{letters}-{number}"
    (said, value), notify = action.draw(rng), rng.chance(0.3)
    sentence = action.request.format(f"{thing} {'#' * (by == 'number')}{which}", said) + " Tell the team." * notify
    arguments = {by: which, action.parameter[0]: value} | ({"notify": True} if notify else {})
    return sentence[0].upper() + sentence[1:], (_name(key), arguments)
