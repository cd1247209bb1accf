# Tests, reviews and signs a commit of your project, and stores the evidence there.
#
# A merge request can edit its own pipeline, so this one lives in a project of its own, as its
# .gitlab-ci.yml. Fill in the variables. Give that project these protected variables, scoped to the
# environment "twoengines", and let nobody set pipeline variables there (see docs/ci.md):
#   TWOENGINES_SIGNING_KEY, ANTHROPIC_API_KEY, CODEX_API_KEY
#   TWOENGINES_TOKEN  a token of your project, with write_repository
#
# Start it from your project, for merge requests and merge trains:
#
#   twoengines-sign:
#     rules:
#       - if: $CI_MERGE_REQUEST_TARGET_BRANCH_NAME == $CI_DEFAULT_BRANCH
#     inherit:
#       variables: false
#     trigger:
#       project: OWNER/twoengines-signer
#       inputs:
#         commit: $CI_COMMIT_SHA
#       strategy: depend
spec:
  inputs:
    commit:
      regex: ^[0-9a-f]{40,64}$
---
variables:
  TWOENGINES_SOURCE: https://gitlab-ci-token:$CI_JOB_TOKEN@$CI_SERVER_HOST/OWNER/git-twoengines.git
  TWOENGINES_COMMIT: COMMIT
  PROJECT: $CI_SERVER_URL/OWNER/PROJECT.git
  TARGET: main
  COMMIT: $[[ inputs.commit ]]
  GIT_STRATEGY: empty

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "pipeline"

default:
  image: golang:1.26
  before_script:
    - |
      apt-get update -qq && apt-get install -qq npm
      tools=$(mktemp -d)
      git clone --quiet "${TWOENGINES_SOURCE:?}" "$tools/source"
      git -C "$tools/source" checkout --quiet "${TWOENGINES_COMMIT:?}"
      GOBIN="$tools/bin" go -C "$tools/source" install ./cmd/git-twoengines
      export PATH="$tools/bin:$PATH"

.fetch: &fetch |
  git config --global user.name CI
  git config --global user.email ci@example.com
  git config --global credential.helper '!printf "username=gitlab-ci-token\npassword=%s\n" "${TOKEN:-$CI_JOB_TOKEN}" #'
  git clone --quiet "$PROJECT" project
  cd project
  git fetch --quiet origin "$COMMIT"
  git twoengines sync --fetch-only origin

# It runs the commit's code. It names no environment, so it gets no key.
tests:
  script:
    - *fetch
    - git checkout --quiet "$COMMIT"
    # Install here what your tests need.
    - git twoengines run --into "origin/$TARGET" --tests-to ../results
  artifacts:
    when: always
    paths: [results]

# It holds the keys, and runs no code of the commit.
sign:
  needs: [tests]
  when: always
  environment:
    name: twoengines
    action: access
  script:
    - npm install --global @anthropic-ai/claude-code @openai/codex
    - |
      key=$TWOENGINES_SIGNING_KEY token=$TWOENGINES_TOKEN
      unset TWOENGINES_SIGNING_KEY TWOENGINES_TOKEN # The reviewers do not inherit them.
      eval "$(ssh-agent -s)"
      trap 'ssh-agent -k >/dev/null' EXIT
      printf '%s\n' "$key" | ssh-add -q -
    - *fetch
    - |
      git config gpg.format ssh
      git config user.signingkey "key::$(ssh-add -L)"
      # CI cannot know who wrote the commits, so both engines review. A no is evidence too.
      git twoengines run "$COMMIT" --into "origin/$TARGET" --dual --tests-from ../results || true
      TOKEN=$token git twoengines sync origin
      git twoengines check "$COMMIT" --into "origin/$TARGET"
