package ignored

import (
	"path"
	"regexp"
	"strings"
)

// stem is the name by which code imports a source file.
func (f File) stem() string { return strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path)) }

// importer tells the lines that import one file from those that only use its name, which may be as common as "config".
type importer struct {
	file      File
	statement *regexp.Regexp
	name      *regexp.Regexp // group 1 is the package or folder before it
}

func newImporter(file File) importer {
	const statement = `^\s*(?:(?:pub |export .*)?(?:import|from|use|mod|source)\b|\.\s|#\s*(?:include|import))` +
		`|[;&|]\s*(?:source|\.)\s|\b(?:require|include|import|__import__|dofile)\w*\s*[('"$_]|\bfrom\s+['"]`
	return importer{
		file: file, statement: regexp.MustCompile(statement),
		name: regexp.MustCompile(`(?:([$\w-]+)(?:[./\\]|::\{?)|^\s*from\s+\S*?(\w*)\s+import\b.*|^|[^\w-])\b` +
			regexp.QuoteMeta(file.stem()) + `(?:$|[^\w-])`),
	}
}

func (i importer) imports(line string) bool {
	if listed(builtByFolder, path.Ext(i.file.Path)) { // nothing imports it: code names its type
		return i.name.MatchString(line)
	}
	if !i.statement.MatchString(line) {
		return false
	}
	quote := strings.IndexAny(line, `'"`)
	if quote >= 0 && path.Ext(i.file.Path) != ".py" && !strings.Contains(line, "$") {
		line = line[quote:] // in import { config } from 'dotenv', the file is in the quotes
	}
	for _, match := range i.name.FindAllStringSubmatch(line, -1) {
		parent := match[1] + match[2]
		if parent == "" || parent[0] == '$' || listed("crate super self", parent) || parent == path.Base(path.Dir(i.file.Path)) {
			return true
		}
	}
	return false
}
