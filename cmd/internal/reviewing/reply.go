package reviewing

import (
	"context"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Reply records the builder's argument against an open finding, and returns the finding with it.
// The next run or review puts it to the engine that raised the finding.
func Reply(ctx context.Context, g *gate.Gate, id, reason string) (verdict.Standing, error) {
	reason = strings.TrimSpace(reason)
	if reason == "" {
		return verdict.Standing{}, hint.Errorf("a reply needs an argument, which the reviewer will check").
			Next("Add --reason '<why the finding is wrong>'")
	}
	if len(reason) > maxText {
		return verdict.Standing{}, hint.Errorf("the reason is longer than %d bytes", maxText).
			Next("Shorten it")
	}
	g = asReviewed(g)
	c, memory, err := standingOn(ctx, g)
	if err != nil {
		return verdict.Standing{}, err
	}
	if !c.Policy.Review.AllowsReplies() {
		return verdict.Standing{}, hint.Errorf("the policy turns replies off (review.replies = false)").
			Next(changeOrWaive, display.ShellWord(id))
	}
	at := slices.IndexFunc(memory.Findings, func(f verdict.Standing) bool { return f.Key == id })
	if at < 0 {
		return verdict.Standing{}, hint.Errorf("no blocking finding has the id %q", id).
			Next("git twoengines check lists them")
	}
	finding := memory.Findings[at]
	switch {
	case !finding.Open():
		return finding, hint.Errorf("%s is already %s, so it needs no reply", id, finding.Status()).
			Next("git twoengines check says what is left")
	case finding.Title == "":
		return finding, hint.Errorf("the text of %s is only in the clone that ran its review, so it cannot be heard here", id).
			Next("Reply there. "+changeOrWaive, display.ShellWord(id))
	case finding.Upheld:
		return finding, hint.Errorf("%s was upheld after a reply, and the work has not changed since", id).
			Next(changeOrWaive, display.ShellWord(id))
	}
	stored, err := g.Recorder().Record(ctx, finding.NewReply(c.Commit, reason)...)
	if err != nil {
		return finding, err
	}
	finding.Reply = &stored[slices.IndexFunc(stored, func(r record.Record) bool { return r.Reply != nil })]
	return finding, nil
}

const changeOrWaive = "Change the code, or a person can run: git twoengines waive %s --reason '<why>'"
