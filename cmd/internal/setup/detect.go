package setup

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
)

// testCommands is what init proposes for a project.
type testCommands struct {
	Test string
	// Setup installs the dependencies in a private checkout. It is empty where the tool fetches them itself.
	Setup string
}

// project is the top folder of a repository, on a machine with certain programs.
type project struct {
	root fs.FS
	// works reports whether a short shell command succeeds there.
	works func(command string) bool
}

func (p project) read(name string) string {
	data, _ := fs.ReadFile(p.root, name) // a missing file says nothing
	return strings.TrimPrefix(string(data), "\ufeff")
}

func (p project) find(patterns ...string) (names []string) {
	for _, pattern := range patterns {
		found, _ := fs.Glob(p.root, pattern)
		names = append(names, found...)
	}
	return names
}

func (p project) has(patterns ...string) bool { return len(p.find(patterns...)) > 0 }

// missing returns the program that the command starts with, if it is not installed.
func (p project) missing(command string) string {
	words := slices.DeleteFunc(strings.Fields(command), func(word string) bool { return strings.Contains(word, "=") })
	if p.works("command -v " + words[0]) {
		return ""
	}
	return words[0]
}

// detectTests returns the usual commands of the project, or none.
func (p project) detectTests() testCommands {
	for _, kind := range []func() testCommands{p.golang, p.rust, p.node, p.python, p.other} {
		commands := kind()
		if commands.Test != "" {
			return commands
		}
	}
	return testCommands{}
}

func (p project) golang() testCommands {
	if p.has("go.mod") {
		return testCommands{Test: "go test ./..."}
	}
	if p.has("go.work") {
		return testCommands{Test: "go test work"}
	}
	return testCommands{}
}

func (p project) rust() testCommands {
	// At the top of a workspace, plain cargo test may leave the members out.
	if strings.Contains("\n"+p.read("Cargo.toml"), "\n[workspace]") {
		return testCommands{Test: "cargo test --workspace"}
	}
	if p.has("Cargo.toml") {
		return testCommands{Test: "cargo test"}
	}
	return testCommands{}
}

func (p project) node() testCommands {
	var manifest struct {
		Scripts                                   struct{ Test string }
		Dependencies, DevDependencies, Workspaces json.RawMessage
	}
	err := json.Unmarshal([]byte(p.read("package.json")), &manifest)
	script := manifest.Scripts.Test
	if err != nil || script == "" || strings.Contains(script, "no test specified") {
		return testCommands{}
	}
	commands := testCommands{Test: "npm test"}
	switch {
	case p.has("pnpm-lock.yaml"):
		commands = testCommands{"pnpm test", "pnpm install --frozen-lockfile"}
	case p.has("yarn.lock") && p.has(".yarnrc.yml"):
		commands = testCommands{"yarn test", "yarn install --immutable"}
	case p.has("yarn.lock"):
		commands = testCommands{"yarn test", "yarn install --frozen-lockfile"}
	case p.has("bun.lock", "bun.lockb"):
		commands = testCommands{"bun run test", "bun install --frozen-lockfile"}
	case p.isCommitted("package-lock.json"), p.isCommitted("npm-shrinkwrap.json"):
		commands.Setup = "npm ci"
	case len(manifest.Dependencies)+len(manifest.DevDependencies)+len(manifest.Workspaces) > 0:
		commands.Setup = "npm install --no-package-lock"
	}
	if strings.Contains(script, "react-scripts test") { // it would wait for changes
		commands.Test = "CI=true " + commands.Test
	}
	return commands
}

// isCommitted reports whether a file is there and, since git does not ignore it, will be in a private checkout too.
func (p project) isCommitted(name string) bool {
	return p.has(name) && !p.works("git check-ignore -q "+name)
}

func (p project) other() testCommands {
	for _, kind := range []struct {
		found bool
		testCommands
	}{
		{p.has("gradlew"), testCommands{Test: "./gradlew test"}},
		{p.has("mvnw"), testCommands{Test: "./mvnw test"}},
		{p.has("pom.xml"), testCommands{Test: "mvn test"}},
		{p.has("build.gradle", "build.gradle.kts"), testCommands{Test: "gradle test"}},
		{p.has(".rspec"), testCommands{"bundle exec rspec", "bundle install"}},
		{p.has("mix.exs"), testCommands{"mix test", "mix deps.get"}},
		{p.has("phpunit.xml", "phpunit.xml.dist"), testCommands{"vendor/bin/phpunit", "composer install --no-interaction"}},
		{strings.Contains("\n"+p.read("Makefile"), "\ntest:"), testCommands{Test: "make test"}},
		{p.has("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"), testCommands{Test: "bazel test //..."}},
		{p.has("*.sln", "*.slnx", "*.csproj", "*.fsproj"), testCommands{Test: "dotnet test"}},
		{p.has("deno.json", "deno.jsonc"), testCommands{Test: "deno test"}},
		{p.has("t/*.t"), testCommands{Test: "prove -l"}},
	} {
		if kind.found {
			return kind.testCommands
		}
	}
	return testCommands{}
}
