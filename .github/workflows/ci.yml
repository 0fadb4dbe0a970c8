name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      # pip then takes the small CPU build of torch in place of the CUDA build.
      PIP_FIND_LINKS: https://download.pytorch.org/whl/cpu/torch/
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # The scripts install system packages only as root, and the tests here run as an ordinary user.
      - name: Install the system packages
        run: |
          sudo apt-get update
          sudo apt-get install --yes libnuma-dev libtcmalloc-minimal4
          sudo scripts/install-toolchains.sh
      # Ubuntu 24.04 keeps ordinary users from making the user namespaces that bubblewrap needs.
      - name: Allow bubblewrap
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
