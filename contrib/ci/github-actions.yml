# Fails unless a landing covers every commit of a pull request, or of a push to main.
# It runs no test and calls no engine. See docs/ci.md.
#
# Copy this to .github/workflows/twoengines.yml and fill in env.
name: twoengines

on:
  pull_request: # Remove this line and the next if github-sign.yml makes the evidence.
  merge_group:
  push:
    branches: [main]

permissions:
  contents: write # only to store a fork's evidence once its pull request is merged
  pull-requests: read

env:
  # Your copy of git-twoengines, and the commit of it to build. They are not repository
  # variables, because a pull request from a fork gets none.
  TWOENGINES_REPOSITORY: OWNER/git-twoengines
  TWOENGINES_COMMIT: COMMIT

defaults:
  run:
    shell: bash
    working-directory: project

jobs:
  # It has the name of the status that git twoengines pr sets, so a merge queue that requires that gets an answer.
  twoengines:
    runs-on: ubuntu-latest
    env:
      TARGET: ${{ github.base_ref || github.event.merge_group.base_ref || github.ref_name }}
      BEFORE: ${{ github.event.before }}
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
          # The branch itself, not the merge commit that GitHub makes for a trial.
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          fetch-depth: 0
          path: project

      - name: Fetch the evidence
        run: |
          git twoengines sync --fetch-only origin
          target=origin/${TARGET#refs/heads/}
          case "$GITHUB_EVENT_NAME $BEFORE" in
            "push "*[!0]*) base=$BEFORE ;;
            "push "*) base= ;; # the branch's first push
            *) base=refs/remotes/$target ;;
          esac
          printf 'INTO=%s\nBASE=%s\n' "$target" "$base" >>"$GITHUB_ENV"

      - name: Take in the evidence from forks
        env:
          TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          [ -n "$BASE" ] || exit 0
          api() { curl -fsS -H "Authorization: token $TOKEN" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1"; }
          if [ -n "$NUMBER" ]; then
            api "pulls/$NUMBER"
          else
            git rev-list "$BASE..HEAD" >"$RUNNER_TEMP/pushed"
            api 'pulls?state=closed&sort=updated&direction=desc&per_page=100' |
              jq --rawfile pushed "$RUNNER_TEMP/pushed" '.[] | select(.merged_at and (.merge_commit_sha | IN($pushed | split("\n")[])))'
          fi |
            jq -r 'select(.head.repo and .head.repo.id != .base.repo.id) | [.number, .head.repo.owner.login, .head.repo.clone_url] | @tsv' |
            while read -r number owner url; do
              # Whoever owns a fork can type its notes. They count if that person may write here, or if a listed key signed.
              case $(api "collaborators/$owner/permission" | jq -r .permission) in
                admin | owner | write) trust=(--trust) ;;
                *) trust=() ;;
              esac
              git fetch --quiet origin "+refs/pull/$number/head:refs/remotes/pull/$number"
              git twoengines import "$url" "$BASE..refs/remotes/pull/$number" --into "$INTO" "${trust[@]}" ||
                echo "::warning::the evidence in the fork of #$number cannot be read"
              if [ "$GITHUB_EVENT_NAME" = push ]; then git twoengines sync origin; fi
            done

      - name: Audit
        run: git twoengines audit --into "$INTO" ${BASE:+"$BASE..HEAD"}
