"""A task and its checker, in a package of their own."""

from dataclasses import dataclass
from math import isqrt
from typing import Self

from rlvr_envs import Draft, Rng, Strategy, Task, knob, register
from rlvr_verifiers import Verifier, Wrong, read_integer


@dataclass(frozen=True)
class Divides(Verifier):
    kind = "acme.divides"

    number: int

    def check(self, answer: str) -> bool:
        divisor = read_integer(answer)
        if not 1 < divisor < self.number:
            raise Wrong("The divisor must lie strictly between 1 and the number.")
        return self.number % divisor == 0


def near_the_root(number: int, rng: Rng) -> str | None:
    root = isqrt(number)
    return next((str(divisor) for divisor in range(root, root - 3, -1) if number % divisor == 0), None)


@dataclass(frozen=True)
class Divisor(Task):
    """Find a proper divisor of a product of two primes."""

    example = "N"
    measure_name = "the smaller prime"

    bits: int = knob("bits in each prime", low=4, high=32)

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(bits=10 + 2 * level)

    def generate(self, rng: Rng) -> Draft:
        small, large = sorted([self.prime(rng), self.prime(rng)])
        return Draft(
            question=f"Name a divisor of {small * large}, other than 1 and the number itself.",
            identity=small * large,
            answer=str(small),
            verifier=Divides(small * large),
            measure=small,
            facts=small * large,
        )

    def strategies(self) -> list[Strategy]:
        return [Strategy("try the numbers next to the square root", "surface", near_the_root)]

    def prime(self, rng: Rng) -> int:
        draws = (rng.between(2 ** (self.bits - 1), 2**self.bits) for _ in self.attempts())
        return next(n for n in draws if all(n % d for d in range(2, isqrt(n) + 1)))


register("acme/Divisor-v0", Divisor, family="math")
