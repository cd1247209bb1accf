package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"example.com/git-twoengines/runner/scratch"
	"example.com/git-twoengines/verdict/hint"
)

// File is a path to write in a new commit.
type File struct {
	Path string
	Data []byte
	Blob string // in place of Data, a blob that the repository has

	Gitlink string // in place of Data, a commit that the tree names but does not keep
	Delete  bool
}

// PrecedingCommit is, as a Gitlink in CommitRequest.Then, the commit that is made just before.
const PrecedingCommit = ":1"

// CommitRequest is a commit that differs from its parent by Files.
type CommitRequest struct {
	Ref       string
	Parent    string // empty for a first commit
	Committer string // "Name <email>"
	Message   string
	Files     []File
	Durable   bool // for BuildCommit; CommitFiles always is

	// Then is a commit on another ref that CommitFiles writes in the same process. Either ref may move without the other.
	Then *CommitRequest
}

// CommitFiles writes the commit durably and moves Ref to it. It fails, leaving
// Ref alone, unless the new commit contains where Ref points by then.
func (r *Repo) CommitFiles(ctx context.Context, req CommitRequest) error {
	stream := req.stream(1)
	if req.Then != nil {
		_, _ = req.Then.stream(2).WriteTo(stream) // a buffer takes everything
	}
	stream.WriteString("done\n")
	_, err := r.fastImport(ctx, stream, append(req.durably(), noHooks))
	return err
}

// BuildCommit writes the commit and returns its id, but leaves Ref alone.
func (r *Repo) BuildCommit(ctx context.Context, req CommitRequest) (string, error) {
	stream := req.stream(1)
	fmt.Fprintf(stream, "\nget-mark :1\nreset %s\ndone\n", req.Ref)
	var config []string
	if req.Durable {
		config = req.durably()
	}
	out, err := r.fastImport(ctx, stream, config)
	return strings.TrimSpace(out), err
}

// SignIfAsked returns a signed copy of a commit if commit.gpgSign is set, else the commit itself.
func (r *Repo) SignIfAsked(ctx context.Context, commit, parent, message string) (string, error) {
	if asked, err := r.Config.SignsCommits(); !asked {
		return commit, err
	}
	args := []string{"commit-tree", "--gpg-sign", "-m", message, commit + "^{tree}"}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	out, err := r.talk(ctx, nil, args...)
	if err != nil {
		return "", hint.Errorf("commit.gpgSign is set, and the notes commit cannot be signed: %w", err).
			Next("Check git config user.signingkey. To send it unsigned: git -c commit.gpgSign=false twoengines sync")
	}
	return strings.TrimSpace(out), nil
}

// durably returns the settings that make git flush the commit. A small one is
// unpacked at once, so its pack is neither flushed nor compressed first.
func (req CommitRequest) durably() []string {
	const small = 8
	if len(req.Files) > small || req.Then != nil && len(req.Then.Files) > small {
		return durable[:]
	}
	return []string{"core.fsync=-pack,loose-object,reference", "core.fsyncMethod=batch", "fastimport.unpackLimit=1000", "pack.compression=0"}
}

func (req CommitRequest) stream(mark int) *bytes.Buffer {
	var stream bytes.Buffer
	now := time.Now()
	fmt.Fprintf(&stream, "commit %s\nmark :%d\ncommitter %s %d %s\ndata %d\n%s\n",
		req.Ref, mark, req.Committer, now.Unix(), now.Format("-0700"), len(req.Message), req.Message)
	if req.Parent != "" {
		fmt.Fprintf(&stream, "from %s\n", req.Parent)
	}
	for _, file := range req.Files {
		switch {
		case file.Delete:
			fmt.Fprintf(&stream, "D %s\n", file.Path)
		case file.Gitlink != "":
			fmt.Fprintf(&stream, "M 160000 %s %s\n", file.Gitlink, file.Path)
		case file.Blob != "": // any name may be in a tree that others wrote
			fmt.Fprintf(&stream, "M 100644 %s \"%s\"\n", file.Blob, quotePath(file.Path))
		default:
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", file.Path, len(file.Data), file.Data)
		}
	}
	return &stream
}

func quotePath(path string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path)
}

// SnapshotWorkTree returns a tree of the files as they are on disk, untracked
// ones included. The user's index is not touched.
func (r *Repo) SnapshotWorkTree(ctx context.Context) (string, error) {
	dir, remove, err := scratch.Dir()
	if err != nil {
		return "", err
	}
	defer remove()
	var tree string
	for _, args := range [][]string{{"read-tree", cmp.Or(r.Head.Commit, "--empty")}, {"add", "--all", ":/"}, {"write-tree"}} {
		if tree, err = r.run(ctx, call{
			args: args, env: []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")},
			config: []string{"core.splitIndex=false", "core.fsmonitor=false"},
		}); err != nil {
			return "", err
		}
	}
	return strings.TrimSpace(tree), nil
}
