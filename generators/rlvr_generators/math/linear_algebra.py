"""Linear algebra."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.forms import Exact, Form, FormsTask, Posed, form_knob
from rlvr_generators.math.matrices import Matrix, inverse, reduced, transposed, unsigned_rows
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.linear_algebra import STRATEGIES, Question
from rlvr_generators.wording import spaced


def _posed(question: Question, text: str, value: Exact | Sequence[Exact], steps: Sequence[str] = ()) -> Posed:
    return Posed(text, value, steps, facts=question, identity=question)


def _matrix(rng: Rng, size: int) -> list[list[int]]:
    order, most = 2 + (size - 1) // 2, (4, 9)[(size - 1) % 2]
    return [[rng.between(-most, most) for _ in range(order)] for _ in range(order)]


def _falls_apart(matrix: Matrix) -> bool:
    """Whether it is of order 3 or more, and a row or a column has at most one entry that is not zero."""
    return len(matrix) > 2 and any(sum(map(bool, line)) < 2 for line in (*matrix, *transposed(matrix)))


def _determinant(rng: Rng, size: int) -> Posed | None:
    determinant = reduced(matrix := _matrix(rng, size))[1]
    if not determinant or _falls_apart(matrix):
        return None
    text = f"What is the determinant of the matrix with the rows {matrix}?"
    return _posed(Question("determinant", [matrix]), text, determinant)


def _inverse(rng: Rng, size: int) -> Posed | None:
    rows = inverse(matrix := _matrix(rng, size))
    if not rows or _falls_apart(matrix):
        return None
    row = rng.below(len(matrix))
    text = f"What is row {row + 1} of the inverse of the matrix with the rows {matrix}? List its entries in order."
    return _posed(Question("inverse", [matrix], row), text, rows[row], [f"The determinant is {reduced(matrix)[1]}."])


def _product(rng: Rng, size: int) -> Posed | None:
    word = "".join(rng.choice("AB") for _ in range(2 if size < 3 else 3 + size // 3))
    # Its order must matter, both against reading it backwards and against gathering the factors.
    if word == word[::-1] or (size >= 3 and not ("AB" in word and "BA" in word)):
        return None
    one, other, vector = _matrix(rng, size), _matrix(rng, size), _matrix(rng, size)[0]
    question = Question("product", [one, other], word=word, vector=vector)
    _, *steps, last = question.products()
    text = (
        f"A has the rows {one}, B has the rows {other}, and v is the column vector {vector}. What is {spaced(word)} v? "
        "List its entries in order."
    )
    return _posed(question, text, last, [f"So far the vector is {step}." for step in steps]) if any(last) else None


def _eigenvalues(rng: Rng, size: int) -> Posed | None:
    matrix = [[entry * (c >= r) for c, entry in enumerate(row)] for r, row in enumerate(_matrix(rng, size))]
    values = sorted(row[index] for index, row in enumerate(matrix))
    for _ in range(2 * len(matrix)):  # Each round is a similarity, which keeps the eigenvalues.
        (one, other), sign = rng.sample(range(len(matrix)), 2), rng.choice((1, -1))
        matrix[one] = [a + sign * b for a, b in zip(matrix[one], matrix[other], strict=True)]
        for row in matrix:
            row[other] -= sign * row[one]
    if sorted(row[index] for index, row in enumerate(matrix)) == values or _falls_apart(matrix):
        return None
    text = (
        f"The eigenvalues of the matrix with the rows {matrix} are integers. List them from the smallest up, each as "
        "often as it is a root of the characteristic polynomial."
    )
    return _posed(Question("eigenvalues", [matrix]), text, values)


_FORMS: dict[str, Form] = {
    "determinant": _determinant,
    "inverse": _inverse,
    "product": _product,
    "eigenvalues": _eigenvalues,
}


@dataclass(frozen=True)
class LinearAlgebra(FormsTask):
    """Determinants, inverses, products and eigenvalues of integer matrices."""

    revision = 2
    measure_name = "size, which sets the order and the entries"
    grows_by = "length"
    levels = LevelTable(size=(1, 2, 3, 4, 5, 6, 7, 8, 10, 12))
    forms = _FORMS

    size: int = knob("odd steps add a row and a column; even steps grow the entries", low=1, high=20)
    form: str = form_knob(_FORMS)

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Question) -> object:
        """Without the question asked, the signs, the order of rows and columns, or which of the two is which."""
        shapes = [sorted([unsigned_rows(matrix), unsigned_rows(transposed(matrix))]) for matrix in identity.matrices]
        return sorted(shapes), sorted(map(abs, identity.vector))

    def disguise(self, identity: Question, rng: Rng) -> Question:
        order = rng.shuffled(range(len(identity.matrices[0])))
        matrices: list[Matrix] = [[[matrix[r][c] for c in order] for r in order] for matrix in identity.matrices]
        if identity.form != "product":
            return identity._replace(matrices=[transposed(matrices[0])], row=order.index(identity.row))
        word = identity.word.translate(str.maketrans("AB", "BA"))
        return identity._replace(matrices=matrices[::-1], word=word, vector=[identity.vector[r] for r in order])
