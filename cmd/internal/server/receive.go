package server

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/history"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Receive judges the push that a pre-receive hook is told of on its input.
// Whatever it cannot find out is an error, and so refuses the push.
func Receive(ctx context.Context, repo *git.Repo, input io.Reader) error {
	updates, err := git.ReadPreReceive(input)
	if err != nil {
		return err
	}
	refs, err := repo.Refs(ctx, git.BranchRef(""), "refs/notes")
	if err != nil {
		return err
	}
	targets, err := Targets(ctx, repo)
	if err != nil {
		return err
	}
	targets = targetRefs(targets, refs, updates)
	moves, err := guardedMoves(updates, refs, append([]string{notes.Ref}, targets...))
	if err != nil {
		return err
	}

	stored := git.FindRef(refs, notes.Ref).ID
	var incoming, doubt string
	if len(moves) > 0 && moves[0].Ref == notes.Ref {
		if err := onlyGrows(ctx, repo, moves[0]); err != nil {
			return err
		}
		incoming, moves = moves[0].New, moves[1:]
	}
	if incoming != "" && len(moves) > 0 {
		doubt, err = whyNotesMayFail(ctx, repo, incoming, updates, refs)
		if err != nil {
			return err
		}
	}
	for _, move := range moves {
		h := history.New(ctx, repo, notes.At(repo, stored, incoming))
		l := landingOf(move, targets, refs)
		// Of the default targets a project uses one, so a push that creates another is more likely a slip.
		if len(repo.Config.All("twoengines.target")) == 0 && len(l.others) > 0 {
			l.hint = fmt.Sprintf("%s does not exist here, so that reviews the whole tree. "+
				"If you meant %s: git push <remote> %s:%[2]s",
				display.ShellWord(l.into), display.ShellWord(l.others[0].Name), record.Short(move.New))
			l.others = nil
		}
		if err := l.judge(h); err != nil {
			return err
		}
		if doubt != "" {
			h.Use(notes.At(repo, stored))
			l.hint = fmt.Sprintf("Evidence in the same push does not count here, because %s. Push %s by itself first",
				doubt, notes.Ref)
			if err := l.judge(h); err != nil {
				return err
			}
		}
	}
	return nil
}

// landingOf words the advice for one target, which may not be the one that the pusher's clone assumes.
func landingOf(move git.Update, targets []string, refs []git.Ref) landing {
	l := landing{Update: move, into: branchOf(move.Ref)}
	l.hint = fmt.Sprintf("If %s says OK, the evidence has not reached the server: git twoengines init makes git push send it",
		advice.Subject{Rev: record.Short(move.New), Into: l.into}.Command("check"))
	for _, ref := range refs {
		if move.Old == "" && slices.Contains(targets, ref.Name) {
			l.others = append(l.others, verdict.Branch{Name: branchOf(ref.Name), Tip: ref.ID})
		}
	}
	return l
}

// whyNotesMayFail says why git might take the rest of the push and still turn
// down its notes, which would leave a landing without its evidence.
func whyNotesMayFail(ctx context.Context, repo *git.Repo, incoming string, updates []git.Update, refs []git.Ref) (string, error) {
	under := func(name, prefix string) bool { return strings.HasPrefix(name+"/", strings.TrimRight(prefix, "/")+"/") }
	hides := func(prefix string) bool { return under(notes.Ref, strings.TrimPrefix(prefix, "^")) }
	for _, key := range []string{"transfer.hiderefs", "receive.hiderefs"} {
		if slices.ContainsFunc(repo.Config.All(key), hides) {
			return "the server hides that ref", nil
		}
	}
	inTheWay := func(name string) bool { return name != notes.Ref && (under(name, notes.Ref) || under(notes.Ref, name)) }
	if slices.ContainsFunc(refs, func(r git.Ref) bool { return inTheWay(r.Name) }) ||
		slices.ContainsFunc(updates, func(u git.Update) bool { return inTheWay(u.Ref) }) {
		return "the name of another ref is in its way", nil
	}
	hooks, err := repo.HooksDir(ctx)
	if err != nil {
		return "", err
	}
	for _, hook := range []string{"update", "proc-receive"} {
		if _, err := os.Stat(filepath.Join(hooks, hook)); err == nil {
			return "the server's " + hook + " hook could still turn it down", nil
		}
	}
	if _, err := os.Stat(filepath.Join(repo.CommonDir, notes.Ref+".lock")); err == nil {
		return "that ref is locked", nil
	}
	return "", repo.CheckConnected(ctx, incoming)
}
