package record

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"time"
)

// Note is what the notes on one commit or tree say.
type Note struct {
	Records    []Record
	Unreadable []Unreadable
	// Copied names the other commits whose records git copied here on an amend
	// or rebase. Those records count for nothing and are not in Records.
	Copied []string
	// CopiedBuilders lists who those records say built the originals.
	CopiedBuilders []string
}

// Unreadable is a line that looks like a record but cannot be read. It may
// have been a FAIL or a finding, so it stands in the way of a yes.
type Unreadable struct {
	ID    string `json:"id"` // digest of the line, by which a later run replaces it
	Why   string `json:"why"`
	Newer bool   `json:"newer"`
	// Oversized stands for a whole note that is too large to read.
	Oversized bool `json:"oversized,omitempty"`
}

// Lasting reports whether no new run can replace the line.
func (u Unreadable) Lasting() bool { return u.Newer || u.Oversized }

// ParseNote reads the text of the notes on object. Blank lines, repeats and
// remarks that do not look like a record are passed over.
func ParseNote(object, text string) Note {
	var note Note
	const usualRecords = 2 // a pass and a review
	for line := range Lines(text) {
		r, err := Parse(line)
		switch {
		case err == nil && r.FiledUnder(object):
			if note.Records == nil {
				note.Records = make([]Record, 0, usualRecords)
			}
			note.Records = append(note.Records, r)
		case err == nil:
			note.Copied = append(note.Copied, r.Commit)
			if r.Kind == KindBuilt {
				note.CopiedBuilders = append(note.CopiedBuilders, r.Builder)
			}
		case strings.HasSuffix(line, lossWords+object):
			note.Unreadable = append(note.Unreadable, Unreadable{ID: digest(line), Why: "it was lost to a damaged repository"})
		case looksLikeRecord(line) && !namesOnlyAnother(line, object):
			note.Unreadable = append(note.Unreadable, Unreadable{ID: digest(line), Why: err.Error(), Newer: errors.Is(err, ErrNewer)})
		}
	}
	note.Records = preferWhole(note.Records)
	return note
}

// FiledUnder reports whether the record belongs in the note on object.
func (r Record) FiledUnder(object string) bool {
	return r.Commit == object || slices.Contains(r.Places(), object)
}

// LossLine stands in for records on commit that are lost for good. It is
// unreadable on purpose, so every version refuses until the work is redone.
func LossLine(commit string, at time.Time) string {
	return at.UTC().Format(time.RFC3339) + lossWords + commit
}

const lossWords = " evidence LOST to a damaged repository commit="

// Lines yields each distinct line of a note, trimmed, in stored order.
func Lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{"": true}
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
			if !seen[line] && !yield(line) {
				return
			}
			seen[line] = true
		}
	}
}

// FollowsTree reports whether the record is also stored on its tree, where
// every commit with the same content finds it: a blocking finding on the code,
// a decision about a finding, or the ACCEPT or review waiver that a squash leads back to.
func (r Record) FollowsTree() bool {
	return r.Finding != nil && r.Finding.Blocks && r.Finding.File != MessageFile ||
		r.Waiver != nil && r.Waiver.Of != WaivePolicy && r.Waiver.Of != WaiveReview ||
		r.Tree != "" && r.Favourable() && r.StandsForReview()
}

// StandsForReview reports whether the record is a review's verdict, or a waiver in its place.
func (r Record) StandsForReview() bool {
	return r.Review != nil && r.Result != Withdrawn || r.Result == Waived && r.Waiver.Of == WaiveReview
}

// Favourable reports whether the record can only help a commit. Under a
// signing policy these count only when signed; the others always count.
func (r Record) Favourable() bool {
	return r.Result == Pass || r.Result == Accept || r.Result == Waived
}

func looksLikeRecord(line string) bool {
	stamp, _, _ := strings.Cut(line, " ")
	_, err := time.Parse(time.RFC3339, stamp)
	_, _, versioned := cutLast(line, "v")
	return err == nil || versioned || strings.Contains(line, " commit=")
}

// namesOnlyAnother spots an unreadable line that git copied from another commit.
func namesOnlyAnother(line, object string) bool {
	const field = " commit="
	at := strings.LastIndex(line, field)
	if at < 0 || strings.Contains(line, object) {
		return false
	}
	id, _, _ := strings.Cut(line[at+len(field):], " ")
	return isObjectID(id)
}
