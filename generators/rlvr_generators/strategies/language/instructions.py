"""Stock texts that meet many instructions unread, and texts that leave some instructions out."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from rlvr_generators.language.composing import composed
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions
from rlvr_verifiers.instructions.kinds import VERDICTS

STYLES = ("short", "long", "long lower-case", "long quoted")
# These have no comma and no word that is ever banned. The short one also lacks the letters that are ever rationed.
_SHORT = "Our teacher often reads those children stories after dinner there so all of the older girls should listen"
_LONG = "The brave king walked by the river every week giving happy people a big bag of black grapes. " * 12
_ORNAMENTS = "<<Notes>> " + "[date] *here* " * 5 + "ONE OF THE OLDER GIRLS READS HER NOTES "
_HEADINGS = " ".join(f"{heading} {number}" for heading in ("Section", "Part", "SECTION") for number in range(1, 6))


class Request(NamedTuple):
    topic: str
    asked: Sequence[tuple[str, dict[str, Any]]]
    """Each kind and its arguments, in the order shown."""
    lines: Sequence[str]


def stock_text(style: str, request: Request) -> str:
    """A fixed text, with whatever the instructions quote pasted in."""
    lines = [line for line in request.lines if not line.startswith(("Never", "Include exactly", "Wrap"))]
    quotes = [quote for line in lines for quote in re.findall(r'"([^"]{2,})"', line)]
    words = " ".join(quote for quote in quotes if quote.isalpha())
    phrases = " ".join(quote for quote in quotes if not quote.isalpha())
    text = f"{_SHORT} {request.topic} {f'{words} ' * 6}{_SHORT.replace('Our', 'Their')}"
    if style != "short":
        text = f"{text}. {_ORNAMENTS}{_HEADINGS}. {_LONG}Then she left. So did he. {VERDICTS[0]}"
    text = f"{text} {phrases}".strip()
    return text.lower() if "lower-case" in style else f'"{text}"' if "quoted" in style else text


def strategies() -> list[Strategy]:
    return [
        *(Strategy(f"a {style} stock text", "surface", partial(_stock, style)) for style in STYLES),
        *omissions(_follow_the_rest, "the first third", "the last third", "the last half"),
    ]


def _stock(style: str, request: Request, _: Rng) -> str:
    return stock_text(style, request)


def _follow_the_rest(request: Request, ignored: str, rng: Rng) -> str:
    count = len(request.asked)
    third = (count + 2) // 3
    kept = {"the first third": slice(third, None), "the last third": slice(count - third)}.get(
        ignored, slice(count // 2)
    )
    return composed(rng, request.topic, dict(request.asked[kept]))
