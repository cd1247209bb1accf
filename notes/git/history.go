package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict"
)

// ReadCommit returns a commit's place in history. At the edge of a shallow
// clone it names parents that are not there.
func (r *Repo) ReadCommit(id string) (verdict.Commit, error) {
	objects, err := r.Read(id)
	if err != nil {
		return verdict.Commit{}, err
	}
	if objects[0].Kind != "commit" {
		return verdict.Commit{}, fmt.Errorf("object %s is not a commit", id)
	}
	return ParseCommit(objects[0]), nil
}

// ParseCommit reads a commit object's tree and parents.
func ParseCommit(object Object) verdict.Commit {
	commit := verdict.Commit{ID: object.ID}
	for line := range strings.Lines(string(object.Data)) {
		switch key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); key {
		case "tree":
			commit.Tree = value
		case "parent":
			commit.Parents = append(commit.Parents, value)
		default:
			return commit
		}
	}
	return commit
}

// Commits lists the commits that revs select, children before parents.
func (r *Repo) Commits(ctx context.Context, revs ...string) ([]verdict.Commit, error) {
	out, err := r.revList(ctx, "%H %T %P", []string{"--topo-order"}, revs)
	var commits []verdict.Commit
	for _, line := range split(out, "\n") {
		ids := strings.Fields(line)
		commits = append(commits, verdict.Commit{ID: ids[0], Tree: ids[1], Parents: ids[2:]})
	}
	return commits, err
}

// Message is what a commit says of itself.
type Message struct {
	Commit string
	Merge  bool
	Text   string
}

// Messages returns the messages of the commits that revs select, children before parents.
func (r *Repo) Messages(ctx context.Context, revs ...string) ([]Message, error) {
	out, err := r.revList(ctx, "%H %P%x00%B%x00", []string{"--topo-order"}, revs)
	var messages []Message
	for _, entry := range split(out, "\x00\n") {
		fields := strings.SplitN(entry, "\x00", 2)
		if len(fields) < 2 {
			return nil, fmt.Errorf("cannot read the message of commit %.12s", entry)
		}
		ids := strings.Fields(fields[0])
		messages = append(messages, Message{Commit: ids[0], Merge: len(ids) > 2, Text: strings.TrimSpace(fields[1])})
	}
	return messages, err
}

func (r *Repo) revList(ctx context.Context, format string, options, revs []string) (string, error) {
	args := []string{"rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=" + format}
	out, err := r.ask(ctx, slices.Concat(args, options, []string{"--end-of-options"}, revs, []string{"--"})...)
	if err != nil {
		return "", err
	}
	return out, nil
}

// Between is the revs for what commit has and the others lack; an empty one stands for no history.
func Between(commit string, others ...string) []string {
	revs := []string{commit}
	for _, other := range others {
		if other != "" {
			revs = append(revs, "^"+other)
		}
	}
	return revs
}

// MergeBases returns the best common ancestors of two commits.
func (r *Repo) MergeBases(ctx context.Context, a, b string) ([]string, error) {
	out, err := r.ask(ctx, "merge-base", "--all", a, b)
	if proc.Status(err) == 1 {
		return nil, nil
	}
	return split(out, "\n"), err
}

// IsAncestor reports whether descendant is ancestor or contains it.
func (r *Repo) IsAncestor(ctx context.Context, ancestor, descendant string) (bool, error) {
	return r.whether(ctx, "merge-base", "--is-ancestor", ancestor, descendant)
}

// whether runs a command that answers no with exit status 1.
func (s site) whether(ctx context.Context, args ...string) (bool, error) {
	_, err := s.ask(ctx, args...)
	if proc.Status(err) == 1 {
		return false, nil
	}
	return err == nil, err
}
