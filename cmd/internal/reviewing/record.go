package reviewing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/runner/review"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// A record holds this much of a model's text; the report holds all of it.
const (
	maxTitle  = 500
	maxText   = 4000
	maxUnseen = 100
	maxReport = 4 << 20
)

// clip masks first: half a key is no longer known for one, and a finding is compared with stored, masked ones.
func clip(text string, limit int) string {
	return display.Clip(gate.MaskSecrets(text), limit, " [cut]")
}

// settle sets what the engines answered against the earlier rounds. said says what kind of round it was.
func settle(g *gate.Gate, memory verdict.Memory, result review.Result, said verdict.Said) verdict.Round {
	// The model may name any path; one that cannot be read is no file.
	files := map[string][]byte{}
	read := func(path string) []byte {
		_, tried := files[path]
		if !tried {
			files[path], _, _ = g.Repo().ReadFile(g.Commit(), path)
		}
		return files[path]
	}
	said.Raised, said.Earlier = slices.Clone(result.Findings), slices.Clone(result.Earlier)
	said.Exists = func(path string) bool { return read(path) != nil }
	for i := range said.Raised {
		f := &said.Raised[i]
		f.File, f.Title = clip(f.File, maxTitle), clip(f.Title, maxTitle)
		f.Scenario, f.Dispute = clip(f.Scenario, maxText), clip(f.Dispute, maxText)
		if f.File == record.MessageFile && read(f.File) != nil {
			f.File = "./" + f.File // a real file of that name is code
		}
		f.Anchor = verdict.Anchor(read(f.File), f.Line)
	}
	for i := range said.Earlier {
		said.Earlier[i].Reason = clip(said.Earlier[i].Reason, maxText)
	}
	return verdict.Settle(memory, said)
}

// store writes what fill adds, all of it or none.
func store(ctx context.Context, g *gate.Gate, fill func(*gate.Entry, verdict.Add) error) error {
	e, err := g.Recorder().Begin()
	if err != nil {
		return err
	}
	err = fill(e, func(r record.Record) (record.Record, error) { return e.Add(ctx, r) })
	if err := errors.Join(err, g.History().Err()); err != nil {
		return err
	}
	return e.Store(ctx)
}

func storeExtra(ctx context.Context, g *gate.Gate, memory verdict.Memory, round verdict.Round, extra record.Round) error {
	return store(ctx, g, func(_ *gate.Entry, add verdict.Add) error { return memory.RecordExtra(add, round, extra) })
}

func recordReview(ctx context.Context, g *gate.Gate, plan *Plan, result review.Result, took time.Duration) (Result, error) {
	summary := plan.summarise(result, settle(g, plan.memory, result, verdict.Said{Engines: plan.engines}), took)
	summary.Commit, summary.Base = g.Commit(), plan.base
	if summary.Verdict == record.Accept {
		summary.Shortfall = plan.shortfall
	}
	err := store(ctx, g, func(e *gate.Entry, add verdict.Add) error {
		details := &summary.Details
		details.OwnRules = plan.ownRules
		details.ExcludeRules, details.Report = plan.excludeRules, e.Attach(plan.fullReport(result))
		if err := add.All(plan.links); err != nil {
			return err
		}
		return plan.memory.RecordReview(add, summary.Round, record.Record{
			Kind: record.KindReview, Result: summary.Verdict, Review: details, Base: plan.base, Replaces: plan.replaces,
		})
	})
	return summary, err
}

// recordUnfinished keeps the blocking findings of a review that gave no
// verdict. Otherwise a failure in another part would be a free second roll.
func recordUnfinished(ctx context.Context, g *gate.Gate, plan *Plan, result review.Result, took time.Duration) error {
	round := settle(g, plan.memory, result, verdict.Said{Unfinished: true})
	var raised []verdict.Standing
	for _, outcome := range round.Touched() {
		raised = append(raised, verdict.Standing{Finding: outcome.Finding})
	}
	if len(raised) == 0 {
		return nil
	}
	extra := record.Round{
		Outcome: record.RoundNoVerdict, Engines: plan.engines, Builders: plan.builders, Took: took, Usage: result.Usage,
	}
	if err := storeExtra(ctx, g, plan.memory, round, extra); err != nil {
		return &gate.Unrecorded{Result: raised, Err: err}
	}
	return fmt.Errorf("kept %s raised before that; git twoengines show lists what stands",
		display.Count(len(raised), "blocking finding"))
}
