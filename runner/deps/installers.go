package deps

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// installer is a package manager that copies packages into the project, and can
// bring an earlier copy up to date. The others, such as go, Maven, uv, pnpm and
// bun, keep one store for all projects and need no help.
type installer struct {
	// command is a pattern for its use in a setup command.
	command string
	// program runs the packages. Compiled ones fit only one version of it.
	program string
	// inputs are patterns for the ends of the paths that decide what it installs.
	inputs []string
	// fills tells the folders that it installs into.
	fills func(folder string) bool
}

func installersIn(setup string) []installer {
	// With a condition, the command might take the folder for a sign that there is nothing to do.
	if regexp.MustCompile(`\|\||\b(?:if|test)\s+[-!\[]|\[ `).MatchString(setup) {
		return nil
	}
	return slices.DeleteFunc([]installer{
		{
			command: npmCI, program: "node", fills: isNodeModules,
			inputs: []string{
				"package.json", "package-lock.json", "npm-shrinkwrap.json", "*.patch", "*.prisma",
				".npmrc", ".nvmrc", ".node-version", ".tool-versions",
			},
		},
		{
			command: `\bpython[\d.]* -m venv\b.*\bpip3? install\b`, program: "python3", fills: isVirtualEnv,
			inputs: []string{
				"*requirements*", "requirements/*", "*constraints*.txt", "pylock*.toml",
				"pyproject.toml", "setup.py", "setup.cfg", ".python-version", ".tool-versions",
			},
		},
	}, func(i installer) bool { return !regexp.MustCompile(i.command).MatchString(setup) })
}

const npmCI = `\bnpm ci\b`

// again returns the setup command for folders that are already filled. npm ci
// would empty them first. What replaces it still runs the project's own install scripts.
func again(setup string) string {
	return regexp.MustCompile(npmCI).ReplaceAllString(setup, "npm install --no-save --no-audit --no-fund --prefer-offline")
}

// endsWith matches a pattern against as many of the path's last elements as it has.
func endsWith(file, pattern string) bool {
	elements := strings.Split(file, "/")
	end := elements[max(0, len(elements)-1-strings.Count(pattern, "/")):]
	matched, _ := path.Match(pattern, strings.Join(end, "/"))
	return matched
}

func isNodeModules(folder string) bool { return filepath.Base(folder) == "node_modules" }

func isVirtualEnv(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, "pyvenv.cfg"))
	return err == nil
}
