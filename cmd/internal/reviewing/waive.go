package reviewing

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// WaiveRequest is a person's decision. Callers make sure that it is a person's.
type WaiveRequest struct {
	Of     []string // finding ids, record.WaivePolicy or record.WaiveReview
	All    bool     // every open finding
	Reason string
	Revoke bool
}

// asReviewed gives waivers the same end of the landed history as their review was told.
func asReviewed(g *gate.Gate) *gate.Gate {
	g = gate.LateIfLanded(g)
	q := g.Question()
	if !q.Unpublished || q.Tip != q.Commit {
		return g
	}
	for _, r := range g.History().Notes(q.Commit)[q.Commit].Records {
		if r.Kind == record.KindReview && r.Tip != q.Commit {
			g = g.WithLandedTip(r.Tip)
		}
	}
	return g
}

// standingOn returns the case, and what its rounds left standing.
func standingOn(ctx context.Context, g *gate.Gate) (*verdict.Case, verdict.Memory, error) {
	c, err := g.Case()
	if err != nil {
		return nil, verdict.Memory{}, err
	}
	if problem := c.RangeProblem(); problem != nil {
		return nil, verdict.Memory{}, problem
	}
	memory, err := Remember(ctx, g, c)
	return c, memory, err
}

// OpenFindings lists what blocks the commit or waits for its next review.
func OpenFindings(ctx context.Context, g *gate.Gate) ([]verdict.Standing, error) {
	_, memory, err := standingOn(ctx, asReviewed(g))
	return verdict.OpenOnly(memory.Findings), err
}

// Pick returns the findings that a person means by a word: an id, a number in the list, or "all".
func Pick(open []verdict.Standing, word string) (picked []verdict.Standing) {
	for i, finding := range open {
		if word == "all" || word == finding.Key || word == strconv.Itoa(i+1) {
			picked = append(picked, finding)
		}
	}
	return picked
}

// Waive records waivers, or revokes them, and returns the records.
func Waive(ctx context.Context, g *gate.Gate, req WaiveRequest) ([]record.Record, error) {
	req.Reason = strings.TrimSpace(req.Reason)
	if req.Reason == "" && !req.Revoke {
		return nil, hint.Errorf("a waiver needs a reason, which stays on the record").
			Next("Add --reason '<why this is acceptable>'")
	}
	if len(req.Reason) > maxText {
		return nil, hint.Errorf("the reason is longer than %d bytes", maxText).Next("Shorten it")
	}
	g = asReviewed(g)
	c, memory, err := standingOn(ctx, g)
	if err != nil {
		return nil, err
	}
	who, err := g.Recorder().Identity()
	if err != nil {
		return nil, err
	}
	subjects := slices.Clone(req.Of)
	for _, finding := range memory.Findings {
		if req.All && !finding.Withdrawn && finding.Open() != req.Revoke {
			subjects = append(subjects, finding.Key)
		}
	}
	if len(subjects) == 0 {
		return nil, hint.Errorf("this commit has no finding for --all to act on").
			Next("git twoengines check says what it lacks")
	}
	var records []record.Record
	var findings []record.Finding
	for _, of := range settings.Set(subjects) {
		r := record.Record{Kind: record.KindWaiver, Result: record.Waived, Waiver: &record.Waiver{Of: of, Reason: req.Reason, Who: who}}
		if of == record.WaiveReview {
			r.Base = c.MergeBase()
		} else if of != record.WaivePolicy {
			r.Tree = c.Head.Tree
		}
		for _, finding := range memory.Findings {
			if finding.Key == of {
				r.WordsFrom, findings = finding.WordsFrom(c.Commit), append(findings, finding.Finding)
			}
		}
		if req.Revoke {
			r.Result, r.Replaces = record.Revoked, memory.Revocable(of)
		}
		if !req.Revoke {
			err = refuseWaiver(of, subjects, memory.Findings)
		} else if len(r.Replaces) == 0 {
			err = hint.Errorf("no waiver of %q stands on this commit", of).
				Next("git twoengines show lists its waivers")
		}
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	if !req.Revoke {
		if err := g.Recorder().CanWaive(ctx); err != nil {
			return nil, err
		}
	}
	links := verdict.LinkTo(findings...)
	stored, err := g.Recorder().Record(ctx, append(links, records...)...)
	if err != nil {
		return nil, err
	}
	return stored[len(links):], nil
}

func refuseWaiver(of string, together []string, findings []verdict.Standing) error {
	switch of {
	case record.WaivePolicy:
		return nil
	case "test", "tests":
		return hint.Errorf("tests cannot be waived").Next("Make them pass: git twoengines test")
	case record.WaiveReview:
		for _, finding := range verdict.OpenOnly(findings) {
			if !slices.Contains(together, finding.Key) {
				return hint.Errorf("the review cannot be waived over the open finding %s", finding.Key).
					Next("Decide on the findings first: git twoengines waive")
			}
		}
		return nil
	}
	if !slices.ContainsFunc(findings, func(f verdict.Standing) bool { return f.Key == of && !f.Withdrawn }) {
		return hint.Errorf("no blocking finding has the id %q", of).Next("git twoengines waive lists them")
	}
	return nil
}
