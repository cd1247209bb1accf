package gate

import (
	"context"
	"fmt"
	"slices"

	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Check decides whether the commit may merge. It writes no evidence.
func (g *Gate) Check(ctx context.Context) (verdict.Decision, error) {
	d, err := verdict.Decide(g.history, g.question)
	if err != nil {
		return d, err
	}
	if !d.Has(verdict.BadRange) {
		d.Behind = NoFastForward(g)
	}
	if d.Behind != nil {
		d.Notices = append(d.Notices, otherTargetNotices(g)...)
	}
	if g.InPlace() || g.request.IntoCurrent && !g.request.Isolated && !g.isolate && g.repo.Root != "" {
		_, problem := workspace.Inspect(ctx, g.repo)
		d.Refuse(problem)
	}
	if !d.Landed && d.Test == nil && d.Has(verdict.NoReview) {
		return d, explainRewrite(ctx, g, &d)
	}
	return d, g.history.Err()
}

// CheckFastForward is Check, with a no also where the target has moved on.
func (g *Gate) CheckFastForward(ctx context.Context) (verdict.Decision, error) {
	d, err := g.Check(ctx)
	d.RequireFastForward()
	return d, err
}

// explainRewrite says where the evidence went after an amend or rebase.
func explainRewrite(ctx context.Context, g *Gate, d *verdict.Decision) error {
	previous, err := PreviousTips(ctx, g)
	if err != nil {
		return err
	}
	if old := verdict.Superseded(verdict.Open(g.history, g.question), previous); old != "" {
		d.Notices = append(d.Notices, fmt.Sprintf(
			"the earlier evidence belongs to the old commit %s; after an amend or rebase it no longer counts", record.Short(old)))
	}
	return g.history.Err()
}

// Evidence is everything recorded on one commit.
type Evidence struct {
	Decision   verdict.Decision    `json:"decision"`
	Records    []record.Record     `json:"records"`
	Unreadable []record.Unreadable `json:"unreadable,omitempty"`
	Report     string              `json:"report"` // the last review's, in full
	Work       verdict.WorkHistory `json:"work"`
}

// Show gathers everything that is recorded on the commit.
func Show(ctx context.Context, g *Gate) (Evidence, error) {
	d, err := g.Check(ctx)
	if err != nil {
		return Evidence{}, err
	}
	note := g.history.Notes(d.Commit)[d.Commit]
	evidence := Evidence{Decision: d, Records: append([]record.Record{}, note.Records...), Unreadable: note.Unreadable}
	evidence.Work = verdict.HistoryOf(g.history, d)
	if err := g.history.Err(); err != nil {
		return Evidence{}, err
	}
	slices.SortStableFunc(evidence.Records, func(a, b record.Record) int { return a.Time.Compare(b.Time) })
	for _, r := range slices.Backward(evidence.Records) {
		if r.Kind == record.KindReview && r.Review.Report != "" {
			text, err := g.history.Store().Attachment(r.Review.Report)
			evidence.Report = string(text)
			return evidence, err
		}
	}
	return evidence, nil
}
