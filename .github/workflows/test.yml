name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.check.script }} on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        check:
          - { python: "3.13", script: scripts/test }
          - { python: "3.14", script: scripts/test-wheel newest }
          - { python: "3.11", script: scripts/test-wheel lowest }
        include:
          - system: ubuntu-latest
            check: { python: "3.12", script: scripts/test-readme }
          - system: ubuntu-latest
            check: { python: "3.11", script: scripts/test --all --fail-on-skip }
    defaults:
      run:
        shell: bash
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.check.python }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y ffmpeg espeak-ng
      - if: runner.os == 'macOS'
        run: brew install ffmpeg espeak-ng
      - if: runner.os == 'Windows'
        run: |
          choco install -y ffmpeg espeak-ng
          printf '%s\n' 'C:\Program Files\eSpeak NG' >>"$GITHUB_PATH"
      - run: ${{ matrix.check.script }}
