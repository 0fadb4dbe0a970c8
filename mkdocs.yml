site_name: rlvr-envs
site_description: Verifiable tasks for reinforcement learning on language models
strict: true
hooks:
  - scripts/site_hooks.py

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # The site loads nothing from other hosts.
  features:
    - content.code.copy
    - navigation.footer
    - navigation.tabs
    - search.highlight
    - toc.follow
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
extra_css:
  - site.css

markdown_extensions:
  - pymdownx.highlight:
      pygments_lang_class: true
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } } # GitHub's anchors.

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., generators, verifiers, baselines]
          options:
            preload_modules: [rlvr_generators, rlvr_verifiers] # rlvr_envs exports some of their names.
            filters: public
            heading_level: 2
            members_order: alphabetical
            merge_init_into_class: true
            separate_signature: true
            line_length: 90
            show_bases: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            show_symbol_type_heading: true
            docstring_section_style: list

nav:
  - Start:
      - Overview: index.md
      - quickstart.md
  - How-to:
      - how-to/install.md
      - how-to/gymnasium.md
      - how-to/evaluate.md
      - how-to/score-replies.md
      - how-to/train.md
      - how-to/train-with-a-library.md
      - how-to/generate-a-dataset.md
      - how-to/decontaminate.md
      - how-to/use-your-own-data.md
      - how-to/mix-problems.md
      - how-to/shape-rewards.md
      - how-to/python-tool.md
      - how-to/own-task.md
      - how-to/tool-env.md
      - how-to/serve-rewards.md
  - Concepts:
      - concepts/problems.md
      - concepts/episodes.md
      - concepts/guarantees.md
      - concepts/architecture.md
      - concepts/glossary.md
  - Gallery:
      - All envs: gallery.md
      - Agents: gallery/agents.md
      - Code: gallery/code.md
      - Games: gallery/games.md
      - Grids: gallery/grids.md
      - Language: gallery/language.md
      - Logic: gallery/logic.md
      - Math: gallery/math.md
      - Planning: gallery/planning.md
      - Vision: gallery/vision.md
  - Reference:
      - reference/commands.md
      - Envs:
          - reference/gymnasium.md
          - reference/catalogue.md
          - reference/agents.md
          - reference/vision.md
          - reference/tasks.md
          - reference/audit.md
          - reference/audit-results.md
          - reference/shortcuts.md
      - Rewards:
          - reference/answers.md
          - reference/reply-formats.md
          - reference/math.md
          - reference/code.md
          - reference/sandbox.md
          - reference/wrappers.md
          - reference/limits.md
      - Data:
          - reference/problem-sets.md
          - reference/datasets.md
          - reference/own-data.md
          - reference/files.md
          - reference/decontamination.md
      - Evaluation and training:
          - reference/evaluation.md
          - reference/model-servers.md
          - reference/training.md
          - reference/gpus.md
          - reference/curricula.md
          - reference/adapters.md
          - reference/server.md
  - Python API:
      - Overview: reference/api/index.md
      - reference/api/rlvr_envs.md
      - reference/api/wrappers.md
      - reference/api/adapters.md
      - reference/api/strategies.md
      - reference/api/rlvr_verifiers.md
      - reference/api/rlvr_baselines.md
  - Project:
      - performance.md
      - status.md
      - CHANGELOG.md
      - CONTRIBUTING.md
