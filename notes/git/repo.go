package git

import (
	"context"
	"crypto/sha1" // git's object names
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/git-twoengines/verdict/hint"
)

// Repo is a repository as it was when opened. It is safe
// for concurrent use.
type Repo struct {
	Root      string // top of the work tree; empty in a bare repository
	GitDir    string
	CommonDir string
	Shallow   bool
	Head      Head
	Config    Config

	site
	sha256  bool
	objects *objectReader
	early   chan scanResult // a scan of the work tree that Open started
	cancel  context.CancelFunc
}

// Head is what is checked out.
type Head struct {
	Commit string // empty on an unborn branch
	Branch string // short name; empty when detached or unborn
}

// Options tune Open.
type Options struct {
	// Scan starts the first call of Inspect at once, beside the other questions.
	Scan bool
}

// Open opens the repository of dir; "" is where the user called us. Call Close when done.
func Open(ctx context.Context, dir string, opts Options) (*Repo, error) {
	r := &Repo{site: siteAt(dir)}
	ctx, r.cancel = context.WithCancel(ctx)
	if opts.Scan {
		r.early = make(chan scanResult, 1)
		go func() { r.early <- r.scan(ctx, nil); close(r.early) }()
	}
	var group errgroup.Group
	group.Go(func() (err error) { r.Config, err = r.readConfig(ctx); return err })
	group.Go(func() (err error) { r.objects, err = r.startObjectReader(ctx); return err })
	err := r.locate(ctx)
	if others := group.Wait(); err == nil {
		err = others
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close ends the git processes that the repository keeps.
func (r *Repo) Close() {
	if r.objects != nil {
		r.objects.close()
	}
	// A git status that is stopped at the wrong moment leaves index.lock behind.
	if r.early != nil {
		<-r.early
	}
	r.cancel()
}

var headQuestion = [...]string{"--revs-only", "HEAD", "--symbolic-full-name", "HEAD"}

func (r *Repo) locate(ctx context.Context) error {
	out, err := r.ask(ctx, append([]string{
		"rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir",
		"--show-object-format", "--is-shallow-repository", "--is-inside-work-tree", "--show-cdup",
	}, headQuestion[:]...)...)
	if err != nil {
		return err
	}
	lines := split(out, "\n")
	if len(lines) < 5 || lines[2] != "sha1" && lines[2] != "sha256" {
		return errors.New("git gave an answer we cannot read; git 2.39 or newer is needed, and a path without line breaks")
	}
	r.GitDir, r.CommonDir, r.sha256, r.Shallow = lines[0], lines[1], lines[2] == "sha256", lines[3] == "true"
	inside, rest := lines[4] == "true", lines[5:]
	switch {
	case inside:
		cwd, err := filepath.Abs(r.dir)
		if err != nil {
			return err
		}
		// The way up is by real folders, not by the links the user came through.
		if cwd, err = filepath.EvalSymlinks(cwd); err != nil {
			return err
		}
		r.Root, rest = filepath.Join(cwd, rest[0]), rest[1:]
	case len(rest) > 0 && filepath.IsAbs(rest[0]):
		r.Root, rest = rest[0], rest[1:]
	}
	r.Head = parseHead(rest)
	return nil
}

func parseHead(lines []string) Head {
	var head Head
	if len(lines) > 0 {
		head.Commit = lines[0]
	}
	if len(lines) > 1 && lines[1] != "HEAD" {
		head.Branch = strings.TrimPrefix(lines[1], "refs/heads/")
	}
	return head
}

// HeadCommit asks again which commit is checked out.
func (r *Repo) HeadCommit(context.Context) (string, error) { return r.ResolveCommit("HEAD") }

func (s site) head(ctx context.Context) (Head, error) {
	out, err := s.ask(ctx, append([]string{"rev-parse"}, headQuestion[:]...)...)
	return parseHead(split(out, "\n")), err
}

// HashObject returns the id that content has as an object of the given kind.
func (r *Repo) HashObject(kind string, content []byte) string {
	hash := sha1.New() // git's object names
	if r.sha256 {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "%s %d\x00", kind, len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}

// EmptyTree is the id of the tree with nothing in it.
func (r *Repo) EmptyTree() string { return r.HashObject("tree", nil) }

// IDLength is the number of hex digits in an object id.
func (r *Repo) IDLength() int {
	if r.sha256 {
		return 2 * sha256.Size
	}
	return 2 * sha1.Size
}

// Identity returns the user as git would name the committer: "Name <email>".
func (r *Repo) Identity(ctx context.Context) (string, error) {
	out, err := r.ask(ctx, "var", "GIT_COMMITTER_IDENT")
	end := strings.LastIndexByte(out, '>')
	if err != nil || end < 0 {
		if cause := context.Cause(ctx); cause != nil {
			return "", cause
		}
		return "", hint.Errorf("git does not know who you are, and evidence names who recorded it").
			Next("Run: git config --global user.name 'Your Name' && git config --global user.email you@example.com")
	}
	return out[:end+1], nil
}
