// Package verdict decides whether a commit may merge. One function, Decide,
// stands behind check, merge, audit and the server. It opens no file, starts no
// process and reads no clock: what it needs to know it asks a History.
package verdict

import (
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// Commit is a commit's place in history.
type Commit struct {
	ID      string
	Tree    string
	Parents []string
}

// Message is what a commit says of itself.
type Message struct {
	Text      string
	Engines   []string // among its author and co-authors
	Stamp     string   // its work.Stamp
	Rewritten bool     // it was committed later than it was written
}

// Range is what a commit brings to a tip. The empty tip stands for a target
// that does not exist yet, and the empty base for the empty tree.
type Range struct {
	Commits []Commit // children before parents; none if the tip contains the commit
	Bases   []string // the merge bases
	Cut     bool     // a shallow clone lacks some of the history
}

// History answers questions about a repository. After a failure its answers
// mean nothing, and Err says so; Decide asks Err last.
type History interface {
	Commit(id string) Commit
	Range(tip, commit string) Range
	// IsAncestor is true for equal commits, and false if either is not in this clone.
	IsAncestor(ancestor, descendant string) bool
	Changed(from, to string) []string
	// Blobs gives, by path, the id of what to has in each changed file that it keeps.
	Blobs(from, to string) map[string]string
	// Work reads the changed files, which Changed and Blobs do not.
	Work(from, to string) work.Work
	Messages(commits ...string) []Message
	// Notes may answer for more objects than were asked for. Its answer is read-only.
	Notes(objects ...string) map[string]record.Note
	Policy(commit string) policy.File
	// Signers is the text of the signers file that the commit's policy names, or "".
	Signers(commit string) string
	// Signed reports whether a key that the commit's signers file lists signed the
	// record, and is valid today or, for the past, was valid at the record's time.
	Signed(commit string, r record.Record, past bool) bool
	// UsualMaker is who makes an engine's models, when no record says.
	UsualMaker(engine string) string
	Err() error
}
