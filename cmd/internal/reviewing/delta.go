package reviewing

import (
	"context"
	"slices"
	"strconv"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/material"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// rulesDigest identifies all that a reviewer is told besides the change, and the policy's terms for a review.
func rulesDigest(in prompt.Input, terms policy.Review) record.Digest {
	texts := []string{
		in.Instructions, strconv.FormatBool(terms.Dual),
		string(record.DigestOf(terms.Exclude...)), string(record.DigestOf(terms.Engines...)),
	}
	for _, rule := range in.Rules {
		texts = append(texts, rule.Name, rule.Text)
	}
	return record.DigestOf(texts...)
}

// delta is material that leaves out what was accepted before.
type delta struct {
	material.Material
	starts []verdict.Start
}

// findDelta returns the smallest delta against work that was accepted before a
// rewrite, or nil. Whatever goes wrong here is a reason to review the work
// whole, not to refuse it, so it reads through a history and a reader of its own.
func findDelta(ctx context.Context, g *gate.Gate, plan *Plan, opts Options) (best *delta) {
	// A branch's last few accepted versions are the likeliest to be close to this one.
	const mostTried = 3
	// The hunks of others are repeated in every part of a review, so they must leave room in a small window.
	const maxOverlap = 64 << 10
	g = g.Copy()
	c, err := g.Case()
	if err != nil {
		return nil
	}
	planned := verdict.PlannedReview{
		Base: plan.base, Rules: plan.rules, Builders: plan.builders, Makers: plan.details().BuilderMakers,
		Dual: opts.Dual, Findings: plan.memory.Findings,
	}
	tried := 0
	for _, commits := range candidates(ctx, g, plan, opts) {
		starts := verdict.Starts(c, planned, inClone(g, commits))
		if len(starts) == 0 || g.History().Err() != nil {
			continue
		}
		found, err := readDelta(ctx, g, c, plan.base, starts)
		if err == nil && found.Delta.Overlap.Size() <= maxOverlap && (best == nil || found.Size() < best.Size()) {
			best = &delta{found, starts}
		}
		tried++
		if tried == mostTried || best != nil && best.Size() == 0 {
			break
		}
	}
	return best
}

// candidates lists the sets of commits that may together hold an earlier form of the work, likeliest first.
func candidates(ctx context.Context, g *gate.Gate, plan *Plan, opts Options) (sets [][]string) {
	if len(opts.Accepted) > 0 {
		return [][]string{opts.Accepted}
	}
	tips, _ := gate.PreviousTips(ctx, g) // none if the reflog cannot be read
	tips = append(plan.memory.Commits(), tips...)
	for i, tip := range tips {
		if !slices.Contains(tips[:i], tip) {
			sets = append(sets, []string{tip})
		}
	}
	return sets
}

// inClone leaves out the commits that gc has removed, or that were never fetched.
func inClone(g *gate.Gate, commits []string) (present []string) {
	for _, commit := range commits {
		if id, err := g.Repo().ResolveCommit(commit); err == nil && id != "" {
			present = append(present, id)
		}
	}
	return present
}

func readDelta(ctx context.Context, g *gate.Gate, c *verdict.Case, base string, starts []verdict.Start) (material.Material, error) {
	reader, err := material.Open(ctx, g.Repo(), c.Policy.Review)
	if err != nil {
		return material.Material{}, err
	}
	defer reader.Close()
	works := make([]material.Accepted, len(starts))
	for i, start := range starts {
		works[i] = material.Accepted{Base: start.Base, Commit: start.Commit}
		for _, review := range start.Reviews {
			works[i].Unseen.Add(review.Review.Unseen)
		}
	}
	return reader.Delta(ctx, base, c.Commit, works)
}

// origins names the ACCEPTs that the delta starts from.
func (d *delta) origins() (commits, reviews []string) {
	for _, start := range d.starts {
		commits = append(commits, start.Commit)
		for _, review := range start.Reviews {
			if review.Commit == start.Commit {
				reviews = append(reviews, review.ID)
			}
		}
	}
	return commits, reviews
}
