# Fails unless a landing covers every commit of a merge request, or of a push to the default branch.
# It runs no test and calls no engine. See docs/ci.md.
#
# Add this job to .gitlab-ci.yml and fill in the variables. To store the evidence of merged forks,
# also set the protected variable TWOENGINES_TOKEN to a token with read_api and write_repository.
twoengines:
  image: golang:1.26
  variables:
    TWOENGINES_SOURCE: https://gitlab-ci-token:$CI_JOB_TOKEN@$CI_SERVER_HOST/OWNER/git-twoengines.git
    TWOENGINES_COMMIT: COMMIT
    TWOENGINES_TEAM: "" # the users whose forks hold the team's own evidence, with spaces between
    GIT_DEPTH: "0"
    GIT_STRATEGY: clone # a reused folder may be shallow
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" # Remove this if gitlab-sign.yml makes the evidence.
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - |
      apt-get update -qq && apt-get install -qq jq
      tools=$(mktemp -d)
      git clone --quiet "${TWOENGINES_SOURCE:?}" "$tools/source"
      git -C "$tools/source" checkout --quiet "${TWOENGINES_COMMIT:?}"
      GOBIN="$tools/bin" go -C "$tools/source" install ./cmd/git-twoengines
      export PATH="$tools/bin:$PATH"
  script:
    - |
      target=${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}
      # The branch itself, not the merge commit of a merged results pipeline.
      head=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}
      # A fork's pipeline starts in a clone of the fork, whose notes are not the team's.
      if [ "${CI_MERGE_REQUEST_PROJECT_URL:-$CI_PROJECT_URL}" != "$CI_PROJECT_URL" ]; then
        git remote set-url origin "$CI_MERGE_REQUEST_PROJECT_URL.git"
      fi
      git fetch --quiet origin "+refs/heads/$target:refs/remotes/origin/$target"
      git twoengines sync --fetch-only origin
      case "$CI_PIPELINE_SOURCE $CI_COMMIT_BEFORE_SHA" in
        merge_request_event*) base=refs/remotes/origin/$target ;;
        "push "*[!0]*) base=$CI_COMMIT_BEFORE_SHA ;;
        *) base= ;; # the branch's first push
      esac
    - |
      take() { # the fork's URL, its path, and the last commit
        case " $TWOENGINES_TEAM " in *" ${2%/*} "*) trust=--trust ;; *) trust= ;; esac
        git twoengines import "$1" "$base..$3" --into "origin/$target" $trust || echo "the evidence in $2 cannot be read"
      }
      api() { curl -fsS -H "PRIVATE-TOKEN: $TWOENGINES_TOKEN" "$CI_API_V4_URL/projects/$1"; }
      if [ "$CI_PIPELINE_SOURCE" = merge_request_event ]; then
        if [ "$CI_MERGE_REQUEST_SOURCE_PROJECT_URL" != "$CI_MERGE_REQUEST_PROJECT_URL" ]; then
          take "$CI_MERGE_REQUEST_SOURCE_PROJECT_URL.git" "$CI_MERGE_REQUEST_SOURCE_PROJECT_PATH" "$head"
        fi
      elif [ -n "$base" ] && [ -n "${TWOENGINES_TOKEN-}" ]; then
        git remote set-url origin "$CI_PROJECT_URL.git"
        git config credential.helper '!printf "username=ci\npassword=%s\n" "$TWOENGINES_TOKEN" #'
        api "$CI_PROJECT_ID/repository/commits/$head/merge_requests" |
          jq -r '.[] | select(.state == "merged" and .source_project_id and .source_project_id != .target_project_id) | [.iid, .source_project_id] | @tsv' |
          while read -r number project; do
            fork=$(api "$project" | jq -r .path_with_namespace)
            git fetch --quiet origin "+refs/merge-requests/$number/head:refs/remotes/merge-requests/$number"
            take "$CI_SERVER_URL/$fork.git" "$fork" "refs/remotes/merge-requests/$number"
            git twoengines sync origin
          done
      fi
    - git twoengines audit --into "origin/$target" ${base:+"$base..$head"}
