"""Products in which the order of the factors counts."""

import re
from collections.abc import Callable
from hashlib import sha256
from itertools import product

from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.math.comparison import Comparison
from rlvr_verifiers.math.nodes import Node, function, number, unsigned, variables, walk
from rlvr_verifiers.math.options import Options
from rlvr_verifiers.math.question.shapes import shape
from rlvr_verifiers.math.statements import label_key

Word = tuple[tuple[str, int], ...]
"""Matrices in their order, each with 1, or -1 for its inverse."""
Term = tuple[tuple[Node, ...], Word]
"""Scalar factors, and the word that they multiply."""

_MAX_TERMS = 200
_TRANSPOSES = ("T", "t", "H")
_TRANSPOSED = " transposed"

_ABOUT_MATRICES = re.compile(r"\bmatri[xc]|\beigen|\boperators?\b|\binvertible|\btranspose|矩阵")
_ORDER_IS_FREE = re.compile(r"\bdet(?:erminants?)?\b|\btrace\b|(?<!not )\bcommute\b|\bdiagonal matrices")
_ABOUT_GROUPS = re.compile(r"\bnon-?abelian|\belements? (?:of|in) (?:a|the) group|\bin (?:a|any|the) group \$?g\b")
_BOLD_CAPITAL = re.compile(r"\\(?:mathbf|boldsymbol) ?\{[A-Z]\}")
_VECTOR = r"\\(?:vec|mathbf|boldsymbol) ?\{?(\w)\}?"
_CROSS_PRODUCT = re.compile(rf"{_VECTOR} ?\\times[ (]*{_VECTOR}")


def keeps_factors_in_order(gold: Node, given: Node, gold_text: str, question: str, options: Options) -> bool:
    """Whether two formulas that are equal for numbers are still equal, if their letters are matrices or the like."""
    if not any(map(str.isalpha, gold_text)) and not variables(given):
        return True
    lower = question.lower()
    if "\\times" in gold_text and _CROSS_PRODUCT.search(gold_text):
        vectors = re.findall(_VECTOR, gold_text)
        is_matrix: Callable[[str], bool] = lambda name: name[-1] in vectors  # noqa: E731
    elif "group" in lower and _ABOUT_GROUPS.search(lower):
        is_matrix = _is_group_element
    elif not any(map(_is_capital, variables(gold, given))) or _ORDER_IS_FREE.search(lower):
        return True
    elif _ABOUT_MATRICES.search(lower) or _BOLD_CAPITAL.search(gold_text) or _looks_like_matrices(gold):
        vectors = _vectors(gold)
        is_matrix = lambda name: _is_capital(name) or name in vectors  # noqa: E731
    else:
        return True
    return Comparison(options).same(_with_order_fixed(gold, is_matrix), _with_order_fixed(given, is_matrix))


def _is_group_element(name: str) -> bool:
    return name.isalpha() and name not in ("e", "k", "m", "n", "p")


def _is_capital(name: str) -> bool:
    return name[:1].isupper() or name in ("\\Lambda", "\\Sigma")


def _vectors(gold: Node) -> list[str]:
    """A scalar goes in front, so the b of A^{-1}b is a vector."""
    ends = [part.parts[-2:] for part in walk(gold) if part.kind == "product" and len(part.parts) > 1]
    return [last.name for matrix, last in ends if _is_inverse_or_transpose(matrix) and last.kind == "variable"]


def _is_inverse_or_transpose(factor: Node) -> bool:
    """The powers in P(1 + R)^T and CA^t are more likely growth over time."""
    if factor.name != "power" or not _has(factor.parts[0], _is_capital) or number(1) in factor.parts[0].parts:
        return False
    return factor.parts[1] == number(-1) or factor.parts[1].name in ("T", "H")


