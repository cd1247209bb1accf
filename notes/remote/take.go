package remote

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// TakeIn adds what git has fetched into a tracking ref to the local ref, where
// `git log` shows it and no later fetch can take it away. fetched are values
// that the tracking ref has had, oldest first.
func TakeIn(ctx context.Context, repo *git.Repo, tracking string, fetched ...string) (Result, error) {
	var result Result
	p := peer{repo: repo, tracking: tracking}
	now, _, err := p.readTips(ctx)
	for _, now.Remote = range fetched {
		if err == nil {
			result.Oversized = nil // only what the remote still has is worth a warning
			now, err = p.takeIn(ctx, now, &result)
		}
	}
	return result, err
}

var errNotNotes = hint.Errorf("the remote's %s does not hold notes", notes.Ref).
	Next("Delete that ref there; each clone's next sync refills it")

// takeIn returns the tips as they are afterwards.
func (p peer) takeIn(ctx context.Context, now tips, result *Result) (tips, error) {
	clearIdle(p.repo) // the peer may have lost something
	if now.Remote == "" {
		return now, nil
	}
	if found, err := p.repo.Lookup(now.Remote); err == nil && found[0].ID != "" && found[0].Kind != "commit" {
		// Left in place, it would make all evidence in this clone unreadable.
		return now, errors.Join(errNotNotes, p.repo.SetTrackingRef(ctx, p.tracking, ""))
	}
	since := p.loadCursor(inward)
	objects, err := p.candidates(since, now)
	if err != nil {
		return now, err
	}
	wrote := false
	oversized, err := diffNotes(p.repo, now.Remote, now.Local, objects, func(diffs []noteDiff) error {
		var addition notes.Addition
		var attachments []string
		for _, diff := range diffs {
			if diff.attachment {
				attachments = append(attachments, diff.object)
			}
			for _, line := range diff.lines {
				addition.AddLine(diff.object, line)
			}
		}
		if err := attach(p.repo, &addition, attachments); err != nil {
			return err
		}
		wrote = true
		result.Received += countLines(addition)
		return notes.Append(ctx, p.repo, committer(ctx, p.repo), "Take in evidence from "+p.tracking, addition)
	})
	if err == nil && wrote {
		var refs []git.Ref
		refs, err = p.repo.Refs(ctx, notes.Ref)
		now.Local = git.FindRef(refs, notes.Ref).ID
	}
	if err != nil {
		return now, fmt.Errorf("take in fetched evidence: %w", err)
	}
	result.addOversized(oversized)
	if since == nil || since.tips != now {
		p.saveCursor(inward, syncCursor{tips: now, Again: oversized})
	}
	return now, nil
}

// countLines counts a line once, though it may be filed under a commit and its tree.
func countLines(addition notes.Addition) int {
	distinct := map[string]bool{}
	for _, lines := range addition.Lines {
		for _, line := range lines {
			if isCounted(line) {
				distinct[line] = true
			}
		}
	}
	return len(distinct)
}

// isCounted leaves out the records that only help to find or retell others.
func isCounted(line string) bool {
	_, rest, _ := strings.Cut(line, " ")
	kind, _, _ := strings.Cut(rest, " ")
	return record.Kind(kind) != record.KindLink && record.Kind(kind) != record.KindRound
}
