name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements-dev.lock
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-15, macos-15-intel]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements-dev.lock
      - name: Install the package from wheels
        run: python -m pip install --only-binary ":all:" --constraint requirements-dev.lock . hypothesis llms-txt lxml pytest
      # From the clone's top folder, Python would import the clone and not what was installed.
      - name: Crawl the example site
        working-directory: example
        run: python crawl.py
      - name: Run the tests that need no browser, Redis or POSIX signals
        run: pytest -m "not slow" tests/extract tests/publish tests/snapshot tests/web
        env:
          # Some tests read their own files without naming an encoding.
          PYTHONUTF8: "1"
