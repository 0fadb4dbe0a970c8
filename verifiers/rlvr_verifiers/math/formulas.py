"""Parse arithmetic: sums, products, powers and functions."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping

from rlvr_verifiers.limits import MAX_MATH_NESTING, OverLimit
from rlvr_verifiers.math import vocabulary as known
from rlvr_verifiers.math.literals import fraction, literal, times_power_of_ten
from rlvr_verifiers.math.nodes import CONSTANTS, Node, amount_of, function, multiplied, negated, number
from rlvr_verifiers.math.tokens import NUMERAL, WORD, is_letter, is_number
from rlvr_verifiers.verdict import Wrong, quoted

_FUNCTIONS = {f"\\{name}" for name in known.FUNCTIONS.values()}
_ACCENTS = {"\\overline", "\\vec", "\\hat", "\\angle", "\\triangle"}
_ROUNDERS = {"\\lfloor": ("floor", "\\rfloor"), "\\lceil": ("ceil", "\\rceil")}
_OPERANDS = {"(", "[", "{", "\\frac", "\\sqrt", "\\binom", "\\begin", "\\langle", *_ROUNDERS, *_ACCENTS}
_SIGNS = {"+", "-", "\\pm", "\\mp"}
_SUFFIXES = {"%": "percent", "\\circ": "degrees"}
_SETS = ("set", "builder", "domain", "combination")
_NAMED_FUNCTIONS = {"\\Gamma", "\\zeta", "\\Phi"}
_USUAL_ARGUMENTS = {"u": "tn", "H": "txs", "\\delta": "txn", "g": "x", "h": "txn", "T": "n", "F": "xs", "G": "xs"}
"""With these, a letter is a function by custom, as in u(t - 2) and T(n - 1)."""
_PLAIN_ARGUMENT = re.compile(r"-?(?:0(?:/0)?|\\frac\{0\}\{0\})|x(?:_(?:[0x]|\{[0x]\}))?")


class Unreadable(Wrong):
    def __init__(self, token: str) -> None:
        self.incomplete = not token
        shown = quoted(token.lstrip(WORD + NUMERAL))
        super().__init__(f"The answer cannot be read at {shown}." if token else "The answer is incomplete.")


class FormulaParser(ABC):
    """Recursive descent. What brackets may hold is left to a subclass."""

    def __init__(self, tokens: list[str], is_function: Mapping[str, bool]) -> None:
        self.known_functions = is_function
        self.unread = ["", "", "", "", *reversed(tokens)]
        self.depth = 0
        self.open_bars = 0

    @abstractmethod
    def structure(self, token: str) -> Node:
        """An operand that starts with a token that formulas do not know."""

    def take(self, *wanted: str) -> bool:
        if self.unread[-1] in wanted:
            self.unread.pop()
            return True
        return False

    def expect(self, wanted: str) -> None:
        if not self.take(wanted):
            raise Unreadable(self.unread[-1])

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_MATH_NESTING:
            raise OverLimit("levels of nesting", MAX_MATH_NESTING)

    def sum(self) -> Node:
        is_dashed = is_number(self.unread[-1])
        terms = [self.term()]
        while self.unread[-1] in _SIGNS:
            is_dashed = is_dashed and self.unread[-1] == "-" and is_number(self.unread[-2])
            if self.unread[-1] == "-" and (terms[-1].kind in _SETS or self.unread[-2] == "\\{"):
                self.unread[-1] = "\\setminus"
                break
            terms.append(self.term())
        if len(terms) == 1:
            return terms[0]
        return Node("sum", tuple(terms), "dashed" if is_dashed and all(map(_is_bare_amount, terms)) else "")

    def term(self) -> Node:
        if self.unread[-1] not in _SIGNS:
            return self.product()
        sign = self.unread.pop()
        self.descend()
        operand = self.term()
        self.depth -= 1
        return _signed(sign, operand)

    def product(self, argument: bool = False) -> Node:
        """As the `argument` of sin 2x, it ends at the next operator or function."""
        factors, depth = [self.power()], self.depth
        while True:
            token = self.unread[-1]
            if token in _SUFFIXES and self.unread[-2] not in (WORD + "c", WORD + "f"):
                self.descend()
                factors = [Node("percent" if self.unread.pop() == "%" else "degrees", (_folded(factors),))]
            elif argument and token in _FUNCTIONS:
                break
            elif token in ("*", "/") and (not argument or (token == "/" and factors[-1].name == "\\pi")):
                self.unread.pop()
                operand = self.signed_power()
                factors.append(operand if token == "*" else _inverse(operand))
            elif self.starts_factor(token) or (
                is_number(token) and not argument and self.number_may_follow(factors[-1])
            ):
                factors.append(self.power())
            else:
                break
        self.depth = depth
        return _folded(factors)

    def starts_factor(self, token: str) -> bool:
        if token == "|":
            return not self.open_bars and self.unread.count("|") % 2 == 0
        return token in _OPERANDS or token in _FUNCTIONS or is_letter(token)

    def number_may_follow(self, factor: Node) -> bool:
        """As in (n - 3) 5 and n 2^n. In x2 and v0^2, the digit may as well be a power or an index."""
        if factor.kind == "variable":
            is_indexed = self.unread[-1] in ("0", "1") or (is_number(self.unread[-3]) and self.unread[-1] != "10")
            return factor.name == "\\pi" or (self.unread[-2] == "^" and not is_indexed)
        return factor.kind in ("function", "sum", "product", "call") or (
            factor.name == "fraction" and self.unread[-2] == "^"
        )

    def signed_power(self) -> Node:
        return _signed(self.unread.pop(), self.power()) if self.unread[-1] in _SIGNS else self.power()

    def power(self) -> Node:
        depth = self.depth
        self.descend()
        node = self.operand()
        while self.unread[-1] in ("!", "^"):
            self.descend()
            if self.unread.pop() == "!":
                node = function("double factorial" if self.take("!") else "factorial", node)
            else:
                node = function("power", node, self.exponent())
        self.depth = depth
        return node

    def exponent(self) -> Node:
        if self.unread[-1] in _SIGNS:
            return _signed(self.unread.pop(), self.power())
        node = self.variable(self.unread.pop(), may_call=False) if is_letter(self.unread[-1]) else self.argument()
        if self.take("^"):
            self.descend()
            return function("power", node, self.exponent())
        return node

    def argument(self, one_digit: bool = False) -> Node:
        token = self.unread[-1]
        if one_digit and len(token) > 1 and token.isdigit():  # As in \frac12.
            self.unread[-1] = token[1:]
            return literal(token[0])
        if token == "{" and self.unread[-3] == "}" and is_number(digits := self.unread[-2]):
            del self.unread[-3:]
            return literal(digits)
        self.descend()
        node = literal(self.unread.pop()) if is_number(token) else self.operand()
        self.depth -= 1
        return node

    def operand(self) -> Node:
        token = self.unread[-1]
        if not token:
            raise Unreadable(token)
        self.unread.pop()
        if is_number(token):
            return self.mixed_number(literal(token)) if token.isdigit() else literal(token)
        if token == "\\frac":
            return _folded([self.argument(one_digit=True), _inverse(self.argument(one_digit=True))])
        if token == "\\sqrt":
            index = self.enclosed("]") if self.take("[") else number(2)
            exponent = _folded([number(1), _inverse(index)])
            return function("power", self.argument(), exponent._replace(name="root") if exponent.number else exponent)
        if is_letter(token):
            return self.variable(token)
        if token in _FUNCTIONS:
            return self.application(token[1:])
        if token == "\\binom":
            return function("binom", self.argument(one_digit=True), self.argument(one_digit=True))
        if token in _ROUNDERS:
            return function(_ROUNDERS[token][0], self.enclosed(_ROUNDERS[token][1]))
        if token == "|":
            self.open_bars += 1
            inside = self.enclosed("|")
            self.open_bars -= 1
            return function("abs", inside)
        if token in _ACCENTS:
            name = self.script()
            while token in ("\\angle", "\\triangle") and is_letter(self.unread[-1]):
                name += self.unread.pop()
            return Node("variable", (), f"{token} {name}")
        return self.structure(token)

    def enclosed(self, closer: str) -> Node:
        inside = self.sum()
        self.expect(closer)
        return inside

    def mixed_number(self, whole: Node) -> Node:
        """2\\frac12 and 2 1/2 are two and a half. With any other fraction, it is a product."""
        unread = self.unread
        if unread[-1] == "\\frac":
            ahead = [token for token in unread[-2:-8:-1] if token]
            if ahead[:1] and len(ahead[0]) == 2 and ahead[0].isdigit():
                top, bottom, length = ahead[0][0], ahead[0][1], 2
            elif ahead[::3] == ["{", "{"] and ahead[2::3] == ["}", "}"]:
                top, bottom, length = ahead[1], ahead[4], 7
            else:
                return whole
        elif unread[-2] == "/":
            top, bottom, length = unread[-1], unread[-3], 3
        else:
            return whole
        if not (top.isdigit() and bottom.isdigit() and is_number(top) and is_number(bottom)):
            return whole
        numerator, denominator = literal(top).number, literal(bottom).number
        if numerator >= denominator or unread[-length - 1] in ("^", "!"):
            return whole
        del unread[-length:]
        part = _folded([number(numerator), _inverse(number(denominator))])
        return part._replace(name="mixed", number=whole.number + part.number)

    def variable(self, name: str, may_call: bool = True) -> Node:
        if self.take("_"):
            name += "_" + self.script()
        while self.take("'"):
            name += "'"
        if name in ("f", "g", "h") and self.unread[:-7:-1] == ["^", "{", "-", "1", "}", "("]:
            del self.unread[-6:]
            return Node("call", self.arguments(), f"{name} inverse")
        if name in ("P", "E") and self.unread[-1] == "(" and self.unread[-3] in ("=", "<", ">", "\\le", "\\ge"):
            return Node("variable", (), f"{name}({self.script('(', ')')})")
        if may_call and self.unread[-1] == "(" and (self.is_function(name) or self.is_defined()):
            self.unread.pop()
            return Node("call", self.arguments(), name)
        return Node("variable", (), name)

    def is_function(self, name: str) -> bool:
        """Whether the letter before this bracket names one. Nobody writes the product of y and 0 as y(0)."""
        if name in CONSTANTS or name in self.known_functions:
            return self.known_functions.get(name, False)
        if name[0] == "f" or name[-1] == "'" or name in _NAMED_FUNCTIONS:
            return True
        ahead = self.unread[-2:-14:-1]
        inside = ahead[: ahead.index(")")] if ")" in ahead else ahead
        if name == "g" and self.unread[-3] in (")", "(", ","):
            return True
        if inside[:1] and inside[0] in _USUAL_ARGUMENTS.get(name, ()) and (name not in "gh" or is_number(inside[-1])):
            return True
        spelled = "".join("0" if is_number(token) else "x" if is_letter(token) else token for token in inside)
        if "," in inside:  # In t(1, 2), a number scales a vector.
            return name.isupper() or (name not in "kst" and set(spelled) <= {"x", "0", ","} and "x" in spelled)
        return name not in inside and _PLAIN_ARGUMENT.fullmatch(spelled) is not None

    def is_defined(self) -> bool:
        """Whether plain arguments and an equals sign follow, as in P(x) = 1."""
        ahead = [token for token in self.unread[-2:-12:-1] if token != "-" or self.unread[-2] != "-"]
        if ")" not in ahead or ahead[(end := ahead.index(")")) + 1 :][:1] != ["="]:
            return False
        return all(is_letter(token) or is_number(token) or token[:1] in (",", WORD) for token in ahead[:end])

    def script(self, opener: str = "{", closer: str = "}") -> str:
        """A subscript is part of a name, so it stays text."""
        pieces: list[str] = []
        depth = 0
        while not pieces or depth > 0:
            if not self.unread[-1]:
                raise Unreadable("")
            pieces.append(self.unread.pop())
            depth += (pieces[-1] == opener) - (pieces[-1] == closer)
        return "".join(pieces[1:-1] if pieces[0] == opener else pieces).replace(WORD, "")

    def arguments(self) -> tuple[Node, ...]:
        found = [self.sum()]
        while self.take(","):
            found.append(self.sum())
        self.expect(")")
        return tuple(found)

    def application(self, name: str) -> Node:
        base = (self.argument(),) if name == "log" and self.take("_") else ()
        exponent = self.exponent() if self.take("^") else None
        if self.take("("):
            arguments = self.arguments()
        elif self.unread[-1] == "{":
            arguments = (self.argument(),)
        else:
            arguments = (negated(self.product(argument=True)) if self.take("-") else self.product(argument=True),)
        if len(arguments) > 1 and name not in ("gcd", "lcm", "min", "max"):
            raise Unreadable(",")
        if exponent == number(-1):
            if f"arc{name}" not in known.FUNCTIONS:
                raise Unreadable("^")
            return function(f"arc{name}", *arguments)
        applied = function(name, *arguments, *base)
        return applied if exponent is None else function("power", applied, exponent)


def _signed(sign: str, operand: Node) -> Node:
    if sign == "-" and operand.kind == "number" and operand.number < 0:
        return Node("product", (number(-1), operand))  # -(-5) is not yet worked out.
    if sign in "+-":
        return operand if sign == "+" else negated(operand)
    return multiplied([Node("sign", (), sign), operand])


def _inverse(node: Node) -> Node:
    return function("inverse", node)


def _folded(factors: list[Node]) -> Node:
    """A fraction of whole numbers, or a number in scientific form, becomes one number."""
    if len(factors) == 2 and factors[0].kind == "number" and factors[1].kind == "function":
        first, parts, name = factors[0], factors[1].parts, factors[1].name
        if name == "inverse" and type(first.number) is type(parts[0].number) is int and parts[0].number:
            return fraction(int(first.number), int(parts[0].number))
        if name == "power" and parts[0] == number(10) and parts[1].kind == "number":
            return times_power_of_ten(first, parts[1].number)
    if len(factors) == 3 and factors[0].kind == "number" and all(map(_divides_by_digits, factors[1:])):
        return Node("product", tuple(factors), "" if factors[0].name else "slashed")
    return multiplied(factors)


def _divides_by_digits(factor: Node) -> bool:
    return factor.name == "inverse" and factor.parts[0].kind == "number" and not factor.parts[0].name


def _is_bare_amount(node: Node) -> bool:
    amount = amount_of(node)
    return amount.kind == "number" and not amount.name
