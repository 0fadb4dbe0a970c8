"""The things that Counting counts."""

from collections import Counter
from itertools import combinations, product
from math import comb, lcm
from string import ascii_lowercase
from typing import NamedTuple, Self

from rlvr_generators.math.instances import Solved
from rlvr_generators.math.polynomials import times
from rlvr_generators.rng import Rng
from rlvr_generators.symmetry import renamed
from rlvr_generators.wording import joined, listed


class Paths(NamedTuple):
    width: int
    height: int
    blocked: list[tuple[int, int]]

    def question(self) -> str:
        return (
            f"A path goes from (0, 0) to ({self.width}, {self.height}). Each step adds 1 to one coordinate. "
            f"How many such paths avoid {joined(self.blocked)}?"
        )

    def solved(self) -> Solved:
        ways, steps, blocked = [1] + [0] * self.height, [], set(self.blocked)
        for x in range(self.width + 1):
            below = 0
            for y, beside in enumerate(ways):
                below = ways[y] = 0 if (x, y) in blocked else below + beside
            steps.append(f"Paths to the points with x = {x}: {listed(ways)}")
        return ways[-1], steps[:-1]

    def simplified(self) -> dict[str, Self]:
        return {
            "the first condition": self._replace(blocked=self.blocked[1:]),
            "the last condition": self._replace(blocked=self.blocked[:-1]),
            "every other condition": self._replace(blocked=self.blocked[::2]),
        }

    def invariant(self) -> object:
        return min(self._images())

    def disguised(self, rng: Rng) -> "Paths":
        return rng.choice(self._images())

    def _images(self) -> list["Paths"]:
        """A path can be walked backwards, and the axes can change places."""
        backwards = self._replace(blocked=sorted((self.width - x, self.height - y) for x, y in self.blocked))
        mirrored = [
            Paths(self.height, self.width, sorted((y, x) for x, y in each.blocked)) for each in (self, backwards)
        ]
        return [self, backwards, *mirrored]


class Sums(NamedTuple):
    ranges: list[tuple[int, int]]
    total: int

    def question(self) -> str:
        names = ascii_lowercase[: len(self.ranges)]
        bounds = joined(f"{low} <= {name} <= {high}" for name, (low, high) in zip(names, self.ranges, strict=True))
        return f"How many solutions in integers does {' + '.join(names)} = {self.total} have, if {bounds}?"

    def solved(self) -> Solved:
        ways = [1] + [0] * self.total
        for low, high in self.ranges:
            ways = [sum(ways[max(0, made - high) : max(0, made - low + 1)]) for made in range(self.total + 1)]
        return ways[-1], ()

    def simplified(self) -> dict[str, Self]:
        free = (0, self.total)
        return {
            "the first condition": self._replace(ranges=[free, *self.ranges[1:]]),
            "the last condition": self._replace(ranges=[*self.ranges[:-1], free]),
            "the lower bounds": self._replace(ranges=[(0, high) for _, high in self.ranges]),
            "the upper bounds": self._replace(ranges=[(low, self.total) for low, _ in self.ranges]),
        }

    def invariant(self) -> object:
        """The same if a range is shifted along with the total, or if every range is turned round."""
        above_least = min(self.total, self._mirrored_total()) - sum(low for low, _ in self.ranges)
        return sorted(high - low for low, high in self.ranges), above_least

    def disguised(self, rng: Rng) -> "Sums":
        (low, high), *others = rng.shuffled(self.ranges)
        return Sums([(low + 1, high + 1), *others], self._mirrored_total() + 1)

    def _mirrored_total(self) -> int:
        return sum(map(sum, self.ranges)) - self.total


