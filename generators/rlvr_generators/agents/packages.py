"""Compose a small package, and run it."""

import builtins
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from string import Template as Text
from textwrap import fill, indent
from types import SimpleNamespace
from typing import Any

from rlvr_generators.agents.library import DOMAINS, LAYERS
from rlvr_generators.code.own_code import names_of
from rlvr_generators.rng import Rng

_LARGEST = 80


@dataclass(frozen=True)
class Function:
    name: str
    layer: int
    module: str
    parameter: str
    doc: str
    body: str
    below: str
    """The function that it calls, if any."""
    constants: dict[str, int]

    @cached_property
    def source(self) -> str:
        doc = fill(f'"""{self.doc}"""', 96) + "\n" if self.doc else ""
        return f"def {self.name}({self.parameter}):\n" + indent(doc + self.body, "    ")


@dataclass(frozen=True)
class Package:
    words: dict[str, str]
    categories: list[str]
    chains: list[list[Function]]
    """Each goes up through the layers."""
    identity: object

    @property
    def name(self) -> str:
        return self.words["package"]

    @property
    def functions(self) -> list[Function]:
        return [function for chain in self.chains for function in chain]

    def with_changed(self, *changed: Function) -> "Package":
        by_name = {function.name: function for function in changed}
        return replace(self, chains=[[by_name.get(each.name, each) for each in chain] for chain in self.chains])

    def path_of(self, function: Function) -> str:
        return f"{self.name}/{function.module}.py"

    def sources(self) -> dict[str, str]:
        """Lower layers first."""
        home = {function.name: function.module for function in self.functions}
        files = {}
        for module in dict.fromkeys(each.module for each in sorted(self.functions, key=lambda each: each.layer)):
            members = [function for function in self.functions if function.module == module]
            imports = sorted(
                f"from {self.name}.{home[each.below]} import {each.below}\n" for each in members if each.below
            )
            head = f'"""{module.title()} for {self.words["many"]}."""\n' + "\n" * bool(imports) + "".join(imports)
            files[self.path_of(members[0])] = "\n\n".join([head, *(f"{each.source}\n" for each in members)])
        exports = sorted(f"from {self.name}.{chain[-1].module} import {chain[-1].name}\n" for chain in self.chains)
        return files | {f"{self.name}/__init__.py": f'"""Reports on {self.words["many"]}."""\n\n' + "".join(exports)}

    def load(self) -> dict[str, Callable[[Any], Any]]:
        """From the very files that the policy gets."""
        modules: dict[str, Any] = {}
        own = {"__builtins__": vars(builtins) | {"__import__": lambda name, *_: modules[name]}}
        for path, source in self.sources().items():
            modules[path.removesuffix(".py").replace("/", ".")] = SimpleNamespace(**names_of(source, own))
        return {each.name: getattr(modules[f"{self.name}.{each.module}"], each.name) for each in self.functions}

    @cached_property
    def _edges(self) -> dict[str, list[int]]:
        return {
            function.name: [each.constants[name] for each in chain[: function.layer + 1] for name in ("lo", "hi")]
            for chain in self.chains
            for function in chain
        }

    def argument(self, rng: Rng, function: Function) -> Any:
        """Numbers often lie at the constants of the function's chain, where comparisons are decided."""
        edges = self._edges[function.name]

        def number() -> int:
            return rng.choice(edges) + rng.choice((0, 0, 1, -1)) if rng.chance(0.35) else rng.below(_LARGEST)

        def record() -> dict[str, Any]:
            return {
                self.words["kind"]: rng.choice(self.categories),
                self.words["a"]: number(),
                self.words["b"]: number(),
            }

        if function.layer < 2:
            return record() if function.layer else number()
        return [record() for _ in range(rng.choice((0, 1, 2, 3, 3, 4, 4, 5, 7)))]


def random_package(rng: Rng, features: int) -> Package:
    *names, categories, values = rng.choice(DOMAINS).split()
    words = dict(zip(("package", "one", "many", "a", "b", "kind"), names, strict=True))
    # No template occurs twice, so no function shows how another should read.
    picks = [rng.sample(range(len(layer.templates)), features) for layer in LAYERS]
    chains, identity = [], []
    for feature, value in enumerate(rng.sample(values.split(","), features)):
        chain: list[Function] = []
        parts = []
        for depth, layer in enumerate(LAYERS):
            template, (p, q) = layer.templates[picks[depth][feature]], rng.sample(range(2, 10), 2)
            constants = {"lo": rng.between(12, 35), "hi": rng.between(45, 70), "k": rng.between(3, 6), "p": p, "q": q}
            below = chain[-1].name if chain else ""
            fields = words | constants | {"value": value, "below": below, "x": rng.choice(categories.split(","))}
            name, parameter, doc, body = (
                Text(text).substitute(fields) for text in (template.name, layer.parameter, template.doc, template.body)
            )
            module = layer.modules[feature % 2 if features > 2 else 0]
            chain.append(Function(name, depth, module, parameter, doc, body, below, constants))
            parts.append(
                (
                    template.name,
                    {key: n for key, n in constants.items() if f"${key}" in template.body.replace("$kind", "")},
                )
            )
        chains.append(chain)
        identity.append(parts)
    return Package(words, categories.split(","), chains, sorted(identity, key=str))


def result_of(function: Callable[[Any], Any], argument: Any) -> str:
    """Its value as source, or the exception that it raises."""
    try:
        return repr(function(argument))
    except Exception as error:
        return f"raises {type(error).__name__}"
