# A template: copy it to .github/workflows/eulermark.yml, and keep the jobs that you have runners for.
# It expects eulermark's source in the folder EULERMARK of your repository, as a submodule or a copy.
name: eulermark
on: [push, pull_request]

env:
  EULERMARK: eulermark

jobs:
  verify:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: reference, runner: ubuntu-latest, target: --backend reference}
          - {name: serial, runner: ubuntu-latest, target: --backend serial}
          - {name: openmp, runner: ubuntu-latest, target: --backend openmp}
          - {name: opencl, runner: ubuntu-latest, target: --backend opencl}
          - {name: cuda, runner: [self-hosted, nvidia], target: --backend cuda}
          - {name: hip, runner: [self-hosted, amd], target: --backend hip}
          - {name: port, runner: ubuntu-latest, target: --port examples/minimal.so, build: make -C examples}
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true}
      - name: Build
        working-directory: ${{ env.EULERMARK }}
        run: make setup all && ${{ matrix.build || 'true' }}
      - name: Verify
        working-directory: ${{ env.EULERMARK }}
        run: build/eulermark verify ${{ matrix.target }} --precision fp64,fp32 --junit results.xml --json results.json
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: eulermark-${{ matrix.name }}
          path: ${{ env.EULERMARK }}/results.*
