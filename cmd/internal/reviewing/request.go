package reviewing

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/runner/review"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// reviewRequest is a question that is ready for the engines, whether evidence or advice.
type reviewRequest struct {
	reviewerSet
	scope      string
	unseen     record.Unseen
	prompts    prompt.Set
	promptFile string
	open       []string // the ids of the open findings that the prompts show

	rules                    record.Digest
	nothingToRead            bool     // the policy excludes every file, so no engine is asked
	fromCommits, fromReviews []string // the ACCEPTs that a delta review starts from
}

// ask puts the reviewRequest to the engines.
func ask(ctx context.Context, g *gate.Gate, q reviewRequest, dir string) (review.Result, time.Duration, error) {
	prompts, err := review.Fit(q.prompts, q.reviewers)
	if err != nil {
		return review.Result{}, 0, err
	}
	request := review.Request{Prompts: prompts, Reviewers: q.reviewers, Open: q.open, Dir: dir}
	scope := q.scope
	if len(q.fromCommits) > 0 {
		scope = "what differs from the accepted work in " + scope
	}
	g.Console().Notef("review: %s to read %s%s", strings.Join(q.engines, " and "), scope, sizeOf(request))
	step := g.Console().Start("review", "waiting for the answer")
	defer step.Done()
	request.Progress = step.Update
	began := time.Now()
	result, err := review.Run(ctx, request)
	if err != nil {
		err = fmt.Errorf("no verdict: %w", err)
	}
	return result, time.Since(began), err
}

// summarise describes a finished reviewRequest.
func (q reviewRequest) summarise(result review.Result, round verdict.Round, took time.Duration) Result {
	details := q.details()
	details.Summary, details.Took, details.Usage = clip(result.Summary, maxTitle), took, result.Usage
	details.Round, details.Stalled = round.Number, round.Stalled
	details.Prompt, details.Rules = q.promptFile, q.rules
	details.Unseen, details.NothingReviewed = q.unseen, q.nothingToRead
	details.FromCommits, details.FromReviews = q.fromCommits, q.fromReviews
	summary := Result{Verdict: record.Accept, Scope: q.scope, Round: round, Details: details}
	summary.Details.MoreUnseen = summary.Details.Cut(maxUnseen)
	if round.Blocking() > 0 {
		summary.Verdict = record.ChangesRequired
	}
	return summary
}

func (q reviewRequest) fullReport(result review.Result) []byte {
	var text strings.Builder
	text.WriteString(clip(result.Report, maxReport))
	for _, list := range q.unseen.Lists() {
		if len(*list.Paths) > 0 {
			text.WriteString("\n## Not shown in full: " + list.Reason + "\n\n")
		}
		for _, path := range *list.Paths {
			text.WriteString("    " + patch.Name(path) + "\n")
		}
	}
	return []byte(display.Block(text.String()))
}

// sizeOf continues a line with the parts and calls of a review that needs more than one.
func sizeOf(request review.Request) (text string) {
	if len(request.Prompts) > 1 {
		text = fmt.Sprintf(", in %d parts", len(request.Prompts))
	}
	switch least, most := review.Calls(request); {
	case most > least:
		text += fmt.Sprintf(": %d to %d calls", least, most)
	case least > 1:
		text += fmt.Sprintf(": %d calls", least)
	}
	return text
}
