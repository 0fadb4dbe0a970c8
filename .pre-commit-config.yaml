# The hooks use the locked tools of .venv-dev, so that they agree with CI. To turn them on:
#   scripts/install.sh && .venv-dev/bin/pre-commit install
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv-dev/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv-dev/bin/ruff format --force-exclude
        language: system
        types_or: [python, markdown]
      - id: mypy
        name: mypy
        entry: .venv-dev/bin/mypy
        language: system
        files: ^(rlvr_envs|generators|verifiers|baselines)/.*\.py$
        pass_filenames: false
      - id: import-linter
        name: import-linter
        entry: .venv-dev/bin/lint-imports
        language: system
        files: ^(rlvr_envs|generators|verifiers|baselines)/.*\.py$
        pass_filenames: false
      - id: locks
        name: locks satisfy pyproject.toml
        entry: .venv-dev/bin/pytest --quiet tests/project/test_locks.py
        language: system
        files: ^(pyproject\.toml$|locks/)
        pass_filenames: false
