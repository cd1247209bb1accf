package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/disk"
	"example.com/git-twoengines/runner/proc"
)

// history lets git work in a sandbox that hides the repository's git folder,
// whose config, logs and FETCH_HEAD can hold a token.
type history struct {
	paths []string // that the sandbox must show
	env   []string // that git needs
}

// viewHistory makes a git folder that holds only the checkout's HEAD, and
// borrows its objects and index. It needs the real one to lie outside the checkout.
func viewHistory(ctx context.Context, c call, checkout string) (history, error) {
	if !disk.IsFile(filepath.Join(checkout, ".git")) {
		return history{}, nil
	}
	var out strings.Builder
	stderr, err := run(ctx, proc.Cmd{
		Name: "git", Dir: checkout, Stdout: &out, Timeout: probeTimeout, Mode: proc.Brief,
		Args: []string{
			"rev-parse", "--show-object-format", "--path-format=absolute",
			"--git-path", "objects", "--git-path", "index", "--git-path", "shallow", "--verify", "--quiet", "HEAD",
		},
	}, maxAnswer)
	if proc.Status(err) == 1 {
		return history{}, nil // there is no commit yet
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	if err != nil || len(lines) != 5 {
		return history{}, failure("git rev-parse", errors.Join(errors.New("found no repository"), err), stderr)
	}
	format, objects, index, shallowFile, head := lines[0], realPath(lines[1]), realPath(lines[2]), lines[3], lines[4]
	files := map[string]string{
		"HEAD": head + "\n", "refs/.keep": "", "objects/info/alternates": objects + "\n",
		"config": "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = " + format + "\n" +
			"[diff]\nignoreSubmodules = all\n", // their git folders are hidden too
	}
	if shallow, err := os.ReadFile(shallowFile); err == nil {
		files["shallow"] = string(shallow)
	}
	for name, content := range files {
		if _, err := c.write("git/"+name, []byte(content)); err != nil {
			return history{}, err
		}
	}
	gitDir := realPath(filepath.Join(c.dir, "git"))
	shared, _ := filepath.Glob(filepath.Join(filepath.Dir(index), "sharedindex.*")) // of core.splitIndex
	return history{
		paths: slices.Concat([]string{gitDir, index}, shared, withAlternates(nil, objects)),
		env:   []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + checkout, "GIT_INDEX_FILE=" + index},
	}, nil
}

// withAlternates adds to found a folder of objects, and those that it borrows from.
func withAlternates(found []string, objects string) []string {
	if slices.Contains(found, objects) || !disk.IsDir(objects) {
		return found
	}
	found = append(found, objects)
	list, _ := os.ReadFile(filepath.Join(objects, "info", "alternates")) // most have none
	for line := range strings.Lines(string(list)) {
		dir := strings.TrimRight(line, "\r\n")
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(objects, dir)
		}
		found = withAlternates(found, realPath(dir))
	}
	return found
}
