package setup

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"example.com/git-twoengines/verdict/display"
)

// importPytest leaves the current folder off the path: init runs none of the project's code.
const importPytest = " -c 'import sys; del sys.path[0]; import pytest'"

func (p project) python() testCommands {
	tests := p.find("test_*.py", "test*/test_*.py", "test*/*/test_*.py", "*_test.py", "test*/*_test.py")
	if len(tests) == 0 && !p.has("pytest.ini", "conftest.py", "pyproject.toml", "setup.py", "tox.ini") {
		return testCommands{}
	}
	manifest := p.pyproject()
	switch {
	case p.has("uv.lock"):
		flags := ""
		extra, group := withPytest(manifest.Project.Extras), withPytest(manifest.Groups)
		if extra != "" {
			flags = " --extra " + extra
		} else if group != "" && group != "dev" {
			flags = " --group " + group
		}
		runner := p.pythonRunner(tests, strings.Contains(p.read("uv.lock"), `name = "pytest"`))
		return testCommands{"uv run" + flags + " python -m " + runner, "uv sync --locked" + flags}
	case p.has("poetry.lock"):
		runner := p.pythonRunner(tests, strings.Contains(p.read("poetry.lock"), `name = "pytest"`))
		return testCommands{"poetry run python -m " + runner, "poetry install"}
	}
	for _, python := range p.find(".venv/bin/python", "venv/bin/python", "env/bin/python", ".venv/Scripts/python.exe") {
		return p.virtualEnv(python, tests, manifest)
	}
	// With no environment of its own, the project uses the machine's, where it need not be installed.
	prefix := ""
	if p.has("src/*.py", "src/*/*.py") && !p.has("src/__init__.py") {
		prefix = "PYTHONPATH=src "
	}
	python := "python3"
	if p.missing(python) != "" && p.missing("python") == "" {
		python = "python"
	}
	if p.works(python + importPytest) {
		return testCommands{Test: prefix + python + " -m pytest"}
	}
	runner := p.pythonRunner(tests, p.missing("pytest") == "")
	if runner != "pytest" {
		return testCommands{Test: prefix + python + " -m " + runner}
	}
	// Unlike python -m pytest, the program does not look for modules in the current folder.
	if prefix == "" {
		prefix = "PYTHONPATH=. "
	}
	return testCommands{Test: prefix + "pytest"}
}

// virtualEnv tests with the user's environment, and has a private checkout make one in the same place.
func (p project) virtualEnv(python string, tests []string, manifest pyproject) testCommands {
	var packages []string
	for _, file := range p.find("requirements.txt", "requirements[-_]dev.txt", "requirements[-_]test*.txt",
		"dev[-_]requirements.txt", "test[-_]requirements.txt", "requirements/dev.txt", "requirements/test*.txt") {
		packages = append(packages, "-r "+display.ShellWord(file))
	}
	folder, _, _ := strings.Cut(python, "/")
	installed := func(name string) bool {
		return p.has(folder+"/lib/*/site-packages/"+name, folder+"/Lib/site-packages/"+name)
	}
	// Only a project that is installed here is known to be one that can be.
	if installed("*/direct_url.json") && p.has("pyproject.toml", "setup.py") {
		extra := withPytest(manifest.Project.Extras)
		if extra != "" {
			packages = append(packages, "-e '.["+extra+"]'")
		} else {
			packages = append(packages, "-e .")
		}
	} else {
		for _, requirement := range manifest.Project.Dependencies {
			packages = append(packages, display.ShellWord(requirement))
		}
	}
	hasPytest := installed("pytest")
	create := "python3 -m venv "
	if strings.Contains(p.read(folder+"/pyvenv.cfg"), "include-system-site-packages = true") {
		create += "--system-site-packages "
		hasPytest = hasPytest || p.works("python3"+importPytest)
	}
	runner := p.pythonRunner(tests, hasPytest)
	if runner == "pytest" {
		packages = append(packages, "pytest")
	}
	commands := testCommands{python + " -m " + runner, create + folder}
	if len(packages) > 0 {
		commands.Setup += " && " + python + " -m pip install -q " + strings.Join(packages, " ")
	}
	return commands
}

// pythonRunner returns the module to run. Without pytest that is unittest, unless it would miss tests.
func (p project) pythonRunner(tests []string, hasPytest bool) string {
	needsPytest := func(file string) bool {
		text := "\n" + p.read(file)
		return !strings.HasPrefix(path.Base(file), "test") || strings.Contains(text, "pytest") ||
			strings.Contains(text, "\ndef test") || !strings.Contains(text, "TestCase")
	}
	if hasPytest || len(tests) == 0 || slices.ContainsFunc(tests, needsPytest) {
		return "pytest"
	}
	folder, _, nested := strings.Cut(tests[0], "/")
	if !nested || p.has(folder+"/__init__.py") {
		return "unittest"
	}
	return "unittest discover -s " + display.ShellWord(folder)
}

type pyproject struct {
	Project struct {
		Dependencies []string
		Extras       map[string][]any `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"` // a member is a requirement or a table
}

func (p project) pyproject() (manifest pyproject) {
	_, _ = toml.Decode(p.read("pyproject.toml"), &manifest) // the project's own tools report a bad one
	return manifest
}

// withPytest names the first list of requirements that has pytest in it.
func withPytest(lists map[string][]any) string {
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if display.ShellWord(name) == name && slices.ContainsFunc(lists[name], func(member any) bool {
			requirement, _ := member.(string)
			return strings.HasPrefix(requirement, "pytest")
		}) {
			return name
		}
	}
	return ""
}
