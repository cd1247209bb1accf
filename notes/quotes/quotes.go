// Package quotes finds the places where text about a commit quotes what only an
// earlier version of the work held, such as a password that was amended away.
// A remote that gets the commit never gets that content, so it must not get the quote.
package quotes

import (
	"context"
	"maps"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
)

const mark = "[removed]"

// Rewrite is a commit and the earlier versions of its work.
type Rewrite struct {
	Commit  string
	Earlier []string
	Sources []string // commits that the remote must have before it gets the text
	Landed  string   // a tip whose history is known to all; may be empty
}

// Dropped is what the earlier versions held and the commit does not. It learns
// that only for the texts that Search is given.
type Dropped struct {
	repo    *git.Repo
	rewrite Rewrite
	dropped map[string]bool // by token; false for one that is known to be harmless
}

// New reads nothing yet.
func New(repo *git.Repo, rewrite Rewrite) *Dropped {
	rewrite.Earlier = slices.DeleteFunc(slices.Clone(rewrite.Earlier), func(id string) bool {
		return id == rewrite.Commit || slices.Contains(rewrite.Sources, id)
	})
	return &Dropped{repo: repo, rewrite: rewrite, dropped: map[string]bool{}}
}

// Search reports whether text quotes anything dropped, and prepares Mask for it.
func (d *Dropped) Search(ctx context.Context, text string) (bool, error) {
	if len(d.rewrite.Earlier) == 0 {
		return false, nil
	}
	unknown := map[string]bool{}
	for token := range tokens(text) {
		_, known := d.dropped[token]
		if !known {
			unknown[token] = true
		}
	}
	dropped, err := d.among(ctx, unknown)
	if err != nil {
		return false, err
	}
	for token := range unknown {
		d.dropped[token] = dropped[token]
	}
	return d.Mask(text) != text, nil
}

// Mask replaces the quotes in a text that Search has seen.
func (d *Dropped) Mask(text string) string {
	if len(d.dropped) == 0 {
		return text
	}
	var quoted []span
	for token, at := range tokens(text) {
		if d.dropped[token] {
			quoted = append(quoted, at)
		}
	}
	return replace(text, quoted)
}

func (d *Dropped) among(ctx context.Context, wanted map[string]bool) (map[string]bool, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	present, err := d.repo.Present(ctx, slices.Concat(d.rewrite.Earlier, d.rewrite.Sources))
	if err != nil {
		return nil, err
	}
	pruned := func(id string) bool { return present[id].ID == "" }
	found, err := d.inChanges(ctx, wanted, slices.DeleteFunc(slices.Clone(d.rewrite.Earlier), pruned), d.rewrite.Commit)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(d.rewrite.Earlier, pruned) {
		// Anything that looks like a password may have been in it.
		for token := range wanted {
			if looksRandom(token) {
				found[token] = true
			}
		}
	}
	if len(found) == 0 {
		return nil, nil
	}
	sent := append(slices.DeleteFunc(slices.Clone(d.rewrite.Sources), pruned), d.rewrite.Commit)
	kept, err := d.inChanges(ctx, found, sent)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(found, func(token string, _ bool) bool { return kept[token] })
	return found, d.deleteInFiles(ctx, found, d.rewrite.Commit)
}

// SecretInHistory reports whether text quotes something like a password that is
// in neither the files of commit nor those of base, but in a commit between them.
func SecretInHistory(ctx context.Context, repo *git.Repo, text, base, commit string) (bool, error) {
	wanted := map[string]bool{}
	for token := range tokens(text) {
		if looksRandom(token) {
			wanted[token] = true
		}
	}
	if len(wanted) == 0 {
		return false, nil
	}
	d := New(repo, Rewrite{Commit: commit, Landed: base})
	found, err := d.inChanges(ctx, wanted, []string{commit})
	if err == nil && base != "" {
		err = d.deleteInFiles(ctx, found, base)
	}
	if err != nil {
		return false, err
	}
	err = d.deleteInFiles(ctx, found, commit)
	return len(found) > 0, err
}

// deleteInFiles deletes the tokens that a commit's files hold.
func (d *Dropped) deleteInFiles(ctx context.Context, tokens map[string]bool, commit string) error {
	// Of two tokens that overlap in a file, one search reports only the first.
	for len(tokens) > 0 {
		inFiles := newFinder(tokens)
		err := d.repo.WriteMatches(ctx, commit, slices.Collect(maps.Keys(tokens)), inFiles)
		if err != nil || len(inFiles.found) == 0 {
			return err
		}
		maps.DeleteFunc(tokens, func(token string, _ bool) bool { return inFiles.found[token] })
	}
	return nil
}

// inChanges returns the wanted tokens that the unlanded commits behind heads mention.
func (d *Dropped) inChanges(ctx context.Context, wanted map[string]bool,
	heads []string, not ...string,
) (map[string]bool, error) {
	f := newFinder(wanted)
	if len(heads) == 0 {
		return f.found, nil
	}
	if d.rewrite.Landed != "" {
		not = append(not, d.rewrite.Landed)
	}
	return f.found, d.repo.WriteChanges(ctx, git.Selection{Heads: heads, Not: not}, f)
}

// looksRandom holds for one value that mixes letters and digits and is no object id.
func looksRandom(token string) bool {
	const shortest, longestAbbreviation = 8, 12
	isHex := strings.Trim(token, "0123456789abcdef") == ""
	if len(token) < shortest || isHex && (len(token) <= longestAbbreviation || len(token) == 40 || len(token) == 64) {
		return false
	}
	return hasDigit(token) && !strings.ContainsAny(token, betweenValues) && strings.Trim(token, "0123456789") != ""
}
