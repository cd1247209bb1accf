LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

# Property tests try the same cases on every run.
export RAPID_SEED ?= 1

.PHONY: gitleaks-rules hook-tools bench build demo test race fuzz soak test-new-git e2e lint install uninstall cross dist

PLATFORMS := $(foreach os,linux darwin windows,$(os)-amd64 $(os)-arm64)

# What `version` prints. Outside a checkout of our own, nothing is claimed.
STAMP = $(shell test -e .git && commit=$$(git rev-parse -q --verify HEAD) && changes=$$(git status --porcelain -unormal) && \
	echo vcs.revision=$$commit vcs.modified=$${changes:+true} \
	tag=$$(git tag --points-at HEAD --list 'v[0-9]*' | grep -Ex '[[:alnum:].+-]+' | tail -n 1))
BUILD = CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags '-X "main.stamp=$(STAMP)"'

build:
	@$(BUILD) -o .build/git-twoengines ./cmd/git-twoengines

demo: build
	.build/git-twoengines demo

test:
	go test -timeout 30m ./...

race:
	GORACE="atexit_sleep_ms=0 halt_on_error=1" go test -race -timeout 40m ./...

# A count, since go test can take the end of a duration for a failure.
FUZZTIME ?= 50000x

# go test fuzzes one target at a time, and lists a package's name after its targets.
fuzz:
	targets=$$(go test -list '^Fuzz' ./...) && echo "$$targets" | \
		awk '/^Fuzz/ { names[++n] = $$1 } /^ok/ { for (; n; n--) print "-fuzz=^" names[n] "$$", $$2 }' | \
		xargs -t -L1 go test -run '^$$' -fuzztime $(FUZZTIME) -fuzzminimizetime 100x

# BENCH='-only files' runs one suite.
bench: build
	PATH="$(CURDIR)/.build:$$PATH" go run ./cmd/internal/bench $(BENCH)
	$(if $(BENCH),,go test -run '^$$' -bench 'IdleHook|MillionLines|Dual' -p 1 ./cmd/git-twoengines ./runner/testcount ./runner/review)

SEED ?= 1

soak:
	go test -count=1 -timeout 1h -v -run '^TestKilled$$' ./cmd/git-twoengines -rounds 200 -seed $(SEED)
	go test -count=1 -timeout 1h -v -run '^TestLandingUnderKills$$' ./cmd/git-twoengines -trees 5 -seed $(SEED)

# conda-forge's git finds its templates and helpers only under an absolute prefix.
.tools/git/bin/git:
	micromamba create --quiet --yes --prefix "$(CURDIR)/.tools/git" --override-channels --channel conda-forge git

test-new-git: export PATH := $(CURDIR)/.tools/git/bin:$(PATH)
test-new-git: .tools/git/bin/git
	git --version
	go test -count=1 -timeout 30m ./...
	GIT_DEFAULT_HASH=sha256 GIT_DEFAULT_REF_FORMAT=reftable go test -count=1 -timeout 30m ./...

# Programs from conda-forge. Without micromamba, link your own as .tools/gh/bin/gh.
.tools/gh:
	micromamba create -q -y -p "$(CURDIR)/$@" --override-channels -c conda-forge gh=2.102.0

# The scripts with Git LFS and the hook managers skip without these.
hook-tools: .tools/hook-managers .tools/husky

.tools/hook-managers:
	micromamba create -q -y -p "$(CURDIR)/$@" --override-channels -c conda-forge git-lfs=3.7.1 lefthook=2.1.4 pre-commit=4.7.0

.tools/husky:
	npm install --prefix $@ --no-audit --no-fund husky@9.1.7

.tools/openssh:
	micromamba create -q -y -p "$(CURDIR)/$@" --override-channels -c conda-forge openssh

.tools/gitea:
	micromamba create -q -y -p "$(CURDIR)/$@" --override-channels -c conda-forge gitea=1.25.5

.tools/actionlint:
	micromamba create -q -y -p "$(CURDIR)/$@" --override-channels -c conda-forge actionlint shellcheck

# What the real projects in cmd/internal/e2e/stacks are built and tested with. This needs Debian, and root if any is missing.
STACK_PACKAGES := python3-pytest python3-venv python3-setuptools python3-wheel perl gcc maven default-jdk-headless junit4 \
	libsurefire-java libmaven-compiler-plugin-java libmaven-resources-plugin-java

.PHONY: stack-tools
stack-tools:
	packages="$(STACK_PACKAGES) $$(command -v cargo >/dev/null || echo cargo)"; \
	dpkg -s $$packages >/dev/null 2>&1 || \
		{ apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $$packages; }

e2e: stack-tools .tools/gh .tools/gitea .tools/actionlint
	npm ci --prefix .e2e --no-audit --no-fund
	go test -count=1 -timeout 30m -tags e2e ./cmd/internal/e2e/...

GITLEAKS := github.com/zricethezav/gitleaks/v8@v8.30.1

# Copies the rules that mask keys, with their licence.
gitleaks-rules:
	go mod download $(GITLEAKS)
	dir=$$(go list -m -f '{{.Dir}}' $(GITLEAKS)) && install -m 644 "$$dir/config/gitleaks.toml" "$$dir/LICENSE" verdict/mask/gitleaks

.tools/golangci-lint:
	GOBIN="$(CURDIR)/.tools" go install $(LINTER)

lint: .tools/golangci-lint
	go vet -tags e2e ./...
	.tools/golangci-lint run

# Both take PREFIX (default: ~/.local) and DESTDIR.
install: build
	@bash contrib/install .build/git-twoengines

uninstall:
	@bash contrib/install --uninstall

cross:
	@set -e; for platform in $(PLATFORMS); do \
		echo "vet $$platform"; \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} go vet ./...; \
	done

# git archive writes both formats, dated by the commit, so a commit's archives repeat byte for byte.
dist:
	@rm -rf .dist && mkdir .dist
	@set -e; version=$$(git describe --tags --match 'v[0-9]*' --always --dirty --abbrev=12); \
	for platform in $(PLATFORMS); do \
		name=git-twoengines-$$version-$$platform; \
		case $$platform in \
		windows-*) binary=git-twoengines.exe format=zip installer= ;; \
		*) binary=git-twoengines format=tar.gz installer=--add-file=contrib/install ;; \
		esac; \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} $(BUILD) -o .build/$$platform/$$binary ./cmd/git-twoengines; \
		git -c tar.umask=022 archive -o ".dist/$$name.$$format" --prefix="$$name/" --add-file=.build/$$platform/$$binary $$installer \
			HEAD LICENSE $(wildcard README.md) docs; \
	done
	cd .dist && sha256sum git-twoengines-* | tee SHA256SUMS
