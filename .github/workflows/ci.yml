name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install ".[web]"
      - run: python .ci/short_test.py
      - run: python -m balance run examples/pig.py --games 2000

  speed:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      OLD: ${{ github.event.pull_request.base.sha || github.event.before }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install --constraint constraints.txt --editable .
      - name: Time both commits in alternation
        shell: bash
        run: |
          if ! git cat-file -e "$OLD:balance/cli/bench.py"; then
            echo "::notice::There is no earlier commit with a benchmark to compare with."
            exit 0
          fi
          status=0
          python benchmarks/two_commits.py "$OLD" --out figures | tee speed.txt || status=$?
          { echo '```'; cat speed.txt; echo '```'; } >> "$GITHUB_STEP_SUMMARY"
          if [ "$status" = 3 ]; then
            echo "::warning::$(tail -n 1 speed.txt)"
            exit 0
          fi
          exit "$status"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: figures
          path: figures
          if-no-files-found: ignore
