# Runs the policy's checks and tests on a pull request or a merge queue's commit, and hands the
# results to github-sign.yml. It runs the commit's code, so never give it a key. See docs/ci.md.
#
# Copy this to .github/workflows/twoengines-tests.yml and fill in env.
name: twoengines tests

on:
  pull_request:
    branches: [main]
  merge_group:

permissions:
  contents: read

env:
  # Your copy of git-twoengines, and the commit of it to build. They are not repository
  # variables, because a pull request from a fork gets none.
  TWOENGINES_REPOSITORY: OWNER/git-twoengines
  TWOENGINES_COMMIT: COMMIT
  TARGET: main

defaults:
  run:
    shell: bash
    working-directory: project

jobs:
  tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache: false

      - uses: actions/checkout@v4
        with:
          repository: ${{ env.TWOENGINES_REPOSITORY }}
          ref: ${{ env.TWOENGINES_COMMIT }}
          token: ${{ secrets.TWOENGINES_SOURCE_TOKEN || github.token }}
          persist-credentials: false
          path: tool

      - name: Install git twoengines
        working-directory: tool
        run: |
          GOBIN="$RUNNER_TEMP/bin" go install ./cmd/git-twoengines
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          fetch-depth: 0
          path: project

      # Install here what your tests need.

      - name: Test
        run: |
          git config user.name CI
          git config user.email ci@example.com
          git twoengines sync --fetch-only origin
          git twoengines run --into "origin/$TARGET" --tests-to "$RUNNER_TEMP/results"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: twoengines-results
          path: ${{ runner.temp }}/results
          overwrite: true
