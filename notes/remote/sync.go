package remote

import (
	"context"
	"errors"
	"maps"
	"slices"
)

// Options tune Sync.
type Options struct {
	FetchOnly bool
	All       bool // send the evidence on private commits too
	// Receiving holds the commits that are about to be pushed, by the remote's
	// ref. The evidence on them and their ancestors goes ahead, without its words.
	Receiving map[string]string

	received map[string]string // a push that has arrived, whatever the remote's refs have become since
}

// Result is what an exchange did, in lines of evidence.
type Result struct {
	Received int `json:"received"`
	Sent     int `json:"sent"`
	// Oversized lists the objects whose notes are too large to join; each side keeps its own.
	Oversized []string `json:"oversized"`
	// NotAhead counts the records on commits being pushed that cannot go without their words.
	NotAhead int `json:"-"`

	waiting bool // more is due once the push has arrived
}

func (r *Result) addWaiting(out outgoing) {
	r.waiting, r.NotAhead = r.waiting || out.waiting, r.NotAhead+out.waitWhole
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

// sendIfDue stays off the network if there is nothing to send.
func (p peer) sendIfDue(ctx context.Context, receiving map[string]string, result *Result) error {
	clearIdle(p.repo)
	if upToDate, err := p.upToDate(ctx, receiving, result); upToDate || err != nil {
		return err
	}
	return p.exchange(ctx, Options{Receiving: receiving}, result)
}

// upToDate reports whether there is nothing to send, going by what was last seen of the peer.
func (p peer) upToDate(ctx context.Context, receiving map[string]string, result *Result) (bool, error) {
	now, local, err := p.readTips(ctx)
	if err != nil || now.Local == "" {
		return true, err
	}
	since := p.sendingCursor()
	next := syncCursor{tips: now, Refs: lastKnown(since, p.tracked(local)), Shallow: shallowEdge(p.repo)}
	offered := map[string]string{}
	if since != nil {
		next.Confirmed, next.Stale = since.Confirmed, since.Stale
		maps.Copy(offered, since.Offered)
	}
	// An earlier push is taken to have arrived. If that leaves anything to send, the peer is asked.
	tips := slices.Concat(values(next.Refs), values(offered))
	maps.Copy(offered, receiving)
	next.Offered = differingRefs(offered, next.Refs)

	s := selector{peer: p, now: now, since: since, published: newPublished(p.repo, since, tips, receiving)}
	out, err := s.collect(ctx)
	if err != nil || !out.empty() || len(out.oversized) > 0 || since == nil && out.heldBack {
		return false, err
	}
	result.addWaiting(out)
	p.finish(next)
	return true, nil
}

func (p peer) sendingCursor() *syncCursor {
	since := p.loadCursor(outward)
	if since == nil || since.Shallow != shallowEdge(p.repo) {
		return nil
	}
	return since
}
