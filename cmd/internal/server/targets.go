package server

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/hint"
)

// Targets lists the branches and patterns that a server's gate guards: each twoengines.target,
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
		targets[i] = branchOf(targets[i])
		if git.ValidateBranch(strings.Replace(targets[i], "*", "x", 1)) != nil {
			return nil, hint.Errorf("%q is not a valid branch name, nor a pattern with one *", targets[i]).
				Next("On the server, correct git config twoengines.target")
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets), nil
}

// targetRefs spells the targets out: a pattern stands for the branches that exist and those that the push names.
func targetRefs(targets []string, refs []git.Ref, updates []git.Update) []string {
	var names, patterns []string
	for _, target := range targets {
		if strings.Contains(target, "*") {
			patterns = append(patterns, strings.ToLower(target))
		} else {
			names = append(names, git.BranchRef(target))
		}
	}
	// On some file systems Release/1 is release/1.
	consider := func(ref string) {
		branch, isBranch := strings.CutPrefix(strings.ToLower(ref), git.BranchRef(""))
		if isBranch && git.MatchesBranch(patterns, branch) {
			names = append(names, ref)
		}
	}
	for _, ref := range refs {
		consider(ref.Name)
	}
	for _, update := range updates {
		consider(update.Ref)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// guardedMoves picks the updates that would move a guarded ref, and gives each that ref's name.
func guardedMoves(updates []git.Update, refs []git.Ref, guarded []string) ([]git.Update, error) {
	byName := make(map[string]git.Ref, len(refs))
	for _, ref := range refs {
		byName[ref.Name] = ref
	}
	resolve := func(name string) string { return cmp.Or(byName[name].Target, name) }
	// On some file systems a name in another case is the same ref.
	reaching := map[string][]git.Update{}
	for _, update := range updates {
		key := strings.ToLower(resolve(update.Ref))
		reaching[key] = append(reaching[key], update)
	}
	var moves []git.Update
	for _, name := range guarded {
		same := reaching[strings.ToLower(resolve(name))]
		switch {
		case len(same) == 0:
			continue
		case len(same) > 1 || resolve(same[0].Ref) != resolve(name):
			return nil, refuse("Push it once, under that name", "this push could reach %s under another name", name)
		// The old value is the client's word. Git finds out only later, and fails that ref alone.
		case same[0].Old != byName[name].ID:
			return nil, refuse("Run git fetch, then push again", "%s has moved since this push began", name)
		}
		moves = append(moves, git.Update{Ref: name, Old: same[0].Old, New: same[0].New})
	}
	return moves, nil
}
