"""The recurrences that Recurrence poses."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from rlvr_generators.math.instances import Solved
from rlvr_generators.math.polynomials import combination
from rlvr_generators.rng import Rng
from rlvr_generators.wording import listed


def _question(start: Sequence[int], rules: str, steps: int, more: str = "") -> str:
    given = listed(f"a({n}) = {term}" for n, term in enumerate(start, 1))
    return f"Let {given}{more}. For each later n, {rules}. What is a({len(start) + steps})?"


def _solved(terms: Sequence[int], given: int) -> Solved:
    return terms[-1], [f"a({n}) = {term}" for n, term in enumerate(terms[given:], given + 1)]


class Linear(NamedTuple):
    start: list[int]
    factors: list[int]
    slope: int
    constant: int
    steps: int

    def question(self) -> str:
        earlier = [(factor, f"a(n-{back})") for back, factor in enumerate(self.factors, 1)]
        formula = combination([*earlier, (self.slope, "n"), (self.constant, "")], "*")
        return _question(self.start, f"a(n) = {formula}", self.steps)

    def solved(self) -> Solved:
        terms = list(self.start)
        for n in range(len(terms) + 1, len(terms) + 1 + self.steps):
            terms.append(sum(map(int.__mul__, self.factors, reversed(terms))) + self.slope * n + self.constant)
        return _solved(terms, len(self.start))

    def simplified(self) -> dict[str, Self]:
        return {
            "the first term": self._replace(start=[0, *self.start[1:]]),
            "the last step": self._replace(steps=self.steps - 1),
            "the term in n": self._replace(slope=0),
            "the constant": self._replace(constant=0),
            "the last given term": self._replace(start=[*self.start[:-1], 0]),
            "the signs of the given terms": self._replace(start=list(map(abs, self.start))),
            "the furthest term back": self._replace(factors=self.factors[:-1]),
        }

    def invariant(self) -> object:
        products = sorted(abs(factor * term) for factor, term in zip(self.factors, self.start[::-1], strict=True))
        return products, abs(self.slope), abs(self.constant), self.steps

    def disguised(self, rng: Rng) -> Self:
        return self._replace(start=[-term for term in self.start], slope=-self.slope, constant=-self.constant)


class Modular(NamedTuple):
    start: list[int]
    factor: int
    modulus: int
    steps: int

    def question(self) -> str:
        rule = f"a(n) is the remainder when a(n-1)*a(n-2) + {self.factor}*n is divided by {self.modulus}"
        return _question(self.start, rule, self.steps)

    def terms(self) -> list[int]:
        terms = list(self.start)
        for n in range(3, 3 + self.steps):
            terms.append((terms[-1] * terms[-2] + self.factor * n) % self.modulus)
        return terms

    def solved(self) -> Solved:
        return _solved(self.terms(), 2)

    def simplified(self) -> dict[str, Self]:
        return {
            "the first term": self._replace(start=[1, self.start[1]]),
            "the last step": self._replace(steps=self.steps - 1),
            "the term in n": self._replace(factor=0),
        }

    def invariant(self) -> object:
        return sorted(self.start), self.factor, self.steps

    def disguised(self, rng: Rng) -> Self:
        return self._replace(start=self.start[::-1]) if self.steps == 1 else self


class Coupled(NamedTuple):
    start: tuple[int, int]
    factors_of_a: tuple[int, int]
    factors_of_b: tuple[int, int]
    constant: int
    steps: int

    def question(self) -> str:
        one, other = (
            combination([(x, "a(n-1)"), (y, "b(n-1)"), (constant, "")], "*")
            for (x, y), constant in ((self.factors_of_a, 0), (self.factors_of_b, self.constant))
        )
        return _question(self.start[:1], f"a(n) = {one} and b(n) = {other}", self.steps, f" and b(1) = {self.start[1]}")

    def solved(self) -> Solved:
        (a, b), (p, q), (r, s) = self.start, self.factors_of_a, self.factors_of_b
        terms = [a]
        for _ in range(self.steps):
            a, b = p * a + q * b, r * a + s * b + self.constant
            terms.append(a)
        return _solved(terms, 1)

    def simplified(self) -> dict[str, Self]:
        return {
            "the first term": self._replace(start=(0, self.start[1])),
            "the last step": self._replace(steps=self.steps - 1),
            "the last given term": self._replace(start=(self.start[0], 0)),
            "the constant": self._replace(constant=0),
            "the rule for b": self._replace(factors_of_b=(0, 1), constant=0),
        }

    def invariant(self) -> object:
        """The same if a changes sign. A single step never uses the rule for b."""
        first_step = sorted(zip(map(abs, self.start), map(abs, self.factors_of_a), strict=True))
        from_a, from_b = self.factors_of_b
        return first_step, (abs(from_a), from_b) if self.steps > 1 else None, self.steps

    def disguised(self, rng: Rng) -> Self:
        (a, b), (p, q), (r, s) = self.start, self.factors_of_a, self.factors_of_b
        if self.steps == 1:
            return self._replace(start=(b, a), factors_of_a=(q, p))
        return self._replace(start=(-a, b), factors_of_a=(p, -q), factors_of_b=(-r, s))


class Branching(NamedTuple):
    start: int
    divisor: int
    factor: int
    constant: int
    steps: int
    assumed: bool | None = None
    """What a careless reader takes the condition to be."""

    def question(self) -> str:
        rules = (
            f"a(n) = a(n-1)/{self.divisor} + n if {self.divisor} divides a(n-1), "
            f"and otherwise a(n) = {self.factor}*a(n-1) + {self.constant}"
        )
        return _question([self.start], rules, self.steps)

    def terms(self) -> list[int]:
        terms = [self.start]
        for n in range(2, 2 + self.steps):
            divides = terms[-1] % self.divisor == 0 if self.assumed is None else self.assumed
            terms.append(terms[-1] // self.divisor + n if divides else self.factor * terms[-1] + self.constant)
        return terms

    def solved(self) -> Solved:
        return _solved(self.terms(), 1)

    def simplified(self) -> dict[str, Self]:
        return {
            "the first term": self._replace(start=1),
            "the last digit of the first term": self._replace(start=self.start // 10 * 10 + (self.start + 1) % 10),
            "the last step": self._replace(steps=self.steps - 1),
            "the first case": self._replace(assumed=False),
            "the second case": self._replace(assumed=True),
        }

    def invariant(self) -> object:
        """The terms say nothing of a case that is never used."""
        return self.terms()

    def disguised(self, rng: Rng) -> Self:
        return self
