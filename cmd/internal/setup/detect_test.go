package setup

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestDetectTests(t *testing.T) {
	const (
		node     = `package.json={"scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}}`
		plain    = "tests/test_a.py=def test_a(): pass"
		classes  = "tests/test_a.py=class A(unittest.TestCase): pass"
		extra    = "pyproject.toml=[project]\ndependencies = ['six>=1']\n[project.optional-dependencies]\ndocs = ['sphinx']\ntest = ['pytest>=8']"
		venv     = ".venv/bin/python"
		makeVenv = "python3 -m venv .venv && .venv/bin/python -m pip install -q "
	)
	for _, tt := range []struct {
		files       []string
		works       string // the one command that does
		test, setup string
	}{
		{files: []string{"sum.py", "package.json"}},
		{files: []string{"go.mod"}, test: "go test ./..."},
		{files: []string{"Cargo.toml=[package]\r\n[workspace]\r\n"}, test: "cargo test --workspace"},
		{files: []string{"pom.xml", "mvnw"}, test: "./mvnw test"},
		{files: []string{"build.gradle.kts"}, test: "gradle test"},
		{files: []string{"package.json=\uFEFF" + `{"scripts": {"test": "node --test"}}`}, test: "npm test"},
		{files: []string{node, "package-lock.json"}, test: "npm test", setup: "npm ci"},
		{files: []string{node, "package-lock.json"}, works: "git check-ignore -q package-lock.json", test: "npm test", setup: "npm install --no-package-lock"},
		{files: []string{node, "pnpm-lock.yaml"}, test: "pnpm test", setup: "pnpm install --frozen-lockfile"},
		{files: []string{plain}, works: "python3" + importPytest, test: "python3 -m pytest"},
		{files: []string{plain}, test: "PYTHONPATH=. pytest"},
		{files: []string{classes}, works: "command -v pytest", test: "PYTHONPATH=. pytest"},
		{files: []string{classes, "src/shop/__init__.py"}, test: "PYTHONPATH=src python3 -m unittest discover -s tests"},
		{files: []string{classes, "tests/__init__.py"}, works: "command -v python", test: "python -m unittest"},
		{files: []string{plain, extra, `uv.lock=name = "pytest"`}, test: "uv run --extra test python -m pytest", setup: "uv sync --locked --extra test"},
		{files: []string{classes, venv}, test: venv + " -m unittest discover -s tests", setup: "python3 -m venv .venv"},
		{files: []string{plain, venv, "requirements.txt", extra}, test: venv + " -m pytest", setup: makeVenv + "-r requirements.txt 'six>=1' pytest"},
		{
			files: []string{plain, venv, extra, ".venv/lib/python3.12/site-packages/shop-1.dist-info/direct_url.json"},
			test:  venv + " -m pytest", setup: makeVenv + "-e '.[test]' pytest",
		},
	} {
		root := fstest.MapFS{}
		for _, file := range tt.files {
			name, text, _ := strings.Cut(file, "=")
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		got := project{root, func(command string) bool { return command == tt.works }}.detectTests()
		if got != (testCommands{tt.test, tt.setup}) {
			t.Errorf("with %q: got %q, want %q and %q", tt.files, got, tt.test, tt.setup)
		}
	}
}
