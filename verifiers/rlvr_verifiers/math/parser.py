"""Parse a whole answer: lists, relations, sets, matrices and units, around formulas."""

from collections.abc import Mapping

from rlvr_verifiers.math import vocabulary as known
from rlvr_verifiers.math.formulas import FormulaParser, Unreadable
from rlvr_verifiers.math.literals import fraction
from rlvr_verifiers.math.nodes import EXPRESSIONS, Node, function, multiplied, negated, number
from rlvr_verifiers.math.tokens import NUMERAL, WORD, is_letter, is_number

_AND, _OR = WORD + "and", WORD + "or"
_RELATIONS = {"=", "\\approx", "<", ">", "\\le", "\\ge", "\\ne", "\\in", "\\notin"}
_COPULAS = {"=", ":", "\\approx", WORD + "is", WORD + "are", WORD + "equals"}
_CLOSERS = {"(": (")", "]"), "[": ("]", ")"), "\\langle": ("\\rangle",)}
_FIXED = {
    "\\infty": Node("infinity", number=1),
    "\\emptyset": Node("set"),
    "...": Node("words", (), "..."),
    **{f"\\{letter}": Node("domain", (), letter) for letter in "RZNQC"},
}
_UNIT_POWERS = {"2": "square", "3": "cubic", "-1": "per", "-2": "per square", "-3": "per cubic"}
_MAX_UNIT_WORDS = 6


def parse(tokens: list[str], is_function: Mapping[str, bool]) -> Node:
    """`is_function` settles for some letters whether a(2) is a call. Raises `Unreadable` or `OverLimit`."""
    parser = _Parser(tokens, is_function)
    node = parser.alternatives()
    if parser.unread[-1]:
        raise Unreadable(parser.unread[-1])
    return node


def _scaled(amount: Node, scale: int) -> Node:
    """5 million is one number, but 5 dozen is a product."""
    if amount.kind == "number" and scale % 10 == 0:
        return Node("number", (), "shifted", amount.number * scale)
    return multiplied([amount, number(scale)])


