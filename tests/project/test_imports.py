import pytest

import rlvr_baselines
import rlvr_envs
import rlvr_verifiers
from tests.helpers import FIXTURES


def modules_after(fresh_python, code):
    result = fresh_python("-c", f"import sys\n{code}\nprint(*sys.modules)")
    assert result.returncode == 0, result.stderr
    return set(result.stdout.split())


def test_importing_registers_the_ids_and_loads_no_task(fresh_python):
    loaded = modules_after(fresh_python, "import rlvr_envs, gymnasium; gymnasium.spec('rlvr/Sudoku-v0')")
    assert not loaded & {"rlvr_generators", "sympy", "torch", "pyarrow", "pysat", "typer", "httpx", "msgspec"}


def test_scoring_stored_rows_imports_no_generator(fresh_python):
    path = str(FIXTURES / "problems_v1.jsonl")
    code = f"import rlvr_envs as r\nfor p in r.load_problems({path!r}): r.score(p, 'x'), r.score(p, ['x'])"
    assert "rlvr_generators" not in modules_after(fresh_python, code)


def test_gymnasium_can_do_the_import(fresh_python):
    assert "rlvr_envs.envs.task" in modules_after(
        fresh_python, "import gymnasium; gymnasium.make('rlvr_envs:rlvr/Maze-v0')"
    )


@pytest.mark.parametrize("package", [rlvr_baselines, rlvr_envs, rlvr_verifiers])
def test_every_public_name_exists(package):
    assert all(getattr(package, name) and name in dir(package) for name in package.__all__)
