package git

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/runner/disk"
	"example.com/git-twoengines/runner/proc"
)

// WorkTree is a work tree of another repository than the user's, such as a private checkout.
type WorkTree struct {
	site
	overrides []string
}

// WorkTreeAt returns the work tree whose top is dir. Its files are judged as strictly as the user's.
func (r *Repo) WorkTreeAt(dir string) WorkTree {
	return WorkTree{site: elsewhere(dir), overrides: r.fileSystemOverrides()}
}

// ForceCheckout makes the tracked files those of commit, whatever they hold now.
func (w WorkTree) ForceCheckout(ctx context.Context, commit string) error {
	_, err := w.run(ctx, call{args: []string{"checkout", "--quiet", "--force", "--detach", commit}, config: []string{noHooks}})
	return err
}

// Clean removes every file that is not tracked.
func (w WorkTree) Clean(ctx context.Context) error {
	_, err := w.ask(ctx, "clean", "-ffdxq")
	return err
}

// Inspect looks for anything by which the work tree differs from its HEAD.
func (w WorkTree) Inspect(ctx context.Context) (Inspection, error) {
	return inspect(ctx, w.dir, w.scan(ctx, w.overrides), w.overrides)
}

// HeadCommit asks which commit is checked out.
func (w WorkTree) HeadCommit(ctx context.Context) (string, error) {
	head, err := w.head(ctx)
	return head.Commit, err
}

// Submodule is an entry of .gitmodules, with the commit that the index holds for it.
type Submodule struct{ Name, Path, Commit string }

// Submodules lists the work tree's own submodules, not the nested ones.
func (w WorkTree) Submodules(ctx context.Context) ([]Submodule, error) {
	if disk.Missing(filepath.Join(w.dir, ".gitmodules")) {
		return nil, nil
	}
	out, err := w.ask(ctx, "config", "--file", ".gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`)
	if err != nil && proc.Status(err) != 1 {
		return nil, err
	}
	names := map[string]string{}
	for _, entry := range split(out, "\x00") {
		key, path, _ := strings.Cut(entry, "\n")
		names[path] = strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
	}
	out, err = w.ask(ctx, "ls-files", "-z", "--stage")
	var submodules []Submodule
	for _, entry := range split(out, "\x00") {
		info, path, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(info)
		if mode, _ := filemode.New(fields[0]); mode == filemode.Submodule && filepath.IsLocal(names[path]) {
			submodules = append(submodules, Submodule{Name: names[path], Path: path, Commit: fields[1]})
		}
	}
	return submodules, err
}

// FetchCommit durably copies a commit and its history from the work tree at dir. No ref changes.
func (r *Repo) FetchCommit(ctx context.Context, dir, commit string) error {
	config := append([]string{noHooks, "protocol.file.allow=always", "protocol.version=2", "fetch.writeCommitGraph=false"}, durable[:]...)
	_, err := r.run(ctx, call{args: append(bareFetch[:], "--", dir, commit), config: config})
	return err
}
