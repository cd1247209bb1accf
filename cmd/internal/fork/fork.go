// Package fork takes in the evidence on a pull request from the repository that it comes from.
//
// A plain fetch of a fork's notes would take every line in them, about any commit, as the team's own.
package fork

import (
	"context"
	"fmt"
	"slices"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/history"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Request names a fork and the commits that it proposes.
type Request struct {
	Remote string // a name or a URL
	Range  string // <base>..<head>
	Trust  bool   // the fork's owner is on the team
}

// Result counts the fork's records on the range. They are all taken or all left out:
// a FAIL without the pass that replaced it would mislead.
type Result struct {
	Remote  string `json:"remote"`
	Taken   int    `json:"taken"`
	LeftOut int    `json:"left_out"`
}

// scratchRef holds the fork's notes for a moment. No reader of evidence looks there.
const scratchRef = "refs/twoengines/import"

// Import adds the fork's records on the range to this clone's, if the fork is trusted or a listed key signed some.
func Import(ctx context.Context, g *gate.Gate, req Request) (Result, error) {
	repo, result := g.Repo(), Result{Remote: remote.Shown(req.Remote)}
	commits, err := listRange(ctx, g, req.Range)
	if err != nil {
		return result, err
	}
	unlock, err := notes.Lock(ctx, repo, "import")
	if err != nil {
		return result, err
	}
	defer unlock()
	defer func() { _ = repo.SetTrackingRef(context.WithoutCancel(ctx), scratchRef, "") }() // the next import overwrites it
	store, err := fetch(ctx, repo, req.Remote)
	if err != nil {
		return result, fmt.Errorf("fetch evidence from %s: %w", result.Remote, err)
	}
	h := history.New(ctx, repo, store)
	records := recordsIn(h, commits)
	// The decision will not count what the key did not sign. Without signers, it would count everything.
	listed := slices.ContainsFunc(records, func(r record.Record) bool { return h.Signed(g.Target().Tip(), r, true) })
	if err := h.Err(); err != nil || len(records) == 0 {
		return result, err
	}
	if !req.Trust && !listed {
		result.LeftOut = len(records)
		return result, nil
	}
	result.Taken = len(records)
	var linkNotes []string
	inRange := map[string]bool{}
	for _, commit := range commits {
		inRange[commit] = true
		linkNotes = append(linkNotes, record.LinksOf(commit))
	}
	links := slices.DeleteFunc(recordsIn(h, linkNotes), func(r record.Record) bool { return !inRange[r.Commit] })
	if err := h.Err(); err != nil {
		return result, err
	}
	return result, add(ctx, repo, store, append(records, links...))
}

func recordsIn(h *history.History, objects []string) (records []record.Record) {
	found := h.Notes(objects...)
	for _, object := range objects {
		records = append(records, found[object].Records...)
	}
	return records
}

func listRange(ctx context.Context, g *gate.Gate, name string) ([]string, error) {
	const next = "Name the pull request's commits as <base>..<head>, and fetch them first"
	selection, err := g.Repo().Select(ctx, name)
	if err != nil {
		return nil, hint.Errorf("cannot read the range %s: %w", name, err).Next(next)
	}
	if len(selection.Heads) != 1 || len(selection.Not) != 1 {
		return nil, hint.Errorf("%s is not one range with a start and an end", name).Next(next)
	}
	var commits []string
	for _, commit := range g.History().Range(selection.Not[0], selection.Heads[0]).Commits {
		commits = append(commits, commit.ID)
	}
	return commits, g.History().Err()
}

func fetch(ctx context.Context, repo *git.Repo, address string) (*notes.Store, error) {
	advertised, err := repo.RemoteRefs(ctx, address)
	if err != nil || advertised[notes.Ref] == "" {
		return notes.At(repo), err
	}
	if err := repo.FetchRef(ctx, address, notes.Ref, scratchRef); err != nil {
		return nil, err
	}
	refs, err := repo.Refs(ctx, scratchRef)
	return notes.At(repo, git.FindRef(refs, scratchRef).ID), err
}

// add stores the records with their reports and signatures.
func add(ctx context.Context, repo *git.Repo, from *notes.Store, records []record.Record) (err error) {
	var addition notes.Addition
	var attached []string
	for _, r := range records {
		addition.Add(r)
		attached = append(attached, r.Signature)
		if r.Review != nil {
			attached = append(attached, r.Review.Report)
		}
	}
	attached = slices.DeleteFunc(attached, func(id string) bool { return id == "" })
	if addition.Attachments, err = from.Attachments(attached...); err != nil {
		return err
	}
	return notes.Append(ctx, repo, "git twoengines <>", "Take in evidence from a fork", addition)
}
