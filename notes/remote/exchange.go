package remote

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/cenkalti/backoff/v5"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
)

const (
	retryTimeout = 3 * time.Minute
	// A failure with the remote's notes unmoved may be a rival's update in flight, but not for long.
	maxUnexplained = 3
)

// exchange tries again for as long as others get in first.
func (p peer) exchange(ctx context.Context, opts Options, result *Result) error {
	unlock, err := notes.Lock(ctx, p.repo, "sync")
	if err != nil {
		return err
	}
	defer unlock()

	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval, pause.RandomizationFactor = 50*time.Millisecond, 2*time.Second, 0.9
	failures := map[string]int{}
	var refusal error
	_, err = backoff.Retry(ctx, func() (done struct{}, _ error) {
		advertised, err := p.repo.RemoteRefs(ctx, p.address)
		if err != nil {
			return done, backoff.Permanent(fmt.Errorf("reach %s: %w", p, err))
		}
		tip := advertised[notes.Ref]
		if failures[tip] >= maxUnexplained {
			return done, backoff.Permanent(refusal)
		}
		failures[tip]++
		refusal = p.attempt(ctx, advertised, opts, result)
		return done, refusal
	}, backoff.WithBackOff(pause), backoff.WithMaxElapsedTime(retryTimeout))
	return err
}

func (p peer) attempt(ctx context.Context, advertised map[string]string, opts Options, result *Result) error {
	now, local, err := p.readTips(ctx)
	if err != nil {
		return backoff.Permanent(err)
	}
	now, err = p.fetch(ctx, now, advertised[notes.Ref], result)
	if err != nil || opts.FetchOnly || now.Local == "" {
		return err
	}
	s := selector{peer: p, now: now, all: opts.All}
	if !opts.All {
		s.since = p.sendingCursor()
	}
	branches := maps.Clone(advertised)
	delete(branches, notes.Ref)
	delete(branches, "HEAD")
	tracked := p.tracked(local)
	known := lastKnown(s.since, tracked)
	maps.Copy(known, opts.received)
	refs, err := p.confirmed(ctx, branches, known)
	if err != nil {
		return backoff.Permanent(err)
	}
	s.published = newPublished(p.repo, s.since, values(refs), opts.Receiving)
	out, err := s.collect(ctx)
	if err != nil {
		return backoff.Permanent(err)
	}
	if !out.empty() {
		if now.Remote, err = p.push(ctx, now.Remote, out.Addition); err != nil {
			return err
		}
	}
	result.Sent += countLines(out.Addition)
	result.addOversized(out.oversized)
	result.addWaiting(out)
	p.finish(syncCursor{
		tips: now, Again: out.oversized, Refs: refs, Stale: differingRefs(tracked, refs),
		Offered: opts.Receiving, Confirmed: now.Remote, Shallow: shallowEdge(p.repo),
	})
	return nil
}

// fetch brings the tracking ref to the peer's tip. What it held is taken in
// first, since the peer may have lost some of it.
func (p peer) fetch(ctx context.Context, now tips, tip string, result *Result) (tips, error) {
	oversized := result.Oversized
	now, err := p.takeIn(ctx, now, result)
	if errors.Is(err, errNotNotes) {
		now.Remote, err = "", nil // the peer may be repaired by now
	}
	if now.Remote == tip || err != nil {
		return now, backoff.Permanent(err)
	}
	result.Oversized = oversized // only what the peer still has is worth a warning
	if tip == "" {
		return tips{Local: now.Local}, p.repo.SetTrackingRef(ctx, p.tracking, "")
	}
	if err := p.repo.FetchRef(ctx, p.address, notes.Ref, p.tracking); err != nil {
		return now, fmt.Errorf("fetch evidence from %s: %w", p, err)
	}
	if now, _, err = p.readTips(ctx); err != nil {
		return now, backoff.Permanent(err)
	}
	now, err = p.takeIn(ctx, now, result)
	return now, backoff.Permanent(err)
}

// push puts the addition on top of the peer's tip and returns the new tip.
func (p peer) push(ctx context.Context, tip string, addition notes.Addition) (string, error) {
	const message = "Share evidence"
	files, err := addition.Files(p.repo, tip)
	if err != nil {
		return "", backoff.Permanent(err)
	}
	commit, err := p.repo.BuildCommit(ctx, git.CommitRequest{
		Ref: p.tracking, Parent: tip, Committer: committer(ctx, p.repo), Message: message, Files: files,
	})
	if err == nil {
		commit, err = p.repo.SignIfAsked(ctx, commit, tip, message)
	}
	if err != nil {
		return "", backoff.Permanent(err)
	}
	if err := p.repo.PushCommit(ctx, p.address, commit, notes.Ref); err != nil {
		return "", fmt.Errorf("push evidence to %s: %w", p, err)
	}
	if FetchesEvidence(p.repo.Config, p.address) {
		return commit, nil // git has moved the tracking ref
	}
	return commit, backoff.Permanent(p.repo.SetTrackingRef(ctx, p.tracking, commit))
}
