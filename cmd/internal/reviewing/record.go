package reviewing

import (
	"context"
	"fmt"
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

func clip(text string, limit int) string { return display.Clip(text, limit, " [cut]") }

// settle sets the raised findings against the earlier rounds.
func settle(g *gate.Gate, memory verdict.Memory, raised []record.Finding) verdict.Round {
	files := map[string][]byte{}
	for i := range raised {
		f := &raised[i]
		f.File, f.Title = clip(f.File, maxTitle), clip(f.Title, maxTitle)
		f.Scenario, f.Dispute = clip(f.Scenario, maxText), clip(f.Dispute, maxText)
		if _, read := files[f.File]; !read {
			// The model may name any path; one that cannot be read just gives no anchor.
			files[f.File], _, _ = g.Repo().ReadFile(g.Commit(), f.File)
		}
		if f.File == record.MessageFile && files[f.File] != nil {
			f.File, files["./"+f.File] = "./"+f.File, files[f.File] // a real file of that name is code
		}
		f.Anchor = verdict.Anchor(files[f.File], f.Line)
	}
	return verdict.Settle(memory, raised)
}

// recordReview stores the verdict with its findings, restating the earlier
// findings and waivers that still stand, so that this commit tells the whole story.
func recordReview(ctx context.Context, g *gate.Gate, plan *Plan, result review.Result, took time.Duration) (Result, error) {
	summary := plan.summarise(result, settle(g, plan.memory, result.Findings), took)
	summary.Commit, summary.Base = g.Commit(), plan.base
	if summary.Verdict == record.Accept {
		summary.Shortfall = plan.shortfall
	}
	e, err := g.Recorder().Begin()
	if err != nil {
		return summary, err
	}
	details := &summary.Details
	details.OwnRules = plan.ownRules
	details.ExcludeRules, details.Report = plan.excludeRules, e.Attach(plan.fullReport(result))
	for _, outcome := range summary.Findings {
		if outcome.Status == verdict.Fixed {
			details.Fixed = append(details.Fixed, outcome.Key)
			continue
		}
		stored, err := e.Add(ctx, findingRecord(outcome.Finding, plan.tree))
		if err != nil {
			return summary, err
		}
		details.Findings = append(details.Findings, stored.ID)
		if earlier := outcome.Waiver; earlier != nil && earlier.Commit != g.Commit() {
			waiver := *earlier.Waiver
			if waiver.Origin == "" {
				waiver.Origin = earlier.ID
			}
			if _, err := e.Add(ctx, record.Record{Kind: record.KindWaiver, Result: record.Waived, Waiver: &waiver, Tree: plan.tree}); err != nil {
				return summary, err
			}
		}
	}
	if _, err := e.Add(ctx, record.Record{
		Kind: record.KindReview, Result: summary.Verdict, Review: details, Base: plan.base, Replaces: plan.replaces,
	}); err != nil {
		return summary, err
	}
	return summary, e.Store(ctx)
}

// recordUnfinished keeps the blocking findings of a review that gave no
// verdict. Otherwise a failure in another part would be a free second roll.
func recordUnfinished(ctx context.Context, g *gate.Gate, plan *Plan, result review.Result) error {
	var records []record.Record
	var raised []verdict.Standing
	for _, outcome := range settle(g, plan.memory, result.Findings).Findings {
		if outcome.Blocks && !outcome.Unanswered && (outcome.Status == verdict.New || outcome.Status == verdict.StillOpen) {
			records = append(records, findingRecord(outcome.Finding, plan.tree))
			raised = append(raised, verdict.Standing{Finding: outcome.Finding})
		}
	}
	if len(records) == 0 {
		return nil
	}
	if _, err := g.Recorder().Record(ctx, records...); err != nil {
		return &gate.Unrecorded{Result: raised, Err: err}
	}
	return fmt.Errorf("kept %s raised before that; git twoengines show lists what stands", display.Count(len(records), "blocking finding"))
}

func findingRecord(f record.Finding, tree string) record.Record {
	return record.Record{Kind: record.KindFinding, Result: record.Result(f.Severity), Finding: &f, Tree: tree}
}
