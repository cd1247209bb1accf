version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable: [depguard, errorlint, misspell, nilerr, noctx, unconvert, unparam, wastedassign]
  settings:
    misspell:
      mode: restricted
    depguard:
      rules:
        processes:
          files: ["!$test", "!**/runner/proc/*", "!**/cmd/internal/e2e/**"]
          deny:
            - { pkg: os/exec, desc: start processes through runner/proc }
        colour:
          files: ["!**/verdict/report/*"]
          deny:
            - { pkg: github.com/fatih/color, desc: colour belongs to verdict/report }
  exclusions:
    presets: [std-error-handling]
    rules:
      # kong fixes the signature of a command's Run.
      - { path: cmd/git-twoengines/, linters: [unparam], text: '\.Run - result 0' }
formatters:
  enable: [gofmt]
