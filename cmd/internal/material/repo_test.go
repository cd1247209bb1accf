package material

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/verdict/policy"
)

var seeds = flag.Int("seeds", 40, "how many random rewrites to try")

const regular, executable, link, submodule = "100644", "100755", "120000", "160000"

// entry is a file's mode and content, or a submodule's commit.
type entry struct{ mode, data string }

func plain(data string) entry { return entry{regular, data} }

type tree map[string]entry

func (t tree) paths() []string { return slices.Collect(maps.Keys(t)) }

// take makes path what it is in other.
func (t tree) take(path string, other tree) {
	delete(t, path)
	if file, ok := other[path]; ok {
		t[path] = file
	}
}

// repo is a real repository and a Reader on it.
type repo struct {
	t      *testing.T
	dir    string
	reader *Reader
}

func newRepo(t *testing.T, rules policy.Review) repo {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := repo{t: t, dir: t.TempDir()}
	r.git("", "init", "-q")
	opened, err := git.Open(t.Context(), r.dir, git.Options{})
	r.check(err)
	t.Cleanup(opened.Close)
	r.reader, err = Open(t.Context(), opened, rules)
	r.check(err)
	t.Cleanup(r.reader.Close)
	return r
}

func (r repo) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r repo) git(stdin string, args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(r.t.Context(), "git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.dir, strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 { // merge-tree tells of a conflict by its status alone
		r.t.Fatalf("git %s: %s\n%s", args, &stderr, stdin)
	}
	return strings.TrimSpace(string(out))
}

func (r repo) commit(message string, files tree, parents ...string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "commit refs/heads/scratch\nmark :1\ncommitter A <a@example.com> 0 +0000\ndata %d\n%s\n", len(message), message)
	for i, parent := range parents {
		fmt.Fprintln(&b, []string{"from", "merge"}[i], parent)
	}
	b.WriteString("deleteall\n")
	for path, file := range files {
		if file.mode == submodule {
			fmt.Fprintf(&b, "M %s %s %s\n", file.mode, file.data, path)
		} else {
			fmt.Fprintf(&b, "M %s inline %s\ndata %d\n%s\n", file.mode, path, len(file.data), file.data)
		}
	}
	return r.git(b.String()+"\nget-mark :1\nreset refs/heads/scratch\n", "fast-import", "--quiet")
}

// sub makes the git directory of a submodule.
func (r repo) sub(path string) repo {
	inner := repo{t: r.t, dir: filepath.Join(r.dir, path)}
	r.git("", "init", "-q", "--bare", inner.dir)
	return inner
}

// lfs returns the pointer to content, and puts the content in the LFS store if it is to be there.
func (r repo) lfs(content string, there bool) entry {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	if there {
		dir := filepath.Join(r.dir, ".git/lfs/objects", digest[:2], digest[2:4])
		r.check(os.MkdirAll(dir, 0o700))
		r.check(os.WriteFile(filepath.Join(dir, digest), []byte(content), 0o600))
	}
	return plain(fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", digest, len(content)))
}

func (r repo) read(id string) tree {
	files := tree{}
	for item := range strings.SplitSeq(strings.TrimSuffix(r.git("", "ls-tree", "-r", "-z", id), "\x00"), "\x00") {
		info, path, _ := strings.Cut(item, "\t")
		fields := strings.Fields(info)
		file := entry{fields[0], fields[2]}
		if file.mode != submodule {
			blobs, err := r.reader.repo.Read(file.data)
			r.check(err)
			file.data = string(blobs[0].Data)
		}
		files[path] = file
	}
	return files
}

// merge is what a rebase of theirs onto ours gives.
func (r repo) merge(ours, theirs string) (merged tree, conflicted []string) {
	out := r.git("", "-c", "merge.directoryRenames=false", "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
	items := strings.Split(strings.TrimRight(out, "\x00"), "\x00")
	return r.read(items[0]), items[1:]
}

// unapply takes a diff back out of a commit.
func (r repo) unapply(commit, diff string) tree {
	r.git("", "read-tree", commit)
	r.git(diff, "apply", "--cached", "--reverse", "--allow-empty", "--whitespace=nowarn")
	return r.read(r.git("", "write-tree"))
}

func (r repo) whole(base, commit string) Material {
	r.t.Helper()
	m, err := r.reader.Range(r.t.Context(), base, commit)
	r.check(err)
	return m
}

func (r repo) delta(base, commit string, works ...Accepted) Material {
	r.t.Helper()
	m, err := r.reader.Delta(r.t.Context(), base, commit, works)
	r.check(err)
	return m
}

func text(p patch.Patch) string {
	var b strings.Builder
	for _, file := range p.Files {
		b.WriteString(file.Header)
		for _, hunk := range file.Hunks {
			b.WriteString(hunk.Text)
		}
	}
	return b.String()
}
