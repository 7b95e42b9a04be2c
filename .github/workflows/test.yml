name: Test

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.platform }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - platform: linux-x86_64
            runner: ubuntu-24.04
            image: swift:6.3-bookworm
          - platform: linux-aarch64
            runner: ubuntu-24.04-arm
            image: swift:6.3-bookworm
          - platform: macos-arm64
            runner: macos-15
    runs-on: ${{ matrix.runner }}
    # With no image there is no container. The tests run strace and bubblewrap, and leave processes for init to collect.
    container:
      image: ${{ matrix.image }}
      options: --init --privileged --shm-size 1g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/swift

      - if: matrix.platform == 'linux-x86_64'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: matrix.platform == 'linux-x86_64'
        run: .ci/run
      - if: matrix.platform != 'linux-x86_64'
        run: make test demo dist

      # A release attaches the very binary that was tested.
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.platform }}
          path: .build/dist/*.tar.gz*
          include-hidden-files: true
          if-no-files-found: error
