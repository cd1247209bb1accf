// Package ignored tells the files that a change forgot to bring, because git
// ignores them, from those that every work tree has: installed packages, build
// output and personal settings. A wrong guess costs little. The tests then run
// without the file, and pass if they do not need it.
package ignored

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
)

// maxFiles is the most that an ignored folder holds if a person wrote it.
const maxFiles = 1000

// Tree is a work tree. Its paths are as git gives them.
type Tree struct {
	Files   fs.FS
	Ignored []string // what an ignore pattern matches; a folder ends with a slash
	Tracked iter.Seq[string]
	// BaseLines gives the lines of code that had a word before the change.
	BaseLines func(word string) []string

	sourceFolders map[string]bool // filled in on first use
}

// File is an ignored file.
type File struct {
	Path  string
	entry string // the element of Tree.Ignored that hides it
	// settings means source code with a name such as config.py. It is personal unless the change starts to import it.
	settings bool
}

func (f File) inIgnoredFolder() bool { return f.Path != f.entry }

// Candidates lists the ignored files whose names and places suggest no tool.
func (t *Tree) Candidates() []File {
	var files []File
	toolFolders := map[string]bool{".": false}
	for _, entry := range t.Ignored {
		name, isFolder := strings.CutSuffix(entry, "/")
		switch {
		case t.inToolFolder(path.Dir(name), toolFolders):
		case isFolder:
			files = append(files, t.filesIn(name)...)
		case !isPersonal(path.Base(name)):
			files = append(files, File{Path: name, entry: entry})
		case isSource(name) && path.Base(name)[0] != '.':
			files = append(files, File{Path: name, entry: entry, settings: true})
		}
	}
	return files
}

// inToolFolder looks above an entry, since a tool's folder may ignore its own contents one by one.
func (t *Tree) inToolFolder(dir string, known map[string]bool) bool {
	_, ok := known[dir]
	if !ok {
		known[dir] = t.inToolFolder(path.Dir(dir), known) || t.isToolFolder(dir)
	}
	return known[dir]
}

func (t *Tree) filesIn(folder string) []File {
	var files []File
	_ = fs.WalkDir(t.Files, folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() && t.isToolFolder(name):
			return fs.SkipDir // the tests cannot read it either
		case len(files) == maxFiles:
			files = nil
			return fs.SkipAll
		case entry.Type().IsRegular() && !isPersonal(path.Base(folder)+name[len(folder):]):
			files = append(files, File{Path: name, entry: folder + "/"})
		}
		return nil
	})
	return files
}

// Forgotten picks the candidates that the change seems to use and that no tool made.
func (t *Tree) Forgotten(candidates []File, change *Change) []string {
	tracked := map[string][]string{} // extensions by path without them
	kinds := map[string]bool{}       // a folder joined with an extension that it has
	for name := range t.Tracked {
		dir, base := path.Split(name)
		stem, extensions, _ := strings.Cut(base, ".")
		tracked[dir+stem] = append(tracked[dir+stem], extensions)
		kinds[dir+path.Ext(base)] = true
	}
	var forgotten []string
	for _, file := range candidates {
		used := change.names(file) || foundByPlace(file, kinds) && change.extensions[path.Ext(file.Path)]
		if file.settings {
			used = change.imported[file.Path]
		}
		if used && !hasOrigin(file, tracked) && !t.looksGenerated(file.Path) && !t.isSettled(file) {
			forgotten = append(forgotten, file.Path)
		}
	}
	return forgotten
}

// isSettled reports whether the project already relied on each person having these settings.
func (t *Tree) isSettled(file File) bool {
	return file.settings && slices.ContainsFunc(t.BaseLines(file.stem()), newImporter(file).imports)
}

// foundByPlace reports whether a source file lies among its kind, where a build takes it without naming it.
func foundByPlace(file File, kinds map[string]bool) bool {
	parent, _ := path.Split(strings.TrimSuffix(file.entry, "/"))
	if !isSource(file.Path) || !kinds[parent+path.Ext(file.Path)] {
		return false
	}
	if parent != "" {
		return true
	}
	// At the top it is more likely a scratch file or folder.
	return !file.inIgnoredFolder() && (listed(builtByFolder, path.Ext(file.Path)) || file.Path == "conftest.py")
}

// hasOrigin reports whether a tracked file is what the ignored one was made or
// copied from: a.ts or a.js.in for a.js, and src/a.ts for lib/a.js.
func hasOrigin(file File, tracked map[string][]string) bool {
	dir, base := path.Split(file.Path)
	stem, extensions, _ := strings.Cut(base, ".")
	isOrigin := func(other string) bool {
		return strings.HasPrefix(other, extensions+".") || listed(compiled, other[strings.LastIndex(other, ".")+1:])
	}
	if slices.ContainsFunc(tracked[dir+stem], isOrigin) {
		return true
	}
	if !file.inIgnoredFolder() {
		return hasTemplate(dir, stem, tracked)
	}
	parent, _ := path.Split(strings.TrimSuffix(file.entry, "/"))
	inside := strings.TrimPrefix(dir, file.entry) + stem
	return len(tracked[parent+"src/"+inside]) > 0 || slices.ContainsFunc(tracked[parent+inside], func(other string) bool {
		return other != extensions && isOrigin(other)
	})
}

// hasTemplate looks for a tracked file such as config.example.py or sample_config.py.
func hasTemplate(dir, stem string, tracked map[string][]string) bool {
	for word := range strings.FieldsSeq(templateWords) {
		isTemplate := func(extensions string) bool { return strings.HasPrefix(extensions, word+".") }
		if slices.ContainsFunc(tracked[dir+stem], isTemplate) {
			return true
		}
		for _, name := range []string{stem + "_" + word, stem + "-" + word, word + "_" + stem, word + "-" + stem} {
			if len(tracked[dir+name]) > 0 {
				return true
			}
		}
	}
	return false
}
