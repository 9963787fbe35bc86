# Runs the tests with each system's own compiler. .ci/run does far more, on Debian alone.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # With the optional libraries, and every test of the library and the program.
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git make ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: make test CMAKE_FLAGS=-DPLINTH_WERROR=ON

  # As a newcomer builds it: a compiler and CMake, which fetches stb, expat and meshoptimizer.
  bare:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: 'Windows, MSVC', os: windows-2025 }
          - { name: 'Windows, clang-cl', os: windows-2025, flags: -T ClangCL }
          - { name: 'Windows on ARM, MSVC', os: windows-11-arm }
          - { name: 'macOS, Apple silicon', os: macos-15 }
          - { name: 'macOS, Intel', os: macos-15-intel }
          - { name: 'Linux on ARM', os: ubuntu-24.04-arm }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: cmake -B build -DPLINTH_BUILD_TESTS=ON -DPLINTH_BUILD_GL=OFF ${{ matrix.flags }}
      - run: cmake --build build --config Release --parallel 4
      # The C tests. The program's need Debian's tools.
      - run: ctest --test-dir build -C Release -R '_test$' --parallel 4 --output-on-failure --no-tests=error
      - run: cmake --install build --config Release --prefix installed
      - run: installed/bin/plinth convert samples/plinth/plinth.obj -o sample.glb
      - run: installed/bin/plinth check sample.glb