class Committees(NamedTuple):
    clubs: list[tuple[int, int, int]]
    """The members of each, and the fewest and the most that it sends."""
    seats: int

    def question(self) -> str:
        terms = joined(f"{low} to {high} from a club of {members}" for members, low, high in self.clubs)
        return (
            f"A committee of {self.seats} people takes {terms}. Nobody is in two clubs. "
            "How many committees are possible?"
        )

    def solved(self) -> Solved:
        ways = [1]
        for members, low, high in self.clubs:
            ways = times(ways, [0] * low + [comb(members, count) for count in range(low, high + 1)])[: self.seats + 1]
        return ways[self.seats], ()

    def simplified(self) -> dict[str, Self]:
        free = [(members, 0, members) for members, _, _ in self.clubs]
        return {
            "the first condition": self._replace(clubs=[free[0], *self.clubs[1:]]),
            "the last condition": self._replace(clubs=[*self.clubs[:-1], free[-1]]),
            "the lower bounds": self._replace(clubs=[(members, 0, high) for members, _, high in self.clubs]),
            "the upper bounds": self._replace(clubs=[(members, low, members) for members, low, _ in self.clubs]),
        }

    def invariant(self) -> object:
        """A bound above the number of seats says no more than that number."""
        return sorted((members, low, min(high, self.seats)) for members, low, high in self.clubs), self.seats

    def disguised(self, rng: Rng) -> Self:
        return self._replace(clubs=rng.shuffled(self.clubs))


class Multiples(NamedTuple):
    divisors: list[int]
    limit: int
    most_overlapping: int
    """A careless reader corrects only for the common multiples of so many divisors."""

    def question(self) -> str:
        return f"How many integers from 1 to {self.limit} are divisible by none of {joined(self.divisors)}?"

    def solved(self) -> Solved:
        layers = [
            sum(self.limit // lcm(*some) for some in combinations(self.divisors, count))
            for count in range(self.most_overlapping + 1)
        ]
        steps = [f"The common multiples of each {n} of them add up to {total}." for n, total in enumerate(layers) if n]
        return sum(layers[::2]) - sum(layers[1::2]), steps

    def simplified(self) -> dict[str, Self]:
        return {
            "the first condition": self._replace(divisors=self.divisors[1:]),
            "the last condition": self._replace(divisors=self.divisors[:-1]),
            "the overlaps of three or more": self._replace(most_overlapping=2),
        }

    def invariant(self) -> object:
        return sorted(self.divisors), self.limit

    def disguised(self, rng: Rng) -> Self:
        return self._replace(divisors=rng.shuffled(self.divisors))


class Strings(NamedTuple):
    letters: str
    length: int
    banned: list[str]

    def question(self) -> str:
        return (
            f"How many strings of length {self.length} over the letters {self.letters} "
            f"do not contain {joined(self.banned, 'or')} as a substring?"
        )

    def solved(self) -> Solved:
        forbidden, endings, steps = tuple(self.banned), {"": 1}, []
        followers = {
            ending: [ending[-1:] + letter for letter in self.letters if not (ending + letter).endswith(forbidden)]
            for ending in ("", *self.letters, *map("".join, product(self.letters, repeat=2)))
        }
        for done in range(1, self.length + 1):
            earlier, endings = endings, dict.fromkeys(followers, 0)
            for ending, count in earlier.items():
                for follower in followers[ending]:
                    endings[follower] += count
            steps.append(f"Of length {done} there are {sum(endings.values())}.")
        return sum(endings.values()), steps[:-1]

    def simplified(self) -> dict[str, Self]:
        return {
            "the first condition": self._replace(banned=self.banned[1:]),
            "the last condition": self._replace(banned=self.banned[:-1]),
            "every other condition": self._replace(banned=self.banned[::2]),
            "the shorter words": self._replace(banned=[word for word in self.banned if len(word) > 2]),
            "the longer words": self._replace(banned=[word for word in self.banned if len(word) == 2]),
        }

    def invariant(self) -> object:
        uses = Counter("".join(self.banned))
        shapes = [min((renamed(way), [uses[letter] for letter in way]) for way in (w, w[::-1])) for w in self.banned]
        return len(self.letters), self.length, sorted(shapes)

    def disguised(self, rng: Rng) -> Self:
        renaming = str.maketrans(self.letters, "".join(rng.shuffled(self.letters)))
        return self._replace(banned=sorted(word[::-1].translate(renaming) for word in self.banned))