def _looks_like_matrices(node: Node) -> bool:
    """Whether it shows by itself that capitals are matrices, as B^{-1}A^{-1}, A^T B and AB - BA do."""
    words = []
    for part in walk(node):
        if part.kind == "product":
            if any(factor.name == "inverse" and _has(factor, _is_capital) for factor in part.parts):
                return False  # Nobody divides by a matrix.
            factors = [factor for factor in part.parts if _has(factor, _is_capital)]
            if len(factors) > 1:
                words.append(factors)
    if any(_is_inverse_or_transpose(factor) for factors in words for factor in factors):
        return True
    return len({tuple(factors) for factors in words}) > len({frozenset(factors) for factors in words})


def _with_order_fixed(node: Node, is_matrix: Callable[[str], bool]) -> Node:
    """Multiplies it out, and makes each product of matrices a variable of its own, which no comparison can reorder."""
    if node.kind not in ("sum", "product", "function", "variable"):
        return node._replace(parts=tuple(_with_order_fixed(part, is_matrix) for part in node.parts))
    if not _has(node, is_matrix):
        return node
    terms = [Node("product", (*scalars, _variable(word))) for scalars, word in _terms(node, is_matrix)]
    return Node("sum", (number(0), *terms))


def _has(node: Node, is_matrix: Callable[[str], bool]) -> bool:
    return any(part.kind == "variable" and is_matrix(part.name) for part in walk(node))


def _variable(word: Word) -> Node:
    return Node("variable", (), f"matrices {word}") if word else number(1)


def _terms(node: Node, is_matrix: Callable[[str], bool]) -> list[Term]:
    if not _has(node, is_matrix):
        return [((node,), ())]
    if node.kind == "variable":
        return [((), () if node.name == "I" else ((node.name, 1),))]
    if node.kind == "sum":
        return [term for part in node.parts for term in _terms(part, is_matrix)]
    if node.kind == "product":
        return _multiplied([_terms(part, is_matrix) for part in node.parts])
    if node.name not in ("power", "inverse"):
        return [((node,), ())]  # Such as a determinant.
    return _power(_terms(node.parts[0], is_matrix), node.parts[1] if node.parts[1:] else number(-1))


def _power(terms: list[Term], exponent: Node) -> list[Term]:
    if exponent.kind == "variable" and exponent.name in _TRANSPOSES:
        return [(scalars, tuple((_transposed(name), sign) for name, sign in reversed(word))) for scalars, word in terms]
    if exponent.kind != "number" or exponent.number.denominator != 1 or unsigned(exponent) > 20:
        return [((), ((_name([*terms, ((shape(exponent),), (("^", 1),))]), 1),))]
    if exponent.number < 0:
        scalars, word = terms[0] if len(terms) == 1 else ((), ((_name(terms), 1),))
        inverses = tuple(function("inverse", scalar) for scalar in scalars)
        terms = [(inverses, tuple((name, -sign) for name, sign in reversed(word)))]
    return _multiplied([terms] * abs(int(exponent.number)))


def _name(terms: list[Term]) -> str:
    """For a sum that is kept whole, as under an inverse."""
    spelled = str(sorted((word, sorted(map(label_key, scalars))) for scalars, word in terms))
    return sha256(spelled.encode(errors="replace")).hexdigest()


def _transposed(name: str) -> str:
    return name.removesuffix(_TRANSPOSED) if name.endswith(_TRANSPOSED) else name + _TRANSPOSED


def _multiplied(factors: list[list[Term]]) -> list[Term]:
    terms: list[Term] = [((), ())]
    for factor in factors:
        terms = [(left[0] + right[0], _joined(left[1], right[1])) for left, right in product(terms, factor)]
        if len(terms) > _MAX_TERMS or any(len(scalars) + len(word) > _MAX_TERMS for scalars, word in terms):
            raise OverLimit("terms in a product of matrices", _MAX_TERMS)
    return terms


def _joined(left: Word, right: Word) -> Word:
    while left and right and left[-1] == (right[0][0], -right[0][1]):
        left, right = left[:-1], right[1:]
    return left + right
