# Signs what github-tests.yml found, has the commit reviewed, stores the evidence and sets the status
# "twoengines". GitHub runs the default branch's copy of this file, and it runs no code of the commit.
#
# Copy this to .github/workflows/twoengines-sign.yml and fill in env. Create the environment
# "twoengines", limit it to the default branch, and give it the three secrets below. See docs/ci.md.
name: twoengines sign

on:
  workflow_run:
    workflows: [twoengines tests]
    types: [completed]

permissions:
  actions: read
  contents: write
  statuses: write

concurrency: twoengines-${{ github.event.workflow_run.head_sha }}

env:
  # Your copy of git-twoengines, and the commit of it to build. They are not repository
  # variables, because a pull request from a fork gets none.
  TWOENGINES_REPOSITORY: OWNER/git-twoengines
  TWOENGINES_COMMIT: COMMIT
  TARGET: main
  COMMIT: ${{ github.event.workflow_run.head_sha }}

defaults:
  run:
    shell: bash
    working-directory: project

jobs:
  sign:
    if: github.event.workflow_run.conclusion == 'success' || github.event.workflow_run.conclusion == 'failure'
    runs-on: ubuntu-latest
    environment: twoengines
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
          fetch-depth: 0
          persist-credentials: false # A reviewer can read files.
          path: project

      - name: Install the engines
        run: |
          npm install --global @anthropic-ai/claude-code @openai/codex
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 # Codex's sandbox needs user namespaces.

      - uses: actions/download-artifact@v4
        with:
          name: twoengines-results
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
          path: ${{ runner.temp }}/artifact

      - name: Fetch the commit and the evidence
        env:
          TOKEN: ${{ github.token }}
        run: |
          git config user.name CI
          git config user.email ci@example.com
          # shellcheck disable=SC2016 # Git expands it, in the steps that have the token.
          git config credential.helper '!printf "username=ci\npassword=%s\n" "$TOKEN" #'
          git fetch --quiet origin "$COMMIT"
          git twoengines sync --fetch-only origin

      - name: Load the signing key
        env:
          KEY: ${{ secrets.TWOENGINES_SIGNING_KEY }}
        run: |
          eval "$(env -u KEY ssh-agent -s)"
          printf 'SSH_AUTH_SOCK=%s\nSSH_AGENT_PID=%s\n' "$SSH_AUTH_SOCK" "$SSH_AGENT_PID" >>"$GITHUB_ENV"
          printf '%s\n' "$KEY" | ssh-add -q -
          git config gpg.format ssh
          git config user.signingkey "key::$(ssh-add -L)"

      - name: Sign and review
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CODEX_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        # CI cannot know who wrote the commits, so both engines review.
        run: git twoengines run "$COMMIT" --into "origin/$TARGET" --dual --tests-from "$RUNNER_TEMP/artifact/results"

      - name: Store the evidence and set the status
        if: ${{ !cancelled() }}
        env:
          TOKEN: ${{ github.token }}
        run: |
          ssh-agent -k >/dev/null || true
          state=failure
          if git twoengines sync origin && git twoengines check "$COMMIT" --into "origin/$TARGET"; then state=success; fi
          jq -n --arg state "$state" --arg url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" \
            '{context: "twoengines", state: $state, target_url: $url}' |
            curl -fsS -o /dev/null -H "Authorization: token $TOKEN" -H 'Content-Type: application/json' -d @- \
              "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/statuses/$COMMIT"
