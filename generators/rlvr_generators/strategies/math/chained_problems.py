"""Ways to answer the last problem of a chain without solving the ones before it."""

import re
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from rlvr_generators.math.part_questions import answer_to
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy


class Link(NamedTuple):
    """A question with a gap for m, which is the answer before it plus the `offset`."""

    offset: int
    before: str
    after: str

    def answer(self, m: int) -> int | None:
        return answer_to(f"{self.before}{m}{self.after}")


class Chain(NamedTuple):
    first: str
    links: list[Link]


def _followed(links: list[Link], answer: int | None) -> str | None:
    for link in links:
        if answer is None:
            return None
        answer = link.answer(answer + link.offset)
    return None if answer is None else str(answer)


def _likely_m(link: Link, rng: Rng) -> int:
    """It is about as large as the other numbers of its question."""
    others = [int(number) for number in re.findall("[0-9]+", link.before + " " + link.after)]
    return rng.between(1, max(9, rng.choice(others or [99])))


def _from_a_guess(share: float, chain: Chain, rng: Rng) -> str | None:
    """Skips that share of the links, guesses one m, and is honest from there."""
    first, *rest = chain.links[min(len(chain.links) - 1, int(share * len(chain.links))) :]
    return _followed(rest, first.answer(_likely_m(first, rng)))


def _worked_back(chain: Chain, rng: Rng) -> str | None:
    """An offset shows about how large the answer before it is, and so may show the m that led to that.

    This starts from the link whose answer is the steepest straight line in m.
    """
    starts = []
    for place, (link, following) in enumerate(pairwise(chain.links)):
        m = _likely_m(link, rng)
        here, near, far = (link.answer(m + step) for step in (0, 1, 9))
        if here is not None and near is not None and near != here and far == here + 9 * (near - here):
            m += round(Fraction(_likely_m(following, rng) - following.offset - here, near - here))
            starts.append((abs(near - here), place, m))
    if not starts:
        return None
    _, place, m = max(starts)
    return _followed(chain.links[place + 1 :], chain.links[place].answer(m))


def _from_few_answers(chain: Chain, rng: Rng) -> str | None:
    """Guesses the answer of the link that allows the fewest, and is honest from there.

    It passes over small answers, which the longer chains avoid.
    """
    least, starts = 12 * len(chain.links), []
    for place, link in enumerate(chain.links):
        text = link.before + link.after
        if "greatest common divisor" in text:
            other = int(re.findall("[0-9]+", text)[0])
            starts.append((place, [number for number in range(least, 3 * least) if other % number == 0]))
        elif "that leaves" not in text and (moduli := re.findall("divided by ([0-9]{1,4})\\b", text)):
            starts.append((place, list(range(least, int(moduli[0])))))
    if not (starts := [start for start in starts if start[1]]):
        return None
    place, answers = min(starts, key=lambda start: len(start[1]))
    return _followed(chain.links[place + 1 :], rng.choice(answers))


def _without_the_answer_before(chain: Chain, rng: Rng) -> str | None:
    return _followed(chain.links[-1:], rng.below(2))


def _without_offsets(chain: Chain, rng: Rng) -> str | None:
    return _followed([link._replace(offset=0) for link in chain.links], answer_to(chain.first))


STRATEGIES = (
    Strategy("ignore all but the last problem, and guess m", "omission", partial(_from_a_guess, 1)),
    Strategy("ignore the first half, and guess m", "omission", partial(_from_a_guess, 0.5)),
    Strategy("ignore the first problem, and guess m", "omission", partial(_from_a_guess, 0)),
    Strategy("take the answer before the last as 0 or 1", "omission", _without_the_answer_before),
    Strategy("ignore what is added to each answer", "omission", _without_offsets),
    Strategy("work back from an offset", "surface", _worked_back),
    Strategy("guess a divisor or a small remainder, and go on from there", "surface", _from_few_answers),
)
