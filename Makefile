PREFIX ?= $(HOME)/.local
LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

# Property tests try the same cases on every run.
export RAPID_SEED ?= 1

.PHONY: build demo test e2e lint install

build:
	CGO_ENABLED=0 go build -trimpath -o .build/git-twoengines ./cmd/git-twoengines

demo: build
	.build/git-twoengines demo

test:
	go test ./...

e2e:
	npm ci --prefix .e2e --no-audit --no-fund
	go test -count=1 -tags e2e ./cmd/internal/e2e/...

.tools/golangci-lint:
	GOBIN="$(CURDIR)/.tools" go install $(LINTER)

lint: .tools/golangci-lint
	go vet -tags e2e ./...
	.tools/golangci-lint run

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install .build/git-twoengines "$(DESTDIR)$(PREFIX)/bin/"
