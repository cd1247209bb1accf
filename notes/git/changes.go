package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/runner/proc"
)

// Content is what a path holds: a file, a link or a submodule's commit. The zero Content is nothing.
type Content struct {
	Mode filemode.FileMode
	ID   string
}

// IsFile reports whether it is an ordinary file, executable or not.
func (v Content) IsFile() bool { return v.Mode.IsRegular() || v.Mode == filemode.Executable }

// Change is what happened to one file. OldPath is Path unless it was renamed.
type Change struct {
	OldPath, Path string
	Old, New      Content
	Commit        string // set by CommitChanges only
}

// Changes compares two commits or trees, within pathspecs if there are any. An empty from is the empty tree.
func (r *Repo) Changes(ctx context.Context, from, to string, pathspecs ...string) ([]Change, error) {
	c := r.diffTree(from, to, "-z", "--raw", "-M")
	c.args = append(c.args, pathspecs...)
	out, err := r.run(ctx, c)
	if err != nil {
		return nil, err
	}
	return parseChanges(out)
}

// CommitChanges lists what each commit changes, with a rename as a deletion and
// an addition. A merge changes only the files that differ from all its parents.
func (r *Repo) CommitChanges(ctx context.Context, commits []string) ([]Change, error) {
	out, err := r.run(ctx, call{
		args:  []string{"diff-tree", "--stdin", "--root", "-r", "-c", "-z", "--raw", "--no-renames", "--ignore-submodules=none"},
		stdin: strings.NewReader(strings.Join(commits, "\n") + "\n"), mode: proc.Brief,
	})
	if err != nil {
		return nil, err
	}
	return parseChanges(out)
}

// parseChanges reads git's raw format: a colon for each parent, the modes, the ids, a status, then the paths.
func parseChanges(out string) ([]Change, error) {
	var changes []Change
	commit := ""
	for items := split(out, "\x00"); len(items) > 0; {
		head := items[0]
		items = items[1:]
		fields := strings.Fields(strings.TrimLeft(head, ":"))
		parents := strings.Count(head, ":")
		if parents == 0 {
			commit = head
			continue
		}
		paths := 1
		if parents == 1 && strings.Contains(head, " R") {
			paths = 2
		}
		if len(fields) != 2*parents+3 || len(items) < paths {
			return nil, fmt.Errorf("unexpected entry in git's list of changes: %.200q", head)
		}
		changes = append(changes, Change{
			OldPath: items[0], Path: items[paths-1], Commit: commit,
			Old: parseContent(fields[0], fields[parents+1]), New: parseContent(fields[parents], fields[2*parents+1]),
		})
		items = items[paths:]
	}
	return changes, nil
}

func parseContent(mode, id string) Content {
	if strings.Trim(id, "0") == "" {
		return Content{}
	}
	parsed, _ := filemode.New(mode) // git prints six octal digits
	return Content{parsed, id}
}
