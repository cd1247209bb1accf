package land

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"strings"

	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// leaveOutFault halves a stack that failed until it finds the first branch with
// which it fails, and ends that branch. Only the step that failed is repeated.
func (b *batch) leaveOutFault(ctx context.Context, s stack, top outcome) error {
	steps := pipeline.Options{SkipReview: true}
	switch {
	case len(s) == 1:
	case top.Decision.Has(verdict.OpenFindings) && !top.Decision.Has(verdict.TestsFailed, verdict.CheckFailed):
		steps = pipeline.Options{SkipChecks: true, SkipTests: true}
	case !top.atFault(steps):
		top.refuseAll(s)
		return nil
	case top.err != nil && !b.run(ctx, s, steps).atFault(steps):
		top.refuseAll(s) // it was the review that gave no verdict
		return context.Cause(ctx)
	}
	if err := b.mark(s.entries(), Searching); err != nil {
		return err
	}
	outcomes := map[int]outcome{len(s) - 1: top}
	first := sort.Search(len(s)-1, func(i int) bool {
		outcomes[i] = b.run(ctx, s[:i+1], steps)
		return outcomes[i].atFault(steps)
	})
	found, e := outcomes[first], s[first].entry
	if err := context.Cause(ctx); err != nil || errors.Is(found.err, errTargetMoved) {
		return cmp.Or(err, found.err)
	}
	// On a broken target every branch in turn would be halved out and blamed.
	if first == 0 && len(s) > 1 && found.Decision.Has(verdict.TestsFailed) && b.baseFails(ctx) {
		return hint.Errorf("the tests fail on %s itself, at %s", b.Target, record.Short(b.base)).
			Next("See why with git twoengines test %s, and land a branch that mends it by itself", record.Short(b.base))
	}
	e.refuse(found.Result, found.err)
	e.Onto = b.base
	if first > 0 {
		e.Onto = s[first-1].commit
		var below []string
		for _, l := range s[:first] {
			below = append(below, l.entry.Name)
		}
		e.Notices = append(e.Notices, "it was tried on top of "+strings.Join(below, ", "))
	}
	return nil
}

// baseFails tests what the stack stands on, once. If that gives no result, the base is not blamed.
func (b *batch) baseFails(ctx context.Context) bool {
	if b.base == "" || b.base == b.testedBase {
		return false
	}
	b.testedBase = b.base
	g, err := b.open(ctx, b.gate, b.base)
	if err != nil {
		return false
	}
	defer g.Close()
	jobs, err := pipeline.Test(ctx, g, b.Test, nil)
	return err == nil && slices.ContainsFunc(jobs, func(job pipeline.Job) bool { return !job.Passed() })
}

// atFault reports whether one of the steps that ran failed. What a skipped step would have said does not count.
func (o outcome) atFault(steps pipeline.Options) bool {
	if steps.SkipTests {
		return o.err != nil || o.Decision.Has(verdict.OpenFindings)
	}
	return o.err != nil || o.Decision.NeedsChange() || o.Decision.Has(verdict.BadPolicy)
}

// refuseAll ends the whole stack, for a cause that lies with none of its branches.
func (o outcome) refuseAll(s stack) {
	for _, l := range s {
		l.entry.refuse(o.Result, o.err)
	}
}
