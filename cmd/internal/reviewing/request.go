package reviewing

import (
	"context"
	"fmt"
	"slices"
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
	diff       patch.Patch
	prompts    prompt.Set
	promptFile string
	reviewers  []review.Reviewer
	sandbox    string
}

// ask puts the reviewRequest to the engines.
func ask(ctx context.Context, g *gate.Gate, q reviewRequest, dir string) (review.Result, time.Duration, error) {
	request := review.Request{Prompts: q.prompts, Reviewers: q.reviewers, Dir: dir}
	least, most := review.Calls(request)
	calls := display.Count(least, "call")
	if most > least {
		calls = fmt.Sprintf("%d to %d calls", least, most)
	}
	g.Console().Notef("review: %s to read %s in %s: %s", strings.Join(q.engines, " and "), q.scope, display.Count(len(q.prompts), "part"), calls)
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
	binary, excluded := q.diff.Binary, q.diff.Excluded
	summary := Result{Verdict: record.Accept, Scope: q.scope, Round: round, Details: record.Review{
		Engines: q.engines, Builders: q.builders, Summary: clip(result.Summary, maxTitle),
		Round: round.Number, Stalled: round.Stalled, Took: took, Usage: result.Usage, Sandbox: q.sandbox, Prompt: q.promptFile,
		Binary: binary[:min(len(binary), maxUnseen)], Excluded: excluded[:min(len(excluded), maxUnseen)],
		MoreUnseen: max(0, len(binary)-maxUnseen) + max(0, len(excluded)-maxUnseen),
	}}
	if round.Blocking() > 0 {
		summary.Verdict = record.ChangesRequired
	}
	return summary
}

func (q reviewRequest) fullReport(result review.Result) []byte {
	var text strings.Builder
	text.WriteString(clip(result.Report, maxReport))
	if unseen := slices.Concat(q.diff.Binary, q.diff.Excluded); len(unseen) > 0 {
		text.WriteString("\n## Binary or excluded files\n\n")
		for _, path := range unseen {
			text.WriteString("    " + patch.Name(path) + "\n")
		}
	}
	return []byte(display.Block(text.String()))
}
