"""Give a parsed answer its meaning: labels come off their values, and ± becomes a list."""

from itertools import product

from rlvr_verifiers.limits import MAX_PLUS_MINUS, OverLimit
from rlvr_verifiers.math.nodes import Node, function, multiplied, negated, number, variables, walk

_EQUALITIES = {"=", "\\approx"}


def interpreted(node: Node, has_signs: bool) -> Node:
    if node.kind in ("list", "set"):
        items = [interpreted(part, has_signs) for part in node.parts]
        if node.kind == "list" and node.name != "or" and _are_fields(items):
            return Node("record", tuple(items))
        # An inner list of conditions keeps its own "and" or "or".
        spread = (item.parts if item.kind == "list" and not _has_conditions(item) else [item] for item in items)
        return node._replace(parts=tuple(part for parts in spread for part in parts))
    if has_signs and (choices := _sign_choices(node)):
        return Node("list", tuple(interpreted(choice, False) for choice in choices), "or")
    if node.kind == "named":
        value = interpreted(node.parts[1], False)
        return value if value.kind in ("named", "record") else Node("named", (node.parts[0], value))
    if node.kind == "tuple" and any(part.kind == "relation" for part in node.parts):
        items = [interpreted(part, False) for part in node.parts]
        return Node("record", tuple(items)) if _are_fields(items) else node
    return _assignment(node) if node.kind == "relation" else node


def label_key(label: Node) -> str:
    """f(x) and f(t) are one label, but f(1) and f(2) are two."""
    if label.kind == "call" and parameters(label):
        return label.name
    return " ".join(
        part.name if part.name and part.kind != "number" else f"{part.number.numerator:x}/{part.number.denominator:x}"
        for part in walk(label)
    )


def parameters(label: Node) -> list[str]:
    is_definition = label.kind == "call" and all(part.kind == "variable" for part in label.parts)
    return list(dict.fromkeys(part.name for part in label.parts)) if is_definition else []


def names_a_value(node: Node) -> bool:
    """m + n, a/b and cos 2θ are what questions ask for. With x, y and z alone, a sum is more likely a curve."""
    if node.kind == "function" and node.name in ("sin", "cos", "tan"):
        return bool(variables(node))
    names = variables(node)
    plain = (
        part.kind in ("variable", "sum", "product", "ratio") or part.name == "inverse" or part == number(-1)
        for part in walk(node)
    )
    written = sum(part.kind == "variable" for part in walk(node))
    return all(plain) and len(names) == written > 1 and not set(names) <= {"x", "y", "z"}


def _assignment(relation: Node) -> Node:
    signs, (first, *rest) = relation.name.split(), relation.parts
    if signs == ["\\in"] and first.kind == "variable":
        return Node("named", relation.parts, "\\in")
    if not _EQUALITIES.issuperset(signs) and not (signs == ["\\in"] and first.kind == "tuple"):
        return relation
    value = rest[0] if len(rest) == 1 else Node("relation", tuple(rest), " ".join(signs[1:]))
    if first.kind == "tuple" and all(map(_is_label, first.parts)):
        if value.kind == "set":
            return value._replace(parts=tuple(_fields(first, item) for item in value.parts))
        return _fields(first, value)
    if len(rest) > 1 and all(side.kind == "variable" for side in relation.parts[:-1]) and not variables(rest[-1]):
        return Node("record", tuple(Node("named", (side, rest[-1])) for side in relation.parts[:-1]))
    if first.kind == "ratio" and len(first.parts) == 2 and _is_label(first):
        first = multiplied([first.parts[0], function("inverse", first.parts[1])])
    is_derivative = _is_ratio_of_names(first) and "d" in variables(first)
    if _is_label(first) and (
        first.kind == "call" or is_derivative or not set(variables(first)) & set(variables(value))
    ):
        return Node("named", (first, value))
    return relation


def _fields(labels: Node, values: Node) -> Node:
    if values.kind != "tuple" or len(values.parts) != len(labels.parts):
        return Node("relation", (labels, values), "=")
    return Node("record", tuple(Node("named", pair) for pair in zip(labels.parts, values.parts, strict=True)))


def _is_label(node: Node) -> bool:
    """x, f(x), AB, AB^2, |AB| and sin θ name a value. x + y does not: that is an equation."""
    if node.kind == "function" and len(node.parts) == 1 and node.name not in ("inverse", "factorial"):
        return node.parts[0].kind != "function" and _is_label(node.parts[0])
    if node.name == "power" and node.parts[1] == number(-1):
        return node.parts[0].name.isupper()
    if _is_ratio_of_names(node):
        return True
    if node.kind == "product":
        *letters, last = node.parts
        letters.append(last.parts[0] if last.name == "power" and last.parts[1] == number(2) else last)
        return all(part.kind == "variable" and part.name.isupper() for part in letters)
    return node.kind in ("variable", "call") and node.name != "\\pi"


def _is_ratio_of_names(node: Node) -> bool:
    """PQ/PR, PQ : PR, S_1/S_2 and dy/dx."""
    if node.kind == "ratio":
        return all(map(_is_long_name, node.parts))
    if node.kind != "product" or node.parts[-1].name != "inverse":
        return False
    top, bottom = multiplied(list(node.parts[:-1])), node.parts[-1].parts[0]
    return _is_long_name(top) and _is_long_name(bottom)


def _is_long_name(node: Node) -> bool:
    if node.name == "abs":
        return _is_long_name(node.parts[0])
    if node.kind != "product":
        return node.kind == "variable" and len(node.name) > 1 and (node.name[0].isupper() or " " in node.name)
    is_letters = all(part.kind == "variable" for part in node.parts)
    return is_letters and (node.parts[0].name == "d" or all(part.name.isupper() for part in node.parts))


def _are_fields(items: list[Node]) -> bool:
    keys = {label_key(item.parts[0]) for item in items if item.kind == "named"}
    return len(keys) == len(items)


def _has_conditions(node: Node) -> bool:
    return any(part.kind == "relation" and not _EQUALITIES.issuperset(part.name.split()) for part in node.parts)


def _sign_choices(node: Node) -> list[Node]:
    """Each ± is free, unless a ∓ ties them all together."""
    signs = [part.name for part in walk(node) if part.kind == "sign"]
    if "\\mp" in signs:
        choices = [tuple(top if sign == "\\pm" else -top for sign in signs) for top in (1, -1)]
    elif len(signs) > MAX_PLUS_MINUS:
        raise OverLimit("± signs in one item", MAX_PLUS_MINUS)
    else:
        choices = list(product((1, -1), repeat=len(signs))) if signs else []
    return [_with_signs(node, list(reversed(choice))) for choice in choices]


def _with_signs(node: Node, unused: list[int]) -> Node:
    if node.kind == "sign":
        return number(unused.pop())
    if node.kind == "product" and len(node.parts) == 2 and node.parts[0].kind == "sign":
        sign, operand = unused.pop(), _with_signs(node.parts[1], unused)
        return operand if sign > 0 else negated(operand)
    return node._replace(parts=tuple(_with_signs(part, unused) for part in node.parts))
