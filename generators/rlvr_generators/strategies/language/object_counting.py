"""Counting someone's objects with one kind of sentence left out."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

Event = tuple[str, int, int, str, str, int]
"""The verb, who acts, the number, the kind of thing, the thing, and who receives it. Person 0 is asked about."""
_PARTS = {
    **{f"the {name} third": (at, 3) for at, name in enumerate(("first", "middle", "last"))},
    **{f"the {name} quarter": (at, 4) for at, name in enumerate(("first", "second", "third", "last"))},
}
"""Which part of the story each is, and of how many."""
_UNBOUGHT = "losses of things that the person never bought"
_KIND_IN = {"sells": "the kind in a sale", "gives": "the kind in a gift"}


class Story(NamedTuple):
    events: Sequence[Event]
    wanted: Collection[str]


def strategies(several_kinds: bool) -> list[Strategy]:
    kinds = ["the sales", "the gifts", "gifts made", "gifts received", "that plans came to nothing", "who acts"]
    kinds += ["the kinds", "the first half", "the second half", "every third sentence"]
    kinds += ["the kind in a sale", "the kind in a gift", "who sells", *_PARTS, _UNBOUGHT]
    return omissions(_count, *kinds, *(["one of the kinds"] if several_kinds else []))


def _count(story: Story, ignored: str, rng: Rng) -> str:
    events, wanted = story.events, list(story.wanted)
    if ignored == "one of the kinds":
        wanted.remove(rng.choice(wanted))
    if ignored in _PARTS:
        part, parts = _PARTS[ignored]
        events = [event for at, event in enumerate(events) if parts * at // len(events) != part]
    if ignored == _UNBOUGHT:
        bought = {thing for verb, person, _, _, thing, _ in events if verb == "buys" and person == 0}
        events = [event for event in events if event[1] != 0 or event[4] in bought]
    events = {
        "the first half": events[len(events) // 2 :],
        "the second half": events[: len(events) // 2],
        "every third sentence": [event for at, event in enumerate(events, 1) if at % 3],
    }.get(ignored, events)
    signs = {
        "buys": 1,
        "almost": int(ignored == "that plans came to nothing"),
        "sells": 0 if ignored == "the sales" else -1,
        "gives": 0 if ignored in ("the gifts", "gifts made") else -1,
    }
    total = 0
    for verb, person, count, kind, _, other in events:
        if kind in wanted or ignored in ("the kinds", _KIND_IN.get(verb)):
            if person == 0 or ignored in ("who acts", f"who {verb}"):
                total += signs[verb] * count
            elif verb == "gives" and other == 0 and ignored not in ("the gifts", "gifts received"):
                total += count
    return str(total)
