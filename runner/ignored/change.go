package ignored

import (
	"bytes"
	"path"
	"strings"
	"unicode"

	"example.com/git-twoengines/runner/lines"
)

// maxImport is the longest line that is read as an import. Minified code may have a word on it thousands of times.
const maxImport = 1000

// Change learns which candidates a range names. Write its diff to it.
type Change struct {
	paths      map[string]bool
	extensions map[string]bool
	wanted     map[string][]string // names to look for, by their first word
	found      map[string]bool
	importers  map[string][]importer // of settings, by the first word of their names
	imported   map[string]bool       // by path
	splitter   lines.Splitter
}

// NewChange starts on a range that changes the given paths.
func NewChange(changed []string, candidates []File) *Change {
	c := &Change{
		paths: map[string]bool{}, extensions: map[string]bool{},
		wanted: map[string][]string{}, found: map[string]bool{},
		importers: map[string][]importer{}, imported: map[string]bool{},
	}
	for _, name := range changed {
		c.paths[name] = true
		c.extensions[path.Ext(name)] = true
	}
	for _, file := range candidates {
		if file.settings {
			first := strings.FieldsFunc(file.stem(), endsWord)[0] // a word made it settings
			c.importers[first] = append(c.importers[first], newImporter(file))
			continue
		}
		for _, name := range namesOf(file) {
			words := strings.FieldsFunc(name, endsWord)
			_, known := c.found[name]
			if !known && len(words) > 0 {
				c.found[name] = false
				c.wanted[words[0]] = append(c.wanted[words[0]], name)
			}
		}
	}
	return c
}

// namesOf lists what code calls a file. An import leaves out the extension, or names only the folder.
func namesOf(file File) []string {
	base := path.Base(file.Path)
	if !isSource(base) {
		return []string{base}
	}
	names := []string{file.stem()}
	if file.inIgnoredFolder() {
		names = append(names, path.Base(path.Dir(file.Path)))
	}
	return names
}

func endsWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Write takes the next piece of the diff. It never fails.
func (c *Change) Write(chunk []byte) (int, error) {
	c.splitter.Split(chunk, c.read)
	return len(chunk), nil
}

func (c *Change) read(line []byte) {
	if !bytes.HasPrefix(line, []byte("+")) || bytes.HasPrefix(line, []byte("+++ ")) {
		return
	}
	for word := range bytes.FieldsFuncSeq(line, endsWord) {
		for _, name := range c.wanted[string(word)] {
			c.found[name] = c.found[name] || bytes.Contains(line, []byte(name))
		}
		for _, i := range c.importers[string(word)] {
			c.imported[i.file.Path] = c.imported[i.file.Path] || len(line) < maxImport && i.imports(string(line[1:]))
		}
	}
}

// names reports whether an added line names the file, or the range took it out of git.
func (c *Change) names(file File) bool {
	for _, name := range namesOf(file) {
		if c.found[name] {
			return true
		}
	}
	return c.paths[file.Path]
}
