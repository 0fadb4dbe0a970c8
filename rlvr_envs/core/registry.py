"""Which env ids exist, and the task and world behind each."""

from __future__ import annotations

import logging
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from gymnasium.envs import registration as gym_registration

from rlvr_envs.core import catalogue
from rlvr_verifiers import plugins
from rlvr_verifiers.errors import PluginError, UsageError, require_choice
from rlvr_verifiers.loading import load

if TYPE_CHECKING:
    from rlvr_envs.core.tool_world import ToolWorld
    from rlvr_envs.core.world import World
    from rlvr_generators.task import Task

    WorldClass = type[World[Any]] | type[ToolWorld[Any]]

DATASET = "rlvr/Dataset-v0"
MIXTURE = "rlvr/Mixture-v0"


class Entry(NamedTuple):
    env_id: str
    family: str
    task: type[Task] | str
    world: WorldClass | str | None

    @property
    def name(self) -> str:
        """The id without its version."""
        return self.env_id.rpartition("-v")[0]

    @property
    def multi_turn(self) -> bool:
        return self.world is not None

    @property
    def has_tools(self) -> bool:
        from rlvr_envs.core.tool_world import ToolWorld

        return (world := self.world_class()) is not None and issubclass(world, ToolWorld)

    def task_class(self) -> type[Task]:
        from rlvr_generators.task import Task

        if self.env_id == DATASET:
            raise UsageError(f"{DATASET} generates nothing: give your file to `rlvr eval` or `rlvr train` with --data")
        task = _loaded(self.task)
        if not (isinstance(task, type) and issubclass(task, Task)):
            raise UsageError(f"{self.env_id} is registered with {task!r}, which is not a Task class")
        return task

    def world_class(self) -> WorldClass | None:
        world: WorldClass | None = _loaded(self.world)
        return world


_entries: dict[str, Entry] = {}
_promised: dict[str, str] = {}
"""Ids named by entry points whose modules have not been imported yet."""
failed_plugins: list[PluginError] = []


def register(
    env_id: str, task: type[Task] | str, *, family: str = "custom", world: WorldClass | str | None = None
) -> None:
    """Give a task an env id, such as "acme/Primes-v0". With a `world`, the env takes several turns.

    A class given as "module:Class" is imported on first use.
    """
    if not (isinstance(env_id, str) and plugins.ENV_ID.fullmatch(env_id)):
        raise UsageError(f"an env id must look like 'acme/Primes-v0', not {env_id!r}")
    known = _entries.get(env_id)
    # A notebook cell that runs again defines a new class of the same name.
    again = known is not None and _class_name(known.task) == _class_name(task)
    if env_id in gym_registration.registry and env_id not in _promised and not again:
        raise UsageError(f"the env id {env_id!r} is taken")
    _entries[env_id] = Entry(env_id, family, task, world)
    _promised.pop(env_id, None)
    _tell_gymnasium(env_id)


def list_envs(family: str | None = None, multi_turn: bool | None = None) -> list[str]:
    """Return the sorted ids of the envs that generate problems, or only those of one family or kind of play."""
    entries = [find(env_id) for env_id in sorted({*_entries, *_promised} - {DATASET})]
    if family is not None:
        require_choice("family", family, sorted({entry.family for entry in entries}))
    return [
        entry.env_id for entry in entries if family in (None, entry.family) and multi_turn in (None, entry.multi_turn)
    ]


def find(name: str) -> Entry:
    """By id, or by a short form such as "sudoku", which means the newest version."""
    if failed_plugins:
        raise failed_plugins[0]
    if name == MIXTURE:
        raise UsageError(f"{MIXTURE} is only for gym.make; here, name the envs themselves")
    env_id = name if name in _entries or name in _promised else _complete(name)
    if target := _promised.get(env_id):
        plugins.import_plugin(target)
        if env_id in _promised:
            if ":" not in target:
                raise PluginError(f"the plugin {target!r} does not register {env_id!r}")
            register(env_id, target)
    return _entries[env_id]


def installed(env_id: str) -> Entry | None:
    """None for an env that is not installed, whose rows can still be judged."""
    try:
        return find(env_id)
    except UsageError:
        return None


def register_at_import() -> None:
    for family, tasks in catalogue.TASKS.items():
        for name, task in tasks.items():
            path = f"rlvr_generators.{family}.{task}"
            register(f"rlvr/{name}", path, family=family, world=catalogue.WORLDS.get(name))
    _entries[DATASET] = Entry(DATASET, "data", "", None)
    _tell_gymnasium(DATASET, "rlvr_envs.envs.dataset:DatasetEnv", "rlvr_envs.envs.dataset:DatasetVectorEnv")
    _tell_gymnasium(MIXTURE, "rlvr_envs.envs.mixture:MixtureEnv", "rlvr_envs.envs.mixture:MixtureVectorEnv")
    targets = plugins.listed_modules()
    for name, target in plugins.entry_points().items():
        if not plugins.ENV_ID.fullmatch(name):
            targets.append(target)
        elif name not in gym_registration.registry:
            _promised[name] = target
            _tell_gymnasium(name)
    try:
        for target in targets:
            plugins.import_plugin(target)
    except PluginError as error:
        # Raising here would give every command a traceback, so it waits for the first look-up.
        logging.getLogger("rlvr").error("rlvr: %s", error)
        failed_plugins.append(error)


def _tell_gymnasium(
    env_id: str, entry_point: str = "rlvr_envs.envs.task:TaskEnv", vector: str = "rlvr_envs.envs.vector:TaskVectorEnv"
) -> None:
    # gymnasium.register scans the whole registry on every call.
    gym_registration.registry[env_id] = gym_registration.EnvSpec(
        env_id,
        entry_point=entry_point,
        vector_entry_point=vector,
        kwargs={"env_id": env_id},
        # One class serves every id and passes check_env. The passive checker breaks after a refused reset.
        disable_env_checker=True,
    )


@lru_cache(maxsize=1)
def _spellings(env_ids: tuple[str, ...]) -> dict[str, dict[str, str]]:
    """For each way to write a name, the envs that it may mean, each with the id of its newest version."""

    def short(text: str) -> str:
        return text.rpartition("/")[2].casefold()

    spellings: dict[str, dict[str, str]] = {}
    for env_id in sorted(env_ids, key=lambda env_id: int(env_id.rpartition("-v")[2])):
        unversioned = env_id.rpartition("-v")[0]
        for spelling in (env_id.casefold(), unversioned.casefold(), short(env_id), short(unversioned)):
            spellings.setdefault(spelling, {})[unversioned] = env_id
    return spellings


def _complete(name: str) -> str:
    from difflib import get_close_matches

    spellings = _spellings((*_entries, *_promised))
    found = sorted(spellings.get(str(name).casefold(), {}).values())
    if len(found) > 1:
        raise UsageError(f"{name!r} could be {' or '.join(found)}")
    if not found:
        close = get_close_matches(str(name).casefold(), spellings, n=1, cutoff=0.75)
        hint = f"did you mean {min(spellings[close[0]].values())}?" if close else "`rlvr list` shows them all"
        raise UsageError(f"unknown env {name!r}; {hint}")
    return found[0]


def _loaded(target: object) -> Any:
    try:
        return load(target) if isinstance(target, str) else target
    except (ImportError, AttributeError) as error:
        raise PluginError(f"cannot load {target!r}: {error}") from error


def _class_name(task: type | str) -> str:
    return task.rpartition(":")[2] if isinstance(task, str) else getattr(task, "__qualname__", "")
