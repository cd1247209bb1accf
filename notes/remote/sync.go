package remote

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
)

// Options tune Sync.
type Options struct {
	FetchOnly bool
	All       bool // send the evidence on private commits too
	// Receiving holds the commits that are about to be pushed, by the remote's
	// ref. The evidence on them and their ancestors goes ahead.
	Receiving map[string]string
}

// Result is what an exchange did, in lines of evidence.
type Result struct {
	Received int `json:"received"`
	Sent     int `json:"sent"`
	// Oversized lists the objects whose notes are too large to join; each side keeps its own.
	Oversized []string `json:"oversized"`
}

func (r *Result) addOversized(objects []string) {
	r.Oversized = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Oversized, objects))))
}

// Sync takes in the remote's evidence, then sends it what it lacks and may have.
func (r *Remote) Sync(ctx context.Context, opts Options) (Result, error) {
	var result Result
	var errs []error
	sameAsSource := func(p peer) bool { return p.tracking == r.source.tracking }
	if opts.FetchOnly || !slices.ContainsFunc(r.targets, sameAsSource) {
		errs = append(errs, r.source.exchange(ctx, Options{FetchOnly: true}, &result))
	}
	if !opts.FetchOnly {
		for _, target := range r.targets {
			errs = append(errs, target.exchange(ctx, opts, &result))
		}
	}
	return result, errors.Join(errs...)
}

// beforePush sends evidence ahead of a push to url, as git names it to a
// pre-push hook. It stays off the network if there is nothing to send.
func (r *Remote) beforePush(ctx context.Context, url string, receiving map[string]string) (Result, error) {
	var result Result
	target := r.targets[0]
	if len(r.targets) > 1 {
		at := slices.IndexFunc(r.targets, func(p peer) bool { return p.url == url })
		if at < 0 {
			return result, fmt.Errorf("the push goes to none of the URLs of %s", r)
		}
		target = r.targets[at]
	}
	if upToDate, err := target.upToDate(ctx, receiving); upToDate || err != nil {
		return result, err
	}
	err := target.exchange(ctx, Options{Receiving: receiving}, &result)
	return result, err
}

// upToDate reports whether there is nothing to send, going by what was last seen of the peer.
func (p peer) upToDate(ctx context.Context, receiving map[string]string) (bool, error) {
	now, local, err := p.readTips(ctx)
	if err != nil || now.Local == "" {
		return true, err
	}
	since := p.sendingCursor()
	next := syncCursor{tips: now, Refs: p.lastKnown(since, local), Offered: map[string]string{}, Shallow: shallowEdge(p.repo)}
	if since != nil {
		next.Confirmed = since.Confirmed
		maps.Copy(next.Offered, since.Offered)
	}
	maps.Copy(next.Offered, receiving)
	maps.DeleteFunc(next.Offered, func(ref, id string) bool { return next.Refs[ref] == id })

	k := selector{peer: p, now: now, since: since, published: &published{repo: p.repo, refs: next.Refs, receiving: slices.Collect(maps.Values(next.Offered))}}
	outgoing, err := k.collect(ctx)
	if err != nil || !outgoing.empty() || len(outgoing.oversized) > 0 || since == nil && outgoing.heldBack {
		return false, err
	}
	p.saveCursor(outward, next)
	return true, nil
}

func (p peer) sendingCursor() *syncCursor {
	since := p.loadCursor(outward)
	if since == nil || since.Shallow != shallowEdge(p.repo) {
		return nil
	}
	return since
}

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
	if now, err = p.fetch(ctx, now, advertised[notes.Ref], result); err != nil || opts.FetchOnly || now.Local == "" {
		return err
	}
	k := selector{peer: p, now: now, all: opts.All}
	if !opts.All {
		k.since = p.sendingCursor()
	}
	branches := maps.Clone(advertised)
	delete(branches, notes.Ref)
	delete(branches, "HEAD")
	refs, err := p.confirmed(ctx, branches, p.lastKnown(k.since, local))
	if err != nil {
		return backoff.Permanent(err)
	}
	k.published = &published{repo: p.repo, refs: refs, receiving: slices.Collect(maps.Values(opts.Receiving))}
	outgoing, err := k.collect(ctx)
	if err != nil {
		return backoff.Permanent(err)
	}
	if !outgoing.empty() {
		if now.Remote, err = p.push(ctx, now.Remote, outgoing.Addition); err != nil {
			return err
		}
	}
	result.Sent += countLines(outgoing.Addition)
	result.addOversized(outgoing.oversized)
	p.saveCursor(outward, syncCursor{
		tips: now, Again: outgoing.oversized, Refs: refs, Offered: opts.Receiving, Confirmed: now.Remote, Shallow: shallowEdge(p.repo),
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
	files, err := addition.Files(p.repo, tip)
	if err != nil {
		return "", backoff.Permanent(err)
	}
	commit, err := p.repo.BuildCommit(ctx, git.CommitRequest{
		Ref: p.tracking, Parent: tip, Committer: committer(ctx, p.repo), Message: "Share evidence", Files: files,
	})
	if err != nil {
		return "", backoff.Permanent(err)
	}
	if err := p.repo.PushCommit(ctx, p.address, commit, notes.Ref); err != nil {
		return "", fmt.Errorf("push evidence to %s: %w", p, err)
	}
	if slices.Contains(p.repo.Config.FetchRefspecs(p.address), git.Refspec(Refspec(p.name))) {
		return commit, nil // git has moved the tracking ref
	}
	return commit, backoff.Permanent(p.repo.SetTrackingRef(ctx, p.tracking, commit))
}
