# The tests on the three systems that scholars use. `.ci/run` is the fuller check, on Debian.
name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: ubuntu-latest, python: "3.11"}
          - {system: macos-latest, python: "3.12"}
          - {system: windows-latest, python: "3.13"}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # On the other two systems, the tests that need these programs are skipped.
      - name: Install the programs that some tests need
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes espeak-ng gettext postgresql redis-server
      - name: Name the runner's Chrome for the browser tests
        shell: bash
        run: |
          case "$RUNNER_OS" in
            Linux) chrome=/usr/bin/google-chrome ;;
            macOS) chrome="/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" ;;
            Windows) chrome="C:/Program Files/Google/Chrome/Application/chrome.exe" ;;
          esac
          echo "CHROMIUM=$chrome" >> "$GITHUB_ENV"
      - run: python run.py test

  types:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python run.py install --dev
      - run: .venv/bin/mypy --platform win32
      - run: .venv/bin/mypy --platform darwin
