"""What users' programs can name. `python -m tests.released.surface` writes the fixture of a new release."""

import inspect
import json
from importlib import import_module

import gymnasium as gym
import typer

import rlvr_envs
from rlvr_baselines.config import Config
from rlvr_envs import adapters
from rlvr_envs.cli import app
from rlvr_envs.core.play import PLAY_SETTINGS
from rlvr_envs.core.registry import find
from rlvr_envs.curricula.settings import CurriculumSettings
from rlvr_envs.envs.dataset import DatasetEnv
from rlvr_envs.envs.task import TaskEnv
from rlvr_envs.export.recipe import Recipe
from rlvr_envs.server.app import create_app
from rlvr_envs.server.settings import ServerSettings
from rlvr_envs.sources.parts import Part
from rlvr_envs.wrappers.stack import WRAPPERS
from rlvr_generators.knobs import knobs_of
from tests.helpers import ALL, FIXTURES

MODULES = ["rlvr_envs", "rlvr_envs.wrappers", "rlvr_envs.adapters", "rlvr_verifiers", "rlvr_baselines"]
MODULES += [f"rlvr_envs.adapters.{name}" for name in adapters.__all__]
MODULES += [f"rlvr_generators.strategies.{name}" for name in ("greedy", "omission", "propagation")]
MODULES += ["rlvr_generators.symmetry"]
NEED_THEIR_LIBRARY = {
    "AgentExecutor",
    "AgentLoop",
    "CurriculumDataset",
    "Env",
    "RewardManager",
    "RlvrEnv",
    "RlvrTaskset",
    "RlvrTasksetConfig",
}


def public_objects():
    objects = {"gym.make(a task)": TaskEnv, "gym.make(a dataset)": DatasetEnv}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            objects[f"{module.__name__}.{name}"] = None if name in NEED_THEIR_LIBRARY else getattr(module, name)
    return objects


def own_attributes(cls):
    """Without those that Gymnasium or Python gave it."""
    ours = [parent for parent in cls.__mro__ if parent.__module__.startswith("rlvr_")]
    names = {name for parent in ours for name in [*vars(parent), *inspect.get_annotations(parent)]}
    return sorted(name for name in names if not name.startswith("_"))


def documented(names):
    """A class's other attributes are internal."""
    pages = "\n".join(page.read_text(encoding="utf-8") for page in (FIXTURES.parent.parent / "docs").rglob("*.md"))
    return [name for name in names if any(f"{before}{name}" in pages for before in (".", "`", "def ", "    "))]


def parameters_of(function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    return {
        "positional": [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD],
        "names": sorted("**" if each.kind is each.VAR_KEYWORD else each.name for each in parameters),
        "required": [each.name for each in parameters if each.default is each.empty and each.kind not in variadic],
    }


def signatures(chosen=list):
    found = {}
    for name, value in public_objects().items():
        if inspect.isclass(value):
            methods = {each: getattr(value, each, None) for each in chosen(own_attributes(value))}
            found |= {f"{name}.{each}": method for each, method in methods.items() if callable(method)}
        if inspect.isfunction(value) or (inspect.isclass(value) and inspect.isfunction(value.__init__)):
            found[name] = value
    return {name: parameters_of(function) for name, function in found.items()}


def flags(command):
    return sorted(flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-")


def names(chosen=list):
    """Each group of names, of which none may go."""
    root, objects = typer.main.get_command(app), public_objects()
    classes = {name: value for name, value in objects.items() if inspect.isclass(value)}
    return {
        "public names": sorted(objects),
        **{f"attributes of {name}": chosen(own_attributes(cls)) for name, cls in classes.items()},
        "flags of rlvr": flags(root),
        **{f"flags of rlvr {name}": flags(command) for name, command in root.commands.items()},
        "env ids": sorted(env_id for env_id in gym.registry if env_id.startswith("rlvr/")),
        **{f"knobs of {env_id}": sorted(knobs_of(find(env_id).task_class())) for env_id in ALL},
        "settings of agent envs": sorted(PLAY_SETTINGS),
        "wrappers": sorted(WRAPPERS),
        "training settings": sorted(Config.__struct_fields__),
        "recipe settings": sorted(Recipe.__struct_fields__),
        "settings of a recipe's part": sorted(Part.__struct_fields__),
        "curriculum settings": sorted(CurriculumSettings.__struct_fields__),
        "routes": sorted(route.path for route in create_app(ServerSettings()).routes),
    }


if __name__ == "__main__":
    groups = {"names": names(documented), "signatures": signatures(documented)}
    with (FIXTURES / f"surface_{rlvr_envs.__version__}.jsonl").open("x") as fixture:
        for kind, group in groups.items():
            fixture.writelines(json.dumps({"of": name, kind: value}) + "\n" for name, value in group.items())
        revisions = {env_id: find(env_id).task_class().revision for env_id in ALL}
        fixture.write(json.dumps({"of": "envs", "revisions": revisions}) + "\n")
