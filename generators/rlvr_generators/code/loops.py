"""A grammar of small Python functions. They always end, and never raise."""

from collections.abc import Sequence

from rlvr_generators.rng import Rng

_HEADERS = (
    ("for x in xs:", "x"),
    ("for x in xs:", "x"),
    ("for i, x in enumerate(xs):", "xi"),
    ("for x, y in zip(xs, xs[1:] + xs[:1]):", "xy"),
    ("for x in reversed(xs):", "x"),
    ("for x in sorted(xs):", "x"),
    ("for i, x in enumerate(xs[::-1], 1):", "xi"),
)
_EXPRESSIONS = (
    *("{p} + {q}", "{p} - {q}", "{p} * {k} + {q}", "{p} * {k} - {n}", "{p} + {n}", "{n} - {p}", "abs({p} - {q})"),
    *("({p} + {q}) // {k}", "({p} * {q} + {n}) % {m}", "max({p}, {q}) + {k}", "min({p} + {k}, {q})", "{p} % {k} + {q}"),
)
_CONDITIONS = (
    *("{p} > {q}", "{p} <= {q}", "{p} % {k} == 0", "{p} % 2", "{p} > {n}", "({p} + {q}) % {k} != 1"),
    *("out and out[-1] < {p}", "{p} not in out", "len(out) % 2 == 0"),
)
_RESULTS = ("out", "out + [{v}]", "[{v}] + out", "out[::-1] + [{v}]")


def random_program(rng: Rng, loops: int, statements: int) -> str:
    state = "ab"[: 1 + (statements > 2)] if statements > 1 else ""
    lines = [f"{name} = {rng.between(0, 9)}" for name in state] + ["out = []"]
    for loop in range(loops):
        header, names = rng.choice(_HEADERS)
        writer = _Writer(rng, state, names)
        body = [writer.emit(), *(writer.statement() for _ in range(statements - 1))]
        lines += ["xs, out = out, []"] * bool(loop) + [header, *_indented(sum(rng.shuffled(body), []))]  # noqa: RUF017
    lines.append("return " + (rng.choice(_RESULTS).format(v=", ".join(state)) if state else "out"))
    return "\n".join(["def f(xs):", *_indented(lines)])


class _Writer:
    def __init__(self, rng: Rng, state: str, names: str) -> None:
        self._rng, self._state, self._names = rng, state, names

    def emit(self) -> list[str]:
        return [f"out.append({self._filled(_EXPRESSIONS, 'x')})"]

    def statement(self) -> list[str]:
        match self._rng.below(6):
            case 0 | 1:
                return [f"if {self._filled(_CONDITIONS)}:", *_indented(self._simple())]
            case 2:
                branches = (*_indented(self._simple()), "else:", *_indented(self._update()))
                return [f"if {self._filled(_CONDITIONS)}:", *branches]
        return self._update()

    def _simple(self) -> list[str]:
        match self._rng.below(8):
            case 0:
                return [f"out.insert(0, {self._rng.choice(self._state)})"]
            case 1:
                return ["out.reverse()"]
            case 2 if len(self._state) > 1:
                return ["a, b = b, a"]
        return self._update()

    def _update(self) -> list[str]:
        target = self._rng.choice(self._state + self._state + "x")
        return [f"{target} = {self._filled(_EXPRESSIONS, target)}"]

    def _filled(self, templates: Sequence[str], first: str = "") -> str:
        rng, names = self._rng, self._state + self._names
        first = first or rng.choice(names)
        second = rng.choice(names.replace(first, "") or "123456789")
        numbers = {"k": rng.between(2, 5), "m": rng.between(7, 19), "n": rng.between(1, 20 if not self._state else 9)}
        return rng.choice(templates).format(p=first, q=second, **numbers)


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines]
