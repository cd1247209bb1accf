package git

import (
	"context"
	"crypto/sha256"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/runner/scratch"
)

// hashingFilters store a hash of the whole file, so they can hide no edit. Their files are too large to compare.
func hashingFilters() []string { return []string{"lfs", "annex"} }

// FilteredEdits lists the files that match the commit only once a clean filter
// has been over them: a checkout would write something else.
func (in Inspection) FilteredEdits(ctx context.Context, config Config) ([]string, error) {
	var edited []string
	for _, index := range in.indexes {
		if index.prefix == "" && !slices.ContainsFunc(config, mayHideEdits) { // a submodule has settings of its own
			continue
		}
		names, err := index.filteredEdits(ctx)
		if err != nil {
			return nil, err
		}
		edited = append(edited, names...)
	}
	return edited, nil
}

func mayHideEdits(setting Setting) bool {
	rest, isFilter := strings.CutPrefix(setting.Key, "filter.")
	return isFilter && !slices.Contains(hashingFilters(), strings.TrimSuffix(rest, path.Ext(rest)))
}

func (i index) filteredEdits(ctx context.Context) ([]string, error) {
	args := []string{"ls-files", "-z", "--full-name", ":/", ":(top,exclude,attr:!filter)"}
	for _, filter := range hashingFilters() {
		args = append(args, ":(top,exclude,attr:filter="+filter+")")
	}
	out, err := i.site.ask(ctx, args...)
	if err != nil || out == "" {
		return nil, err
	}
	dir, remove, err := scratch.Dir()
	if err != nil {
		return nil, err
	}
	defer remove()
	names := split(out, "\x00")
	var input strings.Builder
	for _, name := range names {
		input.WriteString(filepath.Join(i.root, name) + "\x00")
	}
	_, err = i.site.run(ctx, call{
		args:  []string{"checkout-index", "-z", "--stdin", "--prefix=" + dir + "/"},
		stdin: strings.NewReader(input.String()), mode: proc.Brief,
	})
	if err != nil {
		return nil, err
	}
	var edited []string
	for _, name := range names {
		if contentHash(filepath.Join(i.root, name)) != contentHash(filepath.Join(dir, name)) {
			edited = append(edited, path.Join(i.prefix, name))
		}
	}
	return edited, nil
}

// contentHash is empty for a link or a folder, which no filter sees.
func contentHash(name string) string {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	_, _ = io.Copy(hash, file) // a file that is cut short differs
	return string(hash.Sum(nil))
}
