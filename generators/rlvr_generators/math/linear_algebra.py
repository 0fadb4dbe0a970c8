"""Linear algebra."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.forms import Form, FormsTask, Posed, form_knob
from rlvr_generators.math.matrices import identity_matrix, multiplied, reduced
from rlvr_generators.rng import Rng
from rlvr_generators.wording import spaced


def _matrix(rng: Rng, size: int) -> list[list[int]]:
    order, most = 2 + (size - 1) // 2, (4, 9)[(size - 1) % 2]
    return [[rng.between(-most, most) for _ in range(order)] for _ in range(order)]


def _determinant(rng: Rng, size: int) -> Posed | None:
    determinant = reduced(matrix := _matrix(rng, size))[1]
    return Posed(f"What is the determinant of the matrix with the rows {matrix}?", determinant) if determinant else None


def _inverse(rng: Rng, size: int) -> Posed | None:
    matrix = _matrix(rng, size)
    rows, determinant = reduced([row + unit for row, unit in zip(matrix, identity_matrix(len(matrix)), strict=True)])
    row = rng.below(len(matrix))
    question = f"What is row {row + 1} of the inverse of the matrix with the rows {matrix}? List its entries in order."
    return Posed(question, rows[row][len(matrix) :], [f"The determinant is {determinant}."]) if determinant else None


def _product(rng: Rng, size: int) -> Posed:
    one, other = _matrix(rng, size), _matrix(rng, size)
    vectors = [[[entry] for entry in _matrix(rng, size)[0]]]
    for name in (word := "".join(rng.choice("AB") for _ in range(size // 3)) + "AB")[::-1]:
        vectors.append(multiplied(one if name == "A" else other, vectors[-1]))
    first, *steps, last = ([entry for (entry,) in vector] for vector in vectors)
    question = (
        f"A has the rows {one}, B has the rows {other}, and v is the column vector {first}. What is {spaced(word)} v? "
        "List its entries in order."
    )
    return Posed(question, last, [f"So far the vector is {step}." for step in steps])


def _eigenvalues(rng: Rng, size: int) -> Posed | None:
    matrix = [[entry * (c >= r) for c, entry in enumerate(row)] for r, row in enumerate(_matrix(rng, size))]
    values = sorted(row[index] for index, row in enumerate(matrix))
    for _ in range(2 * len(matrix)):  # Each round is a similarity, which keeps the eigenvalues.
        (one, other), sign = rng.sample(range(len(matrix)), 2), rng.choice((1, -1))
        matrix[one] = [a + sign * b for a, b in zip(matrix[one], matrix[other], strict=True)]
        for row in matrix:
            row[other] -= sign * row[one]
    question = (
        f"The eigenvalues of the matrix with the rows {matrix} are integers. List them from the smallest up, each as "
        "often as it is a root of the characteristic polynomial."
    )
    return Posed(question, values) if sorted(row[index] for index, row in enumerate(matrix)) != values else None


_FORMS: dict[str, Form] = {
    "determinant": _determinant,
    "inverse": _inverse,
    "product": _product,
    "eigenvalues": _eigenvalues,
}


@dataclass(frozen=True)
class LinearAlgebra(FormsTask):
    """Determinants, inverses, products and eigenvalues of integer matrices."""

    measure_name = "size, which sets the order and the entries"
    levels = LevelTable(size=(1, 2, 3, 4, 5, 6, 7, 8, 10, 12))
    forms = _FORMS

    size: int = knob("odd steps add a row and a column; even steps grow the entries", low=1, high=20)
    form: str = form_knob(_FORMS)
