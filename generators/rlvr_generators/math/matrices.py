"""Exact linear algebra."""

from collections.abc import Sequence
from fractions import Fraction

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


def multiplied(one: Matrix, other: Matrix) -> list[list[int]]:
    columns = list(zip(*other, strict=True))
    return [[sum(map(int.__mul__, row, column)) for column in columns] for row in one]


def identity_matrix(size: int) -> list[list[int]]:
    return [[int(row == column) for column in range(size)] for row in range(size)]
