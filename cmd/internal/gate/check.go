package gate

import (
	"context"
	"fmt"
	"slices"

	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Check decides whether the commit may merge. It writes no evidence.
func (g *Gate) Check(ctx context.Context) (verdict.Decision, error) {
	d, err := verdict.Decide(g.History, g.Question)
	if err != nil {
		return d, err
	}
	if g.inPlace() || g.request.IntoCurrent && !g.request.Isolated && g.Repo.Root != "" {
		_, problem := inspect(ctx, g.Repo)
		d.Refuse(problem)
	}
	if !d.Landed && d.Test == nil && d.Has(verdict.NoReview) {
		return d, g.explainRewrite(ctx, &d)
	}
	return d, nil
}

// explainRewrite says where the evidence went after an amend or rebase.
func (g *Gate) explainRewrite(ctx context.Context, d *verdict.Decision) error {
	former, err := g.former(ctx)
	if err != nil {
		return err
	}
	if old := verdict.Open(g.History, g.Question).Superseded(former); old != "" {
		d.Notices = append(d.Notices, fmt.Sprintf(
			"the earlier evidence belongs to the old commit %s; after an amend or rebase it no longer counts", record.Short(old)))
	}
	return g.History.Err()
}

// Show gathers everything that is recorded on the commit.
func (g *Gate) Show(ctx context.Context) (report.Evidence, error) {
	d, err := g.Check(ctx)
	if err != nil {
		return report.Evidence{}, err
	}
	note := g.History.Notes(d.Commit)[d.Commit]
	evidence := report.Evidence{Decision: d, Records: append([]record.Record{}, note.Records...), Unreadable: note.Unreadable}
	slices.SortStableFunc(evidence.Records, func(a, b record.Record) int { return a.Time.Compare(b.Time) })
	for _, r := range slices.Backward(evidence.Records) {
		if r.Kind == record.KindReview && r.Review.Report != "" {
			text, err := g.History.Store().Attachment(r.Review.Report)
			evidence.Report = string(text)
			return evidence, err
		}
	}
	return evidence, nil
}
