name: Test and build the app

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The app needs a C library no older than that of the Linux it was built on.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - if: runner.os == 'Linux'
        run: .ci/packages
      - run: python packaging/launch.py --test
      - run: python packaging/launch.py --build
      - name: Draw a figure with it
        run: |
          app=dist/bngui/bngui
          [ "$RUNNER_OS" != macOS ] || app=dist/bngui.app/Contents/MacOS/bngui
          "$app" export resources/examples/polynomial-regression.bngui figure.svg
          grep -q "mean 0.547" figure.svg
      - if: runner.os == 'Linux'
        run: .venv/bin/python packaging/check.py app
      - uses: actions/upload-artifact@v4
        with:
          name: bngui-${{ runner.os }}
          path: dist/bngui-*
          if-no-files-found: error
