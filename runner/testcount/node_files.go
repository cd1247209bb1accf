package testcount

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// nodeFiles looks at the files that node --test reports as tests. The output is the same for
// a script of plain assertions and for an empty file, so only the source can tell them apart.
type nodeFiles struct {
	// checkout is nil if only the output is judged.
	checkout fs.FS
	// byBase lists the checkout's scripts by their last name, once one is needed.
	byBase map[string][]string
}

// isEmpty reports whether the name of a passing test is that of a file which tested nothing.
func (f *nodeFiles) isEmpty(reported []byte) bool {
	if !hasScriptExtension(reported) {
		return false
	}
	name := path.Clean(strings.ReplaceAll(string(reported), `\`, "/"))
	patterns := sourcePatterns()
	sources := f.sources(name)
	if len(sources) == 0 {
		return patterns.absolute.MatchString(name) || !strings.Contains(name, " ") && patterns.testPath.MatchString(name)
	}
	// A real test may be named after the file that it tests.
	isFile := patterns.absolute.MatchString(name) || patterns.testPath.MatchString(name) ||
		slices.ContainsFunc(sources, func(code []byte) bool { return len(code) == 0 || patterns.loadsRunner.Match(code) })
	return isFile && !slices.ContainsFunc(sources, isTestScript)
}

func hasScriptExtension(name []byte) bool {
	if !hasSuffix(name, "s") && !hasSuffix(name, "sx") {
		return false
	}
	return slices.Contains([]string{".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx"}, path.Ext(string(name)))
}

// sources returns the code, without comments, of each file that name may stand for.
// Node may have run in a subfolder, or in a container with the checkout in another place.
func (f *nodeFiles) sources(name string) (sources [][]byte) {
	var files []string
	for _, file := range f.scriptsNamed(path.Base(name)) {
		if strings.HasSuffix("/"+name, "/"+file) && (len(files) == 0 || len(file) > len(files[0])) {
			files = []string{file}
		}
	}
	if len(files) == 0 {
		inSubfolder := strings.TrimLeft(name, "./")
		files = slices.DeleteFunc(slices.Clone(f.scriptsNamed(path.Base(name))), func(file string) bool {
			return !strings.HasSuffix(file, "/"+inSubfolder)
		})
	}
	for _, file := range files {
		code, _ := fs.ReadFile(f.checkout, file) // one that cannot be read shows no test
		sources = append(sources, bytes.TrimSpace(sourcePatterns().comment.ReplaceAll(code, nil)))
	}
	return sources
}

func (f *nodeFiles) scriptsNamed(base string) []string {
	if f.byBase != nil || f.checkout == nil {
		return f.byBase[base]
	}
	f.byBase = map[string][]string{}
	_ = fs.WalkDir(f.checkout, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == ".git"):
			return fs.SkipDir
		case hasScriptExtension([]byte(file)):
			f.byBase[entry.Name()] = append(f.byBase[entry.Name()], file)
		}
		return nil
	})
	return f.byBase[base]
}

// isTestScript reports whether code checks something by being run. If it leaves that
// to node's runner, then none of its tests ran. If it exports, it is a helper.
func isTestScript(code []byte) bool {
	p := sourcePatterns()
	switch {
	case p.loadsRunner.Match(code), p.exports.Match(code):
		return false
	case p.loadsOtherRunner.Match(code):
		return true
	case p.callsTest.Match(code) && !p.definesTest.Match(code):
		return false
	}
	return p.checks.Match(code)
}

type nodePatterns struct {
	absolute, testPath, comment             *regexp.Regexp
	loadsRunner, loadsOtherRunner           *regexp.Regexp
	exports, callsTest, definesTest, checks *regexp.Regexp
}

var sourcePatterns = sync.OnceValue(func() nodePatterns {
	return nodePatterns{
		absolute:         regexp.MustCompile(`^(?:[A-Za-z]:)?/\S`),
		testPath:         regexp.MustCompile(`(?:^|[/._-])(?:tests?|specs?)[/._-]`),
		comment:          regexp.MustCompile(`(?m)^\s*(?://.*|/\*(?s:.*?)\*/)`),
		loadsRunner:      regexp.MustCompile(`['"]node:test['"]`),
		loadsOtherRunner: regexp.MustCompile(`['"](?:tape|tap|uvu|zora)['"]`),
		exports:          regexp.MustCompile(`(?m)^(?:export\s+[^{\s]|export\s*\{\s*\w|module\.exports\b|exports\.\w+\s*=)`),
		callsTest:        regexp.MustCompile(`(?m)^\s*(?:await\s+)?(?:test|it|describe|suite)\(`),
		definesTest:      regexp.MustCompile(`function\s+(?:test|it)\b|\b(?:test|it)\s*=\s*(?:async\b|function\b|\()`),
		checks: regexp.MustCompile(`\b(?:assert\w*|expect)(?:\.\w+)*\)?\(|\.should\b|\bthrow\s|process\.exit(?:Code|\([^0)])` +
			`|\b(?:ok|\w*[eE]qual|throws|rejects)\(`),
	}
})
