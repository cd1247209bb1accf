package testcount

import (
	"encoding/json"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// mixesRuns reports whether a script that the command names starts a program with '&' or cuts
// its output down. One run's failure may then look like something that another's test printed.
// The command itself needs no such care, since the exit statuses of its parts are known.
func mixesRuns(command string, checkout fs.FS) bool {
	mixing := regexp.MustCompile(`[^&|<>]&(?:\s|$)|\|\s*(?:e?grep|tail|head|sed|awk)\b`)
	return slices.ContainsFunc(scriptsOf(command, checkout), mixing.MatchString)
}

// scriptsOf returns the shell code that the words of a command may stand for, and so on for that code.
func scriptsOf(command string, checkout fs.FS) []string {
	word := regexp.MustCompile(`[\w./:@-]+`)
	launchers := []struct {
		use     *regexp.Regexp
		scripts map[string][]string
	}{
		{regexp.MustCompile(`\b(?:npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp])\b`), packageScripts(checkout)},
		{regexp.MustCompile(`(?i)\bg?make\b`), makeRecipes(checkout)},
	}
	texts := []string{command, regexp.MustCompile(`(?s)sh -\w*c .*`).FindString(command)}
	for i := 0; i < len(texts); i++ {
		for _, name := range word.FindAllString(texts[i], -1) {
			found := []string{shellScript(checkout, name)}
			for _, launcher := range launchers {
				if len(launcher.scripts[name]) > 0 && launcher.use.MatchString(texts[i]) {
					found = append(found, launcher.scripts[name]...)
				}
			}
			for _, text := range found {
				if !slices.Contains(texts[1:], text) {
					texts = append(texts, text)
				}
			}
		}
	}
	return texts[1:]
}

// makeRecipes lists the recipes in the Makefile by target. Each starts by making its prerequisites.
func makeRecipes(checkout fs.FS) map[string][]string {
	recipes := map[string][]string{}
	makefile, _ := fs.ReadFile(checkout, "Makefile") // most projects have none
	rule := regexp.MustCompile(`(?m)^([\w./ -]+):([^=\n#]*).*((?:\n\t.*)*)`)
	for _, match := range rule.FindAllStringSubmatch(string(makefile), -1) {
		for target := range strings.FieldsSeq(match[1]) {
			recipes[target] = append(recipes[target], "make "+match[2], match[3])
		}
	}
	return recipes
}

// packageScripts lists the scripts in the package.json files, by name.
func packageScripts(checkout fs.FS) map[string][]string {
	scripts := map[string][]string{}
	files, _ := doublestar.Glob(checkout, "{,*/,*/*/}package.json", doublestar.WithNoFollow())
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.Contains(file, "node_modules/") }) {
		var manifest struct{ Scripts map[string]string }
		data, _ := fs.ReadFile(checkout, file) // Node's own tools report a bad one
		_ = json.Unmarshal(data, &manifest)
		for name, script := range manifest.Scripts {
			scripts[name] = append(scripts[name], script)
		}
	}
	return scripts
}

// shellScript returns the shell code that a word of a command stands for, or "".
func shellScript(checkout fs.FS, word string) string {
	const maxScript = 1 << 20
	file := path.Clean(word)
	info, err := fs.Stat(checkout, file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxScript {
		return ""
	}
	data, _ := fs.ReadFile(checkout, file) // one that cannot be read did not run
	firstLine, _, _ := strings.Cut(string(data), "\n")
	if path.Ext(file) == ".sh" || strings.HasPrefix(firstLine, "#!") && strings.Contains(firstLine, "sh") {
		return string(data)
	}
	return ""
}