class _Parser(FormulaParser):
    in_builder = False

    def alternatives(self) -> Node:
        items, separator = [self.listing()], ","
        while self.unread[-1] in (_OR, ";"):
            # Semicolons separate alternatives only where commas are in use too.
            if self.unread.pop() == _OR or self.take(_OR) or items[-1].kind == "list":
                separator = "or"
            self.take(_AND)
            items.append(self.listing())
        return items[0] if len(items) == 1 else Node("list", tuple(items), separator)

    def listing(self) -> Node:
        items, separator = [self.item()], ","
        while self.unread[-1] in (",", _AND):
            self.take(",")
            if self.unread[-1] == _OR:
                break
            if self.take(_AND):
                separator = "and"
            items.append(self.item())
        return items[0] if len(items) == 1 else Node("list", tuple(items), separator)

    def item(self) -> Node:
        if self.unread[-1][:1] != WORD:
            self.take("=", "\\approx")
            return self.relation()
        label = self.label()
        while self.unread[-1][1:] in known.FILLERS and self.unread[-2]:
            self.unread.pop()
        return Node("named", (Node("words", (), label), self.relation())) if label else self.relation()

    def label(self) -> str:
        """Words before the value, as in "the maximum is 2"."""
        words: list[str] = []
        for token in self.unread[:-10:-1]:
            if token in _COPULAS and words:
                del self.unread[-len(words) - 1 :]
                self.take(":")
                return " ".join(word for word in words if word not in known.FILLERS)
            numbers_a_case = is_number(token) and len(words) == 1 and words[0] in known.CASES
            if not (token[:1] == WORD or is_letter(token) or numbers_a_case):
                break
            if token in (_AND, _OR) or token[1:] in known.DOUBTS:
                break
            words.append(token.lstrip(WORD))
        return ""

    def relation(self) -> Node:
        sides, signs = [self.combination()], []
        while self.unread[-1] in _RELATIONS or self.unread[-1] == WORD + "is":
            signs.append(self.unread.pop().replace(WORD + "is", "="))
            sides.append(self.combination())
        return Node("relation", tuple(sides), " ".join(signs)) if signs else sides[0]

    def combination(self) -> Node:
        sets, signs = [self.ratio()], []
        while self.unread[-1] in ("\\cup", "\\cap", "\\setminus"):
            signs.append(self.unread.pop())
            sets.append(self.ratio())
        return Node("combination", tuple(sets), " ".join(signs)) if signs else sets[0]

    def ratio(self) -> Node:
        currency = self.currency()
        terms, clock = [self.sum()], ""
        while not self.in_builder and self.take(":"):
            clock = "clock" * (len(self.unread[-1]) == 2 and "00" <= self.unread[-1] < "60")
            terms.append(self.sum())
        node = terms[0] if len(terms) == 1 else Node("ratio", tuple(terms), clock)
        following = self.unread[-1]
        if currency or following[:1] == WORD or following == "\\circ" or following in known.CURRENCIES:
            return self.with_unit(node, currency)
        return node

    def currency(self) -> list[str]:
        at = -2 if self.unread[-1] == "-" else -1
        return [known.CURRENCIES[self.unread.pop(at)]] if self.unread[at] in known.CURRENCIES else []

    def with_unit(self, node: Node, unit: list[str]) -> Node:
        if node.kind == "words":
            return node
        for _ in range(_MAX_UNIT_WORDS):
            token, following = self.unread[-1], self.unread[-2]
            word = token[1:] if token[:1] == WORD else ""
            if token == "\\circ" or (word in ("degree", "degrees") and following[1:] in ("celsius", "fahrenheit")):
                self.unread.pop()
                word = "celsius" if following.startswith(WORD + "c") else "fahrenheit"
            if word in known.SCALES and not unit[1:]:
                node = _scaled(node, known.SCALES[word])
            elif word in ("degree", "degrees", "deg", "percent"):
                node = Node("percent" if word == "percent" else "degrees", (node,))
            elif token in known.CURRENCIES:
                unit.append(known.CURRENCIES[token])
            elif word in ("squared", "cubed") and unit and known.measure(unit[-1]):
                unit.insert(-1, "square" if word == "squared" else "cubic")
            elif word and word not in known.NOT_UNITS and word not in known.NUMBERS and word not in known.TENS:
                unit.append(known.measure(word) or word.removesuffix("s"))
            elif unit and token in ("/", "*") and known.measure(following.lstrip(WORD)):
                unit += ["per"] if token == "/" else []
                self.unread[-2] = WORD + following.lstrip(WORD)
            else:
                break
            self.unread.pop()
            if unit and self.take("^"):
                exponent = self.script()
                unit[-1:-1] = _UNIT_POWERS.get(exponent, f"^{exponent}").split()
        return Node("quantity", (node,), " ".join(unit).replace("mph", "mi per h")) if unit else node

    def structure(self, token: str) -> Node:
        if token == "{":
            return self.group()
        if token in _CLOSERS:
            return self.bracketed(token)
        if token == "\\{":
            return self.set()
        if token == "\\begin":
            return self.matrix()
        if token in ("\\R", "\\Z") and self.take("^"):
            return Node("domain", (), token[1] + self.script())
        if token in _FIXED:
            return _FIXED[token]
        if token[0] == NUMERAL:
            digits, _, base = token[1:].partition("_")
            return Node("numeral", (), digits.lstrip("0") or "0", int(base))
        if token[0] == WORD:
            return self.words(token[1:])
        raise Unreadable(token)

    def inside(self, in_builder: bool = False) -> list[Node]:
        outer, self.in_builder, self.open_bars = (self.in_builder, self.open_bars), in_builder, 0
        items = [self.relation()]
        while self.take(",", ";"):
            items.append(self.relation())
        self.in_builder, self.open_bars = outer
        return items

    def group(self) -> Node:
        items = self.inside()
        if len(items) == 1 and self.unread[-1] in ("\\over", "\\choose"):
            if self.unread.pop() == "\\choose":
                return function("binom", items[0], self.enclosed("}"))
            return multiplied([items[0], function("inverse", self.enclosed("}"))])
        self.expect("}")
        return items[0] if len(items) == 1 else Node("set", tuple(items))

    def bracketed(self, opener: str) -> Node:
        items = self.inside()
        closer = self.unread[-1]
        if closer not in _CLOSERS[opener][: 2 if len(items) == 2 else 1]:
            raise Unreadable(closer)
        self.unread.pop()
        if len(items) == 1 and opener != "\\langle":
            return items[0]
        if opener + closer == "[]" and all(item.kind == "tuple" and item.name == "[]" for item in items):
            return Node("tuple", tuple(items), "rows")
        return Node("tuple", tuple(items), "<>" if opener == "\\langle" else opener + closer)

    def set(self) -> Node:
        if self.take("\\}"):
            return Node("set")
        ahead = self.unread[:-40:-1]
        ahead = ahead[: ahead.index("\\}")] if "\\}" in ahead else ahead
        if "|" in ahead and ((is_letter(ahead[0]) and ahead[1] == "|") or ahead.count("|") % 2):
            self.unread[-1 - ahead.index("|")] = ":"
        items = self.inside(in_builder=True)
        node = Node("set", tuple(items))
        if len(items) == 1 and self.take(":"):
            node = Node("builder", (items[0], self.alternatives()))
        self.expect("\\}")
        return node

    def matrix(self) -> Node:
        rows = []
        while not self.take("\\end"):
            cells = [self.sum()]
            while self.take("&"):
                cells.append(self.sum())
            rows.append(Node("tuple", tuple(cells), "row"))
            if self.unread[-1] != "\\end":
                self.expect("\\\\")
        return Node("matrix", tuple(rows))

    def words(self, first: str) -> Node:
        if first in ("negative", "minus") and (is_number(self.unread[-1]) or self.unread[-1][1:] in known.NUMBERS):
            amount = self.argument()
            if amount.kind in EXPRESSIONS:
                return negated(amount)
        if first in known.TENS:
            at = -2 if self.unread[-1] == "-" else -1
            ones = known.NUMBERS.get(self.unread[at][1:], 0) if self.unread[at][:1] == WORD else 0
            if 0 < ones < 10:
                del self.unread[at:]
                return number(known.TENS[first] + ones)
            return number(known.TENS[first])
        if first in known.NUMBERS:
            at = -2 if self.unread[-1] == "-" else -1
            if parts := known.PARTS.get(self.unread[at][1:].removesuffix("s")):
                del self.unread[at:]
                return fraction(known.NUMBERS[first], parts)
            return number(known.NUMBERS[first])
        words = [first]
        while self.unread[-1][:1] == WORD and self.unread[-1] not in (_AND, _OR):
            words.append(self.unread.pop()[1:])
        phrase = " ".join(words[1:] if words[1:] and first in ("a", "an", "the") else words)
        return _FIXED[known.PHRASES[phrase]] if phrase in known.PHRASES else Node("words", (), phrase)
