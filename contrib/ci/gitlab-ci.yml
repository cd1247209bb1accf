# Fails unless a landing covers every commit of a merge request, or of a push to the default branch.
#
# Add this job to .gitlab-ci.yml and set two CI/CD variables:
#   TWOENGINES_SOURCE  the git URL of your copy of git-twoengines
#   TWOENGINES_COMMIT  the commit of it to build
twoengines:
  image: golang:1.26
  variables:
    GIT_DEPTH: "0"
    GIT_STRATEGY: clone # a reused folder may be shallow
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - |
      tools=$(mktemp -d)
      git clone --quiet "${TWOENGINES_SOURCE:?set the variable TWOENGINES_SOURCE}" "$tools/source"
      git -C "$tools/source" checkout --quiet "${TWOENGINES_COMMIT:?set the variable TWOENGINES_COMMIT}"
      GOBIN="$tools/bin" go -C "$tools/source" install ./cmd/git-twoengines
      export PATH="$tools/bin:$PATH"
  script:
    - |
      target=${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}
      # The branch itself, not the merge commit of a merged results pipeline.
      head=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}
      git fetch --quiet origin "+refs/heads/$target:refs/remotes/origin/$target"
      git twoengines sync --fetch-only origin
      if [ "${CI_MERGE_REQUEST_SOURCE_PROJECT_URL:-$CI_PROJECT_URL}" != "$CI_PROJECT_URL" ]; then
        git twoengines sync --fetch-only "$CI_MERGE_REQUEST_SOURCE_PROJECT_URL.git"
      fi
      case "$CI_PIPELINE_SOURCE $CI_COMMIT_BEFORE_SHA" in
        merge_request_event*) range="refs/remotes/origin/$target..$head" ;;
        "push "*[!0]*) range="$CI_COMMIT_BEFORE_SHA..$head" ;;
        *) range=$head ;; # the branch's first push
      esac
      git twoengines audit --into "origin/$target" "$range"
