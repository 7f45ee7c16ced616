name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    runs-on: ubuntu-24.04
    # Ubuntu's Thunderbird is a snap, which the add-on's test cannot drive.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git python3
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: scripts/test
      - run: .venv/bin/python -m hatchling build
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*

  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle needs a glibc at least as new as the one that it was built on.
          - {os: ubuntu-22.04, program: dist/hamwise/hamwise}
          - {os: macos-14, program: dist/Hamwise.app/Contents/MacOS/hamwise}
          - {os: windows-2022, program: dist/hamwise/hamwise.exe}
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Build, and try it against Dovecot
        if: runner.os == 'Linux'
        run: scripts/bundle
      - name: Build, and try what needs no mail server
        if: runner.os != 'Linux'
        env:
          HAMWISE_PROGRAM: ${{ github.workspace }}/${{ matrix.program }}
        run: |
          pip install ".[bundle]"
          pyinstaller --noconfirm packaging/hamwise.spec
          pip install ".[test]"
          python -m pytest --noconftest -p tests.support.command tests/desktop/test_installed.py -k portable
      - name: Pack
        run: |
          mkdir release
          name="$PWD/release/hamwise-$RUNNER_OS-$RUNNER_ARCH"
          case $RUNNER_OS in
            Linux) tar -C dist -cJf "$name.tar.xz" hamwise ;;
            macOS) ditto -c -k --keepParent dist/Hamwise.app "$name.zip" ;;
            Windows) (cd dist && 7z a "$name.zip" hamwise) ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: bundle-${{ matrix.os }}
          path: release/*

  publish:
    if: github.ref_type == 'tag'
    needs: [wheel, bundle]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes release/*
