package setup

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
)

// detectTests returns the usual test command of the project in root, or "".
func detectTests(root fs.FS) string {
	read := func(name string) string {
		data, _ := fs.ReadFile(root, name) // a missing file says nothing
		return strings.TrimPrefix(string(data), "\ufeff")
	}
	has := func(patterns ...string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { found, _ := fs.Glob(root, pattern); return len(found) > 0 })
	}
	var node struct{ Scripts struct{ Test string } }
	hasScript := json.Unmarshal([]byte(read("package.json")), &node) == nil &&
		node.Scripts.Test != "" && !strings.Contains(node.Scripts.Test, "no test specified")
	python := has("pytest.ini", "conftest.py", "pyproject.toml", "setup.py", "tox.ini", "test_*.py", "test*/test_*.py")
	for _, kind := range []struct {
		found   bool
		command string
	}{
		{has("go.mod"), "go test ./..."},
		{has("Cargo.toml"), "cargo test"},
		{hasScript && has("pnpm-lock.yaml"), "pnpm test"},
		{hasScript && has("yarn.lock"), "yarn test"},
		{hasScript && has("bun.lock", "bun.lockb"), "bun run test"},
		{hasScript, "npm test"},
		{python && has("uv.lock"), "uv run pytest"},
		{python && has("poetry.lock"), "poetry run pytest"},
		{python, "pytest"},
		{has("gradlew"), "./gradlew test"},
		{has("pom.xml"), "mvn test"},
		{has(".rspec"), "bundle exec rspec"},
		{has("mix.exs"), "mix test"},
		{has("phpunit.xml", "phpunit.xml.dist"), "vendor/bin/phpunit"},
		{strings.Contains("\n"+read("Makefile"), "\ntest:"), "make test"},
	} {
		if kind.found {
			return kind.command
		}
	}
	return ""
}
