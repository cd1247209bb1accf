package checkout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/disk"
)

// source is the user's repository, or the user's copy of a submodule.
type source struct {
	git.Snapshot
	root      string // its work tree, if it has one
	commonDir string
	gitDirs   []string // where it may keep objects, keys and submodules; each work tree has its own
}

// writeGitDir lays out a git directory as gitrepository-layout(5) describes it.
// Of an earlier one it keeps what makes a checkout cheap: the index, and those of the submodules.
func (s source) writeGitDir(workTree, gitDir, commit string) error {
	if err := removeAllBut(gitDir, "index", "modules"); err != nil {
		return err
	}
	for _, dir := range []string{workTree, filepath.Join(gitDir, "hooks"), filepath.Join(gitDir, "refs", "heads")} {
		if err := os.MkdirAll(dir, 0o777); err != nil { // the cache folder keeps others out
			return err
		}
	}
	files, err := s.gitFiles(gitDir, commit)
	if err != nil {
		return err
	}
	for name, text := range files {
		path := filepath.Join(gitDir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	link := filepath.Join(workTree, ".git")
	if err := removeTree(link); err != nil {
		return err
	}
	return os.WriteFile(link, []byte("gitdir: "+filepath.ToSlash(gitDir)+"\n"), 0o600)
}

func (s source) gitFiles(gitDir, commit string) (map[string]string, error) {
	config, err := encodeConfig(s.privateConfig(gitDir))
	if err != nil {
		return nil, err
	}
	files := map[string]string{"HEAD": commit + "\n", "config": config}
	var alternates, refs strings.Builder
	for _, dir := range s.folders("objects") {
		fmt.Fprintln(&alternates, filepath.ToSlash(dir))
	}
	// Builds ask for tags and branches, as in git describe.
	for _, ref := range s.Refs {
		if ref.Target == "" {
			fmt.Fprintln(&refs, ref.ID, ref.Name)
		} else {
			files[ref.Name] = "ref: " + ref.Target + "\n"
		}
	}
	files["objects/info/alternates"], files["packed-refs"] = alternates.String(), refs.String()
	for _, name := range []string{"shallow", "info/attributes", "info/exclude"} {
		data, err := os.ReadFile(filepath.Join(s.commonDir, name))
		if err == nil {
			files[name] = string(data)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return files, nil
}

// copyKeys copies the folders in which git-crypt and transcrypt keep what their
// filters need. With a link, locking the checkout would delete the user's key.
func (s source) copyKeys(gitDir string) (copies []string, _ error) {
	for _, name := range []string{"git-crypt", "crypt"} {
		found := s.folders(name)
		if len(found) == 0 {
			continue
		}
		target := filepath.Join(gitDir, name)
		copies = append(copies, target)
		if err := os.CopyFS(target, os.DirFS(found[0])); err != nil {
			return copies, err
		}
	}
	return copies, nil
}

// folders finds a folder in each of the git directories.
func (s source) folders(name string) []string {
	var found []string
	for _, gitDir := range s.gitDirs {
		dir := filepath.Join(gitDir, name)
		if disk.IsDir(dir) && !slices.Contains(found, dir) {
			found = append(found, dir)
		}
	}
	return found
}
