"""How far a value is from each form that a question may ask for. Less is nearer, and False is there."""

from rlvr_verifiers.math.nodes import Node, variables, walk
from rlvr_verifiers.math.question.shapes import (
    MINUS,
    Value,
    content,
    degree,
    denominators,
    exponent_of,
    factors,
    is_numeric,
    is_root,
    shape,
    terms,
)


def _is_decimal(node: Node) -> bool:
    return node.kind == "number" and node.name not in ("fraction", "mixed")


def _has_decimals(value: Value) -> bool:
    return any(
        part.kind == "percent" or (_is_decimal(part) and part.number.denominator > 1 and part.name != "root")
        for part in walk(value.written)
    )


def not_a_fraction(value: Value) -> bool:
    is_arithmetic = value.written.kind == "sum" and all(part.kind == "number" for part in value.written.parts)
    return is_arithmetic or _has_decimals(value) or value.written.kind == "ratio"


def not_a_common_fraction(value: Value) -> bool:
    return not_a_fraction(value) or value.written.name == "mixed" or value.written.common_factor > 1


def not_a_mixed_number(value: Value) -> bool:
    return value.written.name != "mixed" or value.written.common_factor > 1


def not_a_decimal(value: Value) -> bool:
    return not _is_decimal(value.written)


def not_in_digits(value: Value) -> bool:
    return value.written.kind != "number" or value.written.name not in ("", "repeating")


def roots_below(value: Value) -> bool:
    below = any(is_root(part) or part.name == "i" for each in denominators(value.built) for part in walk(each))
    roots = [part for part in walk(value.built) if is_root(part)]
    return below or any(root.parts[1].number < 0 or denominators(root) for root in roots)


def not_rectangular(value: Value) -> bool:
    """Whether it is not a + bi, with one i that is only a factor."""
    units = [part for part in walk(value.built) if part.name == "i"]
    is_buried = any(inner.name == "i" for part in walk(value.built) if part.kind == "function" for inner in walk(part))
    imaginary_root = any(is_root(part) and MINUS in factors(part.parts[0]) for part in walk(value.built))
    return len(units) > 1 or is_buried or imaginary_root


def not_polar(value: Value) -> bool:
    return not any(part.name in ("e", "cos", "sin") for part in walk(value.built))


def unexpanded(value: Value) -> int:
    """Brackets that are left to multiply out. One over a number, as in (x + 1)/2, is none."""
    count = 0
    for term in filter(variables, terms(value.built)):
        is_over_a_number = sum(not (each.name == "inverse" and is_numeric(each)) for each in factors(term)) == 1
        for factor in factors(term):
            exponent = exponent_of(factor)
            if exponent is not None and exponent.denominator == 1 and exponent > 0:
                count += factor.parts[0].kind == "sum"
            elif factor.kind == "sum":
                count += unexpanded(Value(factor, factor)) if is_over_a_number else 1
    return count


def unfactored(value: Value) -> int:
    """Less for each polynomial factor, and more for each number that is still inside one."""
    distance = 0
    for factor in factors(value.built):
        factor = factor.parts[0] if factor.name == "inverse" and not degree(value.built) else factor
        exponent = exponent_of(factor)
        is_repeated = exponent is not None and exponent.denominator == 1 and exponent > 0
        base, times = (factor.parts[0], int(factor.parts[1].number)) if is_repeated else (factor, 1)
        if variables(base) or base.kind == "sum":
            distance -= times * (base.kind != "sum" or degree(base) is not None)
            distance += base.kind == "sum" and content(base) > 1
    return distance + any(variables(each) for each in denominators(value.built)) * 100


def composite_factors(value: Value) -> bool:
    bases = [factor.parts[0] if factor.name == "power" else factor for factor in factors(value.built)]
    return any(base.kind != "number" or _has_small_divisor(int(base.number)) for base in bases)


def _has_small_divisor(whole: int) -> bool:
    return any(whole % divisor == 0 for divisor in range(2, min(whole, 2000)))


def logarithms(value: Value) -> int:
    return sum(part.name in ("ln", "log", "lg") for part in walk(value.built))


def left_in_logarithms(value: Value) -> bool:
    arguments = [part.parts[0] for part in walk(value.built) if part.name in ("ln", "log", "lg")]
    return any(each.kind == "product" or each.name in ("power", "inverse") for each in arguments)


def rising_powers(value: Value) -> bool:
    degrees = [degree(shape(term)) or 0 for term in terms(value.written)]
    return degrees != sorted(degrees, reverse=True)


def base_of_power(value: Value) -> int:
    return int(value.built.parts[0].number) if value.built.name == "power" else 0


def negative_exponents(value: Value) -> bool:
    powers = [part.parts[1] for part in walk(value.built) if part.name == "power"]
    return any(exponent.number < 0 or MINUS in factors(exponent) for exponent in powers)


def no_square(value: Value) -> bool:
    return not any(exponent_of(part) == 2 and part.parts[0].kind == "sum" for part in walk(value.built))


def roots(value: Value, spelled_out: bool) -> bool:
    return any(is_root(part) and (part.parts[1].name == "root") == spelled_out for part in walk(value.built))
