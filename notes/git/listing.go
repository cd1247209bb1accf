package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict"
)

// Selection is a range of history: what Heads contain and Not do not.
type Selection struct{ Heads, Not []string }

// input is the selection for rev-list --stdin.
func (s Selection) input() io.Reader {
	var revs strings.Builder
	for _, id := range s.Heads {
		revs.WriteString(id + "\n")
	}
	for _, id := range s.Not {
		revs.WriteString("^" + id + "\n")
	}
	return strings.NewReader(revs.String())
}

// Select resolves revision arguments, such as "main..topic", to commit ids. A
// name that is both a tag and a branch is an error: anyone may have made the tag.
func (r *Repo) Select(ctx context.Context, revs ...string) (Selection, error) {
	var s Selection
	for _, rev := range revs {
		if rev == "" || rev[0] == '-' {
			return s, fmt.Errorf("%q is not a commit or a range", rev)
		}
	}
	out, err := r.run(ctx, call{
		args:   append(append([]string{"rev-parse", "--revs-only"}, revs...), "--"),
		config: []string{"core.warnAmbiguousRefs=true"}, mode: proc.Brief, strict: true,
	})
	if err != nil {
		return s, err
	}
	for _, line := range split(out, "\n") {
		id, excluded := strings.CutPrefix(line, "^")
		switch commit, err := r.ResolveCommit(id); {
		case err != nil:
			return s, err
		case commit == "":
			return s, fmt.Errorf("%s is not a commit in this clone", id)
		case excluded:
			s.Not = append(s.Not, commit)
		default:
			s.Heads = append(s.Heads, commit)
		}
	}
	return s, nil
}

// Listed is a commit in a listing.
type Listed struct {
	verdict.Commit
	Subject string
}

// listing streams the commits of a selection, in the order that git was asked for.
type listing struct {
	output *stream
	ended  bool
}

func (r *Repo) startListing(ctx context.Context, s Selection, options ...string) (*listing, error) {
	args := []string{"rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H %T %P%x09%s", "--stdin"}
	output, err := r.startStream(ctx, call{
		args:  append(args, options...),
		env:   []string{"GIT_FLUSH=0"}, // else git makes a write for every commit
		stdin: s.input(),
	})
	if err != nil {
		return nil, err
	}
	return &listing{output: output}, nil
}

// next returns io.EOF when the listing is complete.
func (l *listing) next() (Listed, error) {
	if l.ended {
		return Listed{}, io.EOF
	}
	line, err := l.output.lines.ReadString('\n')
	l.ended = errors.Is(err, io.EOF)
	if l.ended && l.output.wait().Err != nil {
		return Listed{}, l.output.wait()
	} else if err != nil {
		return Listed{}, err
	}
	head, subject, _ := strings.Cut(line[:len(line)-1], "\t")
	ids := strings.Fields(head)
	if len(ids) < 2 {
		return Listed{}, fmt.Errorf("git rev-list gave a line we cannot read: %q", line)
	}
	return Listed{verdict.Commit{ID: ids[0], Tree: ids[1], Parents: ids[2:]}, subject}, nil
}

func (l *listing) close() { _ = l.output.wait() }
