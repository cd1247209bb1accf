version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, noctx, unconvert, unparam, wastedassign]
  settings:
    misspell:
      mode: restricted
  exclusions:
    presets: [std-error-handling]
    rules:
      # kong fixes the signature of a command's Run.
      - { path: cmd/git-twoengines/, linters: [unparam], text: '\.Run - result 0' }
formatters:
  enable: [gofmt]
