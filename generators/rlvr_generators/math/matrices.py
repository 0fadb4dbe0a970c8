"""Exact linear algebra."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

Matrix = Sequence[Sequence[int]]


def reduced(rows: Matrix) -> tuple[list[list[Fraction]], int]:
    """The non-zero rows of the reduced echelon form, and the determinant of the leading square.

    Bareiss's elimination keeps every entry whole until the end.
    """
    table, rank, previous, sign, singular = [list(row) for row in rows], 0, 1, 1, False
    for column in range(len(table[0])):
        found = next((index for index in range(rank, len(table)) if table[index][column]), None)
        if found is None:
            singular |= column < len(table)
            continue
        table[rank], table[found] = table[found], table[rank]
        pivot, sign = table[rank], sign if found == rank else -sign
        table = [
            row
            if row is pivot
            else [(a * pivot[column] - row[column] * b) // previous for a, b in zip(row, pivot, strict=True)]
            for row in table
        ]
        rank, previous = rank + 1, pivot[column]
    return [[Fraction(entry, previous) for entry in row] for row in table[:rank]], 0 if singular else sign * previous


def inverse(matrix: Matrix) -> list[list[Fraction]] | None:
    order = len(matrix)
    rows, determinant = reduced([[*row, *(int(r == c) for c in range(order))] for r, row in enumerate(matrix)])
    return [row[order:] for row in rows] if determinant else None


def applied(matrix: Matrix, vector: Sequence[int]) -> list[int]:
    return [sum(map(mul, row, vector)) for row in matrix]


def transposed(matrix: Matrix) -> Matrix:
    return list(zip(*matrix, strict=True))


def unsigned_rows(matrix: Matrix) -> list[list[int]]:
    """The same for every order of the rows and of the columns, and for every choice of signs."""
    return sorted(sorted(map(abs, row)) for row in matrix)
