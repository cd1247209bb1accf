package git

import (
	"context"
	"iter"
	"path"
	"path/filepath"
	"strings"

	"example.com/git-twoengines/runner/disk"
	"example.com/git-twoengines/runner/proc"
)

// Gitlink is a commit of another repository that a tree names.
type Gitlink struct {
	Path      string
	Name      string // in .gitmodules
	Nested    bool   // inside a submodule
	Populated bool   // its files are there
	HasURL    bool   // .gitmodules tells a clone where to get it
	Optional  bool   // .gitmodules says update = none, so a recursive clone leaves it out
}

// Gitlinks lists the gitlinks of the work tree and of its populated submodules.
func (in Inspection) Gitlinks(ctx context.Context) ([]Gitlink, error) {
	var links []Gitlink
	for _, index := range in.indexes {
		var modules map[string]Gitlink
		for entry := range index.listing.entries() {
			if !entry.submodule {
				continue
			}
			if modules == nil {
				var err error
				if modules, err = index.readModules(ctx); err != nil {
					return nil, err
				}
			}
			link := modules[entry.name]
			link.Path, link.Nested = path.Join(index.prefix, entry.name), index.prefix != ""
			link.Populated = !disk.Missing(filepath.Join(index.root, entry.name, ".git"))
			links = append(links, link)
		}
	}
	return links, nil
}

// readModules returns what .gitmodules says, by path.
func (i index) readModules(ctx context.Context) (map[string]Gitlink, error) {
	modules := map[string]Gitlink{}
	file := filepath.Join(i.root, ".gitmodules")
	if disk.Missing(file) {
		return modules, nil
	}
	out, err := i.site.ask(ctx, "config", "--file", file, "-z", "--list")
	settings := map[string]string{}
	for _, setting := range split(out, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		settings[key] = value
	}
	for key, value := range settings {
		if section, ok := strings.CutSuffix(key, ".path"); ok {
			url, update := settings[section+".url"], settings[section+".update"]
			modules[path.Clean(value)] = Gitlink{Name: strings.TrimPrefix(section, "submodule."), HasURL: url != "", Optional: update == "none"}
		}
	}
	return modules, err
}

// Tracked yields the files of the work tree, without those of its submodules.
func (in Inspection) Tracked() iter.Seq[string] {
	return func(yield func(string) bool) {
		for entry := range in.indexes[0].listing.entries() {
			if !yield(entry.name) {
				return
			}
		}
	}
}

// CodeMentions reports whether a file of the commit has one of the words, prose and git's own files aside.
func (r *Repo) CodeMentions(ctx context.Context, commit string, words ...string) (bool, error) {
	_, err := r.grepCode(ctx, commit, []string{"--quiet"}, words)
	if proc.Status(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// CodeLines gives the lines of those files that have the word.
func (r *Repo) CodeLines(ctx context.Context, commit, word string) ([]string, error) {
	out, err := r.grepCode(ctx, commit, []string{"-h", "--no-color", "--no-line-number", "--no-column"}, []string{word})
	if proc.Status(err) == 1 {
		return nil, nil
	}
	return split(out, "\n"), err
}

func (r *Repo) grepCode(ctx context.Context, commit string, options, words []string) (string, error) {
	args := append([]string{"grep", "-I", "--fixed-strings", "--word-regexp", "--no-recurse-submodules"}, options...)
	for _, word := range words {
		args = append(args, "-e", word)
	}
	args = append(args, commit, "--", ":/")
	for _, pattern := range []string{"*.md", "*.rst", "README*", ".gitmodules", ".gitignore", ".gitattributes"} {
		args = append(args, ":(top,exclude,glob)**/"+pattern)
	}
	return r.ask(ctx, args...)
}
