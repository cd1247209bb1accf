package server

import (
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/history"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/record"
)

// landing is an update of a target.
type landing struct {
	git.Update
	landed string // a commit that is known to have landed elsewhere, if any
	into   string // how the suggested commands name this target; empty for the usual one
	hint   string // follows the commands that make the missing evidence
}

func (l landing) judge(h *history.History) error {
	update := l.Update
	branch := strings.TrimPrefix(update.Ref, git.BranchRef(""))
	if update.New == "" {
		return refuse("If it must go, an administrator can delete it on the server", "%s is the target and may not be deleted", branch)
	}
	if update.New == update.Old {
		return nil
	}
	if update.Old != "" && !h.IsAncestor(update.Old, update.New) && h.Err() == nil {
		return refuse("Run git pull --rebase, then git twoengines run, and push again. To undo a commit, revert it",
			"%s is no fast-forward of %s, which is at %s", record.Short(update.New), branch, record.Short(update.Old))
	}
	tip := update.Old
	if l.landed != "" && (tip == "" || !h.IsAncestor(l.landed, tip)) {
		if tip = l.landed; h.IsAncestor(update.New, tip) {
			return h.Err()
		}
	}
	q := verdict.Question{Commit: update.New, Tip: tip, Local: tip, Subject: advice.Subject{Target: branch, Rev: record.Short(update.New), Into: l.into}}
	d, err := verdict.Decide(h, q)
	if err != nil || d.Mergeable {
		return err
	}
	if landsInSteps(h, q) || h.Err() != nil {
		return h.Err()
	}
	refusal := refuse(strings.TrimSpace(fmt.Sprintf("Run git fetch && %s, then push again\n%s", q.Command("run"), l.hint)),
		"%s was not updated: %s lacks the evidence it needs", branch, q.Rev)
	refusal.Decision = &d
	return refusal
}

// landsInSteps reports whether the push is several landings, each of which
// would be taken if it were pushed in turn. Each is judged by the rules of the
// one before it, as it was when it was gated.
func landsInSteps(h verdict.History, q verdict.Question) bool {
	brought := map[string]bool{}
	for _, commit := range h.Range(q.Tip, q.Commit).Commits {
		brought[commit.ID] = true
	}
	step := func(from, to string) bool {
		if from != "" && !h.IsAncestor(from, to) {
			return false
		}
		d, err := verdict.Decide(h, verdict.Question{Commit: to, Tip: from, Local: from, Subject: q.Subject})
		return err == nil && d.Mergeable
	}
	queued := map[string]bool{q.Commit: true}
	for todo := []string{q.Commit}; len(todo) > 0; todo = todo[1:] {
		commit := todo[0]
		for _, tip := range earlierLandings(h.Notes(commit)[commit], brought, q.Tip) {
			switch {
			case queued[tip] || !step(tip, commit):
			case tip == q.Tip:
				return true
			default:
				queued[tip], todo = true, append(todo, tip)
			}
		}
	}
	return false
}

// earlierLandings lists where a commit's evidence says it starts from: commits
// that the push brings, or else the tip.
func earlierLandings(note record.Note, brought map[string]bool, tip string) []string {
	var starts []string
	for _, r := range note.Records {
		named := []string{r.Tip}
		if r.Kind == record.KindReview {
			named = append(named, r.Base)
		}
		for _, start := range named {
			if !brought[start] {
				start = tip
			}
			if !slices.Contains(starts, start) {
				starts = append(starts, start)
			}
		}
	}
	return starts
}
