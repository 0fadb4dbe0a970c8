"""Answers to questions about matrices that skip the elimination, or a part of the product."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from rlvr_generators.math.matrices import Matrix, applied, inverse, reduced, transposed
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.wording import listed


class Question(NamedTuple):
    form: str
    matrices: Sequence[Matrix]
    row: int = 0
    """Of the inverse, from 0."""
    word: str = ""
    """The factors of the product, from the left."""
    vector: Sequence[int] = ()

    def products(self) -> list[Sequence[int]]:
        """The vector, and what each factor makes of it."""
        vectors = [self.vector]
        for name in reversed(self.word):
            vectors.append(applied(self.matrices["AB".index(name)], vectors[-1]))
        return vectors


def _answer(question: Question) -> str | None:
    """Eigenvalues are read off the diagonal, which is right only for a triangular matrix."""
    matrix = question.matrices[0]
    if question.form == "product":
        return listed(question.products()[-1])
    if question.form == "determinant":
        return str(reduced(matrix)[1])
    if question.form == "eigenvalues":
        return listed(sorted(row[index] for index, row in enumerate(matrix)))
    rows = inverse(matrix)
    return listed(rows[question.row]) if rows else None


def _ignoring(question: Question, kind: str, rng: Rng) -> str | None:
    def simpler(matrix: Matrix) -> Matrix:
        if kind == "the signs":
            return [[abs(entry) for entry in row] for row in matrix]
        kept = (0,) if kind == "all but the diagonal" else range(len(matrix))
        return [[entry * (c - r in kept) for c, entry in enumerate(row)] for r, row in enumerate(matrix)]

    return _answer(question._replace(matrices=[simpler(matrix) for matrix in question.matrices]))


def _misordered(question: Question, rng: Rng) -> str | None:
    """Factors are taken to commute, rows are taken for columns, and any determinant is summed along diagonals."""
    matrix = question.matrices[0]
    if question.form == "product":
        word = question.word
        return _answer(question._replace(word=rng.choice([word[::-1], "".join(sorted(word))])))
    if question.form != "determinant":
        return _answer(question._replace(matrices=[transposed(matrix)]))
    order = len(matrix)
    if order == 3:  # There this is the honest method.
        return None
    diagonals = (
        way * prod(row[(start + way * index) % order] for index, row in enumerate(matrix))
        for way in (1, -1)
        for start in range(order)
    )
    return str(sum(diagonals))


def _small_values(question: Question, rng: Rng) -> str:
    """The last factor alone, or else small integers that add up to the trace."""
    matrix = question.matrices[0]
    if question.form == "product":
        return listed(question.products()[1])
    trace = sum(row[index] for index, row in enumerate(matrix))
    if question.form == "determinant":
        return str(trace)
    guesses = [round(Fraction(trace, len(matrix))) + rng.between(-3, 3) for _ in matrix[1:]]
    return listed(sorted([*guesses, trace - sum(guesses)]))


STRATEGIES = (
    *omissions(_ignoring, "the signs", "all but the diagonal", "the entries below the diagonal"),
    Strategy("mix up the order of factors, rows or diagonals", "surface", _misordered),
    Strategy("guess from the trace, or apply one factor", "surface", _small_values),
)
