# Fails unless a landing covers every commit of a pull request, or of a push to main.
#
# Copy this to .github/workflows/twoengines.yml and set two repository variables:
#   TWOENGINES_SOURCE  the git URL of your copy of git-twoengines
#   TWOENGINES_COMMIT  the commit of it to build
name: twoengines

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache: false

      - name: Install git twoengines
        env:
          SOURCE: ${{ vars.TWOENGINES_SOURCE }}
          COMMIT: ${{ vars.TWOENGINES_COMMIT }}
        run: |
          git clone --quiet "${SOURCE:?set the variable TWOENGINES_SOURCE}" "$RUNNER_TEMP/twoengines"
          cd "$RUNNER_TEMP/twoengines"
          git checkout --quiet "${COMMIT:?set the variable TWOENGINES_COMMIT}"
          GOBIN="$RUNNER_TEMP/bin" go install ./cmd/git-twoengines
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          # The branch itself, not the merge commit that GitHub makes for a trial.
          ref: ${{ github.event.pull_request.head.sha || github.sha }}

      - name: Audit
        env:
          TARGET: ${{ github.base_ref || github.ref_name }}
          BEFORE: ${{ github.event_name == 'push' && github.event.before || '' }}
          FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository && github.event.pull_request.head.repo.clone_url || '' }}
        run: |
          git twoengines sync --fetch-only origin
          if [ -n "$FORK" ]; then git twoengines sync --fetch-only "$FORK"; fi
          case "$BEFORE" in
            '') range="refs/remotes/origin/$TARGET..HEAD" ;;
            *[!0]*) range="$BEFORE..HEAD" ;;
            *) range=HEAD ;; # the branch's first push
          esac
          git twoengines audit --into "origin/$TARGET" "$range"
