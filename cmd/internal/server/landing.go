package server

import (
	"fmt"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// landing is an update of a target.
type landing struct {
	git.Update
	elsewhere string           // where the same target stands on its own remote, if this push goes to another
	others    []verdict.Branch // the targets from which a new one may be cut
	into      string           // how the suggested commands name this target; empty for the usual one
	hint      string           // follows the commands that make the missing evidence
}

func branchOf(ref string) string { return strings.TrimPrefix(ref, git.BranchRef("")) }

func (l landing) judge(h verdict.History) error {
	err := l.refusal(h)
	if failed := h.Err(); failed != nil {
		return failed
	}
	return err
}

func (l landing) refusal(h verdict.History) error {
	branch := branchOf(l.Ref)
	switch {
	case l.New == "":
		return refuse("If it must go, an administrator can delete it on the server",
			"%s is the target and may not be deleted", branch)
	case l.New == l.Old:
		return nil
	case l.Old != "" && !h.IsAncestor(l.Old, l.New):
		next := fmt.Sprintf("Run git pull --rebase <remote> %s, then %s, and push again. To undo a commit, revert it",
			display.ShellWord(branch), advice.Subject{Into: l.into}.Command("run"))
		return refuse(next, "%s is no fast-forward of %s, which is at %s", record.Short(l.New), branch, record.Short(l.Old))
	}
	q := verdict.Question{Commit: l.New, Tip: l.Old}
	q.Subject = advice.Subject{Target: branch, Rev: record.Short(l.New), Into: l.into}
	if l.elsewhere != "" && (l.Old == "" || !h.IsAncestor(l.elsewhere, l.Old)) {
		q.Tip = l.elsewhere
	}
	next := fmt.Sprintf("Run git fetch && %s, then push again\n%s", q.Command("run"), l.hint)
	d, taken := takes(h, q)
	if !taken && q.Tip == "" {
		if from, found := l.cutPoint(h); found {
			q.Tip, next = from.Tip, l.cutAdvice(q, from)
			d, taken = takes(h, q)
		}
	}
	if taken {
		return nil
	}
	refusal := refuse(strings.TrimSpace(next), "%s was not updated: %s lacks the evidence it needs", branch, q.Rev)
	refusal.Decision = &d
	return refusal
}

// takes reports whether the target may move from the question's tip to its commit.
func takes(h verdict.History, q verdict.Question) (verdict.Decision, bool) {
	if q.Tip != "" && len(h.Range(q.Tip, q.Commit).Commits) == 0 {
		return verdict.Decision{}, true // it has landed already
	}
	q.Local = q.Tip
	d, err := verdict.Decide(h, q)
	return d, err == nil && (d.Mergeable || landsInSteps(h, q))
}

// cutPoint returns the newest landed commit that a new target builds on, and the target that has it.
func (l landing) cutPoint(h verdict.History) (from verdict.Branch, found bool) {
	fewest := 0
	for _, other := range l.others {
		r := h.Range(other.Tip, l.New)
		if len(r.Commits) == 0 {
			return verdict.Branch{Name: other.Name, Tip: l.New}, true
		}
		if len(r.Bases) == 1 && (!found || len(r.Commits) < fewest) {
			from, found, fewest = verdict.Branch{Name: other.Name, Tip: r.Bases[0]}, true, len(r.Commits)
		}
	}
	return from, found
}

func (l landing) cutAdvice(q verdict.Question, from verdict.Branch) string {
	cut := fmt.Sprintf("git push <remote> %s:%s", record.Short(from.Tip), display.ShellWord(l.Ref))
	return fmt.Sprintf("%s does not exist here. First cut it from %s: %s\nThen run git fetch && %s, and push again",
		display.ShellWord(q.Target), display.ShellWord(from.Name), cut, q.Command("run"))
}
