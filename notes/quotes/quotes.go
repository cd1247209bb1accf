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
	Landed  string // a tip whose history is known to all; may be empty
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
	rewrite.Earlier = slices.DeleteFunc(slices.Clone(rewrite.Earlier), func(id string) bool { return id == rewrite.Commit })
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
	replace := func(token string) string {
		if d.dropped[token] {
			return mark
		}
		return token
	}
	return mapRuns(mapRuns(text, inValue, replace), inName, replace)
}

func (d *Dropped) among(ctx context.Context, wanted map[string]bool) (map[string]bool, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	present, err := d.repo.Present(ctx, d.rewrite.Earlier)
	if err != nil {
		return nil, err
	}
	earlier := slices.Collect(maps.Keys(present))
	found, err := d.inChanges(ctx, wanted, earlier, d.rewrite.Commit)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(d.rewrite.Earlier, func(id string) bool { return present[id].ID == "" }) {
		// Git has pruned it, so anything that looks like a password may have been in it.
		for token := range wanted {
			if looksRandom(token) {
				found[token] = true
			}
		}
	}
	if len(found) == 0 {
		return nil, nil
	}
	kept, err := d.inChanges(ctx, found, []string{d.rewrite.Commit})
	maps.DeleteFunc(found, func(token string, _ bool) bool { return kept[token] })
	if err != nil || len(found) == 0 {
		return nil, err
	}
	inFiles := newFinder(found)
	err = d.repo.WriteMatches(ctx, d.rewrite.Commit, slices.Collect(maps.Keys(found)), inFiles)
	maps.DeleteFunc(found, func(token string, _ bool) bool { return inFiles.found[token] })
	return found, err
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

// looksRandom holds for a mix of letters and digits that is no object id.
func looksRandom(token string) bool {
	const shortest, longestAbbreviation = 8, 12
	isHex := strings.Trim(token, "0123456789abcdef") == ""
	if len(token) < shortest || isHex && (len(token) <= longestAbbreviation || len(token) == 40 || len(token) == 64) {
		return false
	}
	return hasDigit(token) && strings.Trim(token, "0123456789") != ""
}
