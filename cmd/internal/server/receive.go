package server

import (
	"cmp"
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
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

const sendEvidence = "If git twoengines check says OK, the evidence has not reached the server: git twoengines init makes git push send it"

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
	guarded := []string{notes.Ref}
	for _, target := range targets {
		guarded = append(guarded, git.BranchRef(target))
	}
	moves, err := guardedMoves(updates, refs, guarded)
	if err != nil {
		return err
	}

	stored := git.FindRef(refs, notes.Ref).ID
	var incoming, doubt string
	if at := slices.IndexFunc(moves, func(u git.Update) bool { return u.Ref == notes.Ref }); at >= 0 {
		if err := onlyGrows(ctx, repo, moves[at]); err != nil {
			return err
		}
		incoming = moves[at].New
		if moves = slices.Delete(moves, at, at+1); len(moves) > 0 {
			if doubt, err = doubtOfStoring(ctx, repo, incoming, updates, refs); err != nil {
				return err
			}
		}
	}
	for _, move := range moves {
		h := history.New(ctx, repo, notes.At(repo, stored, incoming))
		l := landingOf(move, guarded[1:], refs)
		if err := l.judge(h); err != nil {
			return err
		}
		if doubt != "" {
			h.Use(notes.At(repo, stored))
			l.hint = fmt.Sprintf("Evidence in the same push does not count here, because %s. Push %s by itself first", doubt, notes.Ref)
			if err := l.judge(h); err != nil {
				return err
			}
		}
	}
	return nil
}

// landingOf words the advice for one target, which may not be the one that the pusher's clone assumes.
func landingOf(move git.Update, targets []string, refs []git.Ref) landing {
	name := func(ref string) string { return display.ShellWord(strings.TrimPrefix(ref, git.BranchRef(""))) }
	l := landing{Update: move, into: strings.TrimPrefix(move.Ref, git.BranchRef("")), hint: sendEvidence}
	if at := slices.IndexFunc(targets, func(ref string) bool { return git.FindRef(refs, ref).ID != "" }); move.Old == "" && at >= 0 {
		l.hint = fmt.Sprintf("%s does not exist here, so that reviews the whole tree. If you meant %s: git push <remote> %s:%[2]s",
			name(move.Ref), name(targets[at]), record.Short(move.New))
	}
	return l
}

// Targets lists the branches that a server's gate guards: each twoengines.target,
// or else its default branch, main and master. A new bare repository's HEAD often
// names a branch that nobody uses, so that alone would guard nothing.
func Targets(ctx context.Context, repo *git.Repo) ([]string, error) {
	targets := repo.Config.All("twoengines.target")
	if len(targets) == 0 {
		head, err := repo.DefaultBranch(ctx)
		if err != nil {
			return nil, err
		}
		targets = []string{cmp.Or(head, "main"), "main", "master"}
	}
	for i := range targets {
		targets[i] = strings.TrimPrefix(targets[i], git.BranchRef(""))
		if err := git.ValidateBranch(targets[i]); err != nil {
			return nil, hint.For(err).Next("On the server, correct git config twoengines.target")
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets), nil
}

// guardedMoves picks the updates that would move a guarded ref, and gives each that ref's name.
func guardedMoves(updates []git.Update, refs []git.Ref, guarded []string) ([]git.Update, error) {
	aliases := map[string]string{}
	for _, ref := range refs {
		if ref.Target != "" {
			aliases[ref.Name] = ref.Target
		}
	}
	resolve := func(name string) string { return cmp.Or(aliases[name], name) }
	var moves []git.Update
	for _, name := range guarded {
		// On some file systems a name in another case is the same ref.
		same := slices.DeleteFunc(slices.Clone(updates), func(u git.Update) bool { return !strings.EqualFold(resolve(u.Ref), resolve(name)) })
		switch {
		case len(same) == 0:
			continue
		case len(same) > 1 || resolve(same[0].Ref) != resolve(name):
			return nil, refuse("Push it once, under that name", "this push could reach %s under another name", name)
		// The old value is the client's word. Git finds out only later, and fails that ref alone.
		case same[0].Old != git.FindRef(refs, name).ID:
			return nil, refuse("Run git fetch, then push again", "%s has moved since this push began", name)
		}
		moves = append(moves, git.Update{Ref: name, Old: same[0].Old, New: same[0].New})
	}
	return moves, nil
}

// doubtOfStoring says why git might take the rest of the push and still turn
// down its notes, which would leave a landing without its evidence.
func doubtOfStoring(ctx context.Context, repo *git.Repo, incoming string, updates []git.Update, refs []git.Ref) (string, error) {
	under := func(name, prefix string) bool { return strings.HasPrefix(name+"/", strings.TrimRight(prefix, "/")+"/") }
	for _, key := range []string{"transfer.hiderefs", "receive.hiderefs"} {
		if slices.ContainsFunc(repo.Config.All(key), func(prefix string) bool { return under(notes.Ref, strings.TrimPrefix(prefix, "^")) }) {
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
