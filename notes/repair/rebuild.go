package repair

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/record"
)

// rebuild gives each damaged ref a new history of what can be read.
func (f findings) rebuild(ctx context.Context, repo *git.Repo, opts Options, result *Result) error {
	var all []git.File
	var lost prefixes
	salvaged := make([][]git.File, len(f.copies))
	for i, c := range f.copies {
		files, gone := f.salvage(c.history)
		salvaged[i], all, lost = files, append(all, files...), append(lost, gone...)
	}
	addition := f.restate(all, lost)
	if f.err != nil {
		return f.err
	}
	redo, err := suspects(ctx, repo, all, lost, opts)
	if err != nil {
		return err
	}
	for _, commit := range redo {
		addition.AddLine(commit, record.LossLine(commit, time.Now()))
	}
	result.Redo = append(result.Redo, redo...)

	committer, err := repo.Identity(ctx)
	if err != nil {
		return err
	}
	for i, c := range f.copies {
		if c.sound() {
			continue
		}
		request := git.CommitRequest{Ref: c.Name, Committer: committer, Message: "Repair the evidence", Files: salvaged[i], Durable: true}
		if err := replace(ctx, repo, c.Ref, request, addition); err != nil {
			return fmt.Errorf("rebuild %s: %w", c.Name, err)
		}
		result.Rebuilt = append(result.Rebuilt, c.Name)
		if len(salvaged[i]) == 0 {
			result.Emptied = append(result.Emptied, c.Name)
		}
	}
	return nil
}

// replace puts the addition on every ref that it rebuilds, so that there is no moment without the refusals.
func replace(ctx context.Context, repo *git.Repo, ref git.Ref, request git.CommitRequest, addition notes.Addition) (err error) {
	if request.Parent, err = repo.BuildCommit(ctx, request); err != nil {
		return err
	}
	if request.Files, err = addition.Files(repo, request.Parent); err != nil {
		return err
	}
	if request.Parent, err = repo.BuildCommit(ctx, request); err != nil {
		return err
	}
	if err := repo.ReplaceRef(ctx, ref, request.Parent); err != nil || ref.Name != notes.Ref {
		return err
	}
	request.Files = nil // an empty commit starts the ref's log again, which the next repair may need
	return repo.CommitFiles(ctx, request)
}

// restate finds lost lines in their second place: a finding or its waiver is on both its commit
// and its tree, and a link is under each of its keys.
func (s *survey) restate(files []git.File, lost prefixes) (addition notes.Addition) {
	for _, file := range files {
		if len(lost) == 0 || file.Blob == notes.ObjectAt(file.Path) { // a report or signature
			continue
		}
		for line := range record.Lines(string(s.read(file.Blob).Data)) {
			r, err := record.Parse(line)
			if err == nil && len(r.Places()) > 1 && r.FiledUnder(notes.ObjectAt(file.Path)) && slices.ContainsFunc(r.Places(), lost.cover) {
				addition.Add(r)
			}
		}
	}
	return addition
}

// suspects lists the commits that may have lost a record. Where a whole folder
// of notes is lost, those that have landed are taken not to have changed.
func suspects(ctx context.Context, repo *git.Repo, files []git.File, lost prefixes, opts Options) ([]string, error) {
	var certain, possible []string
	for _, prefix := range lost {
		if len(prefix) == repo.IDLength() {
			certain = append(certain, prefix)
		}
	}
	for _, file := range files {
		if object := notes.ObjectAt(file.Path); lost.cover(object) && len(object) == repo.IDLength() {
			possible = append(possible, object)
		}
	}
	redo, err := commitsAmong(ctx, repo, possible)
	if err == nil && len(redo) > 0 {
		redo, err = unlanded(ctx, repo, redo, opts)
	}
	if err != nil {
		return nil, err
	}
	certain, err = commitsAmong(ctx, repo, certain)
	return slices.Compact(slices.Sorted(slices.Values(append(redo, certain...)))), err
}

func commitsAmong(ctx context.Context, repo *git.Repo, names []string) ([]string, error) {
	commits, err := repo.Present(ctx, slices.DeleteFunc(names, func(name string) bool { return strings.Trim(name, "0123456789abcdef") != "" }))
	return slices.Collect(maps.Keys(commits)), err
}

func unlanded(ctx context.Context, repo *git.Repo, commits []string, opts Options) ([]string, error) {
	tip, err := opts.Landed()
	if err != nil || tip == "" {
		return commits, err
	}
	unreached, err := repo.Unreached(ctx, commits, []string{tip})
	return slices.DeleteFunc(commits, func(commit string) bool { return !unreached[commit] }), err
}
